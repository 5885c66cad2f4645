/** The lag takes this share of each excess, and loses the second share on every other datagram. */
const RISE = 0.15, FALL = 0.01;
/** One hitch counts as at most this much more, so that it does not cost seconds of added lead. */
const MAX_EXCESS_MS = 120;

/**
 * How long after they are due a client's datagrams leave, because it was stepping, drawing or
 * asleep. The lead covers it, and the link's figures leave it out.
 */
export class SendLag {
  /** Near the top of the recent lags, since the copy that matters may be any of them. */
  ms = 0;

  add(lagMs: number): void {
    const excessMs = Math.min(lagMs - this.ms, MAX_EXCESS_MS);
    this.ms += excessMs * (excessMs > 0 ? RISE : FALL);
  }
}
