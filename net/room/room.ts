import type { PlayerIdentity, SeatChange } from "../../engine/game/frame.ts";
import { FrameMaker } from "../../engine/game/frame_maker.ts";
import type { LocalSeat } from "../../engine/game/local_seat.ts";
import type { Random } from "../../engine/math/random.ts";
import { NO_BYTES } from "../protocol/bits.ts";
import type { CloseReason } from "../protocol/close.ts";
import { sessionOf } from "../protocol/encryption.ts";
import { datagramBudget, FrameEncoder } from "../protocol/frame_codec.ts";
import { MAX_TICK } from "../protocol/limits.ts";
import type { Credentials, Ticket } from "../protocol/ticket.ts";
import type { Path } from "./address_check.ts";
import { Afterplay, MATCH_OVER } from "./afterplay.ts";
import type { Arrival, Refusal } from "./arrival.ts";
import type { RoomContext } from "./context.ts";
import { RoomCounters } from "./counters.ts";
import { History } from "./history.ts";
import { LineUp } from "./line_up.ts";
import type { RoomListener } from "./listener.ts";
import { PresenceBoard } from "./presence_board.ts";
import { DEFAULT_ROOM_OPTIONS, type RoomOptions } from "./room_options.ts";
import type { RoomWorld } from "./room_world.ts";
import { Roster, type UnseatReason } from "./roster.ts";
import type { SeatGrant } from "./seat.ts";
import { Vacancy } from "./vacancy.ts";

/** A room that is further behind than this was paused. It skips the time, and does not race. */
export const MAX_LAG_MS = 250;
/** A host that wakes exactly at `wakeAtMs` must find it due, whatever the rounding. */
const ROUNDING_MS = 1e-6;

/** What a room is opened with. */
export interface RoomSetup {
  /** The match's id. */
  readonly id: string;
  /** The room's name, which outlasts the match. By default it is the id. */
  readonly name?: string;
  readonly isPrivate?: boolean;
  /** A world at tick 0, or a restored one. The room owns it from here on. */
  readonly world: RoomWorld;
  /** Higher than that of any earlier run of this match. */
  readonly epoch: number;
  /** A generator that no client can predict. */
  readonly tokens: Random;
  /** The server's own bots. */
  readonly bots?: readonly LocalSeat[];
  /** Whether no person can have a seat, so that they wait for none. */
  readonly isForBotsAlone?: boolean;
  /** The seats of those who come from the room's last match, with the longest seated first. */
  readonly expected?: readonly SeatGrant[];
  /** Whether it is to have no intermission, even if its game has `rematch`. */
  readonly isLast?: boolean;
  /** Whether it stays open until its first person comes. By default, only a new match does. */
  readonly awaitsPeople?: boolean;
  readonly options?: Partial<RoomOptions>;
  readonly listener?: RoomListener;
  readonly counters?: RoomCounters;
}

export type { Arrival, Refusal };

/** The functions of a game that a tick calls, in their order. */
export type GameCall = "checkInput" | "step" | "bot" | "rematch.settings";

/**
 * One match on the server. It owns the clock, and never waits for a player.
 *
 * A tick has three parts: {@linkcode draft}, {@linkcode play} and {@linkcode commit}. Only the
 * second runs the game's code, so a host can put a time limit on that and on nothing else.
 */
export class Room {
  readonly id: string;
  readonly epoch: number;
  readonly world: RoomWorld;
  readonly roster: Roster;
  /** Why it stopped making ticks, once it has. */
  closedFor: CloseReason | undefined;
  /** When {@linkcode update} next has something to do. */
  wakeAtMs: number;
  /** The time that it has skipped, for being too far behind. */
  skippedMs = 0;
  /** How far {@linkcode play} has got. */
  calling: GameCall = "checkInput";
  readonly #context: RoomContext;
  readonly #maker: FrameMaker;
  readonly #encoder: FrameEncoder;
  /** The host's time at which the room's is zero. Tick T is due at T ticks of the room's time. */
  #originMs: number;
  /** The frame that is being played, coded, and whom its changes are about. */
  #sealed: Uint8Array = NO_BYTES;
  #changed: Pick<PlayerIdentity, "id" | "name">[] | undefined;
  /** The world's tick, but for while it plays or after it has failed. */
  #committedTick: number;
  #flushedMs = 0;
  readonly #heading: { readonly room: string; readonly isPrivate: boolean; isLocked: boolean };
  readonly #board: PresenceBoard;
  readonly #lineUp: LineUp;
  readonly #vacancy: Vacancy;
  #afterplay: Afterplay | undefined;
  #isLast: boolean;

  constructor(setup: RoomSetup, nowMs: number) {
    const { world, epoch, tokens, listener = {}, counters = new RoomCounters() } = setup;
    const options = { ...DEFAULT_ROOM_OPTIONS, ...setup.options };
    this.id = setup.id;
    this.epoch = epoch;
    this.world = world;
    this.#committedTick = world.tick;
    let keys = 0;
    const history = new History(world), nextKey = (): number => ++keys;
    this.#context = { epoch, options, listener, counters, tokens, history, nextKey };
    this.#originMs = nowMs - this.#dueMs;
    const dueMs = this.#dueMs,
      { name = setup.id, isPrivate = false, isForBotsAlone = false } = setup;
    const roster = this.roster = new Roster(this.#context, setup.bots ?? [], dueMs);
    const expected = (setup.expected ?? []).map((it) => roster.seat(it, { presence: true }, dueMs));
    this.#lineUp = new LineUp(world, roster, { expected, isForBotsAlone }, dueMs);
    this.#heading = { room: name, isPrivate, isLocked: false };
    this.#board = new PresenceBoard(this.#context, roster);
    this.#isLast = setup.isLast ?? false;
    const budget = datagramBudget(world.seating.inputFormat.commands);
    this.#maker = new FrameMaker(world, { holdTicks: options.holdTicks, budget });
    this.#encoder = new FrameEncoder(world.seating);
    // A restored world may be from just before its first player's frame, and that player returns.
    const patienceMs = setup.awaitsPeople ?? world.tick === 0 ? Infinity : options.ticketMs;
    this.#vacancy = new Vacancy(dueMs, roster.attendance(dueMs) === "nobody" ? patienceMs : 0);
    this.wakeAtMs = nowMs + world.tickMs;
  }

  /** Whether it is closed and has told its clients, so that the host can drop it. */
  get ended(): boolean {
    return this.closedFor !== undefined && this.roster.sessions.size === 0;
  }

  /** Whether the game has locked it. An intermission is open to all. */
  get isLocked(): boolean {
    return !!this.world.seating.door?.isLocked && !this.world.isFinished;
  }

  /** Whether its match has finished, and the last frames have had their time. */
  get isPastItsMatch(): boolean {
    return this.#afterplay?.isLate ?? false;
  }

  /** When the world's tick was due, in the room's time. */
  get #dueMs(): number {
    return this.world.tick * this.world.tickMs;
  }

  /** Opens a session, or gives more seats to one that is open. Only a new one has new keys. */
  admit(arrival: Arrival, credentials: Credentials, nowMs: number): Ticket | Refusal {
    const { roster, world } = this, { options } = this.#context, roomMs = this.#roomMs(nowMs);
    if (arrival.grant) arrival = { ...arrival, grants: [arrival.grant] };
    const { grants = [], returning, presence } = arrival, refusal = this.#refusalOf(arrival);
    if (refusal) return refusal;
    const [grant] = grants, held = grant && roster.personAt(grant.index);
    const seats = grants.map((it) => roster.seat(it, arrival, roomMs));
    const session = roster.open(credentials, arrival, seats, roomMs);
    if (grant) this.#vacancy.waitAtMost(0);
    else if (!roster.seats.some(Boolean)) this.#vacancy.waitAtMost(roomMs + options.ticketMs);
    return {
      ...credentials,
      ...grants.length > 1 && { seats: grants.map(({ index }) => index) },
      ...session.presence && presence && { presence },
      session: session.id,
      match: this.id,
      epoch: this.epoch,
      config: world.config,
      seat: grant?.index,
      // A seat that is only reserved may be from a join whose answer was lost, after the old expired.
      seatKept: held?.joined || (grant && returning ? false : undefined),
      holdTicks: options.holdTicks,
      redundancy: options.redundancy,
    };
  }

  /** Takes a datagram, which need not outlive the call. */
  receive(datagram: Uint8Array, path: Path, nowMs: number): void {
    const id = sessionOf(datagram), session = this.roster.sessions.get(id ?? -1);
    if (session) session.receive(datagram, path, this.#roomMs(nowMs));
    else this.#context.counters.drops[id === undefined ? "size" : "session"]++;
  }

  /** Makes the ticks that are due, with no limit on the game's time, and sends what is due. */
  update(nowMs: number): void {
    while (this.draft(nowMs)) {
      try {
        this.play();
      } catch (error) {
        this.fail(error, nowMs);
        break;
      }
      this.commit(nowMs);
    }
    this.send(nowMs);
  }

  /** Whether it owes a tick. */
  isDue(nowMs: number): boolean {
    return !this.closedFor && this.#dueMs + this.world.tickMs <= this.#roomMs(nowMs) + ROUNDING_MS;
  }

  /** Takes the next frame from the seats. False if none is due. */
  draft(nowMs: number): boolean {
    if (!this.isDue(nowMs)) return false;
    const { seats } = this.roster, roomMs = this.#roomMs(nowMs), { changes } = this.#maker.frame;
    for (const seat of seats) seat?.update(roomMs);
    this.#lineUp.update(roomMs);
    this.#maker.draft(seats);
    this.#changed = changes.length > 0 ? changes.map((it) => this.#playerOf(it)) : undefined;
    return true;
  }

  /**
   * Has the game check that frame and take it, and then shows the bots the world. It throws what the
   * game throws. If it is cut off, it may be called again once the world has been put back.
   */
  play(): void {
    this.calling = "checkInput";
    const frame = this.#maker.seal();
    this.#sealed = this.#encoder.encode(frame);
    this.calling = "step";
    this.world.step(frame);
    this.calling = "bot";
    if (!this.world.isFinished) {
      const { seats, bots } = this.roster;
      for (const seat of this.world.seating.door?.hasStandIns ? seats : bots) seat?.think();
    } else if (this.#afterplay?.needsGame) {
      this.calling = "rematch.settings";
      this.#afterplay.askGame();
    }
  }

  /** Makes the tick that was played a part of the match. */
  commit(nowMs: number): void {
    const { world, roster } = this, { listener, counters, history, options } = this.#context;
    const { changes } = this.#maker.frame, roomMs = nowMs - this.#originMs;
    history.add(this.#sealed);
    this.#committedTick = world.tick;
    counters.ticks++;
    if (roomMs - this.#dueMs > world.tickMs) counters.lateTicks++;
    listener.sealed?.(world.tick, this.#sealed);
    listener.stepped?.(history.hash);
    this.#changed?.forEach((player, i) => {
      if (changes[i].kind === "back") counters.reconnects++;
      listener.seatChanged?.(changes[i], player);
    });
    if (options.stateEvery > 0 && world.tick % options.stateEvery === 0) {
      for (const session of roster.sessions.values()) {
        if (session.isListening(roomMs)) session.downlink.offerState();
      }
    }
    roster.sweep(roomMs);
    this.#keepDoor();
    this.#closeIfOver(roomMs);
    if (this.#board.isDue(roomMs)) this.#board.update(this.#heading, this.#afterplay, roomMs);
  }

  /** In place of {@linkcode commit}, for a `play` that did not get to its end. It ends a match. */
  fail(error: unknown, nowMs: number): void {
    const { listener, options } = this.#context;
    if (this.calling === "rematch.settings") {
      this.#afterplay!.gameFailed(error);
      return this.commit(nowMs);
    }
    // A bot looks at a tick that is whole, to make its input for the next.
    if (this.calling === "bot") this.commit(nowMs);
    if (this.closedFor) return;
    const tick = this.#committedTick + 1;
    if (this.calling === "step") listener.sealed?.(tick, this.#sealed);
    listener.faulted?.(error, tick);
    this.close(options.faultReason, `The game failed on tick ${tick}.`);
  }

  /** Sends what is due, and sets {@linkcode wakeAtMs}. */
  send(nowMs: number): void {
    const { tickMs } = this.world, roomMs = this.#roomMs(nowMs);
    if (this.closedFor) {
      this.roster.sweep(roomMs);
      this.wakeAtMs = nowMs + tickMs;
    } else {
      // A room that is behind sends as it would have just before the tick that it owes.
      const horizonMs = Math.min(roomMs + ROUNDING_MS, this.#dueMs + tickMs - ROUNDING_MS);
      this.wakeAtMs = this.#originMs + this.#flush(horizonMs);
    }
  }

  /** The sessions that cost time, or are about to. */
  activeSessions(nowMs: number): number {
    let count = 0;
    for (const it of this.roster.sessions.values()) {
      if (it.isActive(nowMs - this.#originMs)) count++;
    }
    return count;
  }

  /** Takes a seat from its player, who is told why. */
  unseat(seat: number, reason: UnseatReason, detail: string): void {
    this.roster.unseat(seat, reason, detail);
  }

  /** Has it close soon after the match finishes, with no intermission. */
  forgoRematch(): void {
    this.#isLast = true;
    const afterplay = this.#afterplay;
    if (afterplay?.intermission?.hasAsked) this.close("finished", MATCH_OVER);
    else if (afterplay) afterplay.intermission = undefined;
  }

  /** Lets in the session that was held with the grants of this serial. */
  release(serial: number): void {
    for (const it of this.roster.sessions.values()) {
      if (it.party.serial === serial) it.isHeld = false;
    }
  }

  /** Keeps it from closing for being empty, for this long. */
  keepOpen(forMs: number): void {
    this.#vacancy.keepOpen(this.#dueMs + forMs);
  }

  /** Stops the match here, and tells everyone why. */
  close(reason: CloseReason, detail: string): void {
    if (this.closedFor) return;
    const hasAsked = this.#afterplay?.intermission?.hasAsked ?? false;
    // One that may have a successor must never be restored, or it could get a second.
    const told = this.closedFor = hasAsked && reason === "restarting" ? "finished" : reason;
    const follows = hasAsked && told === "finished";
    for (const session of this.roster.sessions.values()) session.close(told, detail, follows);
    this.#context.listener.closed?.(told);
  }

  #refusalOf({ grants = [], presence }: Arrival): Refusal | undefined {
    const { roster, world } = this, held = grants.map(({ index }) => roster.personAt(index));
    if (this.closedFor) return "closed";
    if (world.isFinished && !(presence && world.rematch && !this.#isLast)) {
      if (this.isPastItsMatch || held.length === 0 || !held.every(Boolean)) return "closed";
    }
    if (this.isLocked && !held.every((seat) => seat?.joined)) return "locked";
    const { maxSpectators } = this.#context.options;
    return grants.length === 0 && roster.spectators >= maxSpectators ? "full" : undefined;
  }

  #roomMs(nowMs: number): number {
    const { tickMs } = this.world, lagMs = nowMs - this.#originMs - this.#dueMs - tickMs;
    if (lagMs > MAX_LAG_MS && !this.closedFor) {
      // Players' silence is measured in the room's time, so a pause costs no one a seat.
      // Whole ticks keep the room's place in the tick, by which a host spreads its load.
      const skippedMs = Math.floor(lagMs / tickMs) * tickMs;
      this.#originMs += skippedMs;
      this.skippedMs += skippedMs;
      for (const session of this.roster.sessions.values()) session.link.shiftClock(skippedMs);
    }
    return nowMs - this.#originMs;
  }

  /** Whom a change is about. Only the world before it knows who is leaving. */
  #playerOf(change: SeatChange): Pick<PlayerIdentity, "id" | "name"> {
    const { id, name } = change.kind === "joined"
      ? change
      : this.world.seating.players.at(change.seat)!;
    return { id, name };
  }

  #keepDoor(): void {
    const { isLocked } = this, heading = this.#heading;
    if (isLocked !== heading.isLocked) this.#context.listener.locked?.(heading.isLocked = isLocked);
    if (isLocked) this.roster.turnAway("The room was locked before you got in.");
  }

  #closeIfOver(roomMs: number): void {
    const { world, roster } = this;
    if (world.isFinished && !this.#afterplay) {
      this.#afterplay = new Afterplay(this.#context, roster, !this.#isLast);
      this.#context.listener.finished?.();
    }
    if (this.#afterplay?.update(roomMs) === false || world.tick === MAX_TICK) {
      this.close("finished", MATCH_OVER);
    } else if (this.#vacancy.isAbandoned(roster.attendance(roomMs), this.#dueMs)) {
      this.close("finished", "The last player left.");
    }
  }

  /** Sends to each client whose next send has come, and returns when the next of any is due. */
  #flush(roomMs: number): number {
    const { tickMs } = this.world, tickDueMs = this.#dueMs;
    let nextMs = tickDueMs + tickMs;
    for (const session of this.roster.sessions.values()) {
      if (!session.isListening(roomMs)) continue;
      const intervalMs = tickMs / session.downlink.policy.sendsPerTick;
      const dueMs = tickDueMs + Math.floor((roomMs - tickDueMs) / intervalMs) * intervalMs;
      if (dueMs > this.#flushedMs) session.flush(dueMs, roomMs);
      nextMs = Math.min(nextMs, dueMs + intervalMs);
    }
    this.#flushedMs = roomMs;
    return nextMs;
  }
}
