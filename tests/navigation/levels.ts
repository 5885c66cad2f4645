// Random levels, and worlds that have them.
import { Random } from "../../engine/math/random.ts";
import { defineGame, input, OfflineMatch, type Vec2 } from "../../mod.ts";
import { type Navigation, navigation, type NavigationOptions } from "../../navigation.ts";

/** All within `radius` of a polygon, a line or a point. */
export interface Wall {
  readonly points: Vec2[];
  readonly radius: number;
}

export const BASICS = {
  name: "paths",
  version: 1,
  maxPlayers: 2,
  numbers: "plain",
  input: { act: input.button() },
} as const;

export function navigationOf(options: NavigationOptions): Navigation<number> {
  const game = defineGame({ ...BASICS, navigation: navigation(options), step() {} });
  return new OfflineMatch(game).world.navigation;
}

/** Gives numbers from `low` to `high`, in steps that a block can hold. */
export function chance(seed: number): (low: number, high: number) => number {
  const random = new Random(seed);
  return (low, high) => random.int(Math.round(low * 256), Math.round(high * 256)) / 256;
}

export function box(x: number, y: number, width: number, height: number): Vec2[] {
  return [{ x, y }, { x: x + width, y }, { x: x + width, y: y + height }, { x, y: y + height }];
}

/** Boxes on whole metres, which touch and line up, among slanting lines, circles and stars. */
export function randomWalls(seed: number, side: number, count: number): Wall[] {
  const next = chance(seed);
  return Array.from({ length: count }, (_, i) => {
    const x = next(0, side), y = next(0, side), kind = seed % 3 === 0 ? 0 : i % 4;
    if (kind === 0) {
      const [width, height] = next(0, 1) < 0.5
        ? [next(1, 14), next(1, 2)]
        : [next(1, 2), next(1, 14)];
      const points = box(Math.round(x), Math.round(y), Math.round(width), Math.round(height));
      return { points, radius: 0 };
    }
    if (kind === 1) {
      return { points: [{ x, y }, { x: x + next(-12, 12), y: y + next(-12, 12) }], radius: 0 };
    }
    if (kind === 2) return { points: [{ x, y }], radius: next(0.2, 2) };
    const points = Array.from({ length: 6 }, (_, k) => {
      const reach = next(0.5, 5), snap = (value: number) => Math.round(value * 256) / 256;
      return { x: snap(x + reach * Math.cos(k + i)), y: snap(y + reach * Math.sin(k + i)) };
    });
    return { points, radius: 0 };
  });
}

/** Rectangles of walls (#), mud (m), swamp (s) and road (r), top row first. */
export function randomTiles(seed: number, side: number): string[] {
  const random = new Random(seed), rows = Array.from({ length: side }, () => Array(side).fill("."));
  for (let i = 0; i < side * side / 45; i++) {
    const x = random.int(0, side - 1), y = random.int(0, side - 1), tile = "ms#r#"[i % 5];
    const width = random.int(1, tile === "#" ? 5 : 12),
      height = random.int(1, tile === "#" ? 5 : 9);
    for (const row of rows.slice(y, y + height)) row.fill(tile, x, x + width);
  }
  return rows.map((row) => row.join(""));
}
