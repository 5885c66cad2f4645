/** A finished match keeps ticking this long, so that every client gets its last frames. */
export const FINISH_MS = 3000;
/** An intermission ends after this long, with a next match if anyone has agreed to one. */
export const MAX_INTERMISSION_MS = 300_000;
/** A request for the next match that has had no effect for this long is judged anew. */
const ASK_INTERVAL_MS = 5000;

/** Where a room's players stand on another match. */
export interface Votes {
  readonly agreed: number;
  /** Those who are there, and have not. */
  readonly undecided: number;
}

/** Decides when a finished match gives way to the next. Times count from the finish. */
export class Intermission {
  /** When those who have agreed stop waiting for the others. */
  startsAtMs: number | undefined;
  readonly #waitMs: number;
  #askedMs = -Infinity;
  #nowMs = 0;

  /** `seconds` is how long the first who agrees waits. */
  constructor(seconds: number) {
    this.#waitMs = seconds * 1000;
  }

  get isStarting(): boolean {
    return this.#nowMs - this.#askedMs < ASK_INTERVAL_MS;
  }

  get isOver(): boolean {
    return this.#nowMs >= MAX_INTERMISSION_MS && !this.isStarting;
  }

  /** Whether to ask for the next match now. */
  update({ agreed, undecided }: Votes, nowMs: number): boolean {
    const wasLate = this.#nowMs >= MAX_INTERMISSION_MS;
    this.#nowMs = nowMs;
    if (this.isStarting || wasLate) return false;
    const latestMs = Math.min(Math.max(nowMs + this.#waitMs, FINISH_MS), MAX_INTERMISSION_MS);
    this.startsAtMs = agreed === 0 ? undefined : this.startsAtMs ?? latestMs;
    if (this.startsAtMs === undefined || nowMs < FINISH_MS) return false;
    if (undecided > 0 && nowMs < this.startsAtMs) return false;
    this.#askedMs = nowMs;
    return true;
  }
}
