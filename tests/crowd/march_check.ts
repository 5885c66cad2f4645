// Crowds on the benchmark's levels, where a rare meeting of two agents shows.
import { assertLess } from "@std/assert";
import { allocatedBytes } from "../../bench/allocation.ts";
import { LEVEL_NAMES, levelOf, tripsOn } from "../../bench/navigation/levels.ts";
import { timeCrowds } from "../../bench/navigation/measure.ts";
import { tickwire } from "../../bench/navigation/tickwire.ts";

function march(name: typeof LEVEL_NAMES[number], seed: number) {
  const level = levelOf(name, 201, seed);
  const trips = tripsOn(level, { count: 1000, least: 45, most: 70, seed });
  return { navigator: tickwire(level, 1000), trips };
}

Deno.test("1,000 agents that cross each other's ways all arrive", () => {
  for (const name of LEVEL_NAMES) {
    for (const seed of [0, 1]) {
      assertLess(timeCrowds([march(name, seed)], 1)[0].seconds, 45, `${name}, seed ${seed}`);
    }
  }
});

Deno.test("a step makes little garbage", () => {
  const { navigator, trips } = march("rooms", 0);
  let least = Infinity;
  // An interpreter boxes every double, so this waits for the compiler.
  for (let lap = 0; lap < 20 && least >= 60; lap++) {
    const { step } = navigator.crowd(trips);
    for (let tick = 0; tick < 200; tick++) step();
    least = Math.min(least, allocatedBytes(step) / trips.length);
  }
  assertLess(least, 60);
});
