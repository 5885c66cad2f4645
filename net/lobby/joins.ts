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
import type { JoinLimits, Payer } from "./join_limits.ts";
import type { Lobby } from "./lobby.ts";
import type { MatchStore } from "./store.ts";
import { randomKey, randomName, type System } from "./system.ts";

const TOO_MANY = refusal("rate", "Too many joins have come from your address. Wait a little.");

/** Where a join came from. It is passed on with the join. */
export interface JoinClient {
  readonly address: string;
  /** The origin by which it reached the first server, such as a balancer's. */
  readonly entrance: string;
}

/** A join, and who it is from. */
export interface JoinCall {
  readonly body: string;
  /** Whether another server of the fleet has passed it on. */
  readonly isForwarded: boolean;
  /** Without this, no limit applies. */
  readonly client?: JoinClient;
  /** Whether the client may join as often as it likes. */
  readonly isExempt?: boolean;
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
  readonly limits?: JoinLimits;
  /** Passes a join on to another server of the fleet, and gives its reply. It never rejects. */
  forward(peerUrl: string, body: string, client?: JoinClient): Promise<JoinReply>;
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
    const request = parseJoinRequest(call.body);
    if ("refused" in request) return this.#charge(call) ? request : TOO_MANY;
    const { game } = request, applicant = this.#gate.identify(request, this.#setup.system.unixMs());
    const payer = this.#charge(call, "refused" in applicant ? undefined : applicant);
    if (!payer) return TOO_MANY;
    if ("refused" in applicant) return await (this.#refusalOfGame(game) ?? applicant);
    const reply = await this.#place(applicant, game, call);
    const { system, limits } = this.#setup, address = call.client?.address;
    if (!limits || address === undefined || applicant.match === undefined) return reply;
    const nowMs = system.clock.now();
    if ("refused" in reply) {
      if (reply.refused === "ended") limits.revoke(address, applicant, nowMs);
      else if (payer === "holder") limits.refund(address, applicant, nowMs);
    } else if ((applicant.epoch ?? 0) < reply.ticket.epoch) {
      // Only then, since a newcomer whose connection was refused has a token too.
      limits.reserveConnections(address, applicant, nowMs);
    }
    return reply;
  }

  /** `undefined` past the limit. The server that passed a join on has counted it. */
  #charge(call: JoinCall, applicant?: Applicant): Payer | "nobody" | undefined {
    const { system, limits } = this.#setup, { client, isExempt, isForwarded } = call;
    if (!limits || !client || isExempt || isForwarded) return "nobody";
    return limits.charge(client.address, applicant, system.clock.now());
  }

  async #place(applicant: Applicant, game: GameIdentity, call: JoinCall): Promise<JoinReply> {
    const { store, forward } = this.#setup, { body, isForwarded } = call;
    // Before the game is compared: another server of a fleet may run the client's version.
    const { room, match } = applicant;
    const peer = await store?.route?.({ game, room, match, isForwarded });
    if (typeof peer === "string") return await forward(peer, body, call.client);
    if (peer) return peer;
    // Nothing waits between the comparison and the seat, so the rules cannot change in between.
    return await (this.#refusalOfGame(game) ?? this.#admit(applicant, call));
  }

  async #admit(applicant: Applicant, call: JoinCall): Promise<JoinReply> {
    const { lobby, store, system } = this.#setup, admitted = await lobby.admit(applicant);
    if ("refused" in admitted) return admitted;
    const { ticket, room, udpPort } = admitted, { match, epoch, session } = ticket;
    const spectator = applicant.player ? undefined : applicant.spectator ?? session;
    const holder = { ...applicant, room, match, epoch, spectator };
    return {
      ticket,
      room,
      resume: this.#gate.resumeToken(holder, system.unixMs()),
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
