// Sine, cosine and tangent: the angle is reduced to within π/4 of an axis, where a series is short.
import { TAU } from "./scalar.ts";

// π/2 in pieces. The first three have 33 bits, so their products with a count under 2^20 are exact.
const QUARTER_1 = 1.5707963267341256;
const QUARTER_2 = 6.077100506303966e-11;
const QUARTER_3 = 2.0222662487111665e-21;
const QUARTER_4 = 8.4784276603689e-32;
const MAX_EXACT_RADIANS = 1e6;

/**
 * The sine of an angle in radians, within 1 ulp. An angle beyond a million is first taken modulo
 * `TAU`, which moves it by less than its own rounding.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { math } from "@tickwire/tickwire";
 *
 * assertEquals(math.sin(math.PI / 2), 1);
 * ```
 */
export function sin(radians: number): number {
  return radians === 0 ? radians : shiftedSine(radians, 0);
}

/**
 * The cosine of an angle in radians, within 1 ulp. Huge angles are treated as in `sin`.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { math } from "@tickwire/tickwire";
 *
 * assertEquals(math.cos(math.PI), -1);
 * ```
 */
export function cos(radians: number): number {
  return shiftedSine(radians, 1);
}

/**
 * The tangent of an angle in radians, within 2 ulps. Huge angles are treated as in `sin`.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { math } from "@tickwire/tickwire";
 *
 * assertEquals(math.tan(math.PI / 4).toFixed(9), "1.000000000");
 * ```
 */
export function tan(radians: number): number {
  if (radians === 0) return radians;
  const { quarters, head, tail } = reduce(radians), z = head * head;
  // Lambert's continued fraction: tan r = r / (1 - w), where w = z / (3 - z / (5 - ... z / 19)).
  // Its part from 5 onward is multiplied out.
  const above = 43648605 - z * (1969110 - z * (21450 - z * 52));
  const below = 218243025 - z * (16081065 - z * (289575 - z * (1430 - z)));
  const w = z / (3 - z * above / below);
  if (quarters & 1) return (w - 1 + tail * (head + (1 - w) * (1 - w) / head)) / head;
  const excess = head * w / (1 - w), rough = head + excess;
  return head + (excess + tail * (1 + rough * rough));
}

/** The sine of `radians + shift * π/2`. */
function shiftedSine(radians: number, shift: number): number {
  const { quarters, head, tail } = reduce(radians), quadrant = quarters + shift;
  const size = quadrant & 1 ? cosineSeries(head, tail) : sineSeries(head, tail);
  return size * (1 - (quadrant & 2));
}

/** Cody and Waite's reduction: the angle is `quarters * π/2 + head + tail`. */
function reduce(radians: number): { quarters: number; head: number; tail: number } {
  const x = Math.abs(radians) <= MAX_EXACT_RADIANS ? radians : radians % TAU;
  const quarters = Math.floor(x * (2 / Math.PI) + 0.5);
  const first = x - quarters * QUARTER_1;
  const second = first - quarters * QUARTER_2;
  const third = second - quarters * QUARTER_3;
  const lost = (first - second - quarters * QUARTER_2) + (second - third - quarters * QUARTER_3) -
    quarters * QUARTER_4;
  const head = third + lost;
  return { quarters: quarters | 0, head, tail: third - head + lost };
}

/** Taylor's series to the 17th power, summed in pairs that the processor can work on at once. */
function sineSeries(head: number, tail: number): number {
  const z = head * head, zz = z * z;
  const high = (1 / 120 - z * (1 / 5040)) + zz * (1 / 362880 - z * (1 / 39916800)) +
    zz * zz * (1 / 6227020800 - z * (1 / 1307674368000) + zz * (1 / 355687428096000));
  return head + (head * z * (z * high - 1 / 6) + tail * (1 - z / 2));
}

/** Taylor's series to the 16th power. What `1 - z / 2` loses by rounding is put back. */
function cosineSeries(head: number, tail: number): number {
  const z = head * head, zz = z * z, rough = 1 - z / 2;
  const high = (1 / 24 - z * (1 / 720)) + zz * (1 / 40320 - z * (1 / 3628800)) +
    zz * zz * (1 / 479001600 - z * (1 / 87178291200) + zz * (1 / 20922789888000));
  return rough + (1 - rough - z / 2 + (zz * high - head * tail));
}
