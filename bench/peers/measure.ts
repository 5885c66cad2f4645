// Timing on a shared machine. The contenders take turns, a few milliseconds each, so that they
// meet the same conditions. Each piece of work is repeated, and its fastest time counts.
import { RunError } from "../../cli/command/mod.ts";
import type { Engine, Run } from "./engine.ts";
import type { Scene } from "./scenes.ts";

/** Times that a scene is played from its start. The first also warms the compiler. */
const ROUNDS = 3;
/** A round is timed in this many pieces, of which an engine plays a few in each turn. */
const PIECES = 600, PIECES_PER_TURN = 5;
/** Repeated work is timed in batches of at least this long. */
const BATCH_MS = 4, BATCHES = 12;
const ROLLBACK_STEPS = 8;

/** A scene, and the engine to play it on. */
export interface Contender {
  readonly engine: Engine;
  readonly scene: Scene;
}

/** Plays each entry to its end. Gives its mean step, and its world at the end. */
export function timeSteps(entries: readonly Contender[]): { micros: number; run: Run }[] {
  const fastest = entries.map(() => new Array<number>(PIECES).fill(Infinity));
  let runs: Run[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    runs = entries.map(({ engine, scene }) => engine.start(scene));
    for (let first = 0; first < PIECES; first += PIECES_PER_TURN) {
      runs.forEach((run, i) => {
        for (let piece = first; piece < first + PIECES_PER_TURN; piece++) {
          const ms = timeBatch(run.step, entries[i].scene.steps / PIECES);
          fastest[i][piece] = Math.min(fastest[i][piece], ms);
        }
      });
    }
  }
  return entries.map(({ engine, scene }, i) => {
    const fault = scene.fault(runs[i].positions());
    if (fault) throw new RunError(`${scene.name} went wrong on ${engine.name}: ${fault}.`);
    return { micros: 1000 * fastest[i].reduce((a, b) => a + b) / scene.steps, run: runs[i] };
  });
}

/** The microseconds that each of `jobs` takes. */
export function timeJobs(jobs: readonly (() => void)[]): number[] {
  const counts = jobs.map((job) => {
    let count = 1;
    while (timeBatch(job, count) < BATCH_MS) count *= 2;
    return count;
  });
  const fastest = jobs.map(() => Infinity);
  for (let batch = 0; batch < BATCHES; batch++) {
    jobs.forEach((job, i) => {
      fastest[i] = Math.min(fastest[i], 1000 * timeBatch(job, counts[i]) / counts[i]);
    });
  }
  return fastest;
}

/** A save and a restore. */
export function snapshotJob(run: Run): () => void {
  return () => {
    run.save();
    run.restore();
  };
}

/** A restore, eight steps, and a save after the first, so that each starts a tick later. */
export function rollbackJob(run: Run): () => void {
  run.save();
  return () => {
    run.restore();
    run.step();
    run.save();
    for (let i = 1; i < ROLLBACK_STEPS; i++) run.step();
  };
}

function timeBatch(job: () => void, count: number): number {
  const start = performance.now();
  for (let i = 0; i < count; i++) job();
  return performance.now() - start;
}
