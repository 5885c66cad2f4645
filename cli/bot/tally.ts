import { type FeelData, FeelTally } from "../../net/client/feel.ts";
import { type ClientRun, ClientTotals } from "../../net/client/stats.ts";
import { Histogram, type HistogramData } from "../../net/client/histogram.ts";
import { addTotals } from "./ledger.ts";

/** Why something went wrong, for a program and for a person. */
export interface Cause {
  readonly code: string;
  readonly message: string;
}

/** How often something went wrong, by cause, with the words of the latest. */
export type Causes = Record<string, { count: number; message: string }>;

/** A cause can come from the server, so only this many are told apart. */
const MAX_CAUSES = 32;
const TIMES = ["roundTrip", "join", "confirmation", "lag"] as const;

/** A tally as it crosses from one thread to another. */
export type TallyData =
  & Pick<Tally, "connected" | "joined" | "run" | "failures" | "failedTries" | "churn">
  & Pick<Tally, "faults" | "lateMs" | "measuredMs">
  & { readonly feel: FeelData }
  & Record<typeof TIMES[number], HistogramData>;

/** What some bots have measured. Tallies add up exactly, so threads need share nothing. */
export class Tally {
  /** Bots that are live now, and bots that ever were. */
  connected = 0;
  joined = 0;
  run: ClientRun = { totals: new ClientTotals(), warm: new ClientTotals() };
  /** Why the other bots are not live. */
  readonly failures: Causes = Object.create(null);
  /** Tries to join that failed, whether or not a later one worked. */
  readonly failedTries: Causes = Object.create(null);
  /** Times that the game's `step` threw in a bot, which plays on. */
  readonly faults: Causes = Object.create(null);
  readonly churn = { dropped: 0, restarted: 0, left: 0 };
  readonly roundTrip = new Histogram();
  readonly join = new Histogram();
  readonly confirmation = new Histogram();
  /** The corrections and events of the bots that are watched for them. */
  readonly feel = new FeelTally();
  /** How late the bots' own updates were. */
  readonly lag = new Histogram();
  /** The part of that lag which no lead covers, and the bots' time in which it was measured. */
  lateMs = 0;
  measuredMs = 0;
  /** The cores that the whole process used meanwhile. Only the main thread sets it. */
  cores = 0;

  addRun({ totals, warm }: ClientRun): void {
    this.run = { totals: addTotals(this.run.totals, totals), warm: addTotals(this.run.warm, warm) };
  }

  merge(other: TallyData): this {
    this.addRun(other.run);
    for (const key of ["connected", "joined", "lateMs", "measuredMs"] as const) {
      this[key] += other[key];
    }
    for (const key of ["dropped", "restarted", "left"] as const) {
      this.churn[key] += other.churn[key];
    }
    this.feel.merge(other.feel);
    for (const key of TIMES) this[key].merge(other[key]);
    for (const key of ["failures", "failedTries", "faults"] as const) {
      for (const [code, { message, count }] of Object.entries(other[key])) {
        countCause(this[key], { code, message }, count);
      }
    }
    return this;
  }
}

/** Adds to the count of a cause. */
export function countCause(
  causes: Causes,
  { code, message }: Cause,
  count = 1,
): void {
  const key = code in causes || Object.keys(causes).length < MAX_CAUSES ? code : "other";
  causes[key] = { count: (causes[key]?.count ?? 0) + count, message };
}
