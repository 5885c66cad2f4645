// Tickwire's policy on the simulator, alone and beside fixed ones.
import { MAX_REDUNDANCY } from "../../net/protocol/limits.ts";
import { type ProfileName, PROFILES } from "../../net/simulator/profiles.ts";
import type { Figure } from "../plot.ts";
import { type Figures, measureMatch, type Trial } from "./match.ts";
import { meanOverSeeds, type Sweep } from "./sweep.ts";
import { printTable } from "./table.ts";

const NETWORKS = Object.keys(PROFILES) as ProfileName[];

/** A datagram never repeats what is acknowledged, so the largest k sends all that is not. */
const POLICIES = {
  "Tickwire": "auto",
  "no redundancy": 1,
  "3 copies": 3,
  "all unacknowledged": MAX_REDUNDANCY,
} as const;

const LABELS: Record<keyof Figures, string> = {
  missed: "Missed inputs, %",
  lockstepStall: "Stalls in lockstep, %",
  rollbackStall: "Stalls in rollback, %",
  leadTicks: "Lead, ticks",
  bufferTicks: "Jitter buffer, ticks",
  inputRedundancy: "Input redundancy",
  frameRedundancy: "Frame redundancy",
  upBytes: "Bytes sent a second",
  downBytes: "Bytes received a second",
  delayMs: "Input to showing in lockstep, ms",
  delaySpreadTicks: "Its spread, 5th to 95th percentile, ticks",
  rollbacksPerSecond: "Rollbacks a second",
  correctionCm: "Mean correction, cm",
  faults: "Desyncs and lost seats",
};
const KEYS = Object.keys(LABELS) as (keyof Figures)[];
const COMPARED = [
  "missed",
  "lockstepStall",
  "delayMs",
  "rollbacksPerSecond",
  "upBytes",
  "downBytes",
  "correctionCm",
  "rollbackStall",
] as const;

/** Prints the policy's own figures at a tick rate. */
export function reportPolicy(sweep: Sweep, tickRate: number): void {
  const figures = onEachNetwork(sweep, { tickRate, redundancy: "auto" });
  printTable(`Tickwire at ${tickRate} Hz`, [
    ["", ...NETWORKS],
    ...KEYS.map((key) => [LABELS[key], ...figures.map((each) => each[key])]),
  ]);
}

/** Prints the baselines at 60 Hz beside the policy, and gives the plot. */
export function reportBaselines(sweep: Sweep): Figure {
  const series = Object.keys(POLICIES);
  const all = Object.values(POLICIES)
    .map((redundancy) => onEachNetwork(sweep, { tickRate: 60, redundancy }));
  printTable("Beside fixed policies, at 60 Hz", [
    ["Network", "Policy", ...COMPARED.map((key) => LABELS[key])],
    ...NETWORKS.flatMap((network, n) =>
      series.map((name, s) => [network, name, ...COMPARED.map((key) => all[s][n][key])])
    ),
  ]);
  const panels = COMPARED.map((key) => ({
    title: LABELS[key],
    values: all.map((row) => row.map((figures) => figures[key])),
  }));
  return { groups: NETWORKS, series, panels };
}

function onEachNetwork(
  sweep: Sweep,
  policy: Omit<Trial, "network" | "seconds">,
): Figures[] {
  return NETWORKS.map((network) => {
    const trial = { ...policy, network, seconds: sweep.seconds };
    return meanOverSeeds(sweep, (seed) => measureMatch(trial, seed));
  });
}
