import type { LinkQuality } from "./link.ts";

/** Two datagrams this far apart mostly meet the same fate, so copies are sent no closer. */
const COPY_INTERVAL_MS = 1000 / 60;
/** Loss below this share is not worth a tick of anyone's delay. */
const NEGLIGIBLE_LOSS = 0.0002;
/** The share of frames that may be left to a download, which costs a round trip. */
const FRAME_GAP_RATE = 0.0005;
/** The least slack: a timer's error, and one copy at 60 Hz for the first loss on a clean link. */
export const MIN_SLACK_MS = 22;
/** The starting guess stands this long, until there is something to measure. */
const GUESS_MS = 2000;
/** Copies that are no longer needed go at this rate. Needed ones come at once. */
const FALL_PER_SECOND = 0.25;
const MAX_COPIES = 24;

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
  #awaited: number;
  #sent: number;
  #startedMs: number | undefined;
  #updatedMs = 0;

  constructor(options: PolicyOptions) {
    this.#options = options;
    this.k = options.redundancy !== "auto"
      ? options.redundancy
      : options.carries === "inputs"
      ? 5
      : 3;
    this.#awaited = this.#sent = this.k - 1;
  }

  update({ loss, burstiness, jitterMs }: LinkQuality, nowMs: number): void {
    const { carries, tickMs, redundancy } = this.#options;
    const ageMs = nowMs - (this.#startedMs ??= nowMs);
    const wasGuess = this.#updatedMs - this.#startedMs < GUESS_MS;
    const fall = ageMs < GUESS_MS
      ? 0
      : wasGuess
      ? Infinity
      : (nowMs - this.#updatedMs) / 1000 * FALL_PER_SECOND;
    this.#updatedMs = nowMs;

    const b = Math.min(Math.max(burstiness, 0.05), 0.9);
    const awaited = extraCopies(loss, b, Math.max(loss * b / 10, NEGLIGIBLE_LOSS));
    const sent = carries === "frames"
      ? Math.max(awaited, extraCopies(loss, b, FRAME_GAP_RATE))
      : awaited;
    this.#awaited = Math.max(awaited, this.#awaited - fall);
    this.#sent = Math.max(sent, this.#sent - fall);

    // Where ticks are slow and the link loses, a copy need not wait for the next tick.
    const repeats = redundancy === "auto" && loss > NEGLIGIBLE_LOSS;
    this.sendsPerTick = repeats ? Math.max(Math.round(tickMs / COPY_INTERVAL_MS), 1) : 1;
    const intervalMs = Math.min(tickMs / this.sendsPerTick, repeats ? Infinity : COPY_INTERVAL_MS);
    if (redundancy === "auto" && ageMs >= GUESS_MS) {
      // Jitter lets a later copy overtake, so one more than is awaited can still count.
      const overtaking = carries === "inputs" ? jitterMs / intervalMs : 0;
      const copies = Math.min(Math.ceil(1 + this.#sent + overtaking), MAX_COPIES);
      this.k = Math.max(Math.ceil(copies / this.sendsPerTick), 2);
    }
    const waitMs = Math.min(this.#awaited, this.k * this.sendsPerTick - 1) * intervalMs;
    this.slackMs = Math.max(
      MIN_SLACK_MS,
      1.5 * jitterMs + 5,
      waitMs + Math.min(jitterMs, intervalMs / 2),
    );
  }
}

/** The n for which loss·burstinessⁿ is `target`. */
function extraCopies(loss: number, burstiness: number, target: number): number {
  if (loss <= target) return 0;
  return Math.min(Math.log(target / loss) / Math.log(burstiness), MAX_COPIES - 1);
}
