// The benchmark's levels, as tiles of one metre, and the trips that agents make on them.
import type { Vec2 } from "../../engine/math/numbers.ts";
import { Random } from "../../engine/math/random.ts";

export const LEVEL_NAMES = ["open", "maze", "rooms"] as const;
export type LevelName = typeof LEVEL_NAMES[number];

/** A square of tiles, with its corner at the origin and a wall all round. */
export class Level {
  readonly solid: Uint8Array;

  constructor(readonly name: LevelName, readonly side: number) {
    this.solid = new Uint8Array(side * side).fill(1);
  }

  /** Makes a rectangle solid or free, but for the wall round the level. */
  fill(left: number, bottom: number, width: number, height: number, solid: 0 | 1): void {
    const last = this.side - 1;
    for (let y = Math.max(bottom, 1); y < Math.min(bottom + height, last); y++) {
      const row = y * this.side;
      this.solid.fill(solid, row + Math.max(left, 1), row + Math.min(left + width, last));
    }
  }

  centreOf(tile: number): Vec2 {
    return { x: tile % this.side + 0.5, y: Math.floor(tile / this.side) + 0.5 };
  }

  /** Whether a tile and the eight round it are free. */
  isRoomy(tile: number): boolean {
    const { side, solid } = this;
    return [tile - side, tile, tile + side].every((at) =>
      solid[at - 1] === 0 && solid[at] === 0 && solid[at + 1] === 0
    );
  }

  /** The roomy tiles that are `least` to `most` steps from one, along the axes. */
  tilesAround(start: number, least: number, most: number): number[] {
    const seen = new Uint8Array(this.solid.length), found: number[] = [];
    for (let steps = 1, ring = [start]; steps <= most && ring.length > 0; steps++) {
      ring = ring.flatMap((at) => [at - 1, at + 1, at - this.side, at + this.side])
        .filter((at) => !seen[at] && (seen[at] = 1) && this.isRoomy(at));
      if (steps >= least) found.push(...ring);
    }
    return found;
  }
}

export interface Trip {
  readonly from: Vec2;
  readonly to: Vec2;
}

const BUILDERS: Record<LevelName, (level: Level, random: Random) => void> = {
  /** A field with a rock of 2 to 8 m a side on every 250 m². */
  open(level, random) {
    const { side } = level;
    level.fill(0, 0, side, side, 0);
    for (let i = 0; i < side * side / 250; i++) {
      level.fill(
        random.int(0, side - 1),
        random.int(0, side - 1),
        random.int(2, 8),
        random.int(2, 8),
        1,
      );
    }
  },

  /** Corridors 6 m wide, dug depth first. One wall in twenty is then opened, to make loops. */
  maze(level, random) {
    const cells = Math.floor(level.side / 8), dug = new Set<number>([0]), trail = [0];
    const join = (a: number, b: number): void => {
      const low = Math.min(a, b), x = 8 * (low % cells) + 1, y = 8 * Math.floor(low / cells) + 1;
      if (Math.abs(a - b) === 1) level.fill(x, y, 14, 6, 0);
      else level.fill(x, y, 6, 14, 0);
    };
    const beside = (cell: number): number[] =>
      [cell - cells, cell + cells, cell - 1, cell + 1].filter((next) =>
        next >= 0 && next < cells * cells && Math.abs(next % cells - cell % cells) <= 1
      );
    while (trail.length > 0) {
      const cell = trail.at(-1)!, choices = beside(cell).filter((next) => !dug.has(next));
      if (choices.length === 0) trail.pop();
      else {
        const next = choices[random.int(0, choices.length - 1)];
        join(cell, next);
        dug.add(next);
        trail.push(next);
      }
    }
    for (const cell of dug) {
      for (const next of beside(cell)) if (next > cell && random.chance(1 / 20)) join(cell, next);
    }
  },

  /** Rooms of 19 m a side, with a door of 3 m somewhere in each wall. */
  rooms(level, random) {
    for (let y = 1; y + 18 < level.side; y += 20) {
      for (let x = 1; x + 18 < level.side; x += 20) {
        level.fill(x, y, 19, 19, 0);
        level.fill(x + 19, y + random.int(1, 15), 1, 3, 0);
        level.fill(x + random.int(1, 15), y + 19, 3, 1, 0);
      }
    }
  },
};

export function levelOf(name: LevelName, side: number, seed: number): Level {
  const level = new Level(name, side);
  BUILDERS[name](level, new Random(seed));
  return level;
}

/** Trips whose ends are `least` to `most` steps apart. No two start or end on one tile. */
export function tripsOn(
  level: Level,
  { count, least, most, seed }: { count: number; least: number; most: number; seed: number },
): Trip[] {
  const random = new Random(seed), taken = new Set<number>(), trips: Trip[] = [];
  while (trips.length < count) {
    const from = random.int(0, level.solid.length - 1);
    if (taken.has(from) || !level.isRoomy(from)) continue;
    const ends = level.tilesAround(from, least, most).filter((tile) => !taken.has(tile));
    if (ends.length === 0) continue;
    const to = ends[random.int(0, ends.length - 1)];
    taken.add(from).add(to);
    trips.push({ from: level.centreOf(from), to: level.centreOf(to) });
  }
  return trips;
}
