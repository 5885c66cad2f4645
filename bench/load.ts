// `deno task bench:load`: how many players fit, what each costs, and whether memory stays flat.
import { cpus } from "node:os";
import { flag, type FlagValues, runCommand, RunError, UsageError } from "../cli/command/mod.ts";
import { Colyseus } from "./load/colyseus.ts";
import { watchMemory } from "./load/memory.ts";
import { bareMicrosPerDatagram, type Load, runTrial, type Trial } from "./load/trial.ts";
import { head, row } from "./support/markdown.ts";

const SPEC = {
  name: "deno task bench:load",
  summary:
    "Runs a server and its bots on this machine, with encryption, and prints Markdown tables.",
  operands: "[capacity] [cost] [colyseus] [memory]",
  flags: {
    seconds: flag.number({ min: 2, max: 3600, default: 15, help: "Measured time in each trial." }),
    minutes: flag.number({ min: 0.5, max: 1440, default: 20, help: "The memory run's length." }),
    bots: flag.list(flag.integer({ min: 1, max: 10_000, help: "Try only this many bots." })),
    tickRate: flag.integer({ min: 10, max: 120, help: "Try only this rate, and not 60 and 20." }),
    mode: flag.choice(["lockstep", "rollback"], { help: "Try only this mode." }),
    serverWorkers: flag.integer({ min: 1, max: 256, default: 1, help: "The server's --workers." }),
    botWorkers: flag.integer({ min: 1, max: 256, default: 1, help: "The bots' --workers." }),
    udp: flag.choice(["standard", "batch"], {
      help: "The server's --udp. Without it, only the comparison with Colyseus tries both.",
    }),
    rounds: flag.integer({ min: 1, max: 99, default: 3, help: "Turns beside Colyseus." }),
  },
  notes: "With no operand it runs all four parts, which takes about 50 minutes.",
};
type Flags = FlagValues<typeof SPEC.flags>;

/** Loads to climb through, in bots at 60 Hz. A slower rate takes proportionally more. */
const LADDER = [64, 96, 128, 192, 256, 288, 336, 400, 480, 560, 672, 800, 1000, 1280, 1600, 2000];
const COST_BOTS = [25, 50, 100, 250];
const COMPARED_BOTS = [128];
const CORES = ["Server's cores", "Bots' cores", "Others' cores"];
const MB = 2 ** 20;

/** Adds bots until the tick rate, the missed inputs or a hash gives way. */
async function capacity(flags: Flags): Promise<void> {
  head("Mode", "Hz", "Bots", "Held", "Ticks/s", "Missed inputs", "Desyncs", ...CORES);
  for (const mode of flags.mode ? [flags.mode] : ["lockstep", "rollback"] as const) {
    for (const tickRate of flags.tickRate ? [flags.tickRate] : [60, 20]) {
      const ladder = LADDER.map((bots) => Math.round(bots * 60 / tickRate));
      for (const bots of flags.bots.length > 0 ? flags.bots : ladder) {
        const trial = await runTrial({ ...loadOf(flags, bots), mode, tickRate });
        const { ticksPerSecond, missedInputRate, desyncs } = trial.report;
        const figures = [ticksPerSecond.toFixed(2), `${(100 * missedInputRate).toFixed(2)}%`];
        row(mode, tickRate, bots, verdict(trial), ...figures, desyncs, ...cores(trial));
        if (!trial.held) break;
      }
    }
  }
}

/** What the server spends on a player and on a datagram, beside a loop that does nothing else. */
async function cost(flags: Flags): Promise<void> {
  const costs = [
    "CPU a player, ms/s",
    "Memory a player, KB",
    "µs a datagram",
    "Bare loop",
    "Ratio",
  ];
  head("Players", "Held", ...costs, ...CORES);
  for (const bots of flags.bots.length > 0 ? flags.bots : COST_BOTS) {
    const load = loadOf(flags, bots);
    const trial = await runTrial(load), bare = await bareMicrosPerDatagram(load);
    const { serverCores, addedBytes, microsPerDatagram: micros } = trial;
    const perPlayer = [
      (1000 * serverCores / bots).toFixed(2),
      Math.round(addedBytes / 1024 / bots),
    ];
    const perDatagram = [micros.toFixed(1), bare.toFixed(1), `${(micros / bare).toFixed(2)}×`];
    row(bots, verdict(trial), ...perPlayer, ...perDatagram, ...cores(trial));
  }
}

/** The server's CPU over that of Colyseus. They take turns, so that both meet the same machine. */
async function colyseus(flags: Flags): Promise<void> {
  await using peer = new Colyseus();
  console.log(await peer.install());
  const available = Deno.build.os === "linux"
    ? ["standard", "batch"] as const
    : ["standard"] as const;
  const kinds = flags.udp ? [flags.udp] : available;
  let hasFailed = false;
  for (const bots of flags.bots.length > 0 ? flags.bots : COMPARED_BOTS) {
    const load = loadOf(flags, bots), ratios = kinds.map((): number[] => []);
    const served = ["Ticks/s", "Updates/s", "kB/s a player"];
    head("Round", "Server", "Players", "Held", ...served, "Server's cores", "Over Colyseus");
    for (let round = 1; round <= flags.rounds; round++) {
      const theirs = await peer.runTrial(load);
      const figures = (ticks: number, updates: number, bytes: number, cores: number): string[] => [
        ...[ticks, updates, bytes / 1000].map((value) => value.toFixed(1)),
        ...[cores.toFixed(3), `${(cores / theirs.serverCores).toFixed(2)}×`],
      ];
      const { held, ticksPerSecond, patchesPerSecond, bytesPerSecond, serverCores } = theirs;
      const cells = figures(ticksPerSecond, patchesPerSecond, bytesPerSecond, serverCores);
      row(round, "Colyseus", bots, held ? "yes" : "no", ...cells);
      for (const [i, udp] of kinds.entries()) {
        const ours = await runTrial({ ...load, udp }), { datagrams, bytes } = ours.sentPerSecond;
        const cells = figures(ours.report.ticksPerSecond, datagrams, bytes, ours.serverCores);
        // A server that is late makes several ticks for one send, and would seem the cheaper for it.
        const wasLate = ours.held && datagrams < 0.99 * load.tickRate;
        row(round, `--udp ${udp}`, bots, wasLate ? "no: it sent late" : verdict(ours), ...cells);
        if (held && ours.held && !wasLate) ratios[i].push(ours.serverCores / serverCores);
      }
    }
    console.log();
    for (const [i, udp] of kinds.entries()) {
      hasFailed ||= ratios[i].length === 0;
      const ratio = ratios[i].length > 0 ? `${median(ratios[i]).toFixed(2)}×` : "unknown";
      const basis = `the median of the ${ratios[i].length} rounds in which both held`;
      console.log(`- CPU over Colyseus's with --udp ${udp}: ${ratio}, ${basis}.`);
    }
  }
  if (hasFailed) throw new RunError("A server fell behind in every round. Try a quieter machine.");
}

async function memory({ minutes }: Flags): Promise<void> {
  head("Minute", "Resident, MB", "Heap, MB", "Joins", "Reconnects", "Seats lost", "Desyncs");
  for await (const { endMinute, residentBytes, heapBytes, report } of watchMemory(minutes)) {
    const sizes = [residentBytes, heapBytes].map((bytes) => (bytes / MB).toFixed(1));
    const { joinMs, reconnects, seatsLost, desyncs } = report;
    row(+endMinute.toFixed(2), ...sizes, joinMs.count, reconnects, seatsLost, desyncs);
  }
}

function loadOf(flags: Flags, bots: number): Load {
  const { tickRate = 60, mode = "lockstep", udp = "standard" } = flags;
  return { ...flags, bots, tickRate, mode, udp };
}

function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[sorted.length >> 1] + sorted[(sorted.length - 1) >> 1]) / 2;
}

function cores({ serverCores, report, otherCores }: Trial): string[] {
  return [serverCores, report.tester.cores, otherCores].map((value) => value.toFixed(2));
}

function verdict({ held, report: { bots, connected, tester } }: Trial): string {
  if (held) return "yes";
  if (connected < bots) return `no: ${connected} connected`;
  return tester.tooSlow ? "no: the bots ran late" : "no";
}

await runCommand(SPEC, async (flags, operands) => {
  const parts = { capacity, cost, colyseus, memory };
  const unknown = operands.find((name) => !Object.hasOwn(parts, name));
  if (unknown) {
    throw new UsageError(`No part is called ${unknown}. Give capacity, cost, colyseus or memory.`);
  }
  console.log(`${cpus().length} cores of ${cpus()[0].model}, Deno ${Deno.version.deno}`);
  for (const [name, part] of Object.entries(parts)) {
    if (operands.length === 0 || operands.includes(name)) await part(flags);
  }
});
