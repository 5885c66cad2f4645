import { assertEquals, assertGreater } from "@std/assert";
import { allocatedBytes } from "../../bench/allocation.ts";
import { Random } from "../../engine/math/random.ts";
import { distance, yard } from "./yard.ts";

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

Deno.test("searches find what a look at every agent finds, nearest first and then by index", () => {
  for (let seed = 0; seed < 12; seed++) {
    const random = new Random(seed), spread = [3, 12, 38][seed % 3], radii = [0.25, 1];
    const { crowd, match } = yard({ agents: 10 + 12 * seed, radii });
    // Whole metres make ties.
    const point = () => ({ x: random.int(-spread, spread), y: random.int(-spread, spread) });
    while (
      crowd.add({ position: point(), radius: radii[random.int(0, 1)], team: random.int(0, 1) })
    );
    for (let round = 0; round < 20; round++) {
      const all = [...crowd], self = all[random.int(0, all.length - 1)], centre = point();
      const range = [0, 2.125, 9.125, 500, Infinity][round % 5];
      const expected = (from: typeof centre, reach: number) =>
        all.map((agent) => ({ agent, gap: distance(agent.position, from) - agent.radius }))
          .filter(({ gap }) => gap <= reach).sort((a, b) => a.gap - b.gap).map(({ agent }) =>
            agent
          );
      const indices = (agents: Iterable<{ index: number }>) => Array.from(agents, (it) => it.index);
      assertEquals(indices(crowd.within(centre, range)), indices(expected(centre, range)));
      const foes = expected(self.position, range + self.radius).filter((it) =>
        it.team !== self.team
      );
      assertEquals(
        crowd.nearest(self, range, (it, from) => it.team !== from.team)?.index,
        foes[0]?.index,
      );
      if (round % 4 === 0) crowd.remove(self);
      else if (round < 15) crowd.teleport(self, point());
      else match.step();
    }
  }
});

Deno.test("a loop over those in range may search again, remove, add and break off", () => {
  const { crowd } = yard(), origin = { x: 0, y: 0 }, seen: number[] = [];
  for (let x = 1; x <= 6; x++) crowd.add({ position: { x, y: 0 }, user: x });
  for (const agent of crowd.within(origin, 9, (it) => crowd.nearest(it, 9) !== it)) {
    seen.push(agent.user);
    crowd.remove(crowd.nearest(agent, 9, (it) => it.user > agent.user)!);
    crowd.add({ position: origin });
    if (agent.user === 5) break;
  }
  assertEquals(seen, [1, 3, 5]);
  assertEquals([...crowd.within(origin, 9)].length, 6);
});
