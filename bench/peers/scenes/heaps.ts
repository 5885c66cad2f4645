// Loose bodies under gravity.
import { Random } from "../../../mod.ts";
import { toLocal } from "../geometry.ts";
import { bin, box, disc, strays, USUAL, wall } from "../scene.ts";
import type { Body, Point, Scene, Shape } from "../scene.ts";
import { anyPolygon, anyShape } from "./shapes.ts";

/** Discs that fall into a bin. It is 40 m wide for 1,000, and grows wider with their number. */
export function pile(count = 1000, size = 1): Scene {
  const columns = Math.round(32 * count / 1000), half = (1.15 * columns + 3.2) / 2;
  return {
    ...USUAL,
    name: "pile",
    walls: bin(half * size, 50 * size),
    bodies: Array.from({ length: count }, (_, i) => {
      const row = Math.floor(i / columns), x = 1.5 - half + 1.15 * (i % columns) + row % 2 / 2;
      return { x: x * size, y: (1 + 1.15 * row) * size, shapes: [disc(size / 2)] };
    }),
    fault(poses) {
      const top = Math.max(...poses.map(({ y }) => y));
      // Packed tightly, a disc of unit width takes 0.87 m².
      if (top < 0.8 * count / (2 * half) * size) {
        return `the pile is crushed to ${top.toFixed(2)} m`;
      }
      return strays(
        poses,
        "in the pile",
        ({ x, y }) => Math.abs(x) < half * size && y > 0.3 * size && y < 30 * size,
      );
    },
  };
}

/** As many whole rows of boxes as `count` allows. The last is the top. */
export function pyramid(count = 210, size = 1): Scene {
  const rows = Math.floor((Math.sqrt(8 * count + 1) - 1) / 2), bodies: Body[] = [];
  for (let row = 0; row < rows; row++) {
    for (let i = 0; i < rows - row; i++) {
      const x = (i - (rows - row - 1) / 2) * size;
      bodies.push({ x, y: (row + 0.5) * size, shapes: [box(size)] });
    }
  }
  return {
    ...USUAL,
    name: "pyramid",
    walls: [wall(0, -0.5, 2.5 * rows * size, 1)],
    bodies,
    fault(poses) {
      const { x, y } = poses[bodies.length - 1];
      if (Math.abs(x) < 0.3 * size && Math.abs(y - bodies.at(-1)!.y) < 0.3 * size) return undefined;
      return `the top box is at (${x.toFixed(2)}, ${y.toFixed(2)})`;
    },
  };
}

/** Small boxes in a square drum that turns. The drum is the first body. */
export function drum(count = 500, size = 1, seed = 1): Scene {
  const random = new Random(seed), side = 0.25 * size, columns = Math.ceil(Math.sqrt(count));
  const half = 0.85 * columns * side, reach = half + 0.25, length = 2 * half + 1;
  const shapes = [-reach, reach].flatMap((at) => [
    box(length, 0.5, { x: 0, y: at }),
    box(0.5, length, { x: at, y: 0 }),
  ]);
  const place = (cell: number): number =>
    (cell - (columns - 1) / 2 + random.between(-0.1, 0.1)) * 1.4 * side;
  const boxes = Array.from({ length: count }, (_, i) => (
    { x: place(i % columns), y: place(Math.floor(i / columns)), shapes: [box(side)] }
  ));
  return {
    ...USUAL,
    name: "drum",
    bodies: [{ type: "kinematic", x: 0, y: 0, spin: 0.5, shapes }, ...boxes],
    fault([turned, ...poses]) {
      if (Math.abs(Math.sin(turned.angle - 5)) > 0.02) return "the drum has not turned by 5 rad";
      return strays(
        poses.map((pose) => toLocal(turned, pose)),
        "in the drum",
        ({ x, y }) => Math.max(Math.abs(x), Math.abs(y)) < half,
      );
    },
  };
}

/** Polygons of 3 to 8 corners that fall into a bin. */
export function polygons(count = 500, size = 1, seed = 1): Scene {
  const random = new Random(seed),
    shape = () => anyPolygon(random, random.between(0.3, 0.6) * size);
  return heap("polygons", count, 1.25 * size, random, shape);
}

/** Discs of 10 to 20 cm that fall into a bin. */
export function discs(count = 1000, size = 1, seed = 1): Scene {
  const random = new Random(seed), shape = () => disc(random.between(0.05, 0.1) * size);
  return heap("discs", count, 0.22 * size, random, shape);
}

/** Shapes of all kinds rain into a bin. On every tick the oldest are destroyed, and as many made. */
export function churn(count = 600, size = 1, seed = 1): Scene {
  const random = new Random(seed), cell = 0.7 * size;
  const rain = heap("churn", count, cell, random, () => anyShape(random, 0.3 * size), 12);
  const columns = Math.ceil(count / 12), perTick = Math.ceil(count / 120);
  return {
    ...rain,
    // Fast enough to be clear of its place before the next is made there.
    bodies: rain.bodies.map((body) => ({ ...body, vy: -8 * size })),
    play(tick, controls) {
      for (let made = tick * perTick; made < (tick + 1) * perTick; made++) {
        controls.respawn(made % count, rain.bodies[made % columns].x, 14 * cell);
      }
    },
    fault: (poses) => binFault(poses, columns * cell / 2, 16 * cell),
  };
}

/** Crates thrown onto hills of static tiles, which are ten deep and each a body of its own. */
export function tiles(count = 3000, size = 1, seed = 1): Scene {
  const random = new Random(seed), columns = Math.round(count / 10), crates = Math.ceil(count / 50);
  const heights = [0], xOf = (column: number): number => (column + 0.5 - columns / 2) * size;
  while (heights.length < columns) {
    heights.push(heights.at(-1)! + (random.int(0, 3) === 0 ? random.int(-1, 1) : 0));
  }
  const walls = heights.flatMap((height, column) =>
    Array.from(
      { length: 10 },
      (_, depth) => wall(xOf(column), (height - depth - 0.5) * size, size, size),
    )
  );
  const bodies = Array.from({ length: crates }, (_, i): Body => {
    const column = Math.floor(columns * (0.1 + 0.8 * i / crates));
    return {
      x: xOf(column),
      y: (heights[column] + random.between(2, 6)) * size,
      vx: random.between(-4, 4) * size,
      spin: random.between(-3, 3),
      shapes: [box(0.9 * size)],
    };
  });
  return {
    ...USUAL,
    name: "tiles",
    walls,
    bodies,
    fault: (poses) =>
      strays(poses, "on the ground", ({ x, y }) => {
        const above = y / size - heights[Math.floor(x / size + columns / 2)];
        return above > 0.3 && above < 3;
      }),
  };
}

/** Bodies that start in a grid of cells, and fall into a bin as wide as the grid. */
function heap(
  name: string,
  count: number,
  cell: number,
  random: Random,
  shape: () => Shape,
  rows = 20,
): Scene {
  const columns = Math.ceil(count / rows), half = columns * cell / 2;
  return {
    ...USUAL,
    name,
    walls: bin(half, 2 * rows * cell),
    bodies: Array.from({ length: count }, (_, i) => ({
      x: (i % columns + 0.5 + random.between(-0.02, 0.02)) * cell - half,
      y: (Math.floor(i / columns) + 1) * cell,
      angle: random.between(-3, 3),
      shapes: [shape()],
    })),
    fault: (poses) => binFault(poses, half, 0.9 * rows * cell),
  };
}

function binFault(poses: readonly Point[], half: number, height: number): string | undefined {
  return strays(poses, "in the bin", ({ x, y }) => Math.abs(x) < half && y > 0 && y < height);
}
