// No transport says when a datagram came, only when it is read. What lies between is this thread's
// own doing, if it was held up until about that moment.
import { clamp } from "../client/clamp.ts";

/** Shorter work is within the ordinary error of timers, which any slack covers. */
const LONG_WORK_MS = 8;
/** What has piled up meanwhile is handed over within half as long as the work took, and these bounds. */
const MIN_DRAIN_MS = 4, MAX_DRAIN_MS = 100;
/**
 * A browser may hold datagrams through several turns that each overrun a drawn frame, but no longer
 * than this. Without a bound, a thread that is never idle would miss every change in its link.
 */
const MAX_BACKLOG_MS = 300;
/** A caller that updates on each drawn frame is never later than this. */
const OVERDUE_MS = 20;

/** A thread's newest run of long work. */
export class BusyThread {
  #sinceMs = -Infinity;
  #drainedMs = -Infinity;

  /** Notes that it could read nothing between two readings of `performance.now()`. */
  note(sinceMs: number, untilMs: number): void {
    const workMs = untilMs - sinceMs;
    if (workMs < LONG_WORK_MS) return;
    // A short turn in the wake of a long one clears nothing up.
    if (workMs <= OVERDUE_MS && untilMs < this.#drainedMs) return;
    const backlogMs = workMs > OVERDUE_MS ? Math.min(this.heldUpMs(sinceMs), MAX_BACKLOG_MS) : 0;
    this.#sinceMs = sinceMs - backlogMs;
    this.#drainedMs = untilMs + clamp(workMs / 2, MIN_DRAIN_MS, MAX_DRAIN_MS);
  }

  /** For how long it has been held up, if it still is. */
  heldUpMs(nowMs: number): number {
    return nowMs <= this.#drainedMs ? Math.max(nowMs - this.#sinceMs, 0) : 0;
  }
}

/** All its connections share it, as they hold each other up. */
const thisThread = new BusyThread();

/** Notes work on this thread that no connection has seen, such as drawing. */
export function noteBusy(sinceMs: number, untilMs: number): void {
  thisThread.note(sinceMs, untilMs);
}

/** Tells for one socket how long each datagram may have lain in it. */
export class SocketWait {
  readonly #thread: BusyThread;
  /** When its connection last ran or read, and when it is due to run again. */
  #awakeMs = 0;
  #dueMs = Infinity;

  constructor(thread = thisThread) {
    this.#thread = thread;
  }

  /** Call it after each update, with the time of the next. */
  ran(startMs: number, endMs: number, dueMs: number): void {
    this.#wake(startMs);
    this.#thread.note(startMs, endMs);
    this.#awakeMs = endMs;
    this.#dueMs = dueMs;
  }

  /** Call it as a datagram is read. */
  read(nowMs: number): number {
    this.#wake(nowMs);
    return this.#thread.heldUpMs(nowMs);
  }

  /** A turn that is long overdue was held up by work that nobody noted, or by a pause. */
  #wake(nowMs: number): void {
    if (nowMs > this.#dueMs + OVERDUE_MS) this.#thread.note(this.#awakeMs, nowMs);
    this.#awakeMs = nowMs;
  }
}
