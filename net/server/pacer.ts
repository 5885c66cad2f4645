import { wrapMs } from "../protocol/delay_estimate.ts";
import { MAX_DATAGRAM_BYTES } from "../protocol/limits.ts";
import type { Link } from "../protocol/link.ts";
import { TokenBucket } from "./token_bucket.ts";

const START_BYTES_PER_SECOND = 16_000;
const MIN_BYTES_PER_SECOND = 4_000;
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

  constructor(link: Link, maxBytesPerSecond: number, tickMs: number) {
    this.#link = link;
    this.#maxBytesPerSecond = maxBytesPerSecond;
    this.#bucket = new TokenBucket(0, MAX_DATAGRAM_BYTES + maxBytesPerSecond * tickMs / 1000);
  }

  /** Whether a datagram of `bytes` may go now. If so, it is counted as sent. */
  allows(bytes: number, nowMs: number): boolean {
    if (nowMs - this.#usedMs > IDLE_MS) this.#restart(nowMs);
    this.#usedMs = nowMs;
    if (this.#bucket.take(bytes, nowMs)) return true;
    // Only a download that the pace holds back says anything about the pace.
    if (nowMs - this.#adjustedMs >= Math.max(this.#link.roundTripMs, 100)) this.#adjust(nowMs);
    return false;
  }

  #restart(nowMs: number): void {
    this.#baseTransitMs = this.#link.outbound.transitMs;
    this.#baseLoss = this.#link.outbound.loss;
    this.#adjustedMs = nowMs;
    this.#bucket.perSecond = Math.min(START_BYTES_PER_SECOND, this.#maxBytesPerSecond);
    this.#bucket.refill(2 * MAX_DATAGRAM_BYTES, nowMs);
  }

  #adjust(nowMs: number): void {
    const { transitMs, jitterMs, recentLoss } = this.#link.outbound;
    const queueMs = wrapMs(transitMs - this.#baseTransitMs);
    const congested = queueMs > MAX_QUEUE_MS + jitterMs / 2 ||
      recentLoss > 1.5 * this.#baseLoss + 0.15;
    const rate = Math.max(this.#bucket.perSecond * (congested ? 0.6 : 1.25), MIN_BYTES_PER_SECOND);
    this.#bucket.perSecond = Math.min(rate, this.#maxBytesPerSecond);
    this.#adjustedMs = nowMs;
  }
}
