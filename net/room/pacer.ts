import { wrapMs } from "../protocol/delay_estimate.ts";
import { MAX_DATAGRAM_BYTES } from "../protocol/limits.ts";
import type { Link } from "../protocol/link.ts";
import { TokenBucket } from "../protocol/token_bucket.ts";

const START_BYTES_PER_SECOND = 16_000;
/** A link this narrow queues behind any full datagram, so only a flood slows a download further. */
const SLOW_BYTES_PER_SECOND = 4_000;
const MIN_BYTES_PER_SECOND = 500;
const GROWTH = 1.25;
const BACK_OFF = 0.5;
const MIN_ADJUST_MS = 100;
/** A download after this much quiet starts slowly again. */
const IDLE_MS = 1000;
/** A queue that adds this much delay is about to make live frames late. */
const MAX_QUEUE_MS = 15;
/** A client that is not playing can bear this much. */
const MAX_WAITING_QUEUE_MS = 80;
/** A queue that adds this much is about to overflow. */
const FLOOD_QUEUE_MS = 150;

/**
 * The speed of one client's downloads. It grows while the link stays as it was before the download,
 * and falls when delay or loss rises above that, so a link's ordinary loss does not choke it.
 */
export class Pacer {
  /** Whether the client only waits for the download, so that no live frame can be late. */
  isWaiting = false;
  readonly #link: Link;
  readonly #maxBytesPerSecond: number;
  readonly #bucket: TokenBucket;
  /** The link as it was when a slow pace last failed to cure it. */
  #baseTransitMs = 0;
  #baseLoss = 0;
  /** Its delay when the slowest pace did. */
  #idleTransitMs = 0;
  /** The recent loss, averaged over two adjustments: at speed, one burst fills a short count. */
  #loss = 0;
  #usedMs = -Infinity;
  #adjustedMs = 0;
  #slowedMs = -Infinity;

  constructor(link: Link, maxBytesPerSecond: number, tickMs: number) {
    this.#link = link;
    this.#maxBytesPerSecond = maxBytesPerSecond;
    this.#bucket = new TokenBucket(0, MAX_DATAGRAM_BYTES + maxBytesPerSecond * tickMs / 1000);
  }

  /** Whether the link has held the pace well below where it started. */
  get isNarrow(): boolean {
    return this.#bucket.perSecond < START_BYTES_PER_SECOND / 2;
  }

  /** Whether a datagram of `bytes` may go now. If so, it is counted as sent. */
  allows(bytes: number, nowMs: number): boolean {
    if (nowMs - this.#usedMs > IDLE_MS) this.#restart(nowMs);
    // A change of pace takes a round trip and a datagram to show, so the next waits that long.
    const gapMs = 1000 * bytes / this.#bucket.perSecond;
    const stepMs = Math.max(this.#link.roundTripMs, MIN_ADJUST_MS, gapMs);
    const weight = Math.min((nowMs - this.#usedMs) / (2 * stepMs), 1);
    this.#loss += weight * (this.#link.outbound.recentLoss - this.#loss);
    this.#usedMs = nowMs;
    const isFlooded = this.#queueMsOver(this.#idleTransitMs) > FLOOD_QUEUE_MS;
    const isCongested = isFlooded || this.#isCongested;
    if (isCongested && nowMs - this.#slowedMs >= 2 * stepMs) this.#slowDown(isFlooded, nowMs);
    if (this.#bucket.take(bytes, nowMs)) return true;
    // Only a download that the pace holds back says that more might fit.
    if (!isCongested && nowMs - this.#adjustedMs >= stepMs) {
      this.#setRate(this.#bucket.perSecond * GROWTH, nowMs);
    }
    return false;
  }

  get #isCongested(): boolean {
    const maxQueueMs = this.isWaiting ? MAX_WAITING_QUEUE_MS : MAX_QUEUE_MS;
    return this.#queueMsOver(this.#baseTransitMs) > maxQueueMs ||
      this.#loss > 1.5 * this.#baseLoss + 0.15;
  }

  #queueMsOver(baseTransitMs: number): number {
    const { transitMs, riseMs } = this.#link.outbound;
    return wrapMs(transitMs - baseTransitMs) + riseMs;
  }

  #takeBase(isIdle: boolean): void {
    this.#baseTransitMs = this.#link.outbound.transitMs;
    this.#baseLoss = this.#link.outbound.loss;
    if (isIdle) this.#idleTransitMs = this.#baseTransitMs;
  }

  #restart(nowMs: number): void {
    this.#takeBase(true);
    this.#setRate(START_BYTES_PER_SECOND, nowMs);
    this.#bucket.refill(2 * MAX_DATAGRAM_BYTES, nowMs);
  }

  #slowDown(isFlooded: boolean, nowMs: number): void {
    const rate = this.#bucket.perSecond;
    const least = isFlooded ? MIN_BYTES_PER_SECOND : Math.min(SLOW_BYTES_PER_SECOND, rate);
    // What the slowest pace does not cure is the link's own change, and no fault of the download.
    if (rate <= least) this.#takeBase(isFlooded);
    this.#slowedMs = nowMs;
    this.#setRate(Math.max(rate * BACK_OFF, least), nowMs);
  }

  #setRate(bytesPerSecond: number, nowMs: number): void {
    this.#bucket.perSecond = Math.min(bytesPerSecond, this.#maxBytesPerSecond);
    this.#adjustedMs = nowMs;
  }
}
