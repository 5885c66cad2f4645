import { type GameIdentity, identityMismatch } from "../../../engine/game/rules.ts";
import { encodeText } from "../../../engine/state/text.ts";
import {
  type JoinRefusal,
  type JoinReply,
  parseJoinRequest,
  refusal,
} from "../../protocol/join.ts";
import type { Caller } from "../../lobby/access.ts";
import { AddressLimit } from "../../lobby/address_limit.ts";
import { type Applicant, Gate } from "../../lobby/gate.ts";
import type { MatchStore } from "../../lobby/store.ts";
import type { Whereabouts } from "./addresses.ts";
import type { Config } from "./config.ts";
import { randomKey, randomName } from "./entropy.ts";
import { forwardJoin, isForwarded } from "./forward.ts";
import { PER_ADDRESS } from "./numbers.ts";
import type { Rooms } from "./rooms.ts";

/** A join as it arrived. */
export interface JoinCall {
  readonly caller: Caller;
  readonly body: string;
  /** The header by which a peer vouches for it. */
  readonly forwardProof: string | null;
}

/** Takes a join through its steps: the limits, the gate, the fleet, and then a room. */
export class Joins {
  readonly #config: Config;
  readonly #rooms: Rooms;
  readonly #store: MatchStore | undefined;
  readonly #whereabouts: Whereabouts;
  readonly #gate: Gate;
  readonly #rate: AddressLimit;

  constructor(
    config: Config,
    parts: { rooms: Rooms; store: MatchStore | undefined; whereabouts: Whereabouts },
  ) {
    const { secret } = config;
    this.#config = config;
    this.#rooms = parts.rooms;
    this.#store = parts.store;
    this.#whereabouts = parts.whereabouts;
    this.#rate = new AddressLimit(config.maxJoinsPerMinute ?? PER_ADDRESS.joinsPerMinute);
    const resumeKey = secret ? encodeText(secret) : parts.store?.resumeKey ?? randomKey();
    this.#gate = new Gate({ secret, resumeKey, newPlayerId: () => randomName(16) });
  }

  async answer({ caller, body, forwardProof }: JoinCall): Promise<JoinReply> {
    const { secret, maxJoinsPerMinute } = this.#config;
    const forwarded = isForwarded(forwardProof, body, secret);
    const isExempt = forwarded || (maxJoinsPerMinute === undefined && caller.isOnThisMachine);
    if (!isExempt && !this.#rate.allows(caller.address, performance.now())) {
      return refusal("rate", "Too many joins have come from your address. Wait a little.");
    }
    const request = parseJoinRequest(body);
    if ("refused" in request) return request;
    const { game } = request, wrongGame = this.#refusalOfGame(game);
    // Another server of a fleet may run the client's version.
    if (wrongGame && !this.#store?.route) return wrongGame;
    const applicant = this.#gate.identify(request, Date.now());
    if ("refused" in applicant) return applicant;
    const { room, match } = applicant;
    const peer = await this.#store?.route?.({ game, room, match, isForwarded: forwarded });
    if (typeof peer === "string") return await forwardJoin(peer, body, secret!);
    return peer ?? wrongGame ?? await this.#admit(applicant, caller);
  }

  async #admit(applicant: Applicant, caller: Caller): Promise<JoinReply> {
    const admitted = await this.#rooms.admit(applicant);
    if ("refused" in admitted) return admitted;
    const { ticket, room, udpPort } = admitted;
    return {
      ticket,
      room,
      resume: this.#gate.resumeToken({ ...applicant, room, match: ticket.match }, Date.now()),
      ...this.#whereabouts.forSession(caller, udpPort),
      fleet: this.#store?.peers?.() ?? [],
    };
  }

  #refusalOfGame(theirs: GameIdentity): JoinRefusal | undefined {
    const ours = this.#config.game.identity, mismatch = identityMismatch(ours, theirs);
    if (mismatch === undefined) return undefined;
    const isNewer = theirs.version > ours.version || theirs.simulation > ours.simulation;
    const remedy = theirs.name !== ours.name
      ? "Give both the same --game."
      : `Update the ${isNewer ? "server" : "client"}.`;
    return refusal("game", `The client has ${mismatch}. ${remedy}`);
  }
}
