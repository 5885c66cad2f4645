import { clamp } from "../client/clamp.ts";

/** A newcomer gives up on a server that it cannot reach or hear after this long. */
const PATIENCE_MS = 6000;
/** A join by resume token that takes longer is tried again, at another server if there is one. */
const REJOIN_TIMEOUT_MS = 3000;
const MIN_TIMEOUT_MS = 2000;
/** The mean pause between tries, and the same once the seat has probably been given away. */
const RETRY_MS = 400;
const SLOW_RETRY_MS = 4000;
const SEAT_KEPT_MS = 60_000;
/**
 * A server that refuses is working, and each try adds to its load. The pause is then a share of the
 * time since its first refusal, so it grows exponentially. One who has a seat to lose waits less.
 */
const BACKOFF = {
  newcomer: { share: 1 / 2, maxMs: 5000 },
  returning: { share: 1 / 4, maxMs: 2000 },
};

/** When a client that is away tries to join, and when it gives up. One that has played never does. */
export class Retries {
  /** When the next try is due. */
  dueMs = 0;
  readonly #random: () => number;
  /** When it last stopped playing, or else first tried to. */
  #awayMs: number | undefined;
  /** The first refusal since the last ticket. */
  #refusedMs: number | undefined;
  #giveUpMs = Infinity;
  #hasPlayed = false;

  /** `random` gives a number from 0 to 1. */
  constructor(random: () => number) {
    this.#random = random;
  }

  /** Notes that the client is away, and tells whether it is out of patience. */
  isSpent(nowMs: number): boolean {
    if (this.#awayMs === undefined) {
      this.#awayMs = nowMs;
      this.#waitUntil(nowMs + PATIENCE_MS);
    }
    return nowMs >= this.#giveUpMs;
  }

  /** How long a try that starts now may take. */
  timeoutMs(nowMs: number, hasToken: boolean): number {
    const longestMs = hasToken ? REJOIN_TIMEOUT_MS : PATIENCE_MS;
    return clamp(this.#giveUpMs - nowMs, MIN_TIMEOUT_MS, longestMs);
  }

  /** A server has no place for now. A newcomer waits until `retryForMs` after its first try. */
  refused(nowMs: number, retryForMs: number): void {
    this.#refusedMs ??= nowMs;
    this.#waitUntil((this.#awayMs ?? nowMs) + retryForMs);
  }

  /** A ticket has come. However long the wait for it was, it gets its time to work. */
  granted(nowMs: number): void {
    if (this.#refusedMs !== undefined) this.#waitUntil(nowMs + PATIENCE_MS);
    this.#refusedMs = undefined;
  }

  /** A try has ended, in whatever way. */
  pause(nowMs: number, hasToken: boolean): void {
    const { share, maxMs } = hasToken ? BACKOFF.returning : BACKOFF.newcomer;
    const backoffMs = Math.min(share * (nowMs - (this.#refusedMs ?? nowMs)), maxMs);
    const leastMs = nowMs - (this.#awayMs ?? nowMs) < SEAT_KEPT_MS ? RETRY_MS : SLOW_RETRY_MS;
    // At random, so that those who were turned away together do not return together.
    const pauseMs = Math.max(backoffMs, leastMs) * (0.5 + this.#random());
    this.dueMs = Math.min(nowMs + pauseMs, this.#giveUpMs);
  }

  /** The server is being heard. */
  arrived(): void {
    this.#hasPlayed = true;
    this.#giveUpMs = Infinity;
    this.#awayMs = this.#refusedMs = undefined;
  }

  #waitUntil(giveUpMs: number): void {
    if (!this.#hasPlayed) this.#giveUpMs = giveUpMs;
  }
}
