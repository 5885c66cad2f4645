/**
 * Functions of plain numbers that give the same bits on every machine, which `Math.sin`, `**` and
 * their kin do not. They use only operations that ECMAScript defines exactly, and treat NaN,
 * infinities and signed zeros as `Math` does. An ulp is the gap between neighbouring doubles.
 *
 * @module
 */
export { cos, sin, tan } from "./elementary/circular.ts";
export { exp, log, pow } from "./elementary/exponential.ts";
export { hypot } from "./elementary/hypot.ts";
export { acos, asin, atan, atan2 } from "./elementary/inverse_circular.ts";
export { clamp, lerp, moveToward, PI, TAU, turnToward, wrapAngle } from "./elementary/scalar.ts";
