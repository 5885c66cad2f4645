// A report, for people.
import { describeFeel } from "../../net/client/feel.ts";
import type { Percentiles } from "../../net/client/histogram.ts";
import type { Report } from "./report.ts";

const LABEL_WIDTH = 24;
const COLUMNS = ["mean", "p50", "p95", "p99", "max"] as const;

const percent = (share: number): string => `${(100 * share).toFixed(2)}%`;

/** The line that a terminal shows during the run. */
export function statusLine(it: Report, elapsedMs: number): string {
  const figures = it.measuredSeconds === 0 ? ["warming up"] : [
    `${it.ticksPerSecond.toFixed(1)} ticks/s`,
    `ping ${it.roundTripMs.p50.toFixed(0)} ms`,
    `missed ${percent(it.missedInputRate)}`,
    `stalled ${percent(it.stallRate)}`,
  ];
  return [
    `${Math.floor(elapsedMs / 1000)} s`,
    `${it.connected}/${it.bots} live`,
    ...listed(it.failures) ? [`(${listed(it.failures)})`] : [],
    ...it.tester.tooSlow ? ["TESTER TOO SLOW"] : [],
    ...figures,
    `${it.desyncs} desyncs`,
  ].join("  ");
}

/** What a run ends with. */
export function summary(it: Report): string {
  const one = (value: number): string => value.toFixed(1);
  const times = (ms: Percentiles): string => columns(COLUMNS.map((name) => one(ms[name])));
  const { corrections, cancelled } = describeFeel(it);
  const rows: [string, string][] = [
    ["Connected", `${it.connected} of ${it.bots} bots, measured for ${one(it.measuredSeconds)} s`],
    ["Failures", listed(it.failures)],
    ["Failed tries to join", listed(it.failedTries)],
    ["Ticks a second", it.ticksPerSecond.toFixed(2)],
    ["Hashes", `${it.hashChecks} checked, ${it.desyncs} desyncs`],
    ["Missed inputs", percent(it.missedInputRate)],
    ["Stalls", percent(it.stallRate)],
    ["Lead, buffer", `${one(it.leadTicks)}, ${one(it.bufferTicks)} ticks`],
    ["Redundancy", `${one(it.inputRedundancy)} inputs, ${one(it.frameRedundancy)} frames`],
    ["Rollbacks", `${it.rollbacks}`],
    ["Corrections", it.rollbacks > 0 ? corrections : ""],
    ["Events cancelled", it.predictedEvents > 0 ? cancelled : ""],
    ["States", `${it.statesApplied} applied, ${it.statesDropped} dropped`],
    ["Reconnects", `${it.reconnects}, with ${it.seatsLost} seats lost`],
    ["Churn", listed(it.churn)],
    [
      "Bytes a second, each",
      `${it.upBytesPerSecond.toFixed(0)} up, ${it.downBytesPerSecond.toFixed(0)} down`,
    ],
    ["\nMilliseconds", " " + columns(COLUMNS)],
    ["Round trip", times(it.roundTripMs)],
    ["Time to join", times(it.joinMs)],
    ["Input to confirmation", times(it.confirmationMs)],
    ["The tester's own lag", times(it.tester.lagMs)],
  ];
  return rows.filter(([, text]) => text).map(([label, text]) => label.padEnd(LABEL_WIDTH) + text)
    .join("\n");
}

/** The warning for a run whose figures say more about the bots than about the server. */
export function tooSlowWarning({ tester }: Report): string {
  const late = tester.lateRate > 0 ? ` for ${percent(tester.lateRate)} of the time` : "";
  return `The tester was too slow: its bots ran late${late}, ` +
    "so missed inputs, stalls and delays may be its own. Use fewer bots, more --workers, " +
    "or a machine of its own.";
}

function columns(cells: readonly string[]): string {
  return cells.map((cell) => cell.padStart(8)).join("");
}

function listed(counts: Readonly<Record<string, number>>): string {
  return Object.entries(counts).filter(([, count]) => count > 0)
    .map(([name, count]) => `${count} ${name}`).join(", ");
}
