/**
 * A shape's entry in the broad phase.
 *
 * @module
 */

/** What the broad phase knows of a shape. */
export const PROXY = {
  /** The `AABB` of all that it may touch in this step. */
  REACH: 0,
  /** Bits of `PROXY_IS`, under the shape's group in the upper half. */
  FLAGS: 4,
  /** Its body's index, and that body's motion in this step. */
  BODY: 5,
  MOTION: 6,
  /** As the shape's row has them, so that a step need not read that too. */
  FILTER: 7,
  HANDLE: 8,
  MATERIAL: 9,
  SURFACE_SPEED: 10,
  /** How far its core reaches from its body's centre of mass. */
  EXTENT: 11,
  /** The radius of a circle within it. */
  INNER_RADIUS: 12,
  /** At most how far a point of it would go in this step, and how much of that is by rotation. */
  TRAVEL: 13,
  ANGULAR_TRAVEL: 14,
  /** If it is moving, the head of its list in `pairs.ts`. */
  NEIGHBOURS: 15,
  /** The `AABB` of the shape itself. */
  BOUNDS: 16,
  STRIDE: 20,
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
  return (index & 0xffff) * 20;
}
