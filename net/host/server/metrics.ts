import process from "node:process";
import { AggregatorRegistry } from "prom-client";
import { droppedLines } from "../log.ts";
import type { ThreadReport } from "./socket_shard.ts";
import type { HookReport } from "../../lobby/lobby.ts";
import type { MatchStore, StoreReport } from "../../lobby/store.ts";
import { TICK_BUCKETS_MS } from "../../lobby/shard/messages.ts";

/** What only the main thread knows. */
export interface FrontReport {
  readonly sessions: number;
  readonly tunnels: number;
  readonly tunnelDrops: Readonly<Record<string, number>>;
  /** Joins, by `granted` or the refusal's code. */
  readonly joins: Readonly<Record<string, number>>;
  readonly store: MatchStore | undefined;
  readonly hooks?: HookReport;
}

interface MetricSample {
  readonly value: number;
  readonly labels: Readonly<Record<string, string | number>>;
  readonly metricName?: string;
}

const LINES_HELP = "Lines that the log lost.";
const DROPS_HELP = "Datagrams dropped, by reason.";

/** The metrics in Prometheus's format, summed over the shards. No label names a room or a player. */
export async function metricsResponse(
  shards: ThreadReport[],
  front: FrontReport,
): Promise<Response> {
  const { hooks } = front, store = front.store?.report?.();
  const ofMain = [
    ...ofFront(front),
    ...store ? ofStore(store) : [],
    ...hooks ? ofHooks(hooks) : [],
  ];
  const registry = AggregatorRegistry.aggregate([...shards.map(ofShard), ofMain]);
  const headers = { "content-type": registry.contentType };
  return new Response(await registry.metrics(), { headers });
}

function ofShard(report: ThreadReport, worker: number): object[] {
  const { counters: it } = report;
  return [
    metric("histogram", "tick_seconds", "Time that a room's tick takes.", tickTimes(report)),
    counter("ticks", "Ticks made.", it.ticks),
    counter("late_ticks", "Ticks made more than a tick after their time.", it.lateTicks),
    gauge("rooms", "Open rooms.", report.rooms),
    gauge("players", "Seats held, by people and by the server's bots.", report.players),
    gauge("spectators", "Spectators.", report.spectators),
    gauge("worker_load", "The share of a core in use.", by("worker", { [worker]: report.load })),
    gauge("workers_overloaded", "Workers that open no rooms.", Number(report.isOverloaded)),
    counter("datagrams_received", "Authentic datagrams received.", it.datagramsIn),
    counter("datagrams_sent", "Datagrams sent.", it.datagramsOut),
    counter("bytes_received", "Bytes in the authentic datagrams received.", it.bytesIn),
    counter("bytes_sent", "Bytes in the datagrams sent.", it.bytesOut),
    counter("datagrams_dropped", DROPS_HELP, by("reason", it.drops)),
    counter("socket_errors", "UDP sends and receives that failed.", report.socketErrors),
    counter("inputs", "Ticks sealed for a connected seat.", it.inputs),
    counter("missed_inputs", "Those sealed without the seat's own input.", it.missedInputs),
    counter("redundant_inputs", "Copies received of inputs already held.", it.repeatedInputs),
    mean("input_redundancy", "Inputs in a datagram.", it.inputRedundancySum, it.inputMessages),
    mean("frame_redundancy", "The frames that an Ack may repeat.", it.frameRedundancySum, it.acks),
    counter("reconnects", "Returns to a seat.", it.reconnects),
    counter("desyncs", "Hash mismatches that clients reported.", it.desyncs),
    counter("faults", "Rooms that their game ended, by cause.", by("cause", it.faults)),
    counter("log_lines_dropped", LINES_HELP, report.droppedLines),
    counter("violations", "Things that no honest client does.", it.violations),
  ];
}

function ofFront({ sessions, tunnels, tunnelDrops, joins }: FrontReport): object[] {
  const { user, system } = process.cpuUsage(), { rss, heapUsed } = Deno.memoryUsage();
  return [
    gauge("sessions", "Connections of players and spectators.", sessions),
    gauge("tunnels", "Open WebSocket and WebTransport connections.", tunnels),
    counter("datagrams_dropped", DROPS_HELP, by("reason", tunnelDrops)),
    counter("log_lines_dropped", LINES_HELP, droppedLines()),
    counter("joins", "Joins, by outcome.", by("outcome", joins)),
    { ...counter("", "CPU time.", (user + system) / 1e6), name: "process_cpu_seconds_total" },
    { ...gauge("", "Resident memory.", rss), name: "process_resident_memory_bytes" },
    gauge("main_heap_bytes", "The main thread's JavaScript heap in use.", heapUsed),
  ];
}

function ofStore({ failing, mishaps, waitingResults }: StoreReport): object[] {
  return [
    gauge("store_failing", "1 while the disk or Redis takes no new match.", by("store", failing)),
    counter("store_errors", "Failures and losses, by the log's event.", by("event", mishaps)),
    gauge("results_waiting", "Results that wait for the store or the hook.", waitingResults),
  ];
}

function ofHooks({ waiting, failed, dropped }: HookReport): object[] {
  return [
    gauge("hook_waiting", "Reports that a hook is not done with.", by("hook", waiting)),
    counter("hook_failures", "Calls of a hook that threw or timed out.", by("hook", failed)),
    counter("hook_dropped", "Reports that a hook never took.", by("hook", dropped)),
  ];
}

function tickTimes({ tickCounts, tickSumMs }: ThreadReport): MetricSample[] {
  let count = 0;
  const buckets = tickCounts.map((ticks, i) => ({
    metricName: "tickwire_tick_seconds_bucket",
    labels: { le: i < TICK_BUCKETS_MS.length ? TICK_BUCKETS_MS[i] / 1000 : "+Inf" },
    value: count += ticks,
  }));
  return [
    ...buckets,
    { metricName: "tickwire_tick_seconds_sum", labels: {}, value: tickSumMs / 1000 },
    { metricName: "tickwire_tick_seconds_count", labels: {}, value: count },
  ];
}

function by(label: string, values: Readonly<Record<string, number | boolean>>): MetricSample[] {
  return Object.entries(values).map(([key, it]) => ({ labels: { [label]: key }, value: +it }));
}

function counter(name: string, help: string, value: number | MetricSample[]): object {
  return metric("counter", `${name}_total`, help, value);
}

function mean(name: string, help: string, sum: number, count: number): object {
  return metric("summary", name, help, [
    { metricName: `tickwire_${name}_sum`, labels: {}, value: sum },
    { metricName: `tickwire_${name}_count`, labels: {}, value: count },
  ]);
}

function gauge(name: string, help: string, value: number | MetricSample[]): object {
  return metric("gauge", name, help, value);
}

/** A metric in the form that prom-client's registries exchange. Shards count in plain numbers. */
function metric(type: string, name: string, help: string, value: number | MetricSample[]): object {
  const values = typeof value === "number" ? [{ labels: {}, value }] : value;
  return { type, name: `tickwire_${name}`, help, values, aggregator: "sum" };
}
