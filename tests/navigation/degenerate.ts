// Levels on which geometry is apt to go wrong, and what must hold on them all the same.
import { assert, assertEquals } from "@std/assert";
import type { Vec2 } from "../../mod.ts";
import { clearance, distance } from "./exhaustive.ts";
import { box, chance, navigationOf, type Wall } from "./levels.ts";
import { SKIN } from "./sweeps.ts";

const SIDE = 24, STEP = 1 / 65536;

/** On a coarse lattice, so that they overlap, line up and touch. Some are then a hair askew. */
function degenerateWalls(seed: number, origin: number): Wall[] {
  const next = chance(seed), whole = (low: number, high: number) => Math.round(next(low, high));
  const hair = (): number => seed % 2 * whole(-2, 2) * (seed % 4 === 1 ? STEP : 16 * STEP);
  return Array.from({ length: 30 }, (_, i) => {
    const x = origin + 2 * whole(0, SIDE / 2), y = origin + 2 * whole(0, SIDE / 2);
    const dx = 2 * whole(-2, 2), dy = 2 * whole(-2, 2), end = { x: x + dx, y: y + dy };
    const points = [
      box(x, y, 2, 2),
      [{ x, y }, end],
      [{ x, y }, { x, y: y + 6 }],
      [{ x, y }, end, { x: x + 2 * dx, y: y + 2 * dy }],
      [{ x: x - 1, y }, { x, y: y - 1 }, { x: x + 1, y }, { x, y: y + 1 }],
      [{ x, y }, { x, y }],
    ][i % 6];
    return { points: points.map(({ x, y }) => ({ x: x + hair(), y: y + hair() })), radius: 0 };
  });
}

/** Checks paths, slides and places to stand, between points that hug the walls. */
export function sweepDegenerate(seed: number): void {
  const origin = [0, 16000, -16000][seed % 3], radius = [0.5, 0, 1, 0.25, 0.7][seed % 5];
  const walls = degenerateWalls(seed, origin), next = chance(~seed);
  const bounds = { x: origin, y: origin, width: SIDE, height: SIDE };
  const figures = degenerateWalls(seed + 4, origin).slice(0, seed % 7 < 3 ? 12 : 0);
  const areas = figures.map((figure, i) => ({ figures: [figure], cost: [3, 0.5, 100][i % 5 % 3] }));
  const paths = navigationOf({ radii: [radius], level: { bounds, areas, walls: walls.slice(15) } });
  for (const wall of walls.slice(0, 15)) paths.obstacles.add(wall);
  const along = (): number => origin + Math.round(2 * next(0, SIDE)) / 2;
  const assertClear = (a: Vec2, b: Vec2, what: string): void =>
    assert(
      clearance(walls, a, b) >= Math.max(radius - SKIN, 0.001),
      `seed ${seed}: ${what} meets a wall, ${JSON.stringify([a, b])}`,
    );
  for (let trip = 0; trip < 40; trip++) {
    const [from, to] = [0, 1].map(() => paths.nearestPoint({ x: along(), y: along() }));
    const name = `seed ${seed}, trip ${trip}`,
      { points, reached, cost, length } = paths.findPath(from, to);
    assert(cost >= 0.499 * length - STEP && cost <= 101 * length + 0.01, `${name} costs ${cost}`);
    assert(paths.canWalk(from, from), `${name} has no place to stand`);
    assertEquals(reached, distance(points.at(-1)!, to) < 0.001, name);
    assertEquals(paths.findPath(to, from).reached, reached, name);
    points.reduce((a, b) => {
      assertClear(a, b, "a path");
      assert(paths.canWalk(a, b), `${name} cannot be walked, ${JSON.stringify([a, b])}`);
      return b;
    }, from);
    for (const end of [to, { x: from.x, y: from.y + next(-2, 2) }]) {
      if (paths.canWalk(from, end)) assertClear(from, end, "a clear line");
      const slid = paths.slide(from, end);
      assertClear(slid, slid, "a slide");
      assert(paths.findPath(from, slid).reached, `${name} slides through a wall`);
    }
  }
}
