import {
  type ClientMessage,
  type DesyncMessage,
  LARGE_STATES,
} from "../protocol/client_messages.ts";
import type { CommandOutbox } from "./command_outbox.ts";
import type { InputQueue } from "./input_queue.ts";
import type { TimeSync } from "./time_sync.ts";
import type { Timeline } from "./timeline.ts";
import type { Uplink } from "./uplink.ts";

/** A client that samples no input still sends this often, so that slow ticks do not slow a join. */
const IDLE_INTERVAL_MS = 50;
/** A message that nothing acknowledges goes in this many datagrams. */
const UNACKNOWLEDGED_COPIES = 8;
/** Fewer, since they leave all at once. */
const GOODBYE_COPIES = 4;
/**
 * A server that has missed our input for this long, or may have had none yet, needs the recent
 * ones too: it counts presses from the oldest that it has.
 */
const STARVED_MS = 500;
const RECENT_MS = 300;

/** Decides when the client sends a datagram, and what goes in it. */
export class Sender {
  ready = false;
  /** When the next datagram is due. */
  dueMs = 0;
  readonly #inputs: InputQueue;
  readonly #commands: CommandOutbox;
  #report: DesyncMessage | undefined;
  #reportCopies = 0;
  /** The input clock at the last datagram. */
  #sentClockMs = 0;
  /** When the last datagram without input left. */
  #idleMs = 0;

  constructor(inputs: InputQueue, commands: CommandOutbox) {
    this.#inputs = inputs;
    this.#commands = commands;
  }

  report(report: DesyncMessage): void {
    this.#report = report;
    this.#reportCopies = UNACKNOWLEDGED_COPIES;
  }

  /** Sends if it is time. `sync` is given while input is being sampled, and then sets the beat. */
  update(
    uplink: Uplink,
    timeline: Timeline,
    sync: TimeSync | undefined,
    elapsedMs: number,
    nowMs: number,
  ): void {
    const { tickMs } = timeline.confirmed.runner.match;
    if (!sync || sync.rate === 0) {
      // A download must fit a link that has room for no more than live play.
      const { states, isFetching } = timeline.confirmed;
      const isDownloading = states.tick !== undefined || isFetching;
      const intervalMs = isDownloading ? tickMs : Math.min(tickMs, IDLE_INTERVAL_MS);
      if (nowMs >= uplink.sentMs + intervalMs) {
        this.#send(uplink, timeline, sync !== undefined, nowMs, nowMs);
      }
      this.dueMs = uplink.sentMs + intervalMs;
      return;
    }
    const intervalMs = tickMs / uplink.inputPolicy.sendsPerTick, { clockMs } = sync;
    const beatAfter = (atMs: number): number => (Math.floor(atMs / intervalMs) + 1) * intervalMs;
    const lateMs = clockMs - beatAfter(this.#sentClockMs);
    if (lateMs >= 0 || clockMs < this.#sentClockMs) {
      this.#sentClockMs = clockMs;
      this.#send(uplink, timeline, true, nowMs - Math.max(Math.min(lateMs, elapsedMs), 0), nowMs);
    }
    this.dueMs = nowMs + (beatAfter(clockMs) - clockMs) / sync.rate;
  }

  /** Gives up the seat. */
  leave(uplink: Uplink, timeline: Timeline, nowMs: number): void {
    const goodbye: ClientMessage = { type: "close", reason: "left", detail: "" };
    for (let i = 0; i < GOODBYE_COPIES; i++) {
      this.#transmit(uplink, timeline, [], [goodbye], nowMs, nowMs);
    }
  }

  #send(
    uplink: Uplink,
    timeline: Timeline,
    withInput: boolean,
    dueMs: number,
    nowMs: number,
  ): void {
    const { confirmed, player } = timeline, { tickMs } = confirmed.runner.match;
    const others: ClientMessage[] = [], stateAck = confirmed.states.takeAck();
    if (stateAck) others.push(stateAck);
    if (confirmed.needsState || confirmed.mismatchTick > 0) {
      if (confirmed.states.tick === undefined || !uplink.ack) others.push(LARGE_STATES);
      others.push({ type: "stateRequest", mismatchTick: confirmed.mismatchTick });
    }
    // Newer frames than these are still being repeated unasked.
    const lastTick = confirmed.serverTick - (uplink.ack?.frameRedundancy ?? Infinity) + 1;
    // A long download would be out of date on arrival, but for the frames that follow it.
    const afterTick = confirmed.needsState ? confirmed.states.tick : confirmed.frames.completeTo;
    if (afterTick !== undefined) others.push(...confirmed.frames.gaps(afterTick, lastTick));
    if (player) {
      others.push(...this.#commands.due(player.commandCount, uplink.inputPolicy.k, nowMs));
    }
    if (this.#reportCopies > 0) {
      this.#reportCopies--;
      others.push(this.#report!);
    }
    if (!withInput) this.#idleMs = nowMs;
    const isStarved = (player?.missedTicks ?? 0) * tickMs > STARVED_MS ||
      nowMs - this.#idleMs < STARVED_MS;
    const inputs = withInput
      ? uplink.inputsToSend(this.#inputs, isStarved ? Math.ceil(RECENT_MS / tickMs) + 1 : 0)
      : [];
    this.#transmit(uplink, timeline, inputs, others, dueMs, nowMs);
  }

  #transmit(
    uplink: Uplink,
    timeline: Timeline,
    inputs: Int32Array[],
    others: ClientMessage[],
    dueMs: number,
    nowMs: number,
  ): void {
    const clientAckServerTick = timeline.confirmed.frames.completeTo;
    const newestTick = inputs.length > 0 ? this.#inputs.newestTick : clientAckServerTick;
    // A match must not start on the word of a player who is still fetching its world.
    const seat = uplink.ticket.seat ?? 0, ready = this.ready && timeline.hasWorld;
    uplink.send(
      { type: "input", seat, ready, clientAckServerTick, newestTick, inputs },
      others,
      dueMs,
      nowMs,
    );
  }
}
