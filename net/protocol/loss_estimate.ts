/** A longer run is an outage, which no number of copies would have bridged. */
const MAX_RUN = 32;
/** A link is clean again after this many datagrams without loss, if that is too long for luck. */
const CLEAN_STREAK = 600;
/** Too long for luck: this many mean gaps between runs pass without one with a chance of e⁻⁸. */
const CLEAN_GAPS = 8;
/** Memories in datagrams. At 60 Hz they are about a minute, four seconds and half a second. */
const LONG_SPAN = 4096, SHORT_SPAN = 256, INSTANT_SPAN = 32;
/** Runs come as a Poisson count, so one this many standard deviations off means a changed link. */
const CHANGE_SIGMAS = 3;
/** Burstiness starts from this prior, which weighs as much as that many losses. */
const PRIOR_BURSTINESS = 0.3, PRIOR_LOSSES = 2;

/** Counts that fade with a memory of about `span` datagrams. */
class FadingCounts {
  datagrams = 0;
  lost = 0;
  runs = 0;
  readonly #keep: number;

  constructor(span: number) {
    this.#keep = 1 - 1 / span;
  }

  /** One datagram that arrived, after a run of `lost` that did not. */
  add(lost: number): void {
    const keep = lost === 0 ? this.#keep : this.#keep ** (lost + 1);
    this.datagrams = this.datagrams * keep + lost + 1;
    this.lost = this.lost * keep + lost;
    this.runs = this.runs * keep + Math.min(lost, 1);
  }

  get share(): number {
    return this.lost / Math.max(this.datagrams, 1);
  }
}

/**
 * How much a link loses, and in what runs. Run length takes about a minute of loss to measure
 * well, so it uses a long memory, and drops that as soon as the last few seconds contradict it.
 */
export class LossEstimate {
  readonly #long = new FadingCounts(LONG_SPAN);
  readonly #short = new FadingCounts(SHORT_SPAN);
  readonly #instant = new FadingCounts(INSTANT_SPAN);
  #run = 0;
  #streak = 0;
  #cleanAfter = Infinity;

  /** The share of datagrams that is lost. */
  get loss(): number {
    return this.#long.share;
  }

  /** The same over the last few dozen, which shows congestion. */
  get recentLoss(): number {
    return this.#instant.share;
  }

  /** The chance that a loss is followed by another. It leans to the prior while few have been seen. */
  get burstiness(): number {
    const { lost, runs } = this.#long;
    // Every loss but the last of its run is followed by another.
    return (lost - runs + PRIOR_BURSTINESS * PRIOR_LOSSES) / (lost + PRIOR_LOSSES);
  }

  /** Takes the fate of each datagram, in order. */
  add(arrived: boolean): void {
    if (!arrived) {
      this.#run++;
      return;
    }
    const long = this.#long, short = this.#short, lost = this.#run > MAX_RUN ? 0 : this.#run;
    this.#run = 0;
    long.add(lost);
    short.add(lost);
    this.#instant.add(lost);

    const expectedRuns = long.runs / long.datagrams * short.datagrams;
    if (Math.abs(short.runs - expectedRuns) > CHANGE_SIGMAS * Math.sqrt(expectedRuns) + 1) {
      Object.assign(long, short);
    }
    if (lost > 0) {
      this.#streak = 0;
      this.#cleanAfter = Math.max(CLEAN_STREAK, CLEAN_GAPS * long.datagrams / long.runs);
    } else if (++this.#streak > this.#cleanAfter) long.lost = long.runs = 0;
  }
}
