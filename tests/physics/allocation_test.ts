import { assertLessOrEqual } from "@std/assert";
import { LAP_STEPS, leastGarbage } from "../../bench/peers/garbage.ts";
import { createPlayground, playTick } from "../../tools/determinism/playground.ts";

Deno.test("a step with joints, polygons, bullets and events makes no garbage", () => {
  const physics = createPlayground(0);
  for (let tick = 0; tick < 550; tick++) playTick(physics, 0, tick);
  // A rare path may not be compiled yet. One object in each step would be 16 bytes or more.
  const allowance = 8 * LAP_STEPS;
  assertLessOrEqual(leastGarbage(physics, 120_000, allowance), allowance);
});
