import { type GameIdentity, identityMismatch } from "../../engine/game/rules.ts";
import { encodeText } from "../../engine/state/text.ts";
import {
  type Addresses,
  type JoinRefusal,
  type JoinReply,
  parseJoinRequest,
  refusal,
} from "../protocol/join.ts";
import { type Applicant, Gate } from "./gate.ts";
import type { Lobby } from "./lobby.ts";
import type { MatchStore } from "./store.ts";
import { randomKey, randomName, type System } from "./system.ts";

/** A join that is within its caller's limits. */
export interface JoinCall {
  readonly body: string;
  /** Whether another server of the fleet has passed it on. */
  readonly isForwarded: boolean;
  /** What this caller should be told of a session on `udpPort`. */
  addresses(udpPort: number): Addresses;
}

/** What joins are answered with. */
export interface JoinsSetup {
  readonly game: GameIdentity;
  /** If set, every newcomer needs an admission. */
  readonly secret: string | undefined;
  readonly system: System;
  readonly lobby: Lobby;
  readonly store: MatchStore | undefined;
  /** Passes a join on to another server of the fleet, and gives its reply. It never rejects. */
  forward(peerUrl: string, body: string): Promise<JoinReply>;
}

/** Takes a join through its steps: who it is from, which server should have it, and then a seat. */
export class Joins {
  readonly #setup: JoinsSetup;
  readonly #gate: Gate;

  constructor(setup: JoinsSetup) {
    const { secret, store, system } = this.#setup = setup;
    const resumeKey = secret ? encodeText(secret) : store?.resumeKey ?? randomKey(system);
    this.#gate = new Gate({ secret, resumeKey, newPlayerId: () => randomName(system, 16) });
  }

  async answer(call: JoinCall): Promise<JoinReply> {
    const { store, system, forward } = this.#setup, { body, isForwarded } = call;
    const request = parseJoinRequest(body);
    if ("refused" in request) return request;
    const { game } = request, wrongGame = this.#refusalOfGame(game);
    // Another server of a fleet may run the client's version.
    if (wrongGame && !store?.route) return wrongGame;
    const applicant = this.#gate.identify(request, system.unixMs());
    if ("refused" in applicant) return applicant;
    const { room, match } = applicant;
    const peer = await store?.route?.({ game, room, match, isForwarded });
    if (typeof peer === "string") return await forward(peer, body);
    return peer ?? wrongGame ?? await this.#admit(applicant, call);
  }

  async #admit(applicant: Applicant, call: JoinCall): Promise<JoinReply> {
    const { lobby, store, system } = this.#setup, admitted = await lobby.admit(applicant);
    if ("refused" in admitted) return admitted;
    const { ticket, room, udpPort } = admitted;
    return {
      ticket,
      room,
      resume: this.#gate.resumeToken({ ...applicant, room, match: ticket.match }, system.unixMs()),
      ...call.addresses(udpPort),
      fleet: store?.peers?.() ?? [],
    };
  }

  #refusalOfGame(theirs: GameIdentity): JoinRefusal | undefined {
    const ours = this.#setup.game, mismatch = identityMismatch(ours, theirs);
    if (mismatch === undefined) return undefined;
    const isNewer = theirs.version > ours.version || theirs.simulation > ours.simulation;
    const remedy = theirs.name !== ours.name
      ? "Give both the same --game."
      : `Update the ${isNewer ? "server" : "client"}.`;
    return refusal("game", `The client has ${mismatch}. ${remedy}`);
  }
}
