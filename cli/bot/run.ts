import { cpuUsage } from "node:process";
import { RunError } from "../command/mod.ts";
import type { LoadedGame } from "../../net/host/load_game.ts";
import { loadSodiumCipher } from "../../net/host/sodium_cipher.ts";
import type { Plan } from "./plan.ts";
import type { SessionFile } from "./session_file.ts";
import { type Assignment, Swarm, type SwarmEvent } from "./swarm.ts";
import { Tally, type TallyData } from "./tally.ts";

/** What the main thread tells a worker: first what to run, and at the end to stop. */
export type ToSwarm = { readonly gameUrl: string; readonly assignment: Assignment } | "stop";

/** What surrounds a run. */
export interface RunParts {
  readonly game: LoadedGame;
  readonly session: SessionFile | undefined;
  /** Ends the run early. */
  readonly signalled: Promise<unknown>;
  /** Hears the figures so far, twice a second. */
  progress?(tally: Tally): void;
}

/** Runs the bots until their time is up, a signal comes, or none is left. */
export async function runBots(plan: Plan, parts: RunParts): Promise<Tally> {
  const { game, session, signalled, progress } = parts;
  const cipher = await loadSodiumCipher();
  const over = Promise.withResolvers<void>(), stopped = Promise.withResolvers<void>();
  const latest = new Map<number, TallyData>(), spent = new Set<number>();
  const sum = (): Tally => [...latest.values()].reduce<Tally>((a, b) => a.merge(b), new Tally());
  let coresSince: (() => number) | undefined;
  let running = plan.threads, timer: ReturnType<typeof setTimeout> | undefined;

  const hear = (thread: number, event: SwarmEvent): void => {
    if (event.type === "token") return session?.set(event.bot, event.token);
    latest.set(thread, event.tally);
    if (event.type === "stopped") {
      if (--running === 0) stopped.resolve();
      return;
    }
    // Workers take a while to load, and that is no part of the run.
    if (latest.size === plan.threads && plan.durationMs < Infinity) {
      timer ??= setTimeout(over.resolve, plan.durationMs);
    }
    if (event.tally.measuredMs > 0) coresSince ??= meterCores();
    if (event.isSpent && spent.add(thread).size === plan.threads) over.resolve();
    if (thread === 0) progress?.(sum());
  };
  const swarms = Array.from({ length: plan.threads }, (_, thread) => {
    const assignment = { plan, thread, tokens: session?.tokens ?? [] };
    const tell = (event: SwarmEvent): void => hear(thread, event);
    return plan.threads === 1
      ? new Swarm({ game: game.game, cipher }, assignment, tell)
      : inWorker({ gameUrl: game.module, assignment }, tell, stopped.reject);
  });

  await Promise.race([over.promise, signalled, stopped.promise]);
  clearTimeout(timer);
  const cores = coresSince?.() ?? 0;
  for (const swarm of swarms) swarm.stop();
  await stopped.promise;
  return Object.assign(sum(), { cores });
}

/** Gives a function that tells how many cores this process has used since, on average. */
function meterCores(): () => number {
  const usedMs = (): number => {
    const { user, system } = cpuUsage();
    return (user + system) / 1000;
  };
  const startMs = performance.now(), startUsedMs = usedMs();
  return () => (usedMs() - startUsedMs) / (performance.now() - startMs);
}

function inWorker(
  start: ToSwarm,
  tell: (event: SwarmEvent) => void,
  died: (error: Error) => void,
): { stop(): void } {
  const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  worker.onmessage = ({ data }: MessageEvent<SwarmEvent>) => {
    if (data.type === "stopped") worker.terminate();
    tell(data);
  };
  worker.onerror = (event) => {
    event.preventDefault();
    died(new RunError(`A worker died: ${event.message}`));
  };
  worker.postMessage(start);
  return { stop: () => worker.postMessage("stop" satisfies ToSwarm) };
}
