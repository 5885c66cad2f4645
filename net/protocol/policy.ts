import type { LinkQuality } from "./link.ts";

/** Two datagrams this far apart mostly meet the same fate, so copies are sent no closer. */
const COPY_INTERVAL_MS = 1000 / 60;
/** Loss below this share is not worth a tick of anyone's delay. */
const NEGLIGIBLE_LOSS = 0.0002;
/** The share of frames that may be left to a download, which costs a round trip. */
export const FRAME_GAP_RATE = 0.0005;
/** A client's least slack by default: a timer's error, and a copy for a clean link's first loss. */
export const MIN_SLACK_MS = 22;
/** The starting guess stands this long, until there is something to measure. */
const GUESS_MS = 2000;
/** Copies that are no longer needed go at this rate. Needed ones come at once. */
const FALL_PER_SECOND = 0.25;
/** At 60 Hz these span 0.4 s. A longer run of losses is an outage. */
const MAX_COPIES = 24;
/** Even a clean link carries one spare copy, for its first loss. */
const MIN_K = 2;
/** The starting guess. A late input is lost for good, and a late frame can be downloaded. */
const GUESSED_K = { inputs: 5, frames: 3 };
/** The count of copies divides by the logarithm of burstiness, so that keeps clear of 0 and 1. */
const MIN_BURSTINESS = 0.05, MAX_BURSTINESS = 0.9;
/** Jitter is measured near its 90th percentile, and slack must cover the tail beyond. */
const JITTERS_OF_SLACK = 1.5;
/** How late a timer may fire. */
const TIMER_ERROR_MS = 5;

/** How one direction of a link is used. */
export interface PolicyOptions {
  /** What travels. A missing frame blocks all later ones, so frames get copies past their slack. */
  readonly carries: "inputs" | "frames";
  readonly tickMs: number;
  /** A fixed k, or `auto`. */
  readonly redundancy: number | "auto";
}

/**
 * Chooses redundancy and slack together, from one direction's measured quality.
 *
 * With loss p, and a chance b that a loss is followed by another, all of 1 + n copies are lost with
 * chance p·bⁿ. But a copy counts only if the receiver is still waiting, so each costs one interval
 * of delay. The policy waits until p·b/10 is left. That is a couple of mean runs: little delay
 * where losses come alone, and a bounded one where no wait would catch them all.
 */
export class Policy {
  /** How many ticks each datagram carries. */
  k = 0;
  /** How many datagrams to send in each tick. */
  sendsPerTick = 1;
  /** How long after its usual time of arrival the receiver should need a tick. */
  slackMs = 0;
  readonly #options: PolicyOptions;
  /** Copies after the first that the receiver waits for, and that are sent. Neither is whole. */
  #awaitedCopies: number;
  #sentCopies: number;
  #startedMs: number | undefined;
  #updatedMs = 0;

  constructor(options: PolicyOptions) {
    const { carries, redundancy } = options;
    this.#options = options;
    this.k = redundancy === "auto" ? GUESSED_K[carries] : redundancy;
    this.#awaitedCopies = this.#sentCopies = this.k - 1;
  }

  /** Chooses again, from the direction's newest measurements. */
  update(quality: LinkQuality, nowMs: number): void {
    const { carries, tickMs, redundancy } = this.#options, { loss, jitterMs } = quality;
    this.#startedMs ??= nowMs;
    const isGuessing = nowMs - this.#startedMs < GUESS_MS;
    this.#chooseCopies(quality, isGuessing ? 0 : this.#allowedFall(this.#startedMs, nowMs));
    this.#updatedMs = nowMs;

    // Where ticks are slow and the link loses, a copy need not wait for the next tick.
    const repeats = redundancy === "auto" && loss > NEGLIGIBLE_LOSS;
    this.sendsPerTick = repeats ? mostSendsPerTick(tickMs) : 1;
    const intervalMs = Math.min(tickMs / this.sendsPerTick, repeats ? Infinity : COPY_INTERVAL_MS);
    if (redundancy === "auto" && !isGuessing) {
      // Jitter lets a later copy overtake, so one more than is awaited can still count.
      const overtaking = carries === "inputs" ? jitterMs / intervalMs : 0;
      const copies = Math.min(Math.ceil(1 + this.#sentCopies + overtaking), MAX_COPIES);
      this.k = Math.max(Math.ceil(copies / this.sendsPerTick), MIN_K);
    }
    const waitMs = Math.min(this.#awaitedCopies, this.k * this.sendsPerTick - 1) * intervalMs;
    this.slackMs = Math.max(
      JITTERS_OF_SLACK * jitterMs + TIMER_ERROR_MS,
      waitMs + Math.min(jitterMs, intervalMs / 2),
    );
  }

  /** How many copies may go since the last update. The first measurement replaces the guess. */
  #allowedFall(startedMs: number, nowMs: number): number {
    const wasGuessing = this.#updatedMs - startedMs < GUESS_MS;
    return wasGuessing ? Infinity : (nowMs - this.#updatedMs) / 1000 * FALL_PER_SECOND;
  }

  #chooseCopies(quality: LinkQuality, fall: number): void {
    const { loss } = quality, burstiness = burstinessOf(quality);
    const residualLoss = Math.max(loss * burstiness / 10, NEGLIGIBLE_LOSS);
    const awaited = extraCopies(loss, burstiness, residualLoss);
    const sent = this.#options.carries === "frames"
      ? Math.max(awaited, extraCopies(loss, burstiness, FRAME_GAP_RATE))
      : awaited;
    this.#awaitedCopies = Math.max(awaited, this.#awaitedCopies - fall);
    this.#sentCopies = Math.max(sent, this.#sentCopies - fall);
  }
}

/** How many datagrams go in a tick, where copies are sent between ticks. */
export function mostSendsPerTick(tickMs: number): number {
  return Math.max(Math.round(tickMs / COPY_INTERVAL_MS), 1);
}

/** How many datagrams in a row a message must go in, for only a share of `residualLoss` to be lost. */
export function copiesToReach(quality: LinkQuality, residualLoss: number): number {
  return 1 + Math.ceil(extraCopies(quality.loss, burstinessOf(quality), residualLoss));
}

function burstinessOf({ burstiness }: LinkQuality): number {
  return Math.min(Math.max(burstiness, MIN_BURSTINESS), MAX_BURSTINESS);
}

/** The n for which loss·burstinessⁿ is `target`. */
function extraCopies(loss: number, burstiness: number, target: number): number {
  if (loss <= target) return 0;
  return Math.min(Math.log(target / loss) / Math.log(burstiness), MAX_COPIES - 1);
}
