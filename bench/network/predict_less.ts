// What a client costs with 1,000 moving units: in lockstep, and in rollback of all or of a part.
import process from "node:process";
import type { Client } from "../../net/client/client.ts";
import { Simulator } from "../../net/simulator/simulator.ts";
import { horde, type HordeOptions } from "./horde.ts";
import { printTable } from "./table.ts";

const UNITS = 1000, PLAYERS = 10, NEAR_METRES = 15;
/** Until then the compiler's threads are at work, and their time counts as the process's. */
const WARM_UP_TICKS = 300;
/** Each second gives a figure, and their median is steady long before this. */
const MAX_SECONDS = 10;

/** Each kind of match has one rollback client and one in lockstep, whose turns alternate. */
export function reportPredictLess({ seconds }: { seconds: number }): void {
  const rows = (["rows", "bodies", "agents"] as const).flatMap((kind) =>
    [20, 60].map((tickRate) => {
      const costs = (["all", NEAR_METRES, "own"] as const).map((covers) =>
        measure({ units: UNITS, kind, covers }, tickRate, Math.min(seconds, MAX_SECONDS))
      );
      const lockstepMs = median(costs.map((it) => it.lockstepMs));
      return [kind, tickRate, lockstepMs, ...costs.map((it) => it.ratio)];
    })
  );
  printTable(`A client's time over lockstep's: ${UNITS} units and ${PLAYERS} players on mobile`, [
    ["Units", "Hz", "Lockstep, ms a second", "All (release 1)", `Within ${NEAR_METRES} m`, "Own"],
    ...rows,
  ]);
}

function measure(options: HordeOptions, tickRate: number, seconds: number) {
  const match = new Simulator(horde(options), { players: 0, network: "mobile", tickRate });
  for (let i = 0; i < PLAYERS; i++) match.join({ client: { mode: i ? "lockstep" : "rollback" } });
  const [rollback, lockstep] = match.clients.slice(0, 2).map((it) => timed(it as never));
  match.run({ seconds: WARM_UP_TICKS / tickRate });
  const ratios: number[] = [], lockstepMs: number[] = [];
  for (let i = 0; i < seconds; i++) {
    rollback.ms = lockstep.ms = 0;
    match.run({ seconds: 1 });
    ratios.push(rollback.ms / lockstep.ms);
    lockstepMs.push(lockstep.ms);
  }
  if (match.report().desyncs > 0) throw new Error("A client desynced.");
  return { ratio: median(ratios), lockstepMs: median(lockstepMs) };
}

/** Sums all of a client's work: its cipher, its messages, its steps and its narrowing. */
function timed(client: Client): { ms: number } {
  const sum = { ms: 0 };
  const time = <A extends unknown[]>(work: (...args: A) => void) => (...args: A): void => {
    const startMs = cpuMs();
    work.apply(client, args);
    sum.ms += cpuMs() - startMs;
  };
  client.update = time(client.update);
  client.receive = time(client.receive);
  return sum;
}

/** Unlike the wall clock, it stands still while another process has the core. */
function cpuMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}
