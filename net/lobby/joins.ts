import { type GameIdentity, identityMismatch } from "../../engine/game/rules.ts";
import { encodeText } from "../../engine/state/text.ts";
import {
  type Addresses,
  type JoinRefusal,
  type JoinReply,
  parseJoinRequest,
  refusal,
  STALE_SERVER,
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

/** Whether the game's files have changed since the server loaded them; `undefined` if unknown. */
export type IsStale = () => Promise<boolean | undefined>;

/** What joins are answered with. */
export interface JoinsSetup {
  /** If set, every newcomer needs an admission. */
  readonly secret: string | undefined;
  readonly system: System;
  readonly lobby: Lobby;
  readonly store: MatchStore | undefined;
  readonly isStale?: IsStale;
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
    const { game } = request, applicant = this.#gate.identify(request, system.unixMs());
    if ("refused" in applicant) return await (this.#refusalOfGame(game) ?? applicant);
    // Before the game is compared: another server of a fleet may run the client's version.
    const { room, match } = applicant;
    const peer = await store?.route?.({ game, room, match, isForwarded });
    if (typeof peer === "string") return await forward(peer, body);
    if (peer) return peer;
    // Nothing waits between the comparison and the seat, so the rules cannot change in between.
    return await (this.#refusalOfGame(game) ?? this.#admit(applicant, call));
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

  /** `undefined`, at once, if the client has this server's game. */
  #refusalOfGame(theirs: GameIdentity): Promise<JoinRefusal> | undefined {
    const ours = this.#setup.lobby.game.identity, mismatch = identityMismatch(ours, theirs);
    if (mismatch === undefined) return undefined;
    return this.#remedy(ours, theirs).then((remedy) => {
      return refusal("game", `The client has ${mismatch}. ${remedy}`);
    });
  }

  async #remedy(ours: GameIdentity, theirs: GameIdentity): Promise<string> {
    if (theirs.name !== ours.name) return "Give both the same --game.";
    const isNewer = theirs.version > ours.version || theirs.simulation > ours.simulation;
    const isOlder = theirs.version < ours.version || theirs.simulation < ours.simulation;
    if (isOlder && !isNewer) return "Update the client.";
    const isStale = await this.#setup.isStale?.();
    if (isStale) return STALE_SERVER;
    if (isNewer) return "Update the server.";
    return isStale === false ? "Update the client." : "Give both the same code.";
  }
}
