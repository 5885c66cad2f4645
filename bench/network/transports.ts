import type { Figure } from "../plot.ts";
import { compareTransports } from "../transports/compare.ts";
import { printTable } from "./table.ts";

const NAMES = { udp: "UDP", websocket: "TCP (WebSocket)" };
const PERCENTILES = { p50: "Median", p95: "95th percentile", p99: "99th percentile" };

/** Prints UDP beside TCP and gives the plot, or says why this machine cannot measure that. */
export async function reportTransports(seconds: number): Promise<Figure | undefined> {
  const result = await compareTransports({ seconds });
  if ("skipped" in result) return void console.log(`\nSkipped UDP beside TCP. ${result.skipped}`);
  const { rows, delayMs, congestionControl } = result, percent = (share: number) => 100 * share;
  printTable(`Input to confirmation in ms, ${delayMs} ms each way, TCP with ${congestionControl}`, [
    ["Loss, %", "Measured", "Transport", ...Object.values(PERCENTILES), "Missed inputs, %"],
    ...rows.map(({ loss, measuredLoss, transport, p50, p95, p99, missedInputRate }) => [
      ...[percent(loss), percent(measuredLoss), NAMES[transport]],
      ...[p50, p95, p99, percent(missedInputRate)],
    ]),
  ]);
  const series = Object.keys(NAMES).map((name) => rows.filter((row) => row.transport === name));
  return {
    groups: series[0].map(({ loss }) => `${percent(loss)}% loss`),
    series: Object.values(NAMES),
    panels: [
      ...Object.entries(PERCENTILES).map(([key, name]) => ({
        title: `${name} of input to confirmation, ms`,
        values: series.map((each) => each.map((row) => row[key as keyof typeof PERCENTILES])),
      })),
      {
        title: "Missed inputs, %",
        values: series.map((each) => each.map((row) => percent(row.missedInputRate))),
      },
    ],
  };
}
