// Exponentials, logarithms and powers. A power is exp(y log x), which magnifies the logarithm's error
// up to 745 times, so both halves work to more bits than a double has.
import { exponentOf, isNegative, powerOfTwo, productError } from "./doubles.ts";

// The heads are multiples of 2^-40, so that `exponent * LN2_HEAD + LOG_HEADS[i]` is exact.
const LN2_HEAD = 0.6931471805601177;
const LN2_TAIL = -1.7239444525614835e-13;

// log(i / 16), for i from 12 to 23.
const FIRST_SIXTEENTH = 12;
const LOG_HEADS = [
  -0.2876820724513891,
  -0.2076393647785153,
  -0.13353139262471814,
  -0.06453852113736502,
  0.0,
  0.06062462181671435,
  0.11778303565643,
  0.17185025692651834,
  0.22314355131402408,
  0.27193371548401046,
  0.3184537311180975,
  0.3629054936891407,
];
const LOG_TAILS = [
  -3.918237769963822e-13,
  2.707990980384746e-13,
  1.9551393909415374e-13,
  -2.0614806739842207e-13,
  0.0,
  -2.795098818345971e-13,
  -4.654729747598445e-14,
  1.4088127937111135e-13,
  1.856757095979601e-13,
  -3.687042831583768e-13,
  4.3712191957429144e-13,
  2.2774076114039556e-13,
];

/** Beyond this, e^x overflows and e^-x is zero. */
const MAX_LOG = 746;
const MIN_NORMAL = 2.2250738585072014e-308;
/** 1.5 * 2^27. Adding it and taking it away rounds a small number to a multiple of 2^-25. */
const ROUNDER = 0xc000000;

/**
 * e to the power of `x`, within 1 ulp.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { math } from "@tickwire/tickwire";
 *
 * const drag = 2, dt = 1 / 60;
 * assertEquals((10 * math.exp(-drag * dt)).toFixed(3), "9.672");
 * ```
 */
export function exp(x: number): number {
  return extendedExp(x, 0);
}

/**
 * The natural logarithm, within 1 ulp. It is -Infinity at zero, and NaN below.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { math } from "@tickwire/tickwire";
 *
 * assertEquals(math.log(Math.E), 1);
 * ```
 */
export function log(x: number): number {
  if (x > 0 && x < Infinity) return extendedLog(x).head;
  return x === 0 ? -Infinity : x > 0 ? x : NaN;
}

/**
 * `base` to the power of `exponent`, within 1 ulp: use it in place of `**`. A result that a double
 * can hold is exact. A negative base needs a whole exponent, or the result is NaN.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { math } from "@tickwire/tickwire";
 *
 * assertEquals(math.pow(10, 3), 1000);
 * ```
 */
export function pow(base: number, exponent: number): number {
  if (exponent === 0) return 1;
  // These three are one operation each, and so are rounded correctly.
  if (exponent === 2) return base * base;
  if (exponent === -1) return 1 / base;
  if (exponent === 0.5 && base > 0) return Math.sqrt(base);

  const size = positivePow(Math.abs(base), exponent);
  if (!isNegative(base)) return size;
  if (Math.floor(exponent) !== exponent) return base === 0 || base === -Infinity ? size : NaN;
  return Math.abs(exponent % 2) === 1 ? -size : size;
}

function positivePow(base: number, exponent: number): number {
  if (!(base > 0 && base < Infinity)) return exp(exponent * log(base));
  // 1 for any finite exponent, however large, and NaN for the others.
  if (base === 1) return 1 + 0 * exponent;
  const { head, tail } = extendedLog(base);
  return extendedExp(exponent * head, productError(exponent, head) + exponent * tail);
}

/** e^(head + tail) = 2^k * e^coarse * e^fine, where `coarse` is within log(2) / 2 of zero. */
function extendedExp(head: number, tail: number): number {
  if (!(Math.abs(head) < MAX_LOG)) return head < 0 ? 0 : head * Infinity;
  const k = Math.floor(head * (1 / LN2_HEAD) + 0.5) | 0, reduced = head - k * LN2_HEAD;
  const coarse = reduced + ROUNDER - ROUNDER, fine = reduced - coarse + (tail - k * LN2_TAIL);

  // Taylor's series to the 14th power. `coarse` has so few bits that the first terms are exact.
  const z = coarse * coarse, zz = z * z, exact = 1 + coarse + z / 2;
  const odd = 1 / 120 + z * (1 / 5040) +
    zz * (1 / 362880 + z * (1 / 39916800) + zz * (1 / 6227020800));
  const even = 1 / 24 + z * (1 / 720) +
    zz * (1 / 40320 + z * (1 / 3628800) + zz * (1 / 479001600 + z * (1 / 87178291200)));
  const rest = z * coarse * (1 / 6) + zz * (even + coarse * odd);
  const mantissa = exact + (rest + (exact + rest) * (fine + fine * fine / 2));
  // In two steps, since 2^k alone may be out of range when the result is not.
  return mantissa * powerOfTwo(k >> 1) * powerOfTwo(k - (k >> 1));
}

/** The logarithm of a positive, finite x, to about 64 bits. */
function extendedLog(x: number): { head: number; tail: number } {
  // x = 2^exponent * mantissa. The mantissa is from 0.72 to 1.44, so nothing cancels near x = 1.
  const shift = x < MIN_NORMAL ? 64 : x > 1e300 ? -64 : 0;
  const normal = shift === 0 ? x : x * powerOfTwo(shift), scale = exponentOf(normal * 1.39);
  const mantissa = normal * powerOfTwo(-scale), exponent = scale - shift;

  // log(mantissa) = log(base) + 2 atanh(s), where s = (mantissa - base) / (mantissa + base).
  const sixteenths = (mantissa * 16 + 0.5) | 0, base = sixteenths / 16, gap = mantissa - base;
  const inverse = 1 / (mantissa + base),
    sHead = Math.fround(gap * inverse),
    gapHead = Math.fround(gap);
  const sTail = (gap - 2 * base * sHead - gapHead * sHead - (gap - gapHead) * sHead) * inverse;
  const s = sHead + sTail, z = s * s;
  const series = s * z * (2 / 3 + z * (2 / 5 + z * (2 / 7) + z * z * (2 / 9 + z * (2 / 11))));

  const i = sixteenths - FIRST_SIXTEENTH, known = exponent * LN2_HEAD + LOG_HEADS[i];
  const rough = known + 2 * sHead;
  const rest = known - rough + 2 * sHead + (exponent * LN2_TAIL + LOG_TAILS[i]) + 2 * sTail +
    series;
  const head = rough + rest;
  return { head, tail: rough - head + rest };
}
