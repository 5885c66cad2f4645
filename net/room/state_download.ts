import { MAX_STATE_ACK_BYTES, type StateAck } from "../protocol/client_messages.ts";
import { STATE_PART_BYTES } from "../protocol/limits.ts";
import type { StatePart } from "../protocol/server_messages.ts";
import type { CodedState } from "./state_shelf.ts";

/** What a StateAck can tell of. A part further past the first missing one would seem lost. */
const WINDOW_PARTS = 8 * MAX_STATE_ACK_BYTES;
/**
 * Acknowledgements bound the pace, whatever the link seems to be: a send costs one credit, and each
 * part that arrives earns this many. That leaves room to grow on a link that loses half.
 */
const CREDIT_PER_ARRIVAL = 3;
const FIRST_CREDIT = 16;
/** Unspent credit fades to this, so a link that was fast is not flooded, and a dead one is probed. */
const RESTING_CREDIT = 2;
const CREDIT_FADE_MS = 2000;

/** One State on its way to one client. Only its lost parts are sent again. */
export class StateDownload {
  readonly state: CodedState;
  readonly parts: number;
  arrivedParts = 0;
  #credit = FIRST_CREDIT;
  #creditedMs: number | undefined;
  /** All parts before this one have arrived. */
  #firstMissing = 0;
  /** No part from this one on has been sent. */
  #firstUnsent = 0;
  /** A ring of when each part of the window was last sent: -∞ for never, +∞ once it has arrived. */
  readonly #sentMs: Float64Array;

  constructor(state: CodedState) {
    this.state = state;
    this.parts = Math.ceil(state.bytes.length / STATE_PART_BYTES);
    this.#sentMs = new Float64Array(Math.min(this.parts, WINDOW_PARTS)).fill(-Infinity);
  }

  /** Whether every part has been sent at least once. */
  get sent(): boolean {
    return this.#firstUnsent === this.parts;
  }

  /** The share that has arrived with no part missing. At 1 it is done. */
  get progress(): number {
    return this.#firstMissing / this.parts;
  }

  acknowledge({ tick, firstMissing, received }: StateAck): void {
    if (tick !== this.state.tick) return;
    const sentMs = this.#sentMs, first = Math.min(firstMissing, this.parts);
    for (let part = this.#firstMissing; part < Math.min(first, this.#windowEnd); part++) {
      this.#markArrived(part);
      sentMs[part % sentMs.length] = -Infinity;
    }
    this.#firstMissing = Math.max(this.#firstMissing, first);
    const end = Math.min(first + 8 * received.length, this.#windowEnd);
    for (let part = this.#firstMissing; part < end; part++) {
      const bit = part - first;
      if (received[bit >> 3] >> (bit & 7) & 1) this.#markArrived(part);
    }
  }

  /** The first part that has neither arrived nor been sent since `sinceMs`, credit allowing. */
  next(sinceMs: number, nowMs: number): StatePart | undefined {
    const kept = Math.exp(((this.#creditedMs ?? nowMs) - nowMs) / CREDIT_FADE_MS);
    this.#credit = RESTING_CREDIT + kept * (this.#credit - RESTING_CREDIT);
    this.#creditedMs = nowMs;
    if (this.#credit < 1) return undefined;
    const { state: { tick, bytes }, parts } = this, sentMs = this.#sentMs;
    for (let part = this.#firstMissing, end = this.#windowEnd; part < end; part++) {
      if (sentMs[part % sentMs.length] >= sinceMs) continue;
      const at = part * STATE_PART_BYTES;
      return { type: "state", tick, part, parts, bytes: bytes.subarray(at, at + STATE_PART_BYTES) };
    }
  }

  markSent({ part }: StatePart, nowMs: number): void {
    this.#sentMs[part % this.#sentMs.length] = nowMs;
    this.#firstUnsent = Math.max(this.#firstUnsent, part + 1);
    this.#credit--;
  }

  #markArrived(part: number): void {
    const at = part % this.#sentMs.length;
    if (this.#sentMs[at] === Infinity) return;
    this.#sentMs[at] = Infinity;
    this.arrivedParts++;
    this.#credit += CREDIT_PER_ARRIVAL;
  }

  get #windowEnd(): number {
    return Math.min(this.#firstMissing + this.#sentMs.length, this.parts);
  }
}
