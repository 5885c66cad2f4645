import { type Bounds, lengthOf } from "../level/polygon.ts";
import { coincide, decompose, HAIR, heightAt, type Patch, type Trapezoid } from "./trapezoids.ts";

/**
 * Where two cells meet. Left and right are as seen on the way from `from` to `to`. A search skips one
 * that `isSpare`, as a sliver beside a wide one: the kink that this leaves is straightened later.
 */
export type Portal = readonly [
  from: number,
  to: number,
  leftX: number,
  leftY: number,
  rightX: number,
  rightY: number,
  isSpare?: boolean,
];

/** Metres. A portal between chunks that is narrower may be spare. */
const NARROW = 1;
/** Metres. A portal holds one way through it, and ways fan out in an area. So none there is wider. */
const AREA_PORTAL = 4;

/** One square of a mesh. It follows from what overlaps it alone, so a building changes only a few. */
export class Chunk {
  readonly cells: readonly Trapezoid[];
  /** The rectangle round each cell. */
  readonly boxes: readonly Bounds[];
  /** Those between its own cells. */
  readonly portals: readonly Portal[];
  readonly #seams = new WeakMap<Chunk, readonly Portal[]>();

  constructor(box: Bounds, patches: readonly Patch[]) {
    this.cells = decompose(box, patches);
    this.boxes = this.cells.map(({ minX, maxX, floor, ceiling }) => ({
      minX,
      minY: Math.min(heightAt(floor, minX), heightAt(floor, maxX)),
      maxX,
      maxY: Math.max(heightAt(ceiling, minX), heightAt(ceiling, maxX)),
    }));
    this.portals = portalsBetween(this, this);
  }

  /** The portals from its cells to those of the chunk to its right, or above it. */
  seamWith(next: Chunk): readonly Portal[] {
    if (!this.#seams.has(next)) {
      const seam = portalsBetween(this, next);
      this.#seams.set(
        next,
        seam.map((portal) => {
          const [from, to, leftX, leftY, rightX, rightY] = portal;
          const isSpare = widthOf(portal) < NARROW &&
            seam.some((other) =>
              widthOf(other) > 2 * widthOf(portal) && touch(portal, other) &&
              this.#joins(from, other[0]) && next.#joins(to, other[1])
            );
          return [from, to, leftX, leftY, rightX, rightY, isSpare];
        }),
      );
    }
    return this.#seams.get(next)!;
  }

  /** Whether two cells are one, or neighbours of one cost. */
  #joins(a: number, b: number): boolean {
    return a === b || this.cells[a].cost === this.cells[b].cost &&
        this.portals.some(([from, to]) => from === a && to === b || from === b && to === a);
  }
}

/** Of one on the border of a chunk, which runs along an axis. */
function widthOf([, , leftX, leftY, rightX, rightY]: Portal): number {
  return Math.abs(leftX - rightX) + Math.abs(leftY - rightY);
}

function touch(a: Portal, b: Portal): boolean {
  return a[2] === b[4] && a[3] === b[5] || a[4] === b[2] && a[5] === b[3];
}

/** Wherever a cell of `second` touches one of `first` from the right or from above. */
function portalsBetween(first: Chunk, second: Chunk): Portal[] {
  const portals: Portal[] = [];
  first.cells.forEach((a, from) => {
    second.cells.forEach((b, to) => {
      const minX = Math.max(a.minX, b.minX), maxX = Math.min(a.maxX, b.maxX);
      if (a.maxX === b.minX) {
        const low = Math.max(heightAt(a.floor, minX), heightAt(b.floor, minX));
        const high = Math.min(heightAt(a.ceiling, minX), heightAt(b.ceiling, minX));
        if (high - low > HAIR) portals.push([from, to, minX, high, minX, low]);
      } else if (a !== b && maxX - minX > HAIR && coincide(a.ceiling, b.floor, minX, maxX)) {
        portals.push([from, to, minX, heightAt(b.floor, minX), maxX, heightAt(b.floor, maxX)]);
      }
    });
  });
  return portals.flatMap((portal) =>
    first.cells[portal[0]].cost === 1 && second.cells[portal[1]].cost === 1
      ? [portal]
      : split(portal)
  );
}

function split([from, to, x, y, rightX, rightY]: Portal): Portal[] {
  const dx = rightX - x, dy = rightY - y, count = Math.ceil(lengthOf(dx, dy) / AREA_PORTAL);
  const at = (i: number): [number, number] =>
    i === count ? [rightX, rightY] : [x + dx * i / count, y + dy * i / count];
  return Array.from({ length: count }, (_, i) => [from, to, ...at(i), ...at(i + 1)]);
}
