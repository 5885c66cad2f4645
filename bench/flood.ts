// `deno task bench:flood`: nonsense datagrams at a server of its own, on loopback, while bots play.
import { setTimeout as delay } from "node:timers/promises";
import { rulesOf } from "../engine/game/rules.ts";
import { Random } from "../engine/math/random.ts";
import arena from "../games/arena/mod.ts";
import { flag, runCommand } from "../cli/command/mod.ts";
import { encodeJoinRequest, parseJoinReply } from "../net/protocol/join.ts";
import { Encryption } from "../net/protocol/encryption.ts";
import { type ServerProcess, spawnServer, spawnTask } from "../tests/support/processes.ts";
import { reportOf } from "./load/trial.ts";
import { head, row } from "./support/markdown.ts";

const SPEC = {
  name: "deno task bench:flood",
  summary: "Floods a local server with nonsense while 8 bots play, and prints a Markdown table.",
  flags: {
    rate: flag.integer({ min: 1, max: 200_000, default: 20_000, help: "Datagrams in a second." }),
    seconds: flag.integer({ min: 1, max: 60, default: 10, help: "The length of each round." }),
    rounds: flag.integer({ min: 2, max: 9, default: 6, help: "Rounds of flooding." }),
  },
};
const BOTS = 8;
/** Resident memory swings as the heap is resized, so only a rise of its whole range is growth. */
const MAX_GROWTH_MB = 5;

/**
 * Random bytes, of every size up to beyond the limit. Every fourth starts as a real session's next
 * datagram would, so that the server has to try its key: the dearest kind to turn away.
 */
async function nonsense(server: ServerProcess): Promise<Uint8Array[]> {
  const body = encodeJoinRequest({ game: rulesOf(arena).identity, spectate: true });
  const response = await fetch(`${server.url}/join`, { method: "POST", body });
  const reply = parseJoinReply(await response.text());
  if ("refused" in reply) throw new Error(reply.message);
  const wrongKey = new Uint8Array(32), random = new Random(1);
  const forger = new Encryption({ ...reply.ticket, sendKey: wrongKey, receiveKey: wrongKey });
  const noise = (most: number) =>
    Uint8Array.from({ length: random.int(1, most) }, () => random.bits());
  return Array.from({ length: 4096 }, (_, i) => i % 4 ? noise(700) : forger.encrypt(noise(500)));
}

async function flood(port: number, datagrams: Uint8Array[], rate: number, seconds: number) {
  const to = { transport: "udp", hostname: "127.0.0.1", port } as const;
  const socket = Deno.listenDatagram({ ...to, port: 0 }), startMs = performance.now();
  let sent = 0;
  for (let elapsedMs = 0; elapsedMs < seconds * 1000; await delay(1)) {
    elapsedMs = Math.min(performance.now() - startMs, seconds * 1000);
    while (sent < elapsedMs * rate / 1000) {
      await socket.send(datagrams[sent++ % datagrams.length], to);
    }
  }
  socket.close();
  return sent / (performance.now() - startMs) * 1000;
}

async function measure(server: ServerProcess) {
  const metrics = await server.metrics();
  const drops = Object.entries(metrics).filter(([name]) => name.includes("datagrams_dropped"));
  return {
    dropped: drops.reduce((sum, [, count]) => sum + count, 0),
    inputs: metrics.tickwire_inputs_total,
    missed: metrics.tickwire_missed_inputs_total,
    cpuSeconds: metrics.process_cpu_seconds_total,
    residentMb: metrics.process_resident_memory_bytes / 2 ** 20,
  };
}

await runCommand(SPEC, async ({ rate, seconds, rounds }) => {
  await using server = await spawnServer(["--ticket-seconds", 600]);
  await using bots = spawnTask("bot", [
    ...["--server", server.address, "--bots", BOTS, "--json"],
    ...["--duration", rounds * seconds + 60],
  ]);
  await server.logged("joined", BOTS);
  const datagrams = await nonsense(server), residentMb: number[] = [];
  await delay(3000);

  head("Round", "Sent a second", "Dropped", "Missed inputs", "Cores", "Resident, MB");
  for (let round = 1; round <= rounds; round++) {
    const before = await measure(server), sent = await flood(server.port, datagrams, rate, seconds);
    const after = await measure(server);
    const added = (key: keyof typeof after): number => after[key] - before[key];
    residentMb.push(after.residentMb);
    const missed = `${(100 * added("missed") / added("inputs")).toFixed(2)}%`;
    const costs = [(added("cpuSeconds") / seconds).toFixed(2), after.residentMb.toFixed(1)];
    row(round, Math.round(sent), added("dropped"), missed, ...costs);
  }

  await bots.stop();
  const { connected, reconnects, desyncs, missedInputRate } = reportOf(bots);
  const grownMb = Math.min(...residentMb.slice(rounds >> 1)) -
    Math.max(...residentMb.slice(0, rounds >> 1));
  console.log(
    `\n${connected} of ${BOTS} bots connected, ${reconnects} reconnects, ${desyncs} desyncs, ` +
      `${(100 * missedInputRate).toFixed(2)}% of inputs missed. ` +
      (grownMb < MAX_GROWTH_MB ? "Memory did not grow." : `Memory grew ${grownMb.toFixed(1)} MB.`),
  );
  return connected === BOTS && reconnects + desyncs === 0 && grownMb < MAX_GROWTH_MB ? 0 : 1;
});
