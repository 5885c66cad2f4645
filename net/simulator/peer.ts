import type { Schema } from "../../engine/game/contract.ts";
import type { Client, Granted } from "../client/client.ts";
import type { Member } from "../client/member.ts";
import { type Errand, refusalError } from "../client/party.ts";
import { ClientTotals } from "../client/stats.ts";
import type { JoinRefusal, MatchOutcome } from "../protocol/join.ts";
import type { Ticket } from "../protocol/ticket.ts";
import type { Path } from "../room/address_check.ts";
import type { SeatGrant } from "../room/seat.ts";
import type { PlayerIdentity } from "../../engine/game/frame.ts";
import { LossyLink } from "./lossy_link.ts";
import type { Network } from "./profiles.ts";

/** Datagrams that a socket holds for a process that is not reading. */
export const SOCKET_QUEUE = 256;
const JOIN_RETRY_MS = 500;
const MAX_STEP_COST_MS = 1000;

/** Gives `ms` back, or throws if no device could be that slow. */
export function checkStepCost(ms: number): number {
  if (typeof ms === "number" && ms >= 0 && ms <= MAX_STEP_COST_MS) return ms;
  throw new RangeError(`A stepCostMs is a number from 0 to ${MAX_STEP_COST_MS}, not ${ms}.`);
}

/** One who is to be seated. */
export type Entrant = Omit<SeatGrant, "index" | "serial">;

/** A join's answer. */
export type Answer = Granted & { readonly ticket: Ticket } | JoinRefusal;

/** Who asks for a ticket. */
export interface Joining {
  /** `undefined` for a spectator. */
  readonly player: PlayerIdentity | undefined;
  /** All of its players. By default there is only that one. */
  party?: readonly Entrant[];
  /** What it is shown as while it watches. */
  readonly name?: string;
  /** The newest ticket that it was given. */
  readonly ticket: Ticket | undefined;
}

/** What a peer needs of the simulation around it. */
export interface Surroundings {
  readonly nowMs: number;
  /** What the lobby knows of how matches ended. */
  readonly outcomes?: readonly MatchOutcome[];
  /** Answers a join, now or later, unless the server is away or it should be tried again. */
  requestTicket(
    joining: Joining,
    grant: (ticket: Ticket, granted?: Granted) => void,
    refuse: (refusal: JoinRefusal) => void,
  ): void;
  /** Adds a player to a peer's party or drops one, and gives the answer to an addition. */
  runErrand?(peer: Joining, errand: Errand): Answer | "dropped" | undefined;
}

/** A simulated machine: a client's process, its clock, and its link to the server. */
export class Peer<T extends Schema = Schema> implements Joining {
  client: Client<T>;
  /** Runs after each update: the bot, or a test's script. */
  drive: (() => void) | undefined;
  ticket: Ticket | undefined;
  party: readonly Entrant[] | undefined;
  name: string | undefined;
  /** The client's totals when measuring began. */
  warm: ClientTotals = new ClientTotals();
  path: Path;
  /** Its clock's speed. */
  clockRate = 1;
  /** If set, it updates at this interval, as a page does, and not when the client asks. */
  frameMs: number | undefined;
  pausedUntilMs = -Infinity;
  /** How long each call of the game's `step` keeps it from hearing or sending anything. */
  stepCostMs = 0;
  /** Each may change a datagram before the link, or drop it by giving `undefined`. */
  tamperUp: ((datagram: Uint8Array) => Uint8Array | undefined) | undefined;
  tamperDown: ((datagram: Uint8Array) => Uint8Array | undefined) | undefined;
  readonly player: PlayerIdentity | undefined;
  readonly up: LossyLink;
  readonly down: LossyLink;
  readonly #world: Surroundings;
  readonly #clockOffsetMs: number;
  readonly #socket: Uint8Array[] = [];
  /** The client's players, in the order of `party`, until it has had a ticket. */
  #asking: readonly Member[];
  #updateAtMs: number;
  #joinAtMs = -Infinity;
  /** When its last turn began, and how many steps its client had taken by then. */
  #turnMs: number;
  #stepsBefore = 0;
  #busyUntilMs = -Infinity;
  /** The answer that is on its way. An errand's is asked for until it comes, and so is never lost. */
  #answer: { readonly atMs: number; readonly isSure: boolean; take(): void } | undefined;

  constructor(
    world: Surroundings,
    client: Client<T>,
    player: PlayerIdentity | undefined,
    network: Network,
    seed: number,
  ) {
    this.client = client;
    this.#asking = client.party.members;
    this.player = player;
    this.up = new LossyLink(network, seed);
    this.down = new LossyLink(network, ~seed);
    this.path = this.moveTo(`${seed}`);
    this.#world = world;
    this.#clockOffsetMs = (seed >>> 0) / 1000;
    this.#updateAtMs = this.#turnMs = world.nowMs;
    client.timeWith(() => this.#spentMs);
  }

  /** The time on its own clock. */
  get localMs(): number {
    return this.#clockOffsetMs + this.#world.nowMs * this.clockRate;
  }

  /** When it next has something to do. */
  get nextMs(): number {
    return Math.min(
      this.down.nextArrivalMs,
      this.#socket.length > 0 ? this.#freeAtMs : Math.max(this.#updateAtMs, this.#freeAtMs),
    );
  }

  get #freeAtMs(): number {
    return Math.max(this.pausedUntilMs, this.#busyUntilMs);
  }

  /** The time that the steps of this turn have taken so far. */
  get #spentMs(): number {
    return (this.client.totals.steps - this.#stepsBefore) * this.stepCostMs;
  }

  /** Gives it a new address. What is sent to the old one is lost. */
  moveTo(address: string): Path {
    return this.path = {
      address,
      send: (datagram) => {
        const sent = this.tamperDown ? this.tamperDown(datagram) : datagram;
        if (sent && this.path.address === address) this.down.send(sent, this.#world.nowMs);
      },
    };
  }

  /** Replaces its process. The new one has the old one's resume token, and nothing else. */
  restart(client: Client<T>): void {
    this.client = client;
    this.#asking = client.party.members;
    client.timeWith(() => this.#spentMs);
    this.warm = new ClientTotals();
    this.#answer = undefined;
    this.#updateAtMs = this.#world.nowMs;
    this.moveTo(`${this.path.address}'`);
  }

  /** Does what is due. */
  run(): void {
    const { nowMs } = this.#world, { client } = this, socket = this.#socket;
    // As on a real socket, it knows only since when it has not been reading.
    const wasAway = nowMs <= this.#freeAtMs, unreadMs = wasAway ? nowMs - this.#turnMs : 0;
    for (let datagram; (datagram = this.down.take(nowMs));) {
      if (socket.length < SOCKET_QUEUE) socket.push(datagram);
    }
    if (nowMs < this.#freeAtMs) return;
    this.#turnMs = nowMs;
    this.#stepsBefore = client.totals.steps;
    while (socket.length > 0) client.receive(socket.shift()!, this.localMs, unreadMs);
    if (nowMs >= this.#updateAtMs && this.#spentMs === 0) this.#update(nowMs);
    if (this.#spentMs > 0) this.#busyUntilMs = nowMs + this.#spentMs;
  }

  #update(nowMs: number): void {
    const { client, localMs } = this;
    this.#ask(nowMs);
    client.update(localMs);
    this.drive?.();
    const waitMs = this.frameMs ?? Math.min((client.wakeAtMs - localMs) / this.clockRate, 100);
    this.#updateAtMs = client.closed ? Infinity : nowMs + waitMs;
  }

  /** A request takes two round trips, with its TCP handshake, and fails on a cut link. */
  #ask(nowMs: number): void {
    const { up, down, client } = this, answer = this.#answer, { errand } = client.party;
    const isCut = nowMs < Math.max(up.cutUntilMs, down.cutUntilMs);
    if (answer) {
      const isLost = nowMs < down.cutUntilMs;
      if (nowMs < answer.atMs || (isLost && answer.isSure)) return;
      this.#answer = undefined;
      if (!isLost) answer.take();
    } else if (nowMs >= this.#joinAtMs && client.needsTicket(this.localMs)) {
      this.#joinAtMs = nowMs + JOIN_RETRY_MS;
      if (isCut) return;
      if (!this.ticket) this.#enrol();
      this.#world.requestTicket(
        this,
        (ticket, granted) => this.#expect(client, false, () => this.#connect(ticket, granted)),
        (refusal) => this.#expect(client, false, () => this.#refused(refusal)),
      );
    } else if (errand && !client.isAway && !isCut) {
      const reply = this.#world.runErrand?.(this, errand);
      if (reply) this.#expect(client, true, () => this.#settle(errand, reply));
    } else if (client.needsOutcome && !isCut) {
      const outcome = this.#world.outcomes?.findLast(({ match }) => match === client.match);
      this.#expect(client, true, () => client.learn(outcome));
    }
  }

  /** A party that waits for its first seats asks for none for those who have left it. */
  #enrol(): void {
    const members = this.client.party.enrol();
    this.party = this.party?.filter((_, i) => members.includes(this.#asking[i]));
    this.#asking = members;
  }

  #expect(client: Client<T>, isSure: boolean, take: () => void): void {
    const atMs = this.#world.nowMs +
      2 * (this.up.conditions.delayMs + this.down.conditions.delayMs);
    if (this.client === client) this.#answer = { atMs, isSure, take };
  }

  #connect(ticket: Ticket, granted?: Granted): void {
    const send = (datagram: Uint8Array): void => {
      const sent = this.tamperUp ? this.tamperUp(datagram) : datagram;
      if (sent) this.up.send(sent, Math.max(this.#world.nowMs, this.#turnMs + this.#spentMs));
    };
    if (this.client.connect(ticket, send, this.localMs, granted)) this.ticket = ticket;
  }

  #refused({ refused, message, outcome }: JoinRefusal): void {
    const { client } = this;
    if (outcome) client.learn(outcome);
    if (client.isAway) client.close(refused === "ended" ? "finished" : "refused", message);
  }

  #settle(errand: Errand, reply: Answer | "dropped"): void {
    const { client } = this, newcomer = errand.member;
    if (reply === "dropped") client.party.settle(errand);
    else if ("refused" in reply) {
      client.party.settle(errand, refusalError(reply.refused, reply.message));
    } else if (!client.extend(reply.ticket, newcomer)) {
      this.#connect(reply.ticket, { ...reply, newcomer });
    }
  }
}
