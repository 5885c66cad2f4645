import type { Log } from "../log.ts";

/** The events of a store's log that say that something has failed, or has been dropped. */
const EVENTS = [
  "disk-failed",
  "redis-failed",
  "redis-full",
  "replay-gap",
  "replay-lost",
  "result-unstored",
  "match-lost",
  "restore-failed",
];

/** Counts a store's failures as it logs them, so that the log and the metrics cannot disagree. */
export class Mishaps {
  readonly counts: Record<string, number> = Object.fromEntries(EVENTS.map((event) => [event, 0]));

  counting(log: Log): Log {
    return (entry) => {
      if (entry.event in this.counts) this.counts[entry.event]++;
      log(entry);
    };
  }
}
