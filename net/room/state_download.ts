import type { StateAck } from "../protocol/client_messages.ts";
import { STATE_PART_BYTES } from "../protocol/limits.ts";
import type { StatePart } from "../protocol/server_messages.ts";
import type { CodedState } from "./history.ts";

/** One State on its way to one client. Only its lost parts are sent again. */
export class StateDownload {
  /** Whether the client asked for it. If not, the next periodic State may take its place. */
  readonly requested: boolean;
  readonly #state: CodedState;
  /** When each part was last sent: -∞ for never, and +∞ once it has arrived. */
  readonly #sentMs: Float64Array;

  constructor(state: CodedState, requested: boolean) {
    this.requested = requested;
    this.#state = state;
    this.#sentMs = new Float64Array(Math.ceil(state.bytes.length / STATE_PART_BYTES)).fill(
      -Infinity,
    );
  }

  /** Whether every part has been sent at least once. */
  get sent(): boolean {
    return !this.#sentMs.includes(-Infinity);
  }

  /** Whether every part has arrived. */
  get done(): boolean {
    return this.#sentMs.every((ms) => ms === Infinity);
  }

  acknowledge({ tick, firstMissing, received }: StateAck): void {
    if (tick !== this.#state.tick) return;
    this.#sentMs.fill(Infinity, 0, firstMissing);
    for (let i = 0; i < received.length * 8; i++) {
      if (received[i >> 3] >> (i & 7) & 1) this.#sentMs[firstMissing + i] = Infinity;
    }
  }

  /** The first part that has neither arrived nor been sent since `sinceMs`. */
  next(sinceMs: number): StatePart | undefined {
    const part = this.#sentMs.findIndex((ms) => ms < sinceMs);
    if (part < 0) return undefined;
    const bytes = this.#state.bytes.subarray(
      part * STATE_PART_BYTES,
      (part + 1) * STATE_PART_BYTES,
    );
    return { type: "state", tick: this.#state.tick, part, parts: this.#sentMs.length, bytes };
  }

  markSent({ part }: StatePart, nowMs: number): void {
    this.#sentMs[part] = nowMs;
  }
}
