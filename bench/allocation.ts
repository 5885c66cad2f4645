// `deno task bench:allocation`: what the arena's ticks allocate. Code that is still interpreted boxes
// its doubles, so the figure falls as the compiler gets to the rarer paths, such as a respawn.
import { GCProfiler } from "node:v8";
import arena from "../games/arena/mod.ts";
import { RECORDED_TICKS, RecordedMatch } from "./support/recorded_match.ts";

/** The bytes that `run` allocates; `undefined` if a collection on the way has hidden some. */
export function allocatedBytes(run: () => void): number | undefined {
  const collections = new GCProfiler(), used = (): number => Deno.memoryUsage().heapUsed;
  collections.start();
  // Asking allocates too, so that is measured first.
  const first = used(), second = used();
  run();
  const bytes = used() - second - (second - first);
  return collections.stop()!.statistics.length === 0 ? bytes : undefined;
}

if (import.meta.main) {
  const LAPS = 150, GROUP = 25, match = new RecordedMatch(arena, 8);
  console.log(`Bytes allocated in a lap of ${RECORDED_TICKS} ticks of 8 players, hash included:`);
  for (let lap = 0; lap < LAPS; lap += GROUP) {
    const laps = Array.from({ length: GROUP }, () => allocatedBytes(() => match.lap()) ?? Infinity);
    const median = laps.sort((a, b) => a - b)[GROUP >> 1];
    console.log(`  laps ${lap + 1} to ${lap + GROUP}: median ${median}, least ${laps[0]}`);
  }
}
