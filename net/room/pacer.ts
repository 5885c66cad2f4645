import { wrapMs } from "../protocol/delay_estimate.ts";
import { MAX_DATAGRAM_BYTES } from "../protocol/limits.ts";
import type { Link } from "../protocol/link.ts";
import { TokenBucket } from "../protocol/token_bucket.ts";

const START_BYTES_PER_SECOND = 16_000;
const MIN_BYTES_PER_SECOND = 4_000;
const GROWTH = 1.25;
const BACK_OFF = 0.5;
const MIN_ADJUST_MS = 100;
/** A download after this much quiet starts slowly again. */
const IDLE_MS = 1000;
/** A queue that adds this much delay is about to make live frames late. */
const MAX_QUEUE_MS = 15;

/**
 * The speed of one client's downloads. It grows while the link stays as it was before the download,
 * and falls when delay or loss rises above that, so a link's ordinary loss does not choke it.
 */
export class Pacer {
  readonly #link: Link;
  readonly #maxBytesPerSecond: number;
  readonly #bucket: TokenBucket;
  #baseTransitMs = 0;
  #baseLoss = 0;
  #usedMs = -Infinity;
  #adjustedMs = 0;
  #slowedMs = -Infinity;

  constructor(link: Link, maxBytesPerSecond: number, tickMs: number) {
    this.#link = link;
    this.#maxBytesPerSecond = maxBytesPerSecond;
    this.#bucket = new TokenBucket(0, MAX_DATAGRAM_BYTES + maxBytesPerSecond * tickMs / 1000);
  }

  /** Whether a datagram of `bytes` may go now. If so, it is counted as sent. */
  allows(bytes: number, nowMs: number): boolean {
    if (nowMs - this.#usedMs > IDLE_MS) this.#restart(nowMs);
    this.#usedMs = nowMs;
    // A change of pace takes a round trip to show, so the next waits that long.
    const waitMs = Math.max(this.#link.roundTripMs, MIN_ADJUST_MS), isCongested = this.#isCongested;
    if (isCongested && nowMs - this.#slowedMs >= 2 * waitMs) this.#slowDown(nowMs);
    if (this.#bucket.take(bytes, nowMs)) return true;
    // Only a download that the pace holds back says that more might fit.
    if (!isCongested && nowMs - this.#adjustedMs >= waitMs) {
      this.#setRate(this.#bucket.perSecond * GROWTH, nowMs);
    }
    return false;
  }

  get #isCongested(): boolean {
    const { transitMs, riseMs, recentLoss } = this.#link.outbound;
    return wrapMs(transitMs - this.#baseTransitMs) + riseMs > MAX_QUEUE_MS ||
      recentLoss > 1.5 * this.#baseLoss + 0.15;
  }

  #restart(nowMs: number): void {
    this.#takeBase();
    this.#setRate(START_BYTES_PER_SECOND, nowMs);
    this.#bucket.refill(2 * MAX_DATAGRAM_BYTES, nowMs);
  }

  #slowDown(nowMs: number): void {
    // What the slowest pace does not cure is the link's own change, and no fault of the download.
    if (this.#bucket.perSecond <= MIN_BYTES_PER_SECOND) this.#takeBase();
    this.#slowedMs = nowMs;
    this.#setRate(this.#bucket.perSecond * BACK_OFF, nowMs);
  }

  #takeBase(): void {
    this.#baseTransitMs = this.#link.outbound.transitMs;
    this.#baseLoss = this.#link.outbound.loss;
  }

  #setRate(bytesPerSecond: number, nowMs: number): void {
    const wanted = Math.max(bytesPerSecond, MIN_BYTES_PER_SECOND);
    this.#bucket.perSecond = Math.min(wanted, this.#maxBytesPerSecond);
    this.#adjustedMs = nowMs;
  }
}
