/**
 * The contact manifold: how two hulls lie to each other. Whoever asks for a collision owns one, and
 * passes it in to be filled.
 */
export class Manifold {
  /**
   * The distance between the hulls, negative if they overlap. It may be underestimated, never over.
   */
  separation = 0;
  /** The direction in which `separation` is measured, from A to B. */
  normalX = 0;
  normalY = 0;
  /**
   * The points of contact, midway between the surfaces and going leftward of the normal. There are
   * none if, and only if, the hulls are too far apart. With one, the second is the same as it.
   */
  count = 0;
  x1 = 0;
  y1 = 0;
  separation1 = 0;
  x2 = 0;
  y2 = 0;
  separation2 = 0;

  /** The point at which the hulls are closest, or deepest in each other. */
  get pointX(): number {
    return this.separation1 <= this.separation2 ? this.x1 : this.x2;
  }

  get pointY(): number {
    return this.separation1 <= this.separation2 ? this.y1 : this.y2;
  }

  /** Keeps the first point alone. */
  keepFirst(): void {
    this.count = 1;
    this.x2 = this.x1;
    this.y2 = this.y1;
    this.separation2 = this.separation1;
  }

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
