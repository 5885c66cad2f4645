/** A way over a surface, in metres. One can be filled again and again. */
export class Route {
  /** Its corners as x, y, x, y: not the start, and last the goal or the nearest place to it. */
  points: Float64Array = new Float64Array(64);
  /** How many corners it has: at least one. */
  count = 0;
  /** Whether it ends at the goal. */
  reached = false;
  length = 0;
  /** Its length, with each metre at the cost of its ground. */
  cost = 0;
  /** The portals that were looked at to find it. No cache changes this, so a budget can count it. */
  work = 0;

  /** Makes room for `count` corners, which are yet to be written. */
  resize(count: number): void {
    if (2 * count > this.points.length) this.points = new Float64Array(4 * count);
    this.count = count;
  }

  /** Adds a first corner. */
  prepend(x: number, y: number): void {
    const rest = this.points.subarray(0, 2 * this.count);
    this.resize(this.count + 1);
    this.points.set(rest, 2);
    this.points[0] = x;
    this.points[1] = y;
  }
}
