/** Allows `perSecond` on average, and up to `burst` at once. */
export class TokenBucket {
  /** The rate, which may be changed at any time. */
  perSecond: number;
  readonly #burst: number;
  #tokens: number;
  #filledMs = -Infinity;

  constructor(perSecond: number, burst: number) {
    this.perSecond = perSecond;
    this.#tokens = this.#burst = burst;
  }

  /** Takes `cost` tokens if there are that many. */
  take(cost: number, nowMs: number): boolean {
    const earned = Math.max(nowMs - this.#filledMs, 0) * this.perSecond / 1000;
    this.#tokens = Math.min(this.#tokens + earned, this.#burst);
    this.#filledMs = nowMs;
    if (this.#tokens < cost) return false;
    this.#tokens -= cost;
    return true;
  }

  /** Starts again with `tokens`. */
  refill(tokens: number, nowMs: number): void {
    this.#tokens = tokens;
    this.#filledMs = nowMs;
  }
}
