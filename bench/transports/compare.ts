// UDP beside the kernel's TCP: one match, with half its bots on each, over a path that loses packets.
import type { Report } from "../../cli/bot/report.ts";
import { oneLine } from "../../cli/command/mod.ts";
import { Process } from "../../tests/support/processes.ts";
import { reportOf } from "../load/trial.ts";
import { ADDRESSES, LossyPath, type Side } from "./namespaces.ts";

/** One way. */
const DELAY_MS = 25;
const TRANSPORTS = ["udp", "websocket"] as const;
const BOTS_EACH = 4;
const WARMUP_SECONDS = 5;

/** One transport at one loss. The percentiles are of the time from input to confirmation, in ms. */
export interface TransportRow extends Pick<Report, "missedInputRate" | "stallRate" | "reconnects"> {
  readonly transport: typeof TRANSPORTS[number];
  readonly loss: number;
  /** What the kernel's counters say. */
  readonly measuredLoss: number;
  readonly p50: number;
  readonly p95: number;
  readonly p99: number;
}

/** The results, or why there are none. */
export type TransportComparison =
  | { readonly skipped: string }
  | { readonly delayMs: number; readonly congestionControl: string; readonly rows: TransportRow[] };

/** Plays for `seconds` at each loss. It needs Linux, root, `ip` and `nft`. */
export async function compareTransports(
  { seconds, losses = [0, 0.01, 0.05, 0.1] }: { seconds: number; losses?: readonly number[] },
): Promise<TransportComparison> {
  let opened: LossyPath;
  try {
    opened = await LossyPath.open(DELAY_MS);
  } catch (error) {
    return { skipped: `Network namespaces need Linux, root, ip and nft: ${oneLine(error)}` };
  }
  await using path = opened;
  const rows: TransportRow[] = [];
  for (const loss of losses) rows.push(...await playMatch(path, loss, seconds));
  return { delayMs: DELAY_MS, congestionControl: await path.congestionControl(), rows };
}

async function playMatch(path: LossyPath, loss: number, seconds: number): Promise<TransportRow[]> {
  const start = (side: Side, ...args: (string | number)[]): Process => {
    const [program, ...deno] = path.on(side, Deno.execPath(), "run", "-qA", "--cached-only");
    return new Process(program, [...deno, ...args]);
  };
  await path.setLoss(loss);
  await using server = start("server", "server.ts", "--host", ADDRESSES.server, "--open");
  await server.printed(/Serving/);
  const reports = await Promise.all(TRANSPORTS.map(async (transport) => {
    await using bots = start(
      "client",
      ...["client.ts", "--server", `${ADDRESSES.server}:7777`, "--transport", transport, "--json"],
      ...["--bots", BOTS_EACH, "--warmup", WARMUP_SECONDS, "--duration", WARMUP_SECONDS + seconds],
    );
    await bots.exited;
    const report = reportOf(bots);
    if (report.confirmationMs.count > 0) return report;
    throw new Error(`No bot played over ${transport}: ${bots.stderr}`);
  }));
  const measuredLoss = await path.measuredLoss();
  return reports.map(({ confirmationMs: { p50, p95, p99 }, ...report }, i) => {
    const { missedInputRate, stallRate, reconnects } = report;
    const figures = { p50, p95, p99, missedInputRate, stallRate, reconnects };
    return { transport: TRANSPORTS[i], loss, measuredLoss, ...figures };
  });
}
