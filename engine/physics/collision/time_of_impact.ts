/**
 * When two moving hulls first meet, by conservative advancement (Mirtich):
 *
 *   t += (separation − target) / (n · (dA − dB) + |θA| rA + |θB| rB)
 *
 * where d and θ are a sweep's translation and rotation and r a hull's bounding radius. No point can
 * approach faster than that, so a step is never too far.
 *
 * @module
 */
import { Transform } from "../storage/transform.ts";
import { collide, NO_POINTS } from "./collide.ts";
import { boundingRadius, SCRATCH_HULL, transformHull } from "./hull.ts";
import type { Manifold } from "./manifold.ts";

/** The time at the end of a sweep. Times are whole numbers from 0 to this. */
export const SWEEP_END = 1 << 28;
/** The time of an impact that does not happen. */
export const NO_IMPACT = SWEEP_END + 1;

/** A bound on the work of conservative advancement, which converges slowly for a grazing sweep. */
const MAX_ITERATIONS = 32;

/** A steady movement: a translation, and a rotation in radians about a pivot that goes with it. */
export class Sweep {
  dx = 0;
  dy = 0;
  angle = 0;
  pivotX = 0;
  pivotY = 0;

  /** |θ| r: how far the rotation can carry a vertex of a hull. */
  angularTravel(hulls: Float64Array, hull: number): number {
    if (this.angle === 0) return 0;
    const radius = boundingRadius(hulls, hull, this.pivotX | 0, this.pivotY | 0);
    return Math.min(Math.abs(this.angle) * radius, SWEEP_END) | 0;
  }

  /**
   * Returns where a hull is at `time`: itself if the sweep is stationary, or else a copy at `scratch`.
   */
  hullAtTime(hulls: Float64Array, hull: number, time: number, scratch: number): number {
    const { dx, dy, angle, pivotX, pivotY } = this, fraction = time * (1 / SWEEP_END);
    if (dx === 0 && dy === 0 && angle === 0) return hull;
    transform.angle = angle * fraction;
    transform.setRotation();
    transform.x = pivotX + dx * fraction - (transform.cos * pivotX - transform.sin * pivotY);
    transform.y = pivotY + dy * fraction - (transform.sin * pivotX + transform.cos * pivotY);
    transformHull(hulls, scratch, hull, transform);
    return scratch;
  }
}

const transform = new Transform();

/** The sweep of what does not move. */
export const STATIONARY: Readonly<Sweep> = new Sweep();

/** Collides two hulls as they are at `time`. */
export function collideAt(
  out: Manifold,
  hulls: Float64Array,
  a: number,
  sweepA: Readonly<Sweep>,
  b: number,
  sweepB: Readonly<Sweep>,
  time: number,
  margin: number,
): void {
  const movedA = sweepA.hullAtTime(hulls, a, time, SCRATCH_HULL.SWEPT_A);
  collide(out, hulls, movedA, sweepB.hullAtTime(hulls, b, time, SCRATCH_HULL.SWEPT_B), margin);
}

/**
 * The first time at which the separation is closing and is down to `target`, give or take
 * `tolerance`. The manifold must be that of the hulls at the start, and is left as that of the
 * impact.
 */
export function timeOfImpact(
  manifold: Manifold,
  hulls: Float64Array,
  a: number,
  sweepA: Readonly<Sweep>,
  b: number,
  sweepB: Readonly<Sweep>,
  target: number,
  tolerance: number,
  iterations = MAX_ITERATIONS,
): number {
  const angularTravel = sweepA.angularTravel(hulls, a) + sweepB.angularTravel(hulls, b);
  const dx = sweepA.dx - sweepB.dx, dy = sweepA.dy - sweepB.dy;
  let time = 0;
  for (let i = 0; i < iterations; i++) {
    const approach = manifold.normalX * dx + manifold.normalY * dy + angularTravel;
    const distance = manifold.separation - target;
    // Less than half a unit is what rounding leaves of a movement along a face.
    if (approach <= 0.5) return NO_IMPACT;
    if (distance <= tolerance) break;
    const advance = distance * SWEEP_END / approach;
    if (advance > SWEEP_END - time) return NO_IMPACT;
    time += advance | 0;
    collideAt(manifold, hulls, a, sweepA, b, sweepB, time, NO_POINTS);
  }
  return time;
}
