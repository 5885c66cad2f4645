// What steps allocate. An interpreter boxes every double, so this waits for the compiler.
import type { StandalonePhysics } from "../../mod.ts";
import { allocatedBytes } from "../allocation.ts";

/** Steps in a lap. */
export const LAP_STEPS = 100;

/** Replays a world's next steps until a lap allocates at most `enough` bytes. Gives the least. */
export function leastGarbage(physics: StandalonePhysics, maxMs: number, enough = 0): number {
  const start = physics.save(), deadline = performance.now() + maxMs;
  function lap(): void {
    physics.restore(start);
    for (let i = 0; i < LAP_STEPS; i++) physics.step();
  }
  let least = Infinity;
  while (least > enough && performance.now() < deadline) {
    least = Math.min(least, allocatedBytes(lap));
  }
  return Math.max(least, 0);
}
