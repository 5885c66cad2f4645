// One measurement: a server and its bots as real processes on this machine's loopback.
import { cpus } from "node:os";
import { setTimeout as delay } from "node:timers/promises";
import type { Report } from "../../cli/bot/report.ts";
import {
  Process,
  type ServerProcess,
  spawnServer,
  spawnTask,
} from "../../tests/support/processes.ts";

/** Long enough for both processes to have compiled their hot paths. */
export const WARMUP_SECONDS = 10;
const JOINS_PER_SECOND = 100;

/** What is run. */
export interface Load {
  readonly bots: number;
  readonly tickRate: number;
  readonly mode: "lockstep" | "rollback";
  readonly seconds: number;
  readonly serverWorkers: number;
  readonly botWorkers: number;
  readonly udp: "standard" | "batch";
}

/** What came of it. */
export interface Trial extends Load {
  readonly report: Report;
  /** Whether all bots played, within 1% of the tick rate and 1% of missed inputs, with no desync. */
  readonly held: boolean;
  readonly serverCores: number;
  /** Cores that went to neither process. Unless this is near 0, the machine was not quiet. */
  readonly otherCores: number;
  /** The server's CPU time for each datagram that it received or sent. */
  readonly microsPerDatagram: number;
  /** What it sent to each bot in a second. */
  readonly sentPerSecond: { readonly datagrams: number; readonly bytes: number };
  /** The server's resident memory, less what it had with no players. */
  readonly addedBytes: number;
}

export async function runTrial(load: Load): Promise<Trial> {
  const { bots, tickRate, mode, seconds } = load, ramp = bots / JOINS_PER_SECOND;
  await using server = await spawnServer([
    ...["--tick-rate", tickRate, "--workers", load.serverWorkers],
    ...["--udp", load.udp],
  ]);
  const idle = await readServer(server);
  await using tester = spawnTask("bot", [
    ...["--server", server.address, "--bots", bots, "--mode", mode, "--workers", load.botWorkers],
    ...["--ramp", ramp, "--warmup", WARMUP_SECONDS, "--json"],
    // The signal below ends it. This is in case the benchmark itself is killed.
    ...["--duration", ramp + WARMUP_SECONDS + seconds + 30],
  ]);
  await server.logged("joined");
  await delay((ramp + WARMUP_SECONDS) * 1000);
  const first = await readServer(server);
  await delay(seconds * 1000);
  const last = await readServer(server);
  await tester.stop();

  const report = reportOf(tester), elapsedSeconds = (last.atMs - first.atMs) / 1000;
  const cpuSeconds = last.cpuSeconds - first.cpuSeconds, serverCores = cpuSeconds / elapsedSeconds;
  const machineCores = (last.machineCpuSeconds - first.machineCpuSeconds) / elapsedSeconds;
  return {
    ...{ ...load, report, serverCores },
    held: report.connected === bots && report.desyncs === 0 && report.missedInputRate < 0.01 &&
      Math.abs(report.ticksPerSecond / tickRate - 1) <= 0.01,
    otherCores: Math.max(machineCores - serverCores - report.tester.cores, 0),
    microsPerDatagram: 1e6 * cpuSeconds / (last.datagrams - first.datagrams),
    sentPerSecond: {
      datagrams: (last.sentDatagrams - first.sentDatagrams) / elapsedSeconds / bots,
      bytes: (last.sentBytes - first.sentBytes) / elapsedSeconds / bots,
    },
    addedBytes: last.residentBytes - idle.residentBytes,
  };
}

/** The CPU time for each datagram of a loop that only receives and answers, under the same load. */
export async function bareMicrosPerDatagram({ bots, tickRate, seconds }: Load): Promise<number> {
  const run = (script: string, ...args: number[]): Process =>
    new Process(Deno.execPath(), ["run", "-q", "--allow-net", `bench/load/${script}`, ...args]);
  await using loop = run("bare_loop.ts");
  const [, port] = await loop.printed(/port (\d+)/);
  await using clients = run("bare_clients.ts", +port, bots, tickRate, WARMUP_SECONDS + seconds);
  await clients.exited;
  const samples = loop.stdout.split("\n").slice(1, -1).map((line) => JSON.parse(line));
  const first = samples[WARMUP_SECONDS - 1], last = samples.at(-1);
  return (last.cpuMicros - first.cpuMicros) / (last.datagrams - first.datagrams);
}

/** The report of a bot process that has ended. */
export function reportOf(tester: Process): Report {
  if (!tester.stdout) throw new Error(`The bots gave no report: ${tester.stderr}`);
  return JSON.parse(tester.stdout.trim().split("\n").at(-1)!);
}

/** What the server has used so far. */
export async function readServer(server: ServerProcess) {
  const metrics = await server.metrics();
  const busyMs = cpus().reduce((sum, { times }) => sum + times.user + times.nice + times.sys, 0);
  return {
    atMs: performance.now(),
    machineCpuSeconds: busyMs / 1000,
    cpuSeconds: metrics.process_cpu_seconds_total,
    residentBytes: metrics.process_resident_memory_bytes,
    heapBytes: metrics.tickwire_main_heap_bytes,
    datagrams: metrics.tickwire_datagrams_received_total + metrics.tickwire_datagrams_sent_total,
    sentDatagrams: metrics.tickwire_datagrams_sent_total,
    sentBytes: metrics.tickwire_bytes_sent_total,
  };
}
