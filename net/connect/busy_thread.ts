// No transport says when a datagram came, only when it is read. What lies between is this thread's
// own doing, if it was busy up to that moment.

/** Work that follows this closely left no time to read a socket. */
const GAP_MS = 2;
/** A shorter wait is the ordinary error of timers, which any slack covers. */
const LEAST_WAIT_MS = 8;
/** A caller that updates on each drawn frame is never later than this. */
const OVERDUE_MS = 20;

/** The thread's newest stretch of work. All its connections share it, as they hold each other up. */
const busy = { sinceMs: -Infinity, untilMs: -Infinity };

/** Notes that this thread could read nothing between two readings of `performance.now()`. */
export function noteBusy(sinceMs: number, untilMs: number): void {
  busy.sinceMs = sinceMs > busy.untilMs + GAP_MS ? sinceMs : Math.min(busy.sinceMs, sinceMs);
  busy.untilMs = untilMs;
}

/** Tells for one socket how long each datagram may have lain in it. */
export class SocketWait {
  /** When its connection last ran, and when it is due to run again. */
  #ranMs = 0;
  #dueMs = Infinity;
  #readMs = -Infinity;
  /** The datagrams that are being read in a row all came after this. */
  #sinceMs = 0;

  /** Call it after each update, with the time of the next. */
  ran(startMs: number, endMs: number, dueMs: number): void {
    this.#noteOverdue(startMs);
    noteBusy(startMs, endMs);
    this.#ranMs = endMs;
    this.#dueMs = dueMs;
  }

  /** Call it as a datagram is read. */
  read(nowMs: number): number {
    this.#noteOverdue(nowMs);
    if (nowMs > this.#readMs + GAP_MS) {
      const wasBusy = nowMs <= busy.untilMs + GAP_MS;
      this.#sinceMs = wasBusy ? Math.max(busy.sinceMs, this.#readMs) : nowMs;
    }
    this.#readMs = nowMs;
    noteBusy(nowMs, nowMs);
    return nowMs - this.#sinceMs >= LEAST_WAIT_MS ? nowMs - this.#sinceMs : 0;
  }

  /** A turn that is long overdue was held up by work that nobody noted, or by a pause. */
  #noteOverdue(nowMs: number): void {
    if (nowMs > this.#dueMs + OVERDUE_MS) noteBusy(Math.max(this.#ranMs, this.#readMs), nowMs);
  }
}
