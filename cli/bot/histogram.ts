/** The first bucket holds everything up to this. */
const SMALLEST_MS = 0.05;
/** Each bucket is this much wider than the last, so a percentile is within 1% of the truth. */
const GROWTH = 1.02;
const LOG_GROWTH = Math.log(GROWTH);
/** Anything longer is counted in the last bucket. */
const LONGEST_MS = 10 * 60_000;
const BUCKETS = Math.ceil(Math.log(LONGEST_MS / SMALLEST_MS) / LOG_GROWTH);

/** A distribution of times, in milliseconds. All are 0 while `count` is. */
export interface Percentiles {
  readonly count: number;
  readonly mean: number;
  readonly p50: number;
  readonly p95: number;
  readonly p99: number;
  readonly max: number;
}

/** A histogram as it crosses from one thread to another. */
export type HistogramData = Pick<Histogram, "buckets" | "count" | "sumMs" | "maxMs">;

/** Counts times in a fixed space. Histograms add up exactly, which percentiles do not. */
export class Histogram {
  readonly buckets: Float64Array = new Float64Array(BUCKETS);
  count = 0;
  sumMs = 0;
  maxMs = 0;

  add(ms: number): void {
    const bucket = ms > SMALLEST_MS ? Math.round(Math.log(ms / SMALLEST_MS) / LOG_GROWTH) : 0;
    this.buckets[Math.min(bucket, BUCKETS - 1)]++;
    this.count++;
    this.sumMs += ms;
    this.maxMs = Math.max(this.maxMs, ms);
  }

  merge(other: HistogramData): this {
    other.buckets.forEach((count, bucket) => this.buckets[bucket] += count);
    this.count += other.count;
    this.sumMs += other.sumMs;
    this.maxMs = Math.max(this.maxMs, other.maxMs);
    return this;
  }

  /** The time that `share` of the samples do not exceed. */
  quantileMs(share: number): number {
    let bucket = 0;
    for (let seen = this.buckets[0]; seen < share * this.count;) seen += this.buckets[++bucket];
    return Math.min(SMALLEST_MS * GROWTH ** bucket, this.maxMs);
  }

  percentiles(): Percentiles {
    const round = (ms: number): number => Math.round(ms * 100) / 100;
    return {
      count: this.count,
      mean: round(this.sumMs / (this.count || 1)),
      p50: round(this.quantileMs(0.5)),
      p95: round(this.quantileMs(0.95)),
      p99: round(this.quantileMs(0.99)),
      max: round(this.maxMs),
    };
  }
}
