// Paths on random levels, beside an exhaustive search. Each sweep gives its paths' costs over the least.
import { assert, assertAlmostEquals } from "@std/assert";
import type { Vec2 } from "../../mod.ts";
import { cheapestCosts, clearance, costOver, distance, shortestLengths } from "./exhaustive.ts";
import { chance, navigationOf, randomTiles, randomWalls } from "./levels.ts";

/** Metres by which an agent may touch a wall. */
export const SKIN = 0.0021;
const PLACES = 12;

/** A third of the walls are obstacles. It checks that no path touches one, and that none is missed. */
export function sweepWalls(seed: number, size: number): number[] {
  const walls = randomWalls(seed, size, Math.round(size * size / 70)), next = chance(~seed);
  const radius = [0.5, 0.25, 1.25, 0.75][seed % 4], ratios: number[] = [];
  const bounds = { x: 0, y: 0, width: size, height: size };
  const paths = navigationOf({
    radii: [radius],
    level: { bounds, walls: walls.filter((_, i) => i % 3) },
  });
  for (const wall of walls.filter((_, i) => i % 3 === 0)) paths.obstacles.add(wall);
  const places: Vec2[] = [];
  while (places.length < PLACES) {
    const place = { x: next(2, size - 2), y: next(2, size - 2) };
    if (clearance(walls, place, place) > radius + 0.3) places.push(place);
  }
  const lengths = shortestLengths(walls, { size, radius, places });
  places.forEach((from, i) =>
    places.forEach((to, j) => {
      const { points, reached, length } = paths.findPath(from, to), name = `${seed}: ${i} to ${j}`;
      let walked = 0;
      points.reduce((a, b) => {
        assert(clearance(walls, a, b) >= radius - SKIN, `${name} touches a wall`);
        assert(Math.min(b.x, b.y, size - b.x, size - b.y) >= radius - SKIN, `${name} is outside`);
        assert(paths.canWalk(a, b), `${name} cannot be walked`);
        walked += distance(a, b);
        return b;
      }, from);
      assertAlmostEquals(length, walked, 0.001, name);
      if (reached) assert(distance(points.at(-1)!, to) < 1e-4, `${name} ends elsewhere`);
      if (reached && i !== j && lengths[i][j] < Infinity) ratios.push(length / lengths[i][j]);
      if (i === j || lengths[i][j] === Infinity) return;
      assert(reached && length < 1.3 * lengths[i][j], `${name}: ${length} m, not ${lengths[i][j]}`);
    })
  );
  return ratios;
}

/** On tiles with mud, swamps and roads. It checks that a path costs what it says. */
export function sweepCosts(seed: number, size: number): number[] {
  const rows = randomTiles(seed, size), next = chance(~seed), ratios: number[] = [];
  const costs = { m: 2, s: 5, r: seed % 2 ? 0.5 : 1 };
  const rateOf: Record<string, number> = { ...costs, ".": 1 };
  const rates = (column: number, row: number) => rateOf[rows[size - 1 - row]?.[column]] ?? Infinity;
  const paths = navigationOf({
    radii: [0],
    level: { tiles: { rows, legend: { ...costs, "#": "wall" } } },
  });
  const places: Vec2[] = [], cheapestFrom = cheapestCosts(rates, size);
  while (places.length < PLACES) {
    const column = Math.floor(next(0, size)), row = Math.floor(next(0, size));
    if (rates(column, row) < Infinity) places.push({ x: column + 0.5, y: row + 0.5 });
  }
  for (const from of places) {
    const cheapestTo = cheapestFrom(from);
    for (const to of places.filter((to) => distance(from, to) > 0)) {
      const { points, reached, cost } = paths.findPath(from, to), name = `seed ${seed}`;
      const paid = points.reduce((sum, b, i) => sum + costOver(rates, points[i - 1] ?? from, b), 0);
      // Along a border it may count some metres on the dearer side.
      assert(cost > 0.99 * paid && cost < 1.25 * paid, `${name}: ${cost}, not ${paid}`);
      assert(reached === cheapestTo(to) < Infinity, name);
      if (reached) ratios.push(paid / cheapestTo(to));
    }
  }
  return ratios;
}

export function meanOf(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value) / values.length;
}
