/** A corner's numbers. `BEFORE` is the corner that the way to it comes from, or -1. */
const X = 0, Y = 1, COST = 2, BEFORE = 3, STRIDE = 4;
/** A cross product under this is that of points in a line. */
const COLLINEAR = 1e-9;

/**
 * The shortest ways from one start, as a tree of corners. Two corners at the ends of a portal are a
 * funnel, whose sides lead back to where they join. So a search pulls its strings as it goes, knows
 * each length exactly, and shares what its branches have in common.
 */
export class Funnels {
  /** Lowering it forgets the latest corners. */
  count = 0;
  /** It grows as needed: to two corners for each pair of one cell's portals, at the very most. */
  #corners = new Float64Array(1024 * STRIDE);

  x(corner: number): number {
    return this.#corners[corner * STRIDE + X];
  }

  y(corner: number): number {
    return this.#corners[corner * STRIDE + Y];
  }

  /** The cost of the way to it. */
  cost(corner: number): number {
    return this.#corners[corner * STRIDE + COST];
  }

  before(corner: number): number {
    return this.#corners[corner * STRIDE + BEFORE] | 0;
  }

  /** Forgets all, and makes corner 0. */
  start(x: number, y: number): void {
    this.count = 0;
    this.#add(x, y, 0, -1);
  }

  /** The corner at a point beyond a funnel's mouth, over ground of `rate` a metre. */
  extend(left: number, right: number, x: number, y: number, rate: number): number {
    if (x === this.x(left) && y === this.y(left)) return left;
    if (x === this.x(right) && y === this.y(right)) return right;
    const before = this.tangent(left, right, x, y);
    return this.#add(x, y, this.cost(before) + rate * this.distance(before, x, y), before);
  }

  /** The last corner on the shortest way through a funnel to a point beyond its mouth. */
  tangent(left: number, right: number, x: number, y: number): number {
    const corners = this.#corners;
    // A corner is younger than those before it, so going back from the younger finds the join.
    while (left !== right) {
      const isLeft = left > right, at = (isLeft ? left : right) * STRIDE;
      const before = corners[at + BEFORE] | 0;
      const fromX = corners[before * STRIDE + X], fromY = corners[before * STRIDE + Y];
      const side = (corners[at + X] - fromX) * (y - fromY) -
        (corners[at + Y] - fromY) * (x - fromX);
      if (isLeft) {
        if (side > COLLINEAR) return left;
        left = before;
      } else {
        if (side < -COLLINEAR) return right;
        right = before;
      }
    }
    return left;
  }

  distance(corner: number, x: number, y: number): number {
    const dx = x - this.x(corner), dy = y - this.y(corner);
    return Math.sqrt(dx * dx + dy * dy);
  }

  #add(x: number, y: number, cost: number, before: number): number {
    const at = this.count * STRIDE;
    if (at === this.#corners.length) this.#grow();
    const corners = this.#corners;
    corners[at + X] = x;
    corners[at + Y] = y;
    corners[at + COST] = cost;
    corners[at + BEFORE] = before;
    return this.count++;
  }

  #grow(): void {
    const corners = new Float64Array(2 * this.#corners.length);
    corners.set(this.#corners);
    this.#corners = corners;
  }
}
