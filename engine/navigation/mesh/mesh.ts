import type { Vec2 } from "../../math/numbers.ts";
import type { Bounds } from "../level/polygon.ts";
import { Lists, Squares } from "../level/squares.ts";
import type { Chunk, Portal } from "./chunk.ts";
import { heightAt } from "./trapezoids.ts";

/** A point this near to a cell is in it: four steps of Q16.16, so rounding moves none off a mesh. */
export const TOLERANCE = 1 / 16384;

/** A cell's numbers. The heights of its floor and its ceiling are those at `MIN_X`. */
const MIN_X = 0, MAX_X = 1, FLOOR = 2, FLOOR_SLOPE = 3, CEILING = 4, CEILING_SLOPE = 5, COST = 6;
/** Beside an edge that is nearly upright, the tolerance alone would reach far above and below a cell. */
const MIN_Y = 7, MAX_Y = 8;
const STRIDE = 9;
const BINS_PER_CHUNK = 8;

/**
 * A navigation mesh: where the centre of an agent of one size can be, as convex cells joined by
 * portals. It never changes.
 *
 * A portal `p` is crossed in two ways, `2p` and `2p + 1`, which also number its ends: way `w` has
 * end `w` on its left and end `w ^ 1` on its right.
 */
export class Mesh {
  readonly squares: Squares;
  readonly cellCount: number;
  /** The x and y of each end. */
  readonly ends: Float64Array;
  /** The cell that each way leads into. */
  readonly into: Int32Array;
  /** For each cell, the ways out of it. */
  readonly allExits: Lists;
  /** Those that are not spare. */
  readonly exits: Lists;
  /** For each cell, the first of those that can be reached from it. */
  readonly islands: Int32Array;
  /** For each small square, the cells that may reach into it. */
  readonly binned: Lists;
  readonly bins: Squares;
  /** The least cost of a metre. */
  readonly cheapest: number;
  /** Whether any ground has a cost other than 1. */
  readonly hasCosts: boolean;
  readonly #cells: Float64Array;
  /** For each chunk, its first cell. */
  readonly #firstCells: Int32Array;
  readonly #candidate = { x: 0.5, y: 0.5 };

  /** Joins one chunk for each of the squares. */
  constructor(squares: Squares, chunks: readonly Chunk[]) {
    this.squares = squares;
    const first = this.#firstCells = new Int32Array(chunks.length + 1), boxes: Bounds[] = [];
    chunks.forEach((chunk, i) => first[i + 1] = boxes.push(...chunk.boxes));
    this.cellCount = boxes.length;
    this.#cells = packCells(chunks, boxes);
    this.cheapest = boxes.reduce((least, _, cell) => Math.min(least, this.costOf(cell)), 1);
    this.hasCosts = boxes.some((_, cell) => this.costOf(cell) !== 1);
    this.bins = new Squares(squares.bounds, squares.size / BINS_PER_CHUNK);
    this.binned = this.bins.index(boxes, 2 * TOLERANCE);
    const { ends, into, spare } = packPortals(squares, chunks, first);
    this.ends = ends;
    this.into = into;
    const all: number[] = [], needed: number[] = [];
    for (let way = 0; way < into.length; way++) {
      all.push(into[way ^ 1], way);
      if (!spare[way >> 1]) needed.push(into[way ^ 1], way);
    }
    this.allExits = new Lists(boxes.length, all);
    this.exits = new Lists(boxes.length, needed);
    this.islands = this.#findIslands();
  }

  costOf(cell: number): number {
    return this.#cells[cell * STRIDE + COST];
  }

  /** Whether a point is in a cell, or within about `margin` of it. */
  holds(cell: number, x: number, y: number, margin: number): boolean {
    const cells = this.#cells, at = cell * STRIDE, along = x - cells[at + MIN_X];
    if (along < -margin || x > cells[at + MAX_X] + margin) return false;
    if (y < cells[at + MIN_Y] - margin || y > cells[at + MAX_Y] + margin) return false;
    const floor = cells[at + FLOOR_SLOPE], ceiling = cells[at + CEILING_SLOPE];
    return y >= cells[at + FLOOR] + floor * along - margin * (1 + Math.abs(floor)) &&
      y <= cells[at + CEILING] + ceiling * along + margin * (1 + Math.abs(ceiling));
  }

  /** The cell that a point is in, or -1. */
  cellAt(x: number, y: number): number {
    const { starts, items } = this.binned, bin = this.bins.at(x, y);
    for (let i = starts[bin], end = starts[bin + 1]; i < end; i++) {
      if (this.holds(items[i], x, y, TOLERANCE)) return items[i];
    }
    return -1;
  }

  /** The multiple of `dx, dy` at which a ray from `x, y` is past a cell, with its tolerance. */
  exitOf(cell: number, x: number, y: number, dx: number, dy: number): number {
    const cells = this.#cells, at = cell * STRIDE, along = x - cells[at + MIN_X];
    const floor = cells[at + FLOOR_SLOPE], ceiling = cells[at + CEILING_SLOPE];
    const falling = floor * dx - dy, rising = dy - ceiling * dx;
    let exit = Infinity;
    if (dx > 0) exit = (cells[at + MAX_X] + TOLERANCE - x) / dx;
    else if (dx < 0) exit = (along + TOLERANCE) / -dx;
    if (dy > 0) exit = Math.min(exit, (cells[at + MAX_Y] + TOLERANCE - y) / dy);
    else if (dy < 0) exit = Math.min(exit, (cells[at + MIN_Y] - TOLERANCE - y) / dy);
    if (falling > 0) {
      const room = y - cells[at + FLOOR] - floor * along + TOLERANCE * (1 + Math.abs(floor));
      exit = Math.min(exit, room / falling);
    }
    if (rising > 0) {
      const room = cells[at + CEILING] + ceiling * along - y + TOLERANCE * (1 + Math.abs(ceiling));
      exit = Math.min(exit, room / rising);
    }
    return exit;
  }

  /** Writes the point of a cell that is nearest to `x, y`, and gives the square of the distance. */
  clamp(cell: number, x: number, y: number, out: Vec2): number {
    const cells = this.#cells, at = cell * STRIDE;
    const minX = cells[at + MIN_X], width = cells[at + MAX_X] - minX, along = x - minX;
    const floor = cells[at + FLOOR], floorSlope = cells[at + FLOOR_SLOPE];
    const ceiling = cells[at + CEILING], ceilingSlope = cells[at + CEILING_SLOPE];
    let u = Math.max(0, Math.min(width, along));
    const isBelow = y < floor + floorSlope * u;
    if (isBelow || y > ceiling + ceilingSlope * u) {
      const base = isBelow ? floor : ceiling, slope = isBelow ? floorSlope : ceilingSlope;
      u = Math.max(0, Math.min(width, (along + slope * (y - base)) / (1 + slope * slope)));
    }
    out.x = u === along ? x : minX + u;
    out.y = Math.max(floor + floorSlope * u, Math.min(ceiling + ceilingSlope * u, y));
    return (out.x - x) * (out.x - x) + (out.y - y) * (out.y - y);
  }

  /** Writes the nearest point of an island, or with -1 of any, and gives its cell; -1 if none. */
  nearest(x: number, y: number, island: number, out: Vec2): number {
    let best = this.cellAt(x, y), least = Infinity;
    if (best < 0 || island >= 0 && this.islands[best] !== island) {
      const { bounds, size, columns, count } = this.squares, home = this.squares.at(x, y);
      best = -1;
      // Its own chunk comes first, since what that yields rules out most others.
      for (let i = 0; i < count; i++) {
        const chunk = i === 0 ? home : i === home ? 0 : i, row = chunk / columns | 0;
        const dx = Math.abs(bounds.minX + (chunk - row * columns + 0.5) * size - x) - size / 2;
        const dy = Math.abs(bounds.minY + (row + 0.5) * size - y) - size / 2;
        if (Math.max(dx, 0) * dx + Math.max(dy, 0) * dy >= least) continue;
        for (let cell = this.#firstCells[chunk]; cell < this.#firstCells[chunk + 1]; cell++) {
          if (island >= 0 && this.islands[cell] !== island) continue;
          const squared = this.clamp(cell, x, y, this.#candidate);
          if (squared >= least) continue;
          least = squared;
          best = cell;
        }
      }
    }
    if (best >= 0) this.clamp(best, x, y, out);
    return best;
  }

  /** A cell's corners, going anticlockwise. */
  cornersOf(cell: number): number[] {
    const [minX, maxX, floor, floorSlope, ceiling, ceilingSlope] = this.#cells.subarray(
      cell * STRIDE,
    );
    const floorEnd = floor + floorSlope * (maxX - minX);
    return [
      minX,
      floor,
      maxX,
      floorEnd,
      maxX,
      ceiling + ceilingSlope * (maxX - minX),
      minX,
      ceiling,
    ];
  }

  #findIslands(): Int32Array {
    const islands = new Int32Array(this.cellCount).fill(-1), { starts, items } = this.exits;
    for (let first = 0; first < islands.length; first++) {
      if (islands[first] >= 0) continue;
      islands[first] = first;
      for (const stack = [first]; stack.length > 0;) {
        const cell = stack.pop()!;
        for (let i = starts[cell]; i < starts[cell + 1]; i++) {
          const next = this.into[items[i]];
          if (islands[next] < 0) stack.push(next);
          islands[next] = first;
        }
      }
    }
    return islands;
  }
}

function packCells(chunks: readonly Chunk[], boxes: readonly Bounds[]): Float64Array {
  const cells = new Float64Array(boxes.length * STRIDE);
  let at = 0;
  for (const chunk of chunks) {
    for (const { minX, maxX, floor, ceiling, cost } of chunk.cells) {
      cells[at + MIN_X] = minX;
      cells[at + MAX_X] = maxX;
      cells[at + FLOOR] = heightAt(floor, minX);
      cells[at + FLOOR_SLOPE] = floor.slope;
      cells[at + CEILING] = heightAt(ceiling, minX);
      cells[at + CEILING_SLOPE] = ceiling.slope;
      cells[at + COST] = cost;
      cells[at + MIN_Y] = boxes[at / STRIDE].minY;
      cells[at + MAX_Y] = boxes[at / STRIDE].maxY;
      at += STRIDE;
    }
  }
  return cells;
}

function packPortals(
  { columns }: Squares,
  chunks: readonly Chunk[],
  firstCells: Int32Array,
): { ends: Float64Array; into: Int32Array; spare: Uint8Array } {
  const groups: [from: number, to: number, portals: readonly Portal[]][] = [];
  chunks.forEach((chunk, i) => {
    const right = i + 1, above = i + columns;
    groups.push([i, i, chunk.portals]);
    if (right % columns > 0) groups.push([i, right, chunk.seamWith(chunks[right])]);
    if (above < chunks.length) groups.push([i, above, chunk.seamWith(chunks[above])]);
  });
  const count = groups.reduce((sum, group) => sum + group[2].length, 0);
  const ends = new Float64Array(4 * count), into = new Int32Array(2 * count);
  const spare = new Uint8Array(count);
  let way = 0;
  for (const [from, to, portals] of groups) {
    for (const portal of portals) {
      for (let i = 0; i < 4; i++) ends[2 * way + i] = portal[2 + i] as number;
      spare[way >> 1] = portal[6] ? 1 : 0;
      into[way++] = firstCells[to] + portal[1];
      into[way++] = firstCells[from] + portal[0];
    }
  }
  return { ends, into, spare };
}
