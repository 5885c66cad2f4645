import { type Fixed, fixed } from "./fixed.ts";

/** π to the nearest step, 205,887 raw: half a turn in radians. */
export const PI: Fixed = /* @__PURE__ */ fixed(Math.PI);

// The series run in Q26, where every product is a whole number under 2^53 and so exact.
const Q26 = 1 << 26;
/** Q26 has 10 bits more than Q16, and Q36 has 10 more again. */
const EXTRA_BITS = 10, EXTRA = 1 << EXTRA_BITS;
const HALF_PI_Q26 = Math.round(Math.PI / 2 * Q26);
/** An angle may be 20,000 quarter turns, and the error in this is multiplied by as many. */
const HALF_PI_Q36 = Math.round(Math.PI / 2 * Q26 * EXTRA);
/** tan(π/8) = √2 − 1. */
const TAN_EIGHTH_PI_Q26 = Math.round((Math.sqrt(2) - 1) * Q26);

function mulQ26(a: number, b: number): number {
  return (a * b * (1 / Q26)) | 0;
}

/** Rounds half away from zero, so that the sine stays odd. */
function fromQ26(q26: number): Fixed {
  const half = EXTRA / 2;
  return (q26 < 0 ? -((half - q26) >> EXTRA_BITS) | 0 : (q26 + half) >> EXTRA_BITS) as Fixed;
}

/** sin(angle + quarters·π/2): Taylor's series about the nearest multiple of π/2. */
function shiftedSine(angle: Fixed, quarters: number): Fixed {
  const q36 = angle * EXTRA * EXTRA, nearest = Math.round(q36 / HALF_PI_Q36);
  const x = ((q36 - nearest * HALF_PI_Q36) / EXTRA) | 0;
  const quadrant = (nearest + quarters) & 3;
  const square = mulQ26(x, x);
  // Horner's rule, for cos x up to x^8 or (sin x) / x up to x^8.
  let sum = Q26;
  for (let n = quadrant & 1 ? 8 : 9; n > 1; n -= 2) {
    sum = Q26 - ((mulQ26(square, sum) / (n * (n - 1))) | 0);
  }
  const value = quadrant & 1 ? sum : mulQ26(x, sum);
  return fromQ26(quadrant & 2 ? -value : value);
}

/**
 * The sine of any angle in radians, within 1/65,536.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { fx } from "@tickwire/tickwire";
 *
 * assertEquals(fx.sin(fx.scale(fx.PI, 1, 2)), fx.ONE);
 * ```
 */
export function sin(angle: Fixed): Fixed {
  return shiftedSine(angle, 0);
}

/**
 * The cosine of any angle in radians, within 1/65,536.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { fixed, fx } from "@tickwire/tickwire";
 *
 * assertEquals(fx.cos(fx.PI), fixed(-1));
 * ```
 */
export function cos(angle: Fixed): Fixed {
  return shiftedSine(angle, 1);
}

/**
 * The angle of (x, y) from -π to π, within 1/65,536. Zero at the origin.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { fixed, fx } from "@tickwire/tickwire";
 *
 * assertEquals(fx.atan2(fx.ZERO, fixed(-3)), fx.PI);
 * ```
 */
export function atan2(y: Fixed, x: Fixed): Fixed {
  const long = Math.max(Math.abs(x), Math.abs(y));
  const short = Math.min(Math.abs(x), Math.abs(y));
  const ratio = (short / long * Q26) | 0;
  // The series is slow near 1, so steeper ratios are measured from π/4.
  const steep = ratio > TAN_EIGHTH_PI_Q26;
  const t = steep ? ((ratio - Q26) * Q26 / (ratio + Q26)) | 0 : ratio;
  const square = mulQ26(t, t);
  // atan t = t − t³/3 + t⁵/5 − … up to t^13.
  let sum = 0;
  for (let n = 13; n > 0; n -= 2) sum = ((Q26 / n) | 0) - mulQ26(square, sum);
  let angle = mulQ26(t, sum) + (steep ? HALF_PI_Q26 >> 1 : 0);
  if (Math.abs(y) > Math.abs(x)) angle = HALF_PI_Q26 - angle;
  if (x < 0) angle = 2 * HALF_PI_Q26 - angle;
  return fromQ26(y < 0 ? -angle : angle);
}
