// `deno task bench:allocation`: what the arena's ticks allocate. Code that is still interpreted boxes
// its doubles, so the figure falls as the compiler gets to the rarer paths, such as a respawn.
import { GCProfiler } from "node:v8";
import arena from "../games/arena/mod.ts";
import { RECORDED_TICKS, RecordedMatch } from "./support/recorded_match.ts";

/** The bytes that `run` allocates on V8's heap, including those that are collected on the way. */
export function allocatedBytes(run: () => void): number {
  // Measuring allocates too. The least of a few tries is one that no collection has disturbed.
  const overhead = Math.min(...Array.from({ length: 3 }, () => heapGrowth(() => {})));
  return heapGrowth(run) - overhead;
}

function heapGrowth(run: () => void): number {
  const collections = new GCProfiler();
  collections.start();
  const before = Deno.memoryUsage().heapUsed;
  run();
  let growth = Deno.memoryUsage().heapUsed - before;
  for (const { beforeGC, afterGC } of collections.stop()!.statistics) {
    growth += beforeGC.heapStatistics.usedHeapSize - afterGC.heapStatistics.usedHeapSize;
  }
  return growth;
}

if (import.meta.main) {
  const LAPS = 150, GROUP = 25, match = new RecordedMatch(arena, 8);
  console.log(`Bytes allocated in a lap of ${RECORDED_TICKS} ticks of 8 players, hash included:`);
  for (let lap = 0; lap < LAPS; lap += GROUP) {
    const laps = Array.from({ length: GROUP }, () => allocatedBytes(() => match.lap()));
    const median = laps.sort((a, b) => a - b)[GROUP >> 1];
    console.log(`  laps ${lap + 1} to ${lap + GROUP}: median ${median}, least ${laps[0]}`);
  }
}
