import type { Fixed } from "./fixed.ts";

/** π. */
export const PI = 205887 as Fixed;

// The series run in Q26, where every product is a whole number under 2^53 and so exact.
const Q26 = 67108864;
const HALF_PI_Q26 = 105414357;
const HALF_PI_Q36 = 107944301636;
const TAN_EIGHTH_PI_Q26 = 27797402;

function times(a: number, b: number): number {
  return (a * b * (1 / Q26)) | 0;
}

function toFixed(q26: number): Fixed {
  return (q26 < 0 ? -((512 - q26) >> 10) | 0 : (q26 + 512) >> 10) as Fixed;
}

/** sin(angle + quarters·π/2): Taylor's series about the nearest multiple of π/2. */
function sineAhead(angle: Fixed, quarters: number): Fixed {
  const nearest = Math.round(angle * 1048576 / HALF_PI_Q36);
  const x = ((angle * 1048576 - nearest * HALF_PI_Q36) / 1024) | 0;
  const quadrant = (nearest + quarters) & 3;
  const square = times(x, x);
  let sum = Q26;
  for (let n = quadrant & 1 ? 8 : 9; n > 1; n -= 2) {
    sum = Q26 - ((times(square, sum) / (n * (n - 1))) | 0);
  }
  const value = quadrant & 1 ? sum : times(x, sum);
  return toFixed(quadrant & 2 ? -value : value);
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
  return sineAhead(angle, 0);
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
  return sineAhead(angle, 1);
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
  const square = times(t, t);
  let sum = 0;
  for (let n = 13; n > 0; n -= 2) sum = ((Q26 / n) | 0) - times(square, sum);
  let angle = times(t, sum) + (steep ? HALF_PI_Q26 >> 1 : 0);
  if (Math.abs(y) > Math.abs(x)) angle = HALF_PI_Q26 - angle;
  if (x < 0) angle = 2 * HALF_PI_Q26 - angle;
  return toFixed(y < 0 ? -angle : angle);
}
