// Timing on a shared machine. The contenders take turns, a few milliseconds each, so that they
// meet the same conditions. Each piece of work is repeated, and its fastest time counts.
import { RunError } from "../../cli/command/mod.ts";
import { type Engine, Run } from "./engine.ts";
import type { Pose, Scene } from "./scene.ts";

/** Times that a scene is played from its start. The first also warms the compiler. */
export const ROUNDS = 3;
/** A round is timed in this many pieces, of which an engine plays a few in each turn. */
const PIECES = 600, PIECES_PER_TURN = 5;
/** Poses are kept this often, in a round's last third, when what can settle has. */
const PIECES_PER_MOMENT = 20;
/** Repeated work is timed in batches of at least this long. */
const BATCH_MS = 4, BATCHES = 12;
const ROLLBACK_STEPS = 8;

/** A scene, and the engine to play it on. */
export interface Contender {
  readonly engine: Engine;
  readonly scene: Scene;
}

/** A scene that has been played to its end. */
export interface Played extends Contender {
  /** Its mean step. */
  readonly micros: number;
  /** Its poses at several moments towards the end. */
  readonly moments: readonly Pose[][];
  readonly run: Run;
}

/** Plays each entry to its end. Disposing of the result frees the worlds. */
export function timeSteps(entries: readonly Contender[], rounds = ROUNDS): Played[] & Disposable {
  const fastest = entries.map(() => new Array<number>(PIECES).fill(Infinity));
  const moments = entries.map((): Pose[][] => []);
  let runs: Run[] = [];
  const free = (): void => runs.forEach((run) => run[Symbol.dispose]());
  for (let round = 1; round <= rounds; round++) {
    free();
    runs = entries.map(({ engine, scene }) => new Run(engine, scene));
    for (let end = PIECES_PER_TURN; end <= PIECES; end += PIECES_PER_TURN) {
      const keep = round === rounds && end > PIECES * 2 / 3 && end % PIECES_PER_MOMENT === 0;
      runs.forEach((run, i) => {
        for (let piece = end - PIECES_PER_TURN; piece < end; piece++) {
          const ms = timeBatch(() => run.tick(), run.scene.steps / PIECES);
          fastest[i][piece] = Math.min(fastest[i][piece], ms);
        }
        if (keep) moments[i].push(run.world.poses());
      });
    }
  }
  const played = entries.map(({ engine, scene }, i): Played => {
    const fault = runs[i].fault();
    if (fault) throw new RunError(`${scene.name} went wrong on ${engine.name}: ${fault}.`);
    const micros = 1000 * fastest[i].reduce((a, b) => a + b) / scene.steps;
    return { engine, scene, micros, moments: moments[i], run: runs[i] };
  });
  return Object.assign(played, { [Symbol.dispose]: free });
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
    run.tick();
    run.save();
    for (let i = 1; i < ROLLBACK_STEPS; i++) run.tick();
  };
}

function timeBatch(job: () => void, count: number): number {
  const start = performance.now();
  for (let i = 0; i < count; i++) job();
  return performance.now() - start;
}
