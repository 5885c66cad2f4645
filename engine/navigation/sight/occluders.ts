import { type Region, ringsOf } from "../level/figures.ts";
import { type Bounds, boundsOf, edgesOf, encloses, type Polygon } from "../level/polygon.ts";
import type { Lists, Squares } from "../level/squares.ts";

/** So that an edge on the border of two squares is in both. */
const MARGIN = 1e-6;

/** A region, as sight meets it. */
interface Silhouette {
  readonly rings: readonly Polygon[];
  readonly edges: readonly Polygon[];
  readonly boxes: readonly Bounds[];
}

/** An obstacle outlasts many changes to the others. */
const silhouettes = new WeakMap<Region, Silhouette>();

/** Edges that stop sight, found by the squares that a line goes through. */
export class Occluders {
  readonly #squares: Squares;
  /** Two ends each. */
  readonly #edges: Float64Array;
  readonly #binned: Lists;
  /** For each edge, the rings of its region, if one can see into and out of those. */
  readonly #owners: (readonly Polygon[])[] = [];

  /** A building `isHollow`: a tower sees from its own middle, and is seen there. */
  constructor(squares: Squares, regions: readonly Region[], isHollow: boolean) {
    const all = regions.map(silhouetteOf), allBoxes: Bounds[] = [];
    this.#squares = squares;
    this.#edges = new Float64Array(all.reduce((sum, { edges }) => sum + 4 * edges.length, 0));
    for (const { rings, edges, boxes } of all) {
      for (let i = 0; i < edges.length; i++) {
        for (let k = 0; k < 4; k++) this.#edges[4 * allBoxes.length + k] = edges[i][k];
        allBoxes.push(boxes[i]);
        if (isHollow) this.#owners.push(rings);
      }
    }
    this.#binned = squares.index(allBoxes, MARGIN);
  }

  /** Whether an edge lies between two points. One that only touches the line counts. */
  separate(x: number, y: number, toX: number, toY: number): boolean {
    if (this.#edges.length === 0) return false;
    const squares = this.#squares, edges = this.#edges, { starts, items } = this.#binned;
    const dx = toX - x, dy = toY - y, step = dy < 0 ? -1 : 1, lastRow = squares.rowOf(toY);
    for (let row = squares.rowOf(y), enterX = x; row !== lastRow + step; row += step) {
      const leaveY = squares.bounds.minY + (dy < 0 ? row : row + 1) * squares.size;
      const leaveX = row === lastRow ? toX : x + (leaveY - y) * dx / dy;
      // The lists of a row's squares lie end to end.
      const first = row * squares.columns + squares.columnOf(Math.min(enterX, leaveX));
      const last = row * squares.columns + squares.columnOf(Math.max(enterX, leaveX));
      for (let i = starts[first], end = starts[last + 1]; i < end; i++) {
        const at = 4 * items[i];
        const ax = edges[at] - x, ay = edges[at + 1] - y;
        const bx = edges[at + 2] - x, by = edges[at + 3] - y;
        const sideA = dx * ay - dy * ax, sideB = dx * by - dy * bx;
        if (sideA * sideB > 0 || sideA === sideB) continue;
        const t = (ax * by - ay * bx) / (sideB - sideA);
        if (t <= 0 || t >= 1) continue;
        const owner = this.#owners[items[i]];
        if (!owner || !holds(owner, x, y) && !holds(owner, toX, toY)) return true;
      }
      enterX = leaveX;
    }
    return false;
  }

  /** Adds to `out` the ends of each edge that may hide something in range of a point, from there. */
  gather(x: number, y: number, range: number, out: number[]): void {
    const squares = this.#squares, { starts, items } = this.#binned, edges = this.#edges;
    squares.visit({ minX: x, minY: y, maxX: x, maxY: y }, range, (square) => {
      for (let i = starts[square]; i < starts[square + 1]; i++) {
        const at = 4 * items[i],
          ax = edges[at],
          ay = edges[at + 1],
          bx = edges[at + 2],
          by = edges[at + 3];
        // Of all the squares that have it, only the first takes it.
        const left = Math.max(x - range, Math.min(ax, bx)),
          low = Math.max(y - range, Math.min(ay, by));
        if (squares.at(left, low) !== square) continue;
        const owner = this.#owners[items[i]];
        if (!owner || !holds(owner, x, y)) out.push(ax - x, ay - y, bx - x, by - y);
      }
    });
  }
}

function silhouetteOf(region: Region): Silhouette {
  if (!silhouettes.has(region)) {
    const rings = ringsOf(region), edges = rings.flatMap(edgesOf);
    silhouettes.set(region, { rings, edges, boxes: edges.map(boundsOf) });
  }
  return silhouettes.get(region)!;
}

/** The edge counts, since a rectangle is placed by its corner. */
function holds(rings: readonly Polygon[], x: number, y: number): boolean {
  return rings.some((ring) => encloses(ring, x, y));
}
