import { assert, assertAlmostEquals, assertEquals, assertLess, assertThrows } from "@std/assert";
import { defineGame, fixed, OfflineMatch, vector } from "../../mod.ts";
import { navigation } from "../../navigation.ts";
import { MapFolder } from "../map/support.ts";
import { sweepDegenerate } from "./degenerate.ts";
import { clearance, distance } from "./exhaustive.ts";
import { BASICS, box, chance, navigationOf, randomWalls } from "./levels.ts";
import { meanOf, SKIN, sweepCosts, sweepWalls } from "./sweeps.ts";

const bounds = { x: 0, y: 0, width: 40, height: 40 };

Deno.test("paths touch no wall, miss no way, and are within 3% of the shortest on average", () => {
  assertLess(meanOf([0, 1, 2, 3].flatMap((seed) => sweepWalls(seed, 26))), 1.03);
});

Deno.test("paths over mud and roads are within 3% of the cheapest on average", () => {
  assertLess(meanOf([1, 2].flatMap((seed) => sweepCosts(seed, 18))), 1.03);
});

Deno.test("each size of agent takes the first door that is as wide as it is", () => {
  const rows = ["..............", "..............", "..............", "#.###..###...#"];
  const paths = navigationOf({
    radii: [0.5, 1, 1.5, 1.51],
    level: { tiles: { rows: [...rows, ...rows.slice(0, 3)], size: 1 } },
  });
  const doorOf = (radius: number) => {
    const { points, reached } = paths.findPath({ x: 1.6, y: 1.5 }, { x: 1.6, y: 5.5 }, { radius });
    return reached && Math.floor(Math.max(...points.map(({ x }) => x)) + 0.1);
  };
  assertEquals([0.3, 0.5, 0.7, 1, 1.5, 1.51].map(doorOf), [1, 1, 6, 6, 11, false]);
  assertThrows(() => doorOf(2), RangeError, "Add it to navigation's radii");
});

Deno.test("walls that touch, line up or are a hair askew let nothing through, far from the origin too", () => {
  for (let seed = 0; seed < 24; seed++) sweepDegenerate(seed);
});

Deno.test("where the straight line is clear, it is the path", () => {
  for (let seed = 0; seed < 4; seed++) {
    const paths = navigationOf({ level: { bounds, walls: randomWalls(seed, 40, 10) } });
    const next = chance(seed), place = () => paths.nearestPoint({ x: next(0, 40), y: next(0, 40) });
    for (let i = 0; i < 300; i++) {
      const from = place(), to = place();
      if (paths.canWalk(from, to)) assertEquals(paths.findPath(from, to).points.length, 1);
    }
  }
});

Deno.test("an agent fits a gap of its own width at any angle, and no narrower one", () => {
  for (let degrees = 1; degrees < 90; degrees += 4) {
    for (const gap of [1, 0.99]) {
      const angle = degrees * Math.PI / 180;
      const x = 16 + gap * Math.cos(angle), y = 16 + gap * Math.sin(angle);
      const paths = navigationOf({ level: { bounds, walls: [box(0, 0, 16, 16)] } });
      paths.obstacles.add({ x, y, width: 30, height: 30 });
      const { reached } = paths.findPath({ x: 2, y: 38 }, { x: 38, y: 2 });
      assertEquals(reached, gap === 1, `${gap} m at ${degrees}°`);
    }
  }
});

Deno.test("an agent gets within 9 cm of a round wall of any size", () => {
  for (const radius of [0, 0.5, 3.5, 15, 60, 200]) {
    const level = {
      bounds: { x: 0, y: 0, width: 210, height: 210 },
      walls: [{ x: 0, y: 0, radius }],
    };
    const paths = navigationOf({ level });
    for (let angle = 0.1; angle < 1.5; angle += 0.01) {
      const at = (reach: number) => ({ x: reach * Math.cos(angle), y: reach * Math.sin(angle) });
      const [near, far] = [at(radius + 0.49), at(radius + 0.59)];
      if (Math.min(far.x, far.y) < 0.5) continue;
      assertEquals(
        [paths.canWalk(near, near), paths.canWalk(far, far)],
        [false, true],
        `${radius} m`,
      );
    }
  }
});

Deno.test("a dash of any length stops at a short wall, and crosses any number of cells", () => {
  const posts = Array.from(
    { length: 120 },
    (_, i) => ({ x: i % 40, y: 26 + 3 * (i / 40 | 0), radius: 0.1 }),
  );
  const paths = navigationOf({ level: { bounds, walls: [box(20, 9, 1, 2), ...posts] } });
  for (let reach = 1; reach < 19; reach += 0.5) {
    const end = paths.slide({ x: 20 - reach, y: 10 }, { x: 20 + reach, y: 10 });
    assertAlmostEquals(distance(end, { x: 19.5, y: 10 }), 0, 0.003, `${2 * reach} m`);
    const to = { x: 20 + reach, y: 27.5 };
    assertEquals(paths.slide({ x: 20 - reach, y: 27.5 }, to), to);
  }
});

Deno.test("a goal that cannot be reached gives the nearest place that can", () => {
  // A ring with a hole, whose middle is open ground.
  const paths = navigationOf({
    level: { bounds, walls: [box(10, 10, 20, 20), box(12, 12, 16, 16).reverse()] },
  });
  for (let y = 11; y < 29; y += 0.5) {
    const { points, reached } = paths.findPath({ x: 2, y: 2 }, { x: 28.5, y });
    assertAlmostEquals(distance(points.at(-1)!, { x: 28.5, y }), Math.min(2, y - 9.5), 0.003);
    const outward = paths.findPath({ x: 20, y: 20 }, { x: 90, y: Math.max(13, Math.min(y, 27)) });
    assertAlmostEquals(outward.points.at(-1)!.x, 27.5, 0.003);
    assert(!reached && !outward.reached);
  }
});

Deno.test("from inside a wall a path first leads out, and with no ground it stays", () => {
  const paths = navigationOf({ level: { bounds } }), from = { x: 11, y: 15 };
  paths.obstacles.add({ x: 10, y: 10, width: 10, height: 10 });
  const { points, reached } = paths.findPath(from, { x: 30, y: 15 });
  assertEquals([points[0], reached], [paths.nearestPoint(from), true]);
  assertAlmostEquals(points[0].x, 9.5, 0.003);
  paths.obstacles.add(bounds);
  assertEquals(paths.findPath(from, { x: 1, y: 1 }), {
    points: [from],
    reached: false,
    length: 0,
    cost: 0,
  });
  assertEquals([paths.nearestPoint(from), paths.slide(from, { x: 1, y: 1 })], [from, from]);
});

Deno.test("a slide never enters a wall or passes one, and goes the whole way where that is clear", () => {
  for (let seed = 1; seed < 4; seed++) {
    const walls = randomWalls(seed, 40, 30), next = chance(seed);
    const paths = navigationOf({ level: { bounds, walls } });
    let at = paths.nearestPoint({ x: 20, y: 20 });
    for (let step = 0; step < 600; step++) {
      const to = { x: at.x + next(-1, 1), y: at.y + next(-1, 1) }, end = paths.slide(at, to);
      assert(clearance(walls, end, end) >= 0.5 - SKIN && clearance(walls, at, end) > 0);
      assertLess(distance(end, to), (paths.canWalk(at, to) ? 0 : distance(at, to)) + 0.001);
      at = end;
    }
  }
});

Deno.test("tiles, figures, outlines, a map and static bodies give the same paths, in either numbers", () => {
  const area = { x: -6, y: 0, width: 12, height: 8 }, from = { x: -5, y: 1 }, to = { x: 5, y: 1 };
  const ell = [[-2, 0], [-2, 6], [2, 6], [2, 4], [0, 4], [0, 0]].map(([x, y]) => ({ x, y }));
  const expected = navigationOf({
    level: { tiles: { x: -6, size: 2, rows: ["......", "..##..", "..#...", "..#..."] } },
  }).findPath(from, to);
  assertEquals(expected.points.length, 5);
  for (
    const level of [
      { bounds: area, walls: [{ x: -2, y: 0, width: 2, height: 6 }, { points: box(0, 4, 2, 2) }] },
      { bounds: area, pits: [ell] },
      () => ({ map: { bounds: area, outlines: () => [ell] } }),
    ]
  ) assertEquals(navigationOf({ level }).findPath(from, to), expected);

  const game = defineGame({
    ...BASICS,
    numbers: "fixed",
    physics: { bodies: 4 },
    navigation: navigation({ level: { bounds: area, staticBodies: true } }),
    setup({ physics: { bodies }, navigation }) {
      const shapes = [{ type: "box", width: fixed(2), height: fixed(6) }] as const;
      bodies.create({ type: "static", position: vector(-1, 3), shapes });
      bodies.create({ type: "kinematic", position: vector(4, 3), shapes });
      navigation.obstacles.add({ ...vector(0, 4), width: fixed(2), height: fixed(2) });
    },
    step() {},
  });
  const path = new OfflineMatch(game).world.navigation.findPath(vector(-5, 1), vector(5, 1));
  assertEquals(path.points, expected.points.map(({ x, y }) => vector(x, y)));
  assertEquals(path.length, fixed(expected.length));
});

Deno.test("a map from Tiled is a level, on which no path meets a collider's outline", () => {
  using folder = new MapFolder();
  const map = folder.load(),
    paths = navigationOf({ radii: [0.2], level: { map } }),
    next = chance(1);
  const walls = map.outlines().flatMap((ring) =>
    ring.map((point, i) => ({ points: [point, ring.at(i - 1)], radius: 0 }))
  );
  const place = () =>
    paths.nearestPoint({ x: next(0, map.bounds.width), y: next(0, map.bounds.height) });
  let bends = 0;
  for (let i = 0; i < 50; i++) {
    const points = [place()];
    bends += points.push(...paths.findPath(points[0], place()).points) - 2;
    points.reduce((a, b) => (assert(clearance(walls, a, b) >= 0.2 - SKIN), b));
  }
  assert(bends > 0);
});

Deno.test("bad input is named, with what to give", () => {
  const paths = navigationOf({ obstacles: 1, level: { bounds } }), here = { x: 1, y: 1 };
  const cases: [() => unknown, string][] = [
    [() => navigation({ level: {} }), "needs a map, tiles, or bounds"],
    [() => navigation({ level: { bounds, wall: [] } }), `Did you mean "walls"?`],
    [() => navigation({ level: { bounds, walls: [here] } }), "walls[0] needs { x, y, width"],
    [() => navigation({ level: { bounds, walls: [[here, { x: 2 }]] } }), "walls[0].points[1].y"],
    [() => navigation({ level: { bounds: { ...bounds, width: 1e6 } } }), "from 0.01 to 4096"],
    [() => navigation({ level: { bounds, areas: [{ figures: [], cost: 0 }] } }), "from 0.1 to 100"],
    [
      () => navigation({ level: { tiles: { rows: ["..", "."] } } }),
      "rows[1] has 1 tiles. Give it 2",
    ],
    [
      () => navigation({ level: { tiles: { rows: ["."], legend: { x: "rock" } } } }),
      `"wall", "pit"`,
    ],
    [() => navigation({ level: { bounds }, radii: [] }), "1 to 8 numbers"],
    [() => paths.findPath(here, { x: NaN, y: 0 }), "findPath: to.x"],
    [() => paths.findPath(here, here, 0.5), "{ radius: 0.5 }"],
    [() => paths.obstacles.add({ points: Array(9).fill(here) }), "up to 8 points"],
    [() => paths.vision([{ position: here }]), "vision: range"],
    [() => paths.crowd, "Add crowd: { agents"],
  ];
  for (const [call, message] of cases) assertThrows(call, Error, message);
  assert(paths.obstacles.add({ ...here, radius: 1 }));
  assertEquals(paths.obstacles.add({ ...here, radius: 1 }), undefined);
});
