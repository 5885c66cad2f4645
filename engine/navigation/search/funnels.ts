/** A corner's numbers. `LEG` is the vector to it from the corner before. */
const X = 0, Y = 1, LEG_X = 2, LEG_Y = 3, COST = 4, STRIDE = 5;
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
  /** The cost of a metre on the legs that are added next. */
  rate = 0.5;
  /** These grow as needed: to two corners for each pair of one cell's portals, at the very most. */
  #corners = new Float64Array(1024 * STRIDE);
  #before = new Int32Array(1024);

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

  /** The corner that the way to it comes from, or -1. */
  before(corner: number): number {
    return this.#before[corner];
  }

  /** Forgets all, and makes corner 0. */
  start(x: number, y: number): void {
    this.count = 1;
    this.#corners[X] = x;
    this.#corners[Y] = y;
    this.#corners[COST] = 0;
    this.#before[0] = -1;
  }

  /**
   * The corner at point `index` of `points`, which is beyond a funnel's mouth. Only integers pass in
   * and out, since V8 would box each double.
   */
  extend(left: number, right: number, points: Float64Array, index: number): number {
    if (this.count === this.#before.length) this.#grow();
    const corners = this.#corners, before = this.#before;
    const x = points[2 * index], y = points[2 * index + 1];
    // A corner is younger than those before it, so going back from the younger finds the join.
    let from = Math.max(left, right), dx = 0, dy = 0;
    for (;; from = Math.max(left, right)) {
      const at = from * STRIDE;
      dx = x - corners[at + X];
      dy = y - corners[at + Y];
      if (dx === 0 && dy === 0) return from;
      if (left === right) break;
      const side = corners[at + LEG_X] * dy - corners[at + LEG_Y] * dx;
      if (from === left) {
        if (side > COLLINEAR) break;
        left = before[from];
      } else {
        if (side < -COLLINEAR) break;
        right = before[from];
      }
    }
    const at = this.count * STRIDE;
    corners[at + X] = x;
    corners[at + Y] = y;
    corners[at + LEG_X] = dx;
    corners[at + LEG_Y] = dy;
    corners[at + COST] = corners[from * STRIDE + COST] + this.rate * Math.sqrt(dx * dx + dy * dy);
    before[this.count] = from;
    return this.count++;
  }

  #grow(): void {
    const corners = new Float64Array(2 * this.#corners.length),
      before = new Int32Array(2 * this.count);
    corners.set(this.#corners);
    before.set(this.#before);
    this.#corners = corners;
    this.#before = before;
  }
}
