import {
  type ClientMessage,
  type DesyncMessage,
  type Input,
  LARGE_STATES,
  MAX_MESSAGES,
} from "../protocol/client_messages.ts";
import { HINT_LEASE_MS } from "../protocol/hint_codec.ts";
import { MAX_REDUNDANCY } from "../protocol/limits.ts";
import type { Party } from "./party.ts";
import type { TimeSync } from "./time_sync.ts";
import type { Timeline } from "./timeline.ts";
import type { Uplink } from "./uplink.ts";

/** A client that samples no input still sends this often, so that slow ticks do not slow a join. */
const IDLE_INTERVAL_MS = 50;
/** A message that nothing acknowledges goes in this many datagrams. */
const UNACKNOWLEDGED_COPIES = 8;
/** Commands that one datagram offers, of all its seats. */
const COMMAND_BATCH = 8;
/**
 * A server that has missed our input for this long, or may have had none yet, needs the recent
 * ones too: it counts presses from the oldest that it has.
 */
const STARVED_MS = 500;
const RECENT_MS = 300;
/** Hints lapse only if five requests in a row are lost. */
const HINT_REQUEST_MS = HINT_LEASE_MS / 5;

/** Decides when the client sends a datagram, and what goes in it. */
export class Sender {
  /** When the next datagram is due. */
  dueMs = 0;
  readonly #party: Party;
  #report: DesyncMessage | undefined;
  #reportCopies = 0;
  /** The input clock at the last datagram. */
  #sentClockMs = 0;
  /** Each player's commands are first in turn, so that long ones cannot keep another's out. */
  #turn = 0;
  #askedForHintsMs = -Infinity;

  constructor(party: Party) {
    this.#party = party;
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
    const hasFresh = this.#party.newestTick > uplink.sentTick;
    if (lateMs >= 0 || clockMs < this.#sentClockMs || hasFresh) {
      this.#sentClockMs = clockMs;
      this.#send(uplink, timeline, true, nowMs - Math.max(Math.min(lateMs, elapsedMs), 0), nowMs);
    }
    this.dueMs = nowMs + (beatAfter(clockMs) - clockMs) / sync.rate;
  }

  #send(
    uplink: Uplink,
    timeline: Timeline,
    withInput: boolean,
    dueMs: number,
    nowMs: number,
  ): void {
    const { confirmed } = timeline;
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
    uplink.documents?.addDue(others, uplink.link.roundTripMs, nowMs);
    this.#addCommands(others, timeline, uplink.inputPolicy.k, nowMs);
    if (this.#reportCopies > 0) {
      this.#reportCopies--;
      others.push(this.#report!);
    }
    if (withInput && uplink.ticket.hints) this.#addForHints(others, timeline, nowMs);
    const copies = withInput ? uplink.copiesToSend(this.#party.newestTick) : undefined;
    uplink.send(this.#inputs(timeline, copies, nowMs), others, dueMs, nowMs);
  }

  /** Asks for hints while it predicts, and gives others an early word of its own players' hands. */
  #addForHints(to: ClientMessage[], timeline: Timeline, nowMs: number): void {
    const { members } = this.#party;
    // Each seat has its Input, and a Challenge may go along too. These can wait for a quieter send.
    if (to.length + 2 * members.length + 2 > MAX_MESSAGES) return;
    if (timeline.prediction && nowMs - this.#askedForHintsMs >= HINT_REQUEST_MS) {
      this.#askedForHintsMs = nowMs;
      to.push({ type: "hintRequest" });
    }
    for (const { seat, inputs: { intent, newestTick } } of members) {
      if (intent) to.push({ type: "intent", seat, tick: newestTick + 1, input: intent });
    }
  }

  #addCommands(to: ClientMessage[], timeline: Timeline, redundancy: number, nowMs: number): void {
    const { members } = this.#party, batch = Math.floor(COMMAND_BATCH / members.length);
    const first = this.#turn, length = to.length;
    for (let i = 0; i < members.length; i++) {
      const { seat, commands } = members[(first + i) % members.length];
      const player = timeline.playerAt(seat);
      if (!player) continue;
      for (const message of commands.due(player.commandCount, { redundancy, batch }, nowMs)) {
        to.push(seat === members[0].seat ? message : { ...message, seat });
      }
    }
    if (to.length > length) this.#turn = (first + 1) % members.length;
  }

  /** An Input for each player. Without `copies`, no input is being sampled. */
  #inputs(timeline: Timeline, copies: number | undefined, nowMs: number): Input[] {
    const { frames: { completeTo }, runner: { match: { tickMs } } } = timeline.confirmed;
    return this.#party.members.map((member): Input => {
      if (copies === undefined || member.idleMs === undefined) member.idleMs = nowMs;
      const missedMs = (timeline.playerAt(member.seat)?.missedTicks ?? 0) * tickMs;
      const isStarved = missedMs > STARVED_MS || nowMs - member.idleMs < STARVED_MS;
      const least = isStarved ? Math.ceil(RECENT_MS / tickMs) + 1 : 0;
      const count = copies === undefined ? 0 : Math.min(Math.max(copies, least), MAX_REDUNDANCY);
      const inputs = member.inputs.newest(count);
      return {
        type: "input",
        seat: Math.max(member.seat, 0),
        // A match must not start on the word of a player who is still fetching its world.
        ready: member.ready && timeline.hasWorld,
        clientAckServerTick: completeTo,
        newestTick: inputs.length > 0 ? member.inputs.newestTick : completeTo,
        inputs,
      };
    });
  }
}
