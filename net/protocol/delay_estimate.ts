/** Samples in the mean's memory. */
const MEAN_SPAN = 24;
/** The tail takes this share of each excess, and loses the second share on every other sample. */
const TAIL_RISE = 0.1;
const TAIL_FALL = 0.002;
/** One spike counts as at most this, so that a hiccup does not cost seconds of added delay. */
const MAX_SPIKE_MS = 120;
/** Outliers on one side for this long are a new route. A queue that drains at once is not. */
const STEP_AFTER_MS = 100;
/** Jitter seldom makes this many datagrams in a row late. A queue does. */
const QUEUE_SAMPLES = 4;

/** Times travel as 16 bits of milliseconds. This is the difference nearest to zero. */
export function wrapMs(ms: number): number {
  return ms - 65536 * Math.round(ms / 65536);
}

/**
 * How long datagrams take one way, and how much later than that some come. The two clocks' offset
 * is part of the mean. That is what time sync needs, and in the sum of both ways it cancels.
 */
export class DelayEstimate {
  /** The weighted mean of the receiver's clock less the sender's, modulo 65,536. */
  transitMs = 0;
  /** About the 90th percentile of lateness over the mean, and more on a link with spikes. */
  jitterMs = 5;
  #samples = 0;
  #outliers = 0;
  #outliersSinceMs = 0;
  #nearestOutlierMs = 0;
  #worstOutlierMs = 0;
  readonly #recent = new Float64Array(QUEUE_SAMPLES);
  #recentAt = 0;

  /** The quickest of the last few, less the mean. It shows a queue long before the mean does. */
  get riseMs(): number {
    let leastMs = Infinity;
    for (let i = 0; i < QUEUE_SAMPLES; i++) {
      leastMs = Math.min(leastMs, wrapMs(this.#recent[i] - this.transitMs));
    }
    return leastMs;
  }

  add(transitMs: number, nowMs: number): void {
    if (this.#samples === 0) this.#recent.fill(this.transitMs = transitMs);
    this.#recent[this.#recentAt = (this.#recentAt + 1) % QUEUE_SAMPLES] = transitMs;
    const errorMs = wrapMs(transitMs - this.transitMs), bandMs = 2 * this.jitterMs + 10;
    const isOutlier = Math.abs(errorMs) > bandMs;
    if (this.#outliers > 0 && !(isOutlier && errorMs * this.#nearestOutlierMs > 0)) {
      this.#outliers = 0;
      this.#widen(Math.min(this.#worstOutlierMs, MAX_SPIKE_MS));
    }
    if (isOutlier) {
      if (!this.#isStep(errorMs, nowMs)) return;
      this.transitMs += this.#nearestOutlierMs;
      this.#outliers = 0;
      this.#samples = 1;
      return;
    }
    this.#samples = Math.min(this.#samples + 1, MEAN_SPAN);
    this.transitMs += errorMs / this.#samples;
    this.jitterMs *= 1 - TAIL_FALL;
    this.#widen(errorMs);
  }

  #widen(lateMs: number): void {
    if (lateMs > this.jitterMs) this.jitterMs += TAIL_RISE * (lateMs - this.jitterMs);
  }

  #isStep(errorMs: number, nowMs: number): boolean {
    if (this.#outliers++ === 0) {
      this.#outliersSinceMs = nowMs;
      this.#nearestOutlierMs = this.#worstOutlierMs = errorMs;
    }
    if (Math.abs(errorMs) < Math.abs(this.#nearestOutlierMs)) this.#nearestOutlierMs = errorMs;
    this.#worstOutlierMs = Math.max(this.#worstOutlierMs, errorMs);
    return this.#outliers >= 3 && nowMs - this.#outliersSinceMs >= STEP_AFTER_MS;
  }
}
