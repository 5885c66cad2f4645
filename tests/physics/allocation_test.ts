import { assertLessOrEqual } from "@std/assert";
import { LAP_STEPS, leastGarbage } from "../../bench/peers/garbage.ts";
import { createPlayground, playTick } from "../../tools/determinism/playground.ts";

Deno.test("a step with joints, polygons, bullets and events makes no garbage", () => {
  // Hills at 60 Hz and tiles at 10 Hz, each at the end of a spell of meddling.
  for (const seed of [0, 1]) {
    const physics = createPlayground(seed);
    for (let tick = 0; tick < 150; tick++) playTick(physics, seed, tick);
    // A rare path may not be compiled yet. One object in each step would be 16 bytes or more.
    const allowance = 8 * LAP_STEPS;
    assertLessOrEqual(leastGarbage(physics, 60_000, allowance), allowance, `seed ${seed}`);
  }
});
