/**
 * Fixed-point arithmetic and trigonometry, as game authors see them.
 *
 * @module
 */
export { abs, add, clamp, div, lerp, max, min, mul, neg, scale, sqrt, sub } from "./fixed.ts";
export { ONE, toFloat, toInt, ZERO } from "./fixed.ts";
export { atan2, cos, PI, sin } from "./trig.ts";
