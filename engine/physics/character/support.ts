import { HULL, VERTEX } from "../collision/hull.ts";

/** A hull's support point: the one that lies farthest in a direction. */
export class Support {
  /** The argument of `find`, a unit vector. As parameters it would be boxed. */
  directionX = 0;
  directionY = 0;
  x = 0;
  y = 0;
  /** How far the point lies along the direction. */
  reach = 0;

  find(hulls: Float64Array, hull: number): void {
    const { directionX, directionY } = this, radius = hulls[hull + HULL.RADIUS];
    const end = hull + (hulls[hull + HULL.END] | 0);
    let best = 0, farthest = -Infinity;
    for (let at = hull + HULL.VERTICES; at < end; at += VERTEX.STRIDE) {
      const reach = directionX * hulls[at + VERTEX.X] + directionY * hulls[at + VERTEX.Y];
      if (reach <= farthest) continue;
      farthest = reach;
      best = at;
    }
    this.x = hulls[best + VERTEX.X] + directionX * radius;
    this.y = hulls[best + VERTEX.Y] + directionY * radius;
    this.reach = farthest + radius;
  }
}
