// The benchmark's scenes, as plain data that every engine builds from. Lengths are in metres.
import { Random } from "../../mod.ts";

/** A point. */
export interface Point {
  readonly x: number;
  readonly y: number;
}

/** An upright box, by its centre. */
export interface Box extends Point {
  readonly width: number;
  readonly height: number;
}

/** A disc, with its velocity. */
export interface Disc extends Point {
  readonly radius: number;
  readonly vx: number;
  readonly vy: number;
}

/** A scene. Every density is 1, and nothing sleeps. */
export interface Scene {
  readonly name: string;
  readonly steps: number;
  readonly gravity: number;
  readonly friction: number;
  readonly restitution: number;
  readonly walls: readonly Box[];
  readonly bodies: readonly (Box | Disc)[];
  /** What is wrong with the bodies' last positions, if anything. */
  fault(positions: readonly Point[]): string | undefined;
}

/** Steps in a second. */
export const RATE = 60;

/** Circles that fall into a bin. It is 40 m wide for 1,000, and grows wider with their number. */
export function pile(count = 1000): Scene {
  const columns = Math.round(32 * count / 1000), half = (1.15 * columns + 3.2) / 2;
  return {
    name: "pile",
    steps: 600,
    gravity: 10,
    friction: 0.6,
    restitution: 0,
    walls: [
      { x: 0, y: -0.5, width: 2 * half + 2, height: 1 },
      { x: -half - 0.5, y: 25, width: 1, height: 50 },
      { x: half + 0.5, y: 25, width: 1, height: 50 },
    ],
    bodies: Array.from({ length: count }, (_, i) => {
      const row = Math.floor(i / columns), x = 1.5 - half + 1.15 * (i % columns) + row % 2 / 2;
      return { x, y: 1 + 1.15 * row, radius: 0.5, vx: 0, vy: 0 };
    }),
    fault(positions) {
      const lost = positions.filter(({ x, y }) => !(Math.abs(x) < half && y > 0.3 && y < 30));
      if (lost.length > 0) return `${lost.length} circles are not in the pile`;
      const top = Math.max(...positions.map(({ y }) => y));
      return top < 20 ? `the pile is crushed to ${top.toFixed(2)} m` : undefined;
    },
  };
}

/** 210 unit boxes in 20 rows. The last is the top. */
export function pyramid(): Scene {
  const rows = 20, bodies: Box[] = [];
  for (let row = 0; row < rows; row++) {
    for (let i = 0; i < rows - row; i++) {
      bodies.push({ x: i - (rows - row - 1) / 2, y: row + 0.5, width: 1, height: 1 });
    }
  }
  return {
    name: "pyramid",
    steps: 600,
    gravity: 10,
    friction: 0.6,
    restitution: 0,
    walls: [{ x: 0, y: -0.5, width: 50, height: 1 }],
    bodies,
    fault(positions) {
      const { x, y } = positions.at(-1)!;
      if (Math.abs(x) < 0.3 && Math.abs(y - 19.5) < 0.3) return undefined;
      return `the top box is at (${x.toFixed(2)}, ${y.toFixed(2)})`;
    },
  };
}

/** 32 perfectly elastic circles among 36 pillars in a walled room, seen from above. */
export function bounce(seed = 1): Scene {
  const size = 15, random = new Random(seed);
  const walls: Box[] = [
    { x: size / 2, y: -0.5, width: size + 2, height: 1 },
    { x: size / 2, y: size + 0.5, width: size + 2, height: 1 },
    { x: -0.5, y: size / 2, width: 1, height: size },
    { x: size + 0.5, y: size / 2, width: 1, height: size },
  ];
  for (let i = 0; i < 36; i++) {
    walls.push({ x: 2.5 + 2 * (i % 6), y: 2.5 + 2 * Math.floor(i / 6), width: 1, height: 1 });
  }
  const bodies = Array.from({ length: 32 }, (_, i): Disc => {
    const speed = () => random.int(-565, 565) / 100;
    const x = 1.5 + 2 * (i % 7), y = 1.5 + 2 * Math.floor(i / 7);
    return { x, y, radius: i % 4 === 0 ? 0.35 : 0.15, vx: speed(), vy: speed() };
  });
  const inside = (point: Point, { x, y, width, height }: Box): boolean =>
    Math.abs(point.x - x) < width / 2 && Math.abs(point.y - y) < height / 2;
  const room = { x: size / 2, y: size / 2, width: size, height: size };
  return {
    name: "bounce",
    steps: 6000,
    gravity: 0,
    friction: 0,
    restitution: 1,
    walls,
    bodies,
    fault(positions) {
      const lost = positions.filter((at) => !inside(at, room) || walls.some((w) => inside(at, w)));
      return lost.length > 0 ? `${lost.length} circles are in or beyond a wall` : undefined;
    },
  };
}
