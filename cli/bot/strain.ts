import type { Cause } from "./tally.ts";

/** A thread that is this late lets its bots' timeouts and backlogs grow. */
const LATE_MS = 25;
/** About the time for which lateness is remembered, and the share of it that is too much. */
const MEMORY_MS = 3000, MAX_LATE_SHARE = 0.3;
/** What a bot can suffer from its own thread's lateness alone. A refusal or a close it cannot. */
const TIMING_CODES = ["unreachable", "silent", "connecting", "reconnecting", "catching-up"];

const TESTER: Cause = {
  code: "tester",
  message: "The tester was too slow to keep up with the server.",
};

/** Knows whether a thread has lately been too busy for its bots' troubles to be anyone else's. */
export class Strain {
  #lateShare = 0;

  /** Takes `elapsedMs` at whose end the thread was `lagMs` behind. */
  add(lagMs: number, elapsedMs: number): void {
    const weight = 1 - Math.exp(-elapsedMs / MEMORY_MS);
    this.#lateShare += weight * (Number(lagMs > LATE_MS) - this.#lateShare);
  }

  /** `cause`, or the tester in its place. */
  blame(cause: Cause): Cause {
    return this.#lateShare > MAX_LATE_SHARE && TIMING_CODES.includes(cause.code) ? TESTER : cause;
  }
}
