import { setTimeout as delay } from "node:timers/promises";
import type { Report } from "../../cli/bot/report.ts";
import { spawnServer, spawnTask } from "../../tests/support/processes.ts";
import { readServer, reportOf } from "./trial.ts";

const BOTS = 64;
const CHURN_EVERY_SECONDS = 10;
/** Rooms live as long as a process of bots, so that they open and close throughout. */
const STRETCHES = 10;
const SAMPLE_MS = 1000;

/** A tenth of the run. */
export interface Stretch {
  readonly endMinute: number;
  /** The server's median resident memory. */
  readonly residentBytes: number;
  /** The least of its heap in use, which is close to what survives a collection. */
  readonly heapBytes: number;
  readonly report: Report;
}

/** Watches one server while bots join, drop out, return and leave. */
export async function* watchMemory(minutes: number): AsyncGenerator<Stretch> {
  await using server = await spawnServer();
  for (let stretch = 1; stretch <= STRETCHES; stretch++) {
    await using tester = spawnTask("bot", [
      ...["--server", server.address, "--bots", BOTS, "--mode", "lockstep", "--json"],
      ...["--duration", minutes * 60 / STRETCHES, "--churn", "--churn-every", CHURN_EVERY_SECONDS],
    ]);
    const samples = [];
    do {
      await delay(SAMPLE_MS);
      samples.push(await readServer(server));
    } while (tester.code === undefined);
    const resident = samples.map((it) => it.residentBytes).sort((a, b) => a - b);
    yield {
      endMinute: minutes * stretch / STRETCHES,
      residentBytes: resident[resident.length >> 1],
      heapBytes: Math.min(...samples.map((it) => it.heapBytes)),
      report: reportOf(tester),
    };
  }
}
