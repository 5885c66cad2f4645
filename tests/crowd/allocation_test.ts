import { assertEquals, assertGreater } from "@std/assert";
import { allocatedBytes } from "../../bench/allocation.ts";
import { yard } from "./yard.ts";

Deno.test("a search for targets makes no garbage", () => {
  const { crowd } = yard(), centre = { x: 3.5, y: 1.25 };
  const isFoe = (other, self) => other.team !== self.team;
  for (let i = 0; i < 32; i++) crowd.add({ position: { x: i % 8, y: i >> 3 }, team: i % 2 });
  let found = 0, least = Infinity;
  function search(): void {
    for (const agent of crowd) {
      if (crowd.nearest(agent, 2.5, isFoe)) found++;
      for (const _ of crowd.within(centre, 1.5)) found++;
    }
  }
  // An interpreter boxes every double, so this waits for the compiler.
  for (let lap = 0; lap < 3000 && least > 0; lap++) {
    for (let i = 0; i < 20; i++) search();
    least = Math.max(allocatedBytes(search), 0);
  }
  assertEquals(least, 0);
  assertGreater(found, 0);
});
