/**
 * A shape's entry in the broad phase.
 *
 * @module
 */

/** What the broad phase knows of a shape. */
export const PROXY = {
  /** The `AABB` of all that it may touch in this step. */
  REACH: 0,
  /** The `AABB` of the shape itself. */
  BOUNDS: 4,
  /** Bits of `PROXY_IS`. */
  FLAGS: 8,
  /** Its body's index, and that body's motion in this step. */
  BODY: 9,
  MOTION: 10,
  /** The radius of a circle within it. */
  INNER_RADIUS: 11,
  /** At most how far a point of it would go in this step, and how much of that is by rotation. */
  TRAVEL: 12,
  ANGULAR_TRAVEL: 13,
  /** If it is moving, the head of its list in `pairs.ts`. */
  NEIGHBOURS: 14,
  STRIDE: 16,
} as const;

/** Bits of a proxy's flags. A shape that is gone or switched off has none. */
export const PROXY_IS = {
  PRESENT: 1,
  STATIC: 2,
  DYNAMIC: 4,
  SENSOR: 8,
  REPORTING: 16,
  ONE_WAY: 32,
  /** A circle about its body's centre of mass, so that r × n is 0 at every contact. */
  DISC: 64,
  /** This step moves its body. */
  MOVING: 128,
  /** It moves so far in this step that it might pass through something. */
  FAST: 256,
  /** It is a character that a dynamic body carries in this step. */
  RIDING: 512,
  /** Its body is dynamic, and a bullet. */
  BULLET: 1024,
} as const;

/** The address of the proxy of the shape with an index. */
export function proxyAt(index: number): number {
  return index * 16;
}
