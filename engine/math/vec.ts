/**
 * Arithmetic on fixed-point vectors, as game authors see it. A function that makes a vector writes
 * it to `out`, which may be one of its arguments, so that a step allocates nothing.
 *
 * @module
 */
export { add, copy, fromAngle, limit, scale, set, sub, withLength } from "./vector.ts";
export { angle, distance, dot, length, within } from "./vector.ts";
