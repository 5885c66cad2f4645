import { assert, assertEquals, assertLess } from "@std/assert";
import { windingOf } from "../../engine/navigation/level/polygon.ts";
import { clearance, distance } from "./exhaustive.ts";
import { box, chance, navigationOf, randomWalls } from "./levels.ts";

const bounds = { x: 0, y: 0, width: 40, height: 40 };

Deno.test("a line of sight is stopped by just the walls that it meets, also outside the bounds", () => {
  for (let seed = 0; seed < 6; seed++) {
    const walls = randomWalls(seed, 40, 16), next = chance(seed);
    const paths = navigationOf({ level: { bounds, walls: walls.slice(5) } });
    for (const wall of walls.slice(0, 5)) paths.obstacles.add(wall);
    for (let i = 0; i < 500; i++) {
      const a = { x: next(-5, 45), y: next(-5, 45) };
      const b = { x: i % 5 ? next(-5, 45) : a.x, y: i % 7 ? next(-5, 45) : a.y };
      if (Math.min(clearance(walls, a, a), clearance(walls, b, b)) < 0.1) continue;
      const gap = clearance(walls, a, b);
      // A circle is a polygon round it.
      if (gap < 0 || gap > 0.1) assertEquals(paths.canSee(a, b), gap > 0, `${seed}: line ${i}`);
    }
  }
});

Deno.test("sight passes pits and fences, but not between tiles that meet at a corner", () => {
  const paths = navigationOf({
    level: { tiles: { rows: ["#..~..", ".#.~.."], legend: { "#": "wall", "~": "pit" } } },
  });
  paths.obstacles.add({ points: [{ x: 5, y: 0 }, { x: 5, y: 2 }] }, { seeThrough: true });
  assert(paths.canSee({ x: 2.5, y: 1 }, { x: 5.5, y: 1 }));
  assert(!paths.canWalk({ x: 2.5, y: 1 }, { x: 4.5, y: 1 }));
  assert(!paths.canSee({ x: 0.5, y: 0.5 }, { x: 1.5, y: 1.5 }));
});

Deno.test("a tower sees out of itself and is seen, but hides what is behind it", () => {
  const paths = navigationOf({ level: { bounds } }),
    [west, tower, east] = [5, 10, 15].map((x) => ({ x, y: 5 }));
  paths.obstacles.add({ ...tower, radius: 2 });
  assert(paths.canSee(tower, east) && paths.canSee(west, tower) && !paths.canSee(west, east));
});

Deno.test("a bush hides those inside from all but those in the same bush", () => {
  const rows = ["**..**.", "*......"], ell = [[0, 0], [0, 2], [2, 2], [2, 1], [1, 1], [1, 0]];
  const outlines = [ell.map(([x, y]) => ({ x, y })), box(4, 1, 2, 1).reverse()];
  const places = [[0.5, 0.5], [1.5, 1.5], [3, 0.5], [5, 1.5]].map(([x, y]) => ({ x, y }));
  for (
    const level of [{ tiles: { rows, legend: { "*": "bush" } } }, { bounds, bushes: outlines }]
  ) {
    const paths = navigationOf({ level });
    const seen = places.map((from) =>
      places.map((to) => +paths.vision().add(from, 9).sees(to)).join("")
    );
    assertEquals(seen, ["1110", "1110", "0010", "0011"]);
    assertEquals(paths.vision().add(places[0], 9).outlines().bushes.length, 1);
  }
});

Deno.test("a rounded L sees out of each arm, and a house is seen at the corner that places it", () => {
  const paths = navigationOf({ level: { bounds } });
  const points = [[10, 10], [14, 10], [14, 11], [11, 11], [11, 14], [10, 14]].map(([x, y]) => ({
    x,
    y,
  }));
  paths.obstacles.add({ points, radius: 0.3 });
  paths.obstacles.add({ x: 30, y: 30, width: 2, height: 2 });
  for (let angle = 0; angle < 6.3; angle += 0.1) {
    for (const [x, y] of [[13, 10.5], [10.5, 13], [30, 30], [32, 32]]) {
      const far = { x: x + 7 * Math.cos(angle), y: y + 7 * Math.sin(angle) };
      assert(paths.canSee({ x, y }, far) && paths.canSee(far, { x, y }), `${x}, ${y} at ${angle}`);
    }
  }
});

Deno.test("bushes that overlap or touch are one, and a clearing in one is drawn as open", () => {
  const bushes = [
    { x: 0, y: 4, width: 10, height: 2 },
    { points: box(4, 0, 2, 10).reverse() },
    { x: 10, y: 5, width: 2, height: 2 },
    box(20, 20, 10, 10),
    box(23, 23, 4, 4).reverse(),
  ];
  const paths = navigationOf({ level: { bounds, bushes } });
  const places = [[1, 5], [5, 1], [5, 5], [11, 6], [21, 21], [25, 25]].map(([x, y]) => ({ x, y }));
  const seen = places.map((from) => {
    const vision = paths.vision().add(from, 60), rings = vision.outlines().bushes;
    return places.map((to) => {
      const winding = rings.reduce((sum, ring) => sum + windingOf(ring, to.x, to.y), 0);
      assertEquals(winding === 0, vision.sees(to));
      return +vision.sees(to);
    }).join("");
  });
  assertEquals(seen, ["111101", "111101", "111101", "111101", "000011", "000001"]);
});

Deno.test("a team sees what any of its watchers does, and its fog is drawn round just that", () => {
  for (let seed = 1; seed < 5; seed++) {
    const walls = randomWalls(seed, 40, 24),
      next = chance(seed),
      place = () => ({ x: next(0, 40), y: next(0, 40) });
    const paths = navigationOf({ level: { bounds, walls: walls.slice(6) } });
    for (const wall of walls.slice(0, 6)) paths.obstacles.add(wall);
    const units = Array.from(
      { length: 10 },
      (_, i) => ({ position: paths.nearestPoint(place()), range: i % 2 * next(5, 15) }),
    );
    const vision = paths.vision(units, ({ range }) => range), { seen } = vision.outlines();
    let misdrawn = 0;
    for (let i = 0; i < 1000; i++) {
      const point = place();
      if (clearance(walls, point, point) < 0.1) continue;
      const isSeen = units.some(({ position, range }) =>
        distance(position, point) < range && paths.canSee(position, point)
      );
      assertEquals(vision.sees(point), isSeen);
      if (seen.some((polygon) => windingOf(polygon, point.x, point.y) !== 0) !== isSeen) misdrawn++;
    }
    assertLess(misdrawn, 6, `seed ${seed}`);
  }
});
