/** A ping costs about what a datagram does. */
const PING_EVERY_MS = 200;
/** How late a pong may be. One retransmission takes less, and is not worth a gap. */
const MAX_DELAY_MS = 300;

/**
 * Bounds the age of what waits in a connection. The kernel, QUIC and each proxy accept minutes of a
 * match without complaint, so only the far end can tell that there is a queue: pongs come late.
 *
 * The window then shuts until the queue has drained, which a ping behind it shows. The round trip
 * is measured afresh after that, so a path that has become longer is not taken for a queue.
 */
export class PingWindow {
  readonly #isReliable: boolean;
  readonly #ping: (stampMs: number) => void;
  #dueMs = -Infinity;
  /** The stamps of the newest ping, and of the newest that has come back. */
  #pingedMs = -Infinity;
  #answeredMs = -Infinity;
  /** Since when every pong has been late. */
  #lateMs = Infinity;
  #shutMs: number | undefined;
  /** The least round trip since the last drain. A peer that never answers is never held back. */
  #baseMs = Infinity;

  /**
   * `ping` sends one behind all that has been written. Where it may be lost, only a pong that comes
   * can be called late.
   */
  constructor(delivery: "reliable" | "lossy", ping: (stampMs: number) => void) {
    this.#isReliable = delivery === "reliable";
    this.#ping = ping;
  }

  /** Whether to write a datagram now. It pings when that is due. */
  isOpen(nowMs: number): boolean {
    if (this.#isReliable && this.#answeredMs < this.#pingedMs) {
      if (this.#isLate(nowMs - this.#pingedMs)) this.#shut(nowMs);
    } else if (nowMs >= this.#dueMs) {
      this.#send(nowMs);
    }
    return this.#shutMs === undefined;
  }

  pong(stampMs: number, nowMs: number): void {
    if (!(stampMs > this.#answeredMs && stampMs <= this.#pingedMs)) return;
    this.#answeredMs = stampMs;
    if (stampMs >= (this.#shutMs ?? Infinity)) {
      this.#shutMs = undefined;
      this.#baseMs = Infinity;
      // At once, while nothing is ahead of it.
      this.#dueMs = nowMs;
    }
    this.#baseMs = Math.min(this.#baseMs, nowMs - stampMs);
    this.#lateMs = this.#isLate(nowMs - stampMs) ? Math.min(this.#lateMs, nowMs) : Infinity;
    // Late pongs that come all at once are from a page that was busy, and has caught up.
    if (nowMs - this.#lateMs >= PING_EVERY_MS / 2) this.#shut(nowMs);
  }

  #isLate(roundTripMs: number): boolean {
    return roundTripMs > this.#baseMs + MAX_DELAY_MS;
  }

  #shut(nowMs: number): void {
    if (this.#shutMs !== undefined) return;
    this.#shutMs = nowMs;
    this.#send(nowMs);
  }

  #send(nowMs: number): void {
    this.#pingedMs = nowMs;
    this.#dueMs = nowMs + PING_EVERY_MS;
    this.#ping(nowMs);
  }
}
