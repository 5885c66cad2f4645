/** A ping costs about what a datagram does. */
const PING_EVERY_MS = 200;
/** How overdue a pong may be. One retransmission takes less, and is not worth a gap. */
const MAX_DELAY_MS = 300;

/**
 * Bounds the age of what waits in a WebSocket. The kernel and each proxy accept minutes of a match
 * without complaint, so only the far end can tell that there is a queue: a pong comes late.
 *
 * The window then shuts until the queue has drained, which a last ping behind it shows. The round
 * trip is measured afresh after that, so a path that has become longer is not taken for a queue.
 */
export class PingWindow {
  readonly #ping: (id: number) => void;
  #id = 0;
  #pingedMs = -Infinity;
  #isAnswered = true;
  #isDraining = false;
  /** The least round trip since the last drain. A peer that never answers is never held back. */
  #baseMs = Infinity;

  /** `ping` sends one behind all that has been written. */
  constructor(ping: (id: number) => void) {
    this.#ping = ping;
  }

  /** Whether to write a datagram now. It pings when that is due. */
  isOpen(nowMs: number): boolean {
    if (this.#isDraining) return false;
    const sinceMs = nowMs - this.#pingedMs;
    this.#isDraining = !this.#isAnswered && sinceMs > this.#baseMs + MAX_DELAY_MS;
    if (this.#isDraining || (this.#isAnswered && sinceMs >= PING_EVERY_MS)) {
      this.#pingedMs = nowMs;
      this.#isAnswered = false;
      this.#ping(++this.#id);
    }
    return !this.#isDraining;
  }

  pong(id: number, nowMs: number): void {
    if (id !== this.#id || this.#isAnswered) return;
    this.#isAnswered = true;
    this.#baseMs = Math.min(nowMs - this.#pingedMs, this.#isDraining ? Infinity : this.#baseMs);
    // At once after a drain, while nothing is ahead of it.
    if (this.#isDraining) this.#pingedMs = -Infinity;
    this.#isDraining = false;
  }
}
