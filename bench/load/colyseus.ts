// The same load on Colyseus, which is installed for the run into a temporary folder.
import { join } from "node:path";
import { beatMsOf } from "../../cli/bot/swarm.ts";
import { setTimeout as delay } from "node:timers/promises";
import { RunError } from "../../net/host/errors.ts";
import { freePort, Process, ROOT } from "../../tests/support/processes.ts";
import { type Load, WARMUP_SECONDS } from "./trial.ts";

const SOURCE = join(ROOT, "bench/load/colyseus");

/** What Colyseus spent, and what each player got for it. */
export interface PeerTrial {
  /** Whether all played, with ticks, inputs and patches within 1% of the rate. */
  readonly held: boolean;
  readonly serverCores: number;
  readonly ticksPerSecond: number;
  readonly patchesPerSecond: number;
  readonly bytesPerSecond: number;
}

/** Colyseus, at the versions of its lock file. */
export class Colyseus implements AsyncDisposable {
  readonly #folder = Deno.makeTempDirSync({ prefix: "tickwire-colyseus-" });

  /** Installs it with the `npm` on the PATH, and gives its version and that of the `node` there. */
  async install(): Promise<string> {
    for (const { name, isFile } of Deno.readDirSync(SOURCE)) {
      if (isFile) Deno.copyFileSync(join(SOURCE, name), join(this.#folder, name));
    }
    await this.#output("npm", "ci", "--ignore-scripts", "--no-audit");
    const { dependencies } = JSON.parse(Deno.readTextFileSync(join(SOURCE, "package.json")));
    const node = await this.#output("node", "--version");
    return `Colyseus ${dependencies["@colyseus/core"]} on Node ${node.slice(1)}`;
  }

  async runTrial({ bots, botWorkers, tickRate, seconds }: Load): Promise<PeerTrial> {
    const port = freePort();
    await using server = this.#spawn("node", "server.js", port, tickRate);
    await server.printed(/listening/);
    // Disposal ends it. The time limit is in case the benchmark itself is killed.
    const limit = WARMUP_SECONDS + seconds + 60;
    // Datagrams that come together wake a server less often, so both get theirs on the same beat.
    const beatMs = beatMsOf(bots / botWorkers);
    await using clients = this.#spawn("node", "clients.js", port, tickRate, bots, limit, beatMs);
    await clients.printed(/joined/);
    await delay(WARMUP_SECONDS * 1000);
    const [served, received] = await Promise.all([watch(server, seconds), watch(clients, seconds)]);
    const ticksPerSecond = served("playerTicks") / bots;
    const patchesPerSecond = received("patches") / bots;
    const isAtRate = (perSecond: number): boolean => Math.abs(perSecond / tickRate - 1) <= 0.01;
    return {
      held: latest(server).players === bots && isAtRate(ticksPerSecond) &&
        isAtRate(served("inputs") / bots) && isAtRate(patchesPerSecond),
      serverCores: served("cpuMicros") / 1e6,
      ...{ ticksPerSecond, patchesPerSecond, bytesPerSecond: received("bytes") / bots },
    };
  }

  [Symbol.asyncDispose](): Promise<void> {
    return Deno.remove(this.#folder, { recursive: true });
  }

  #spawn(program: string, ...args: (string | number)[]): Process {
    return new Process(program, args, { cwd: this.#folder, env: { NODE_ENV: "production" } });
  }

  async #output(program: string, ...args: string[]): Promise<string> {
    let cause;
    try {
      const process = this.#spawn(program, ...args);
      if (await process.exited === 0) return process.stdout.trim();
      cause = process.stderr.trim();
    } catch (error) {
      if (!(error instanceof Deno.errors.NotFound)) throw error;
      cause = "it is not on the PATH. Install Node 22 or later.";
    }
    throw new RunError(`Colyseus needs \`${program} ${args[0]}\`, which failed: ${cause}`);
  }
}

/** How fast each total that `process` prints grew over the next `seconds`, a second. */
async function watch(process: Process, seconds: number): Promise<(total: string) => number> {
  const first = latest(process);
  await delay(seconds * 1000);
  const last = latest(process);
  return (total) => 1000 * (last[total] - first[total]) / (last.atMs - first.atMs);
}

function latest({ stdout, stderr, code }: Process): Record<string, number> {
  const line = stdout.split("\n").slice(0, -1).findLast((line) => line.startsWith("{"));
  if (line === undefined || code !== undefined) throw new RunError(`Colyseus failed: ${stderr}`);
  return JSON.parse(line);
}
