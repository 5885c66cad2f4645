/** The first bucket holds everything up to this. */
const SMALLEST = 0.05;
/** Each bucket is this much wider than the last, so a percentile is within 1% of the truth. */
const GROWTH = 1.02;
const LOG_GROWTH = Math.log(GROWTH);
/** Anything greater is counted in the last bucket: ten minutes, or 600 metres. */
const GREATEST = 600_000;
const BUCKETS = Math.ceil(Math.log(GREATEST / SMALLEST) / LOG_GROWTH);

/** A distribution, in the unit that its name gives. All are 0 while `count` is. */
export interface Percentiles {
  /** How many samples there were. */
  readonly count: number;
  /** Their mean. */
  readonly mean: number;
  /** Their median. */
  readonly p50: number;
  /** What 95% of them did not exceed. */
  readonly p95: number;
  /** What 99% of them did not exceed. */
  readonly p99: number;
  /** The greatest. */
  readonly max: number;
}

/** A histogram as it crosses from one thread to another. */
export type HistogramData = Pick<Histogram, "buckets" | "count" | "sum" | "max">;

/**
 * Counts milliseconds or millimetres in a fixed space. Histograms add up exactly, which percentiles
 * do not.
 */
export class Histogram {
  readonly buckets: Float64Array = new Float64Array(BUCKETS);
  count = 0;
  sum = 0;
  max = 0;

  add(value: number): void {
    const bucket = value > SMALLEST ? Math.round(Math.log(value / SMALLEST) / LOG_GROWTH) : 0;
    this.buckets[Math.min(bucket, BUCKETS - 1)]++;
    this.count++;
    this.sum += value;
    this.max = Math.max(this.max, value);
  }

  merge(other: HistogramData): this {
    other.buckets.forEach((count, bucket) => this.buckets[bucket] += count);
    this.count += other.count;
    this.sum += other.sum;
    this.max = Math.max(this.max, other.max);
    return this;
  }

  /** What `share` of the samples do not exceed. */
  quantile(share: number): number {
    let bucket = 0;
    for (let seen = this.buckets[0]; seen < share * this.count;) seen += this.buckets[++bucket];
    return Math.min(SMALLEST * GROWTH ** bucket, this.max);
  }

  /** Its figures, in a `unit` that is so many of its own. */
  percentiles(unit = 1): Percentiles {
    const round = (value: number): number => Math.round(value * 100) / (100 * unit);
    return {
      count: this.count,
      mean: round(this.sum / (this.count || 1)),
      p50: round(this.quantile(0.5)),
      p95: round(this.quantile(0.95)),
      p99: round(this.quantile(0.99)),
      max: round(this.max),
    };
  }
}
