import { type GameIdentity, identityMismatch } from "../../engine/game/rules.ts";
import { encodeText } from "../../engine/state/text.ts";
import {
  type Addresses,
  type JoinRefusal,
  type JoinReply,
  parseJoinRequest,
  refusal,
  type RefusalCode,
  STALE_SERVER,
} from "../protocol/join.ts";
import { type LeaveReply, parseLeaveRequest } from "../protocol/leave.ts";
import { seatsOf } from "../protocol/ticket.ts";
import type { Applicant } from "./applicant.ts";
import { Gate } from "./gate.ts";
import type { JoinLimits, Payer } from "./join_limits.ts";
import type { Lobby } from "./lobby.ts";
import type { MatchStore } from "./store.ts";
import { randomKey, randomName, type System } from "./system.ts";

const TOO_MANY = refusal("rate", "Too many joins have come from your address. Wait a little.");
/** What one who was away at the end may be refused with: by that match, or by its rematch. */
const PAST_THE_END: readonly RefusalCode[] = ["ended", "full", "locked"];

/** How long a server waits for another to answer what it has passed on. */
export const FORWARD_TIMEOUT_MS = 2000;
export const UNREACHABLE = refusal(
  "unavailable",
  "The room's server does not answer. Try again soon.",
);

/** Where a join came from. It is passed on with the join. */
export interface JoinClient {
  readonly address: string;
  /** The origin by which it reached the first server, such as a balancer's. */
  readonly entrance: string;
}

/** A join or a goodbye, and who it is from. */
export interface Call {
  readonly body: string;
  /** Whether another server of the fleet has passed it on. */
  readonly isForwarded: boolean;
  /** Without this, no limit applies. */
  readonly client?: JoinClient;
  /** Whether the client may join as often as it likes. */
  readonly isExempt?: boolean;
}

export interface JoinCall extends Call {
  /** What this caller should be told of a session on `udpPort`. */
  addresses(udpPort: number): Addresses;
}

/** What each path that a fleet's servers pass on answers. */
export interface Replies {
  readonly join: JoinReply;
  readonly leave: LeaveReply;
}

/** Passes a request on to another server of the fleet, and gives its reply. It never rejects. */
export type Forward = <P extends keyof Replies>(
  peerUrl: string,
  path: P,
  call: Pick<Call, "body" | "client">,
) => Promise<Replies[P] | JoinRefusal>;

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
  readonly forward: Forward;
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
    } else if (reply.follows || (applicant.epoch ?? 0) < reply.ticket.epoch) {
      // Only then, since a newcomer whose connection was refused has a token too.
      limits.reserveConnections(address, applicant, nowMs);
    }
    return reply;
  }

  /** Once this has answered that they have left, their seats are free for the next join. */
  async leave(call: Call): Promise<LeaveReply> {
    const { lobby, store, system, forward } = this.#setup, { isForwarded } = call;
    const request = parseLeaveRequest(call.body), { identity: game, rematch } = lobby.game;
    if ("refused" in request) return this.#charge(call) ? request : TOO_MANY;
    const holder = this.#gate.holderOf(request.resume, system.unixMs());
    if ("refused" in holder) return this.#charge(call) ? holder : TOO_MANY;
    const limits = this.#limitsOf(call), nowMs = system.clock.now();
    if (limits && !limits.allowsLeave(call.client!.address, holder, nowMs)) return TOO_MANY;
    const { room, match, party } = holder;
    const peer = await store?.route?.({ game, room, match, follows: !!rematch, isForwarded });
    if (typeof peer === "string") return await forward(peer, "leave", call);
    if (peer && peer.refused !== "ended") return peer;
    const leaving = party.filter(({ seat }) => (request.seat ?? seat) === seat);
    const staying = party.filter((member) => !leaving.includes(member));
    const refused = lobby.leave({ ...holder, party: leaving });
    if (refused || staying.length === 0) return refused ?? { left: true };
    return {
      left: true,
      resume: this.#gate.resumeToken({ ...holder, party: staying }, system.unixMs()),
    };
  }

  /** None for a call that is not counted. The server that passed one on has counted it. */
  #limitsOf({ client, isExempt, isForwarded }: Call): JoinLimits | undefined {
    return !client || isExempt || isForwarded ? undefined : this.#setup.limits;
  }

  /** `undefined` past the limit. */
  #charge(call: Call, applicant?: Applicant): Payer | "nobody" | undefined {
    const limits = this.#limitsOf(call), nowMs = this.#setup.system.clock.now();
    return limits ? limits.charge(call.client!.address, applicant, nowMs) : "nobody";
  }

  async #place(applicant: Applicant, game: GameIdentity, call: JoinCall): Promise<JoinReply> {
    const { lobby, store, forward } = this.#setup, { isForwarded } = call;
    const { room, match, create } = applicant, only = applicant.only?.match;
    const follows = match !== undefined && !!applicant.presence && !!lobby.game.rematch;
    // Before the game is compared: another server of a fleet may run the client's version.
    const peer = await store?.route?.({ game, room, match, follows, only, create, isForwarded });
    if (typeof peer === "string") return await forward(peer, "join", call);
    const spent = !peer && only && !lobby.has(only) ? await lobby.endings.recall(only) : undefined;
    // Nothing waits between the comparison and the lobby, so the rules cannot change in between.
    const reply = peer ?? spent ??
      await (this.#refusalOfGame(game) ?? this.#admit(applicant, call));
    const asked = match ?? only;
    const mayBeOver = "refused" in reply ? PAST_THE_END.includes(reply.refused) : !!reply.follows;
    if (!mayBeOver || reply.outcome || asked === undefined) return reply;
    const { outcome } = await lobby.endings.recall(asked) ?? {};
    return outcome ? { ...reply, outcome } : reply;
  }

  async #admit(asked: Applicant, call: JoinCall): Promise<JoinReply> {
    const { lobby, store, system } = this.#setup, welcome = await lobby.admit(asked);
    if ("refused" in welcome) return welcome;
    const { ticket, room, udpPort, applicant, serial, follows, outcome } = welcome;
    const { match, epoch, session } = ticket, seats = seatsOf(ticket);
    const party = applicant.party.map((member, i) => ({ ...member, seat: seats[i] }));
    const spectator = party.length > 0 ? undefined : applicant.spectator ?? session;
    const holder = { ...applicant, party, room, match, epoch, serial, spectator };
    return {
      ticket,
      room,
      resume: this.#gate.resumeToken(holder, system.unixMs()),
      ...call.addresses(udpPort),
      fleet: store?.peers?.() ?? [],
      ...follows && { follows },
      ...outcome && { outcome },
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
