// The sweeps of `paths_test.ts`, on many more and larger levels. It prints what it finds.
import { assertLess } from "@std/assert";
import { sweepDegenerate } from "./degenerate.ts";
import { meanOf, sweepCosts, sweepWalls } from "./sweeps.ts";

for (
  const [name, sweep, levels] of [["walls", sweepWalls, 48], ["costs", sweepCosts, 16]] as const
) {
  Deno.test(`paths among ${name} are within 3% of the least on average`, () => {
    const ratios = Array.from({ length: levels }, (_, i) => sweep(100 + i, 40 + i % 3 * 10)).flat();
    const over = (ratio: number): string => `${(100 * ratio - 100).toFixed(2)}%`;
    ratios.sort((a, b) => a - b);
    console.log(
      `${ratios.length} paths on ${levels} levels: ${over(meanOf(ratios))} over on average, ` +
        `99 in 100 within ${over(ratios[Math.floor(0.99 * ratios.length)])}, ` +
        `the worst ${over(ratios.at(-1)!)}`,
    );
    assertLess(meanOf(ratios), 1.03);
  });
}

Deno.test("degenerate walls let nothing through", () => {
  for (let seed = 24; seed < 300; seed++) sweepDegenerate(seed);
});
