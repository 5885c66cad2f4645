import { flagName } from "../../net/host/errors.ts";
import { flag, type FlagValues } from "../command/mod.ts";
import type { Report } from "./report.ts";

const fails = (when: string): { help: string } => ({ help: `Fail if ${when}.` });
const SHARE = { placeholder: "SHARE", min: 0, max: 1 } as const;
const MS = { placeholder: "MS", min: 0, max: 1_000_000 } as const;
const COUNT = { min: 0, max: 1_000_000_000 } as const;

/** The flags that turn a figure into an exit status. */
export const THRESHOLD_FLAGS = {
  maxMissedInputRate: flag.number({ ...SHARE, ...fails("missedInputRate is higher, as 0.01") }),
  maxStallRate: flag.number({ ...SHARE, ...fails("stallRate is higher") }),
  minTicksPerSecond: flag.number({ min: 0, max: 1000, ...fails("ticksPerSecond is lower") }),
  maxSeatsLost: flag.integer({ ...COUNT, ...fails("seatsLost is higher") }),
  maxRoundTrip: flag.number({ ...MS, ...fails("the 99th percentile of the round trip is longer") }),
  maxJoinTime: flag.number({ ...MS, ...fails("that of the time to join is longer") }),
  maxConfirmation: flag.number({ ...MS, ...fails("that from input to confirmation is longer") }),
};

type Thresholds = FlagValues<typeof THRESHOLD_FLAGS>;

/** The field of the report that each one holds. */
const FIGURES: Record<keyof Thresholds, [string, (report: Report) => number]> = {
  maxMissedInputRate: ["missedInputRate", (it) => it.missedInputRate],
  maxStallRate: ["stallRate", (it) => it.stallRate],
  minTicksPerSecond: ["ticksPerSecond", (it) => it.ticksPerSecond],
  maxSeatsLost: ["seatsLost", (it) => it.seatsLost],
  maxRoundTrip: ["roundTripMs.p99", (it) => it.roundTripMs.p99],
  maxJoinTime: ["joinMs.p99", (it) => it.joinMs.p99],
  maxConfirmation: ["confirmationMs.p99", (it) => it.confirmationMs.p99],
};

/** A sentence for each threshold that the run is on the wrong side of. */
export function breaches(report: Report, thresholds: Partial<Thresholds>): string[] {
  return Object.entries(FIGURES).flatMap(([key, [field, read]]) => {
    const limit = thresholds[key as keyof Thresholds], value = read(report);
    if (limit === undefined) return [];
    const threshold = `--${flagName(key)} ${limit}`, isFloor = key.startsWith("min");
    // Otherwise a run that was too short would pass on figures of zero.
    if (report.measuredSeconds === 0) return [`Nothing was measured to hold to ${threshold}.`];
    if (isFloor ? value >= limit : value <= limit) return [];
    const doubt = report.tester.tooSlow ? " The tester's own lateness may be the cause." : "";
    return [
      `${field} is ${+value.toPrecision(4)}, ${isFloor ? "under" : "over"} ${threshold}.${doubt}`,
    ];
  });
}
