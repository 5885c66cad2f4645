/** Samples in the mean's memory. */
const MEAN_SPAN = 24;
/** The tail takes this share of each excess, and loses the second share on every other sample. */
const TAIL_RISE = 0.1;
const TAIL_FALL = 0.002;
/** One spike counts as at most this, so that a hiccup does not cost seconds of added delay. */
const MAX_SPIKE_MS = 120;
/** Outliers on one side for this long are a new route. A queue that drains at once is not. */
const STEP_AFTER_MS = 100;
/** However slow the ticks, fewer outliers in a row than this are only a spike. */
const STEP_AFTER_SAMPLES = 3;
/** An outlier is further from the mean than twice the jitter and this, which covers timers' error. */
const OUTLIER_MARGIN_MS = 10;
/** Jitter seldom makes this many datagrams in a row late. A queue does. */
const QUEUE_SAMPLES = 4;
/** The jitter that is assumed until some has been measured. */
const FIRST_JITTER_MS = 5;
/** Times travel as 16 bits of milliseconds. */
const CLOCK_PERIOD_MS = 2 ** 16;

/** Of all the differences that look the same on the wire, the one nearest to zero. */
export function wrapMs(ms: number): number {
  return ms - CLOCK_PERIOD_MS * Math.round(ms / CLOCK_PERIOD_MS);
}

/**
 * How long datagrams take one way, and how much later than that some come. The two clocks' offset
 * is part of the mean. That is what time sync needs, and in the sum of both ways it cancels.
 */
export class DelayEstimate {
  /** The weighted mean of the receiver's clock less the sender's, modulo 65,536. */
  transitMs = 0;
  /** About the 90th percentile of lateness over the mean, and more on a link with spikes. */
  jitterMs = FIRST_JITTER_MS;
  #samples = 0;
  #outliers = 0;
  #outliersSinceMs = 0;
  #nearestOutlierMs = 0;
  #worstOutlierMs = 0;
  readonly #recent = Array<number>(QUEUE_SAMPLES).fill(0);
  #recentAt = 0;
  /** The way without its simulated part, once it has had one. */
  #real: DelayEstimate | undefined;

  /** The quickest of the last few, less the mean. It shows a queue long before the mean does. */
  get riseMs(): number {
    let leastMs = Infinity;
    for (let i = 0; i < QUEUE_SAMPLES; i++) {
      leastMs = Math.min(leastMs, wrapMs(this.#recent[i] - this.transitMs));
    }
    return leastMs;
  }

  /**
   * Takes one datagram's transit time, of which up to `unreadMs` may have passed in the socket, and
   * `simulatedMs` passed on a simulated link after that.
   */
  add(transitMs: number, nowMs: number, unreadMs = 0, simulatedMs = 0): void {
    if (simulatedMs > 0 && !this.#real) {
      this.#real = new DelayEstimate();
      if (this.#samples > 0) this.#real.add(this.transitMs, nowMs);
    }
    if (!this.#real) return this.#add(transitMs, nowMs, unreadMs);
    // The wait is judged by the real way alone, or it would excuse the simulated delay as well.
    const realMs = transitMs - simulatedMs;
    this.#real.add(realMs, nowMs, unreadMs);
    this.#add(transitMs - this.#real.#excusedMs(realMs, unreadMs), nowMs, 0);
  }

  /** The link is blamed only for what the wait cannot explain. */
  #excusedMs(transitMs: number, unreadMs: number): number {
    return Math.min(Math.max(wrapMs(transitMs - this.transitMs), 0), unreadMs);
  }

  /** Outliers move the mean only if they last. */
  #add(transitMs: number, nowMs: number, unreadMs: number): void {
    if (this.#samples === 0) {
      this.transitMs = transitMs;
      this.#recent.fill(transitMs);
    }
    const excusedMs = this.#excusedMs(transitMs, unreadMs);
    const errorMs = wrapMs(transitMs - this.transitMs) - excusedMs;
    this.#recentAt = (this.#recentAt + 1) % QUEUE_SAMPLES;
    this.#recent[this.#recentAt] = transitMs - excusedMs;
    if (excusedMs > 0 && errorMs === 0) return;

    const isOutlier = Math.abs(errorMs) > 2 * this.jitterMs + OUTLIER_MARGIN_MS;
    const continuesRun = isOutlier && errorMs * this.#nearestOutlierMs > 0;
    if (this.#outliers > 0 && !continuesRun) {
      // The run was a spike, and so counts as jitter.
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

  /** Adds an outlier to the run, and tells whether the delay itself has changed. */
  #isStep(errorMs: number, nowMs: number): boolean {
    if (this.#outliers++ === 0) {
      this.#outliersSinceMs = nowMs;
      this.#nearestOutlierMs = this.#worstOutlierMs = errorMs;
    }
    if (Math.abs(errorMs) < Math.abs(this.#nearestOutlierMs)) this.#nearestOutlierMs = errorMs;
    this.#worstOutlierMs = Math.max(this.#worstOutlierMs, errorMs);
    return this.#outliers >= STEP_AFTER_SAMPLES && nowMs - this.#outliersSinceMs >= STEP_AFTER_MS;
  }
}
