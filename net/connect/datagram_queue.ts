// What stands between a sender and a connection that may be slower than it, at either end.

/** Later datagrams repeat what these carry, so past this age one only keeps them waiting. */
const MAX_AGE_MS = 50;
/** The bound on memory: more than a State's download sends in that time. */
const MAX_LENGTH = 256;

/** Where a {@linkcode DatagramQueue} leads. */
export interface Outlet {
  /** Whether a datagram that is written now will leave soon. */
  isReady(nowMs: number): boolean;
  write(datagram: Uint8Array, nowMs: number): void;
}

/**
 * Holds datagrams while an outlet is not ready, and drops the oldest. The newest is kept at any age,
 * since nothing has replaced it: it may be a goodbye.
 */
export class DatagramQueue {
  readonly #outlet: Outlet;
  readonly #waiting: { readonly datagram: Uint8Array; readonly sinceMs: number }[] = [];

  constructor(outlet: Outlet) {
    this.#outlet = outlet;
  }

  send(datagram: Uint8Array, nowMs: number): void {
    if (this.#waiting.length === 0 && this.#outlet.isReady(nowMs)) {
      return this.#outlet.write(datagram, nowMs);
    }
    this.#waiting.push({ datagram, sinceMs: nowMs });
    this.flush(nowMs);
  }

  /** Writes what the outlet will take. With `isLast` it writes all that is fresh, ready or not. */
  flush(nowMs: number, isLast = false): void {
    const waiting = this.#waiting;
    while (waiting.length > 1) {
      if (waiting.length <= MAX_LENGTH && nowMs - waiting[0].sinceMs <= MAX_AGE_MS) break;
      waiting.shift();
    }
    while (waiting.length > 0 && (isLast || this.#outlet.isReady(nowMs))) {
      this.#outlet.write(waiting.shift()!.datagram, nowMs);
    }
  }
}
