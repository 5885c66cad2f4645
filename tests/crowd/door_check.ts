// The wide sweep of the doors in `traffic_test.ts`. It prints the figures that docs/crowds.md gives.
import { assertLess } from "@std/assert";
import { Random } from "../../engine/math/random.ts";
import { assertSwapsSides, type Swap } from "./swaps.ts";
import { wallWithDoor, yard } from "./yard.ts";

function play(swap: Swap): void {
  const { seconds, shivers, deeplyOverlapping } = assertSwapsSides(swap);
  console.log(
    `${JSON.stringify(swap)}: ${seconds} s, ${shivers.toFixed(2)} shivers a second, ` +
      `${(100 * deeplyOverlapping).toFixed(1)}% overlapping deeply`,
  );
  assertLess(shivers, 0.1);
}

Deno.test("500 agents swap sides through every gap", () => {
  for (const door of [1, 2, 4, 8]) play({ count: 500, door, radii: [0.4], tickRate: 20 });
  play({ count: 500, door: 4, radii: [0.4], tickRate: 60 });
  play({ count: 500, door: 4, radii: [0.4], tickRate: 20, shared: true });
  play({ count: 500, door: 3, radii: [0.3, 0.5, 0.9], tickRate: 10 });
});

Deno.test("smaller crowds do, in every size, at every tick rate and through passages", () => {
  let seed = 0;
  for (const tickRate of [10, 20, 30, 60, 120]) {
    for (const radii of [[0.15], [0.5], [0.3, 0.5, 1]]) {
      for (const [count, widths, thickness] of [[2, 1.1, 8], [20, 1.2, 4], [70, 2.2, 0.2]]) {
        const door = 2 * radii.at(-1)! * widths;
        assertSwapsSides({
          count,
          door,
          radii,
          tickRate,
          thickness,
          seed: ++seed,
          shared: seed % 2 === 0,
        });
      }
    }
  }
});

Deno.test("agents that reach a door abreast do not stand in it as an arch", () => {
  for (const tickRate of [10, 15, 60]) {
    for (const door of [2.2, 2.6, 3, 3.4]) {
      for (let seed = 0; seed < 60; seed++) {
        const { crowd, run } = yard({ walls: wallWithDoor(door), radii: [0.9], tickRate });
        const random = new Random(seed);
        for (let i = 0; i < 8; i++) {
          const position = { x: 2 + 2 * (i >> 2) + random.between(0, 0.3), y: 2.5 * (i % 4 - 1.5) };
          const agent = crowd.add({ position, speed: random.between(3, 4.5) })!;
          crowd.moveTo(agent, { x: -20, y: random.between(-15, 15) });
        }
        const seconds = run(25, () => [...crowd].every(({ position }) => position.x < 0));
        assertLess(seconds, 25, `${door} m at ${tickRate} Hz, seed ${seed}`);
      }
    }
  }
});
