/**
 * The contact manifold: how two hulls lie to each other.
 *
 * @module
 */

class Manifold {
  /**
   * The distance between the hulls, negative if they overlap. It may be underestimated, never over.
   */
  separation = 0;
  /** The direction in which `separation` is measured, from A to B. */
  normalX = 0;
  normalY = 0;
  /** The points of contact: none if the hulls are too far apart. They go leftward of the normal. */
  count = 0;
  x1 = 0;
  y1 = 0;
  separation1 = 0;
  x2 = 0;
  y2 = 0;
  separation2 = 0;
  /** If two vertices face each other, how far apart they would be on touching. Otherwise 0. */
  vertexRadii = 0;

  /** Swaps the parts of A and B. */
  flip(): void {
    this.normalX = -this.normalX;
    this.normalY = -this.normalY;
    if (this.count < 2) return;
    const { x1, y1, separation1 } = this;
    this.x1 = this.x2;
    this.y1 = this.y2;
    this.separation1 = this.separation2;
    this.x2 = x1;
    this.y2 = y1;
    this.separation2 = separation1;
  }
}

/** The result of the last collision. */
export const manifold = new Manifold();
