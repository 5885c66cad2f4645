import { StepCosts } from "./step_costs.ts";

/** Whether rollback fits a device, and what the client does about it. */
export interface BudgetReport {
  /** It `fits`; or it is `delayed`, with input delay to shorten it; or it gave way to `lockstep`. */
  readonly state: "fits" | "delayed" | "lockstep";
  /** What a step of the confirmed world costs here. */
  readonly stepMs: number;
}

/** However seldom it comes, one rollback may hold the picture for this long, or for a tick. */
const MAX_HITCH_MS = 50;
/** A calm spell can end at any moment, so at least this many rollbacks a tick are planned for. */
const LEAST_ROLLBACK_RATE = 0.25;
/** The prediction deepens again only as far as it would fit in this share of the budget. */
const HEADROOM = 0.7;
/** And only once that has been so for this long. Each try that fails doubles the wait. */
const FIRST_WAIT_MS = 2000, MAX_WAIT_MS = 64_000;
/** A try has failed if it is taken back this soon. */
const TRIAL_MS = 10_000;

/** What a budget is drawn up for. */
export interface Demand {
  /** The share of the device's time that steps may take. */
  readonly share: number;
  readonly tickMs: number;
  /** How many ticks a rollback would replay if nothing limited it. */
  readonly depthTicks: number;
}

/**
 * Limits how deep a rollback goes, to what the device can afford.
 *
 * With a confirmed step of c, a predicted one of p, and r rollbacks a tick that are d ticks deep, a
 * tick costs c + p + r·d·p. The limit falls as soon as that is over the budget, and rises slowly.
 */
export class Budget {
  readonly costs = new StepCosts();
  /** Whole ticks. With none, the client plays in lockstep. */
  maxDepthTicks = Infinity;
  #waitMs = FIRST_WAIT_MS;
  /** When the limit last rose, unless it has fallen since. */
  #raisedMs = -Infinity;
  /** Since when there has been room for more, and the least that there was room for in that time. */
  #room: { readonly sinceMs: number; ticks: number } | undefined;

  get state(): BudgetReport["state"] {
    const ticks = this.maxDepthTicks;
    return ticks === Infinity ? "fits" : ticks > 0 ? "delayed" : "lockstep";
  }

  get report(): BudgetReport {
    return { state: this.state, stepMs: this.costs.confirmedMs };
  }

  /** Ends the limit, for a client that has no budget or no prediction. */
  lift(): void {
    this.maxDepthTicks = Infinity;
    this.#room = undefined;
  }

  /** Draws the limit again, from new costs. */
  review(demand: Demand, nowMs: number): void {
    const affordable = this.#affordableTicks(demand, 1);
    if (affordable < this.maxDepthTicks) return this.#lower(affordable, nowMs);
    const roomy = this.#affordableTicks(demand, HEADROOM);
    if (roomy <= this.maxDepthTicks) return void (this.#room = undefined);
    const room = this.#room ??= { sinceMs: nowMs, ticks: roomy };
    room.ticks = Math.min(room.ticks, roomy);
    if (nowMs - room.sinceMs < this.#waitMs) return;
    this.maxDepthTicks = room.ticks;
    this.#raisedMs = nowMs;
    this.#room = undefined;
  }

  #lower(ticks: number, nowMs: number): void {
    if (this.#raisedMs > -Infinity) {
      const hasFailed = nowMs - this.#raisedMs < TRIAL_MS;
      this.#waitMs = hasFailed ? Math.min(2 * this.#waitMs, MAX_WAIT_MS) : FIRST_WAIT_MS;
    }
    this.maxDepthTicks = ticks;
    this.#raisedMs = -Infinity;
    this.#room = undefined;
  }

  /** The depth that fits in a `part` of the budget; infinite if that is all that is wanted. */
  #affordableTicks({ share, tickMs, depthTicks }: Demand, part: number): number {
    const { confirmedMs, predictedMs, rollbackRate } = this.costs;
    const spareMs = part * share * tickMs - confirmedMs - predictedMs;
    const rollbackMs = Math.min(
      spareMs / Math.max(rollbackRate, LEAST_ROLLBACK_RATE),
      part * Math.max(MAX_HITCH_MS, tickMs),
    );
    if (rollbackMs >= depthTicks * predictedMs) return Infinity;
    return Math.max(Math.floor(rollbackMs / predictedMs), 0);
  }
}
