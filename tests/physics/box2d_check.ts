// `deno task test:physics`: the comparisons with Box2D on many more cases, and on variants of the
// benchmark's scenes.
import { assertEquals } from "@std/assert";
import { ragdolls, SCENE_NAMES, sceneOf } from "../../bench/peers/scenes.ts";
import "./box2d_test.ts";
import { assertAsTight, playBoth } from "./box2d_twins.ts";
import { breadth } from "./sweep.ts";

breadth.times *= 15;

for (const name of SCENE_NAMES) {
  Deno.test(`variants of ${name} end sanely, with errors within 1.5 times Box2D's`, () => {
    const plays = [1, 2].map((seed) => {
      const scene = sceneOf(name, { seed, count: 0.25 });
      return playBoth(scene, scene.steps / scene.rate, 2);
    });
    for (const { name, fault } of plays.flatMap(Object.values)) {
      assertEquals(fault, undefined, name);
    }
    assertAsTight(plays);
  });
}

for (const rate of [30, 60, 120]) {
  Deno.test(`over many heaps at ${rate} Hz, ragdolls' errors are within 1.5 times Box2D's`, () => {
    const heaps = Array.from({ length: 12 }, (_, seed) => ragdolls(4, 0.8 + seed / 12, seed));
    assertAsTight(heaps.map((scene) => playBoth({ ...scene, rate }, 4)));
  });
}
