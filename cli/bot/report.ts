import type { FeelSummary } from "../../net/client/feel.ts";
import { type RunSummary, summarize } from "../../net/client/stats.ts";
import type { Percentiles } from "../../net/client/histogram.ts";
import type { Causes, Tally } from "./tally.ts";

/** A tester that is late for more of the time than this spoils the rates that it reports. */
const MAX_LATE_RATE = 0.0025;

/** What `--json` prints. Fields may be added, and none is ever renamed. */
export interface Report extends RunSummary, FeelSummary {
  /** Bots started, and those live at the end. */
  readonly bots: number;
  readonly connected: number;
  /** The mean time for which a bot was measured. */
  readonly measuredSeconds: number;
  /** Each bot's estimate of its round trip, taken four times a second. */
  readonly roundTripMs: Percentiles;
  /** From the start of a join to being live. */
  readonly joinMs: Percentiles;
  /** From sampling an input to the confirmed world's taking its tick. */
  readonly confirmationMs: Percentiles;
  /** The bots that were not live at the end, by cause. */
  readonly failures: Readonly<Record<string, number>>;
  /** Tries to join that failed, by cause. */
  readonly failedTries: Readonly<Record<string, number>>;
  /** Times that the game's `step` threw in a bot. */
  readonly faults: number;
  readonly churn: Tally["churn"];
  /** How well the bots' own process kept time. */
  readonly tester: {
    readonly lagMs: Percentiles;
    /** The share of the time in which a bot was too late to send its input. */
    readonly lateRate: number;
    readonly tooSlow: boolean;
    /** The CPU that it used after the warm-up. */
    readonly cores: number;
  };
  readonly seed: number;
}

/** The report of what a run has measured so far. */
export function reportOf({ bots, seed }: Pick<Report, "bots" | "seed">, tally: Tally): Report {
  const { run, connected, churn, lateMs, measuredMs, cores } = tally;
  const lateRate = Math.min(lateMs / (measuredMs || 1), 1);
  // Lateness is measured only after the warm-up, which a swamped tester's bots may never reach.
  const tooSlow = lateRate > MAX_LATE_RATE || "tester" in tally.failures ||
    "tester" in tally.failedTries;
  return {
    ...{ bots, connected, ...summarize([run]), ...tally.feel.summary() },
    measuredSeconds: Math.round((run.totals.playedMs - run.warm.playedMs) / bots) / 1000,
    roundTripMs: tally.roundTrip.percentiles(),
    joinMs: tally.join.percentiles(),
    confirmationMs: tally.confirmation.percentiles(),
    failures: counts(tally.failures),
    failedTries: counts(tally.failedTries),
    faults: tally.faults.step?.count ?? 0,
    churn,
    tester: { lagMs: tally.lag.percentiles(), lateRate, tooSlow, cores },
    seed,
  };
}

function counts(causes: Causes): Record<string, number> {
  return Object.fromEntries(Object.entries(causes).map(([code, { count }]) => [code, count]));
}
