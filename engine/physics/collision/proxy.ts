/**
 * A shape's entry in the broad phase.
 *
 * @module
 */

/** What the broad phase knows of a shape, after the four words of its tight `AABB`. */
export const PROXY = {
  /** Bits of `PROXY_IS`. */
  FLAGS: 4,
  /** How far outside the shape its tight AABB lies. */
  MARGIN: 5,
  /** The head of its list of candidate pairs, with shapes of lower index. */
  CANDIDATES: 6,
  /** Set during `findPairs` if an awake shape may be among them. */
  NEAR_AWAKE: 7,
  STRIDE: 8,
} as const;

/** Bits of a proxy's flags. */
export const PROXY_IS = {
  /** Its body was not awake at its last update, so it needs no other until that changes. */
  INACTIVE: 1,
  STATIC: 2,
  /** It may pass through something in this step. */
  FAST: 4,
  /** An awake, solid circle about its centre of mass, which makes no events. */
  SIMPLE_CIRCLE: 8,
} as const;
