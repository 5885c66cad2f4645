import type { PlayerIdentity, SeatChange } from "../../engine/game/frame.ts";
import { FrameMaker } from "../../engine/game/frame_maker.ts";
import { NO_BYTES } from "../protocol/bits.ts";
import type { CloseReason } from "../protocol/close.ts";
import { sessionOf } from "../protocol/encryption.ts";
import { datagramBudget, FrameEncoder } from "../protocol/frame_codec.ts";
import type { Credentials, Ticket } from "../protocol/ticket.ts";
import type { Path } from "./address_check.ts";
import type { Arrival, Refusal } from "./arrival.ts";
import type { RoomContext } from "./context.ts";
import { RoomCounters } from "./counters.ts";
import { History } from "./history.ts";
import { PostOffice } from "./post_office.ts";
import { DEFAULT_ROOM_OPTIONS } from "./room_options.ts";
import type { RoomSetup } from "./room_setup.ts";
import type { RoomWorld } from "./room_world.ts";
import { Roster, type UnseatReason } from "./roster.ts";
import { Venue } from "./venue.ts";

/** A room that is further behind than this was paused. It skips the time, and does not race. */
export const MAX_LAG_MS = 250;
/** A host that wakes exactly at `wakeAtMs` must find it due, whatever the rounding. */
const ROUNDING_MS = 1e-6;

export type { Arrival, Refusal, RoomSetup };

/** The functions of a game that a tick calls, in their order. */
export type GameCall = "checkInput" | "step" | "views" | "bot" | "rematch.settings";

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
  readonly venue: Venue;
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

  constructor(setup: RoomSetup, nowMs: number) {
    const { world, epoch, tokens, listener = {}, counters = new RoomCounters() } = setup;
    const options = { ...DEFAULT_ROOM_OPTIONS, ...setup.options };
    this.id = setup.id;
    this.epoch = epoch;
    this.world = world;
    this.#committedTick = world.tick;
    let keys = 0;
    const history = new History(world), nextKey = (): number => ++keys;
    const views = world.openViews();
    const postOffice = world.hasChat
      ? new PostOffice(() => this.roster.sessions.values(), views)
      : undefined;
    this.#context = {
      epoch,
      options,
      listener,
      counters,
      tokens,
      history,
      nextKey,
      views,
      postOffice,
    };
    this.#originMs = nowMs - this.#dueMs;
    this.roster = new Roster(this.#context, setup, this.#dueMs);
    this.venue = new Venue(this.#context, this.roster, setup, this.#dueMs);
    const budget = datagramBudget(world.seating.inputFormat.commands);
    this.#maker = new FrameMaker(world, { holdTicks: options.holdTicks, budget });
    this.#encoder = new FrameEncoder(world.seating);
    this.wakeAtMs = nowMs + world.tickMs;
  }

  /** Whether it is closed and has told its clients, so that the host can drop it. */
  get ended(): boolean {
    return this.closedFor !== undefined && this.roster.sessions.size === 0;
  }

  /** When the world's tick was due, in the room's time. */
  get #dueMs(): number {
    return this.world.tick * this.world.tickMs;
  }

  /** Opens a session, or gives more seats to one that is open. Only a new one has new keys. */
  admit(arrival: Arrival, credentials: Credentials, nowMs: number): Ticket | Refusal {
    return this.closedFor ? "closed" : this.venue.admit(arrival, credentials, this.#roomMs(nowMs));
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
    this.venue.lineUp.update(roomMs);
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
    this.calling = "views";
    this.#context.views?.play(frame, this.roster.vantages);
    this.calling = "bot";
    if (!this.world.isFinished) {
      const { seats, bots } = this.roster;
      for (const seat of this.world.seating.door?.hasStandIns ? seats : bots) seat?.think();
    } else if (this.venue.afterplay?.needsGame) {
      this.calling = "rematch.settings";
      this.venue.afterplay.askGame();
    }
  }

  /** Makes the tick that was played a part of the match. */
  commit(nowMs: number): void {
    const { world, roster } = this, { listener, counters, history, options } = this.#context;
    const { changes } = this.#maker.frame, roomMs = nowMs - this.#originMs;
    history.add(this.#sealed);
    this.#context.views?.commit(this.#sealed);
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
    const why = this.venue.update(roomMs);
    if (why !== undefined) this.close("finished", why);
  }

  /** In place of {@linkcode commit}, for a `play` that did not get to its end. It ends a match. */
  fail(error: unknown, nowMs: number): void {
    const { listener, options } = this.#context;
    if (this.calling === "rematch.settings") {
      this.venue.afterplay!.gameFailed(error);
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

  /** Stops the match here, and tells everyone why. */
  close(reason: CloseReason, detail: string): void {
    if (this.closedFor) return;
    this.closedFor = reason;
    const follows = reason === "finished" && this.venue.afterplay?.hasAsked;
    for (const session of this.roster.sessions.values()) session.close(reason, detail, follows);
    const keepsHost = reason === "restarting" && this.world.rematch;
    const seniority = keepsHost ? this.roster.players.map(({ index }) => index) : undefined;
    this.#context.listener.closed?.(reason, seniority);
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

  /** Sends to each client whose next send has come, and returns when the next of any is due. */
  #flush(roomMs: number): number {
    const { tickMs } = this.world, tickDueMs = this.#dueMs, isNewTick = tickDueMs > this.#flushedMs;
    let nextMs = tickDueMs + tickMs;
    for (const session of this.roster.sessions.values()) {
      const isListening = session.isListening(roomMs);
      // Set once a tick, or the times at which it is sent would tell of the others' links.
      if (isNewTick) session.sendsThisTick = isListening ? session.downlink.policy.sendsPerTick : 1;
      if (!isListening) continue;
      const intervalMs = tickMs / session.sendsThisTick;
      const dueMs = tickDueMs + Math.floor((roomMs - tickDueMs) / intervalMs) * intervalMs;
      if (dueMs > this.#flushedMs) session.flush(dueMs, roomMs);
      nextMs = Math.min(nextMs, dueMs + intervalMs);
    }
    this.#flushedMs = roomMs;
    return nextMs;
  }
}
