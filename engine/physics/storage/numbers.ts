/**
 * The arithmetic of a step.
 *
 * The block holds 32-bit integers. Working values need more room, so they are fixed-point numbers
 * of up to 53 bits, held in doubles, of two kinds:
 *
 * - An amount (a length, a velocity, an impulse) is a whole number, rounded by `whole`. Geometry is
 *   in Q16, like the block. The solver is in Q24, which is called fine.
 * - A factor (a cosine, a share of mass) is a Q30 number with its shift already applied, rounded by
 *   `factor`, so that `whole(amount * factor)` is the fixed-point product.
 *
 * Between roundings a formula uses only + - * and /, which every platform computes alike.
 *
 * Engines box a double that crosses a call, unless it is a small integer, and only a function of
 * one short expression is sure to be inlined. So all others exchange factors through arrays and
 * records, never as arguments or results.
 *
 * @module
 */
import { integerRoot } from "../../math/fixed.ts";

/** 1 in Q16: a metre, or a metre a second. */
export const UNIT = 65536;
/** Fine units in a Q16 unit. */
export const FINE = 256;
/** 1 in Q30. */
export const Q30 = 1073741824;

/** 1.5 × 2^52. A sum with it has no bits left for a fraction. */
export const WHOLE = 6755399441055744;

/** The nearest whole number, for |x| < 2^51: `x + WHOLE - WHOLE`. */
export function whole(x: number): number {
  return x + 6755399441055744 - 6755399441055744;
}

/** The nearest multiple of 2^-30, for |x| < 2^21. */
export function factor(x: number): number {
  return x + 6291456 - 6291456;
}

/** A fine amount in Q16. */
export function coarse(amount: number): number {
  return whole(amount * (1 / 256));
}

/** The nearest 32-bit integer. It saturates. */
export function toWord(x: number): number {
  return saturate(whole(x));
}

function saturate(amount: number): number {
  return clamp(amount, -2147483647, 2147483647) | 0;
}

/** `x`, kept from `low` to `high`. */
export function clamp(x: number, low: number, high: number): number {
  return x < low ? low : x > high ? high : x;
}

/** The square root of a whole number, with ten bits of fraction so that normals come out true. */
export function root(square: number): number {
  return integerRoot(square * 1048576) * (1 / 1024);
}

/** A vector, as a length and a direction. */
class Span {
  /** The nearest whole number. */
  length = 0;
  /** Factors. A vector of no length points up. */
  x = 0;
  y = 1;

  /** Becomes the vector of two whole numbers. It is `root` written out, so that nothing is boxed. */
  measure(dx: number, dy: number): void {
    const square = (dx * dx + dy * dy) * 1048576;
    let size = Math.floor(Math.sqrt(square));
    if (size * size > square) size--;
    else if ((size + 1) * (size + 1) <= square) size++;
    this.length = whole(size * (1 / 1024));
    this.x = size > 0 ? factor(dx * 1024 / size) : 0;
    this.y = size > 0 ? factor(dy * 1024 / size) : 1;
  }
}

/** The vector that was measured last. */
export const span = new Span();

/** At least the length of the 32-bit vector (x, y), and at most 12% more. */
export function roughLength(x: number, y: number): number {
  const a = Math.abs(x), b = Math.abs(y);
  return a > b ? a + (b >> 1) : b + (a >> 1);
}

const LEAST_EXPONENT = -64;
const MANTISSA_LIMIT = 1 << 22;
const POWERS = new Float64Array(128);
POWERS[0] = 1 / 4294967296 / 4294967296;
for (let i = 1; i < POWERS.length; i++) POWERS[i] = 2 * POWERS[i - 1];

/** Packs `values[at]` as a 22-bit integer and its own shift, for inverse masses and inertias. */
export function pack(values: Float64Array, at: number): number {
  let exponent = -LEAST_EXPONENT;
  while (exponent < POWERS.length - 1 && values[at] >= MANTISSA_LIMIT * POWERS[exponent]) {
    exponent++;
  }
  while (exponent > 0 && values[at] < MANTISSA_LIMIT * POWERS[exponent - 1]) exponent--;
  return whole(values[at] / POWERS[exponent]) << 7 | exponent;
}

/** The number that `pack` packed. */
export function unpack(word: number): number {
  return (word >> 7) * POWERS[word & 127];
}

/** A rotation, as two factors, followed by a translation. */
export class Pose {
  cos = 1;
  sin = 0;
  x = 0;
  y = 0;

  /** Sets the rotation to a fine angle: Taylor's series for a small part of it, doubled back up. */
  turnBy(angle: number): void {
    let x = angle * (1 / (UNIT * FINE)), halvings = 0;
    for (; Math.abs(x) > 0.125; halvings++) x *= 0.5;
    const square = x * x;
    this.cos = factor(1 - square * (1 / 2 - square * (1 / 24 - square * (1 / 720))));
    this.sin = factor(x * (1 - square * (1 / 6 - square * (1 / 120))));
    for (; halvings > 0; halvings--) {
      const { cos, sin } = this;
      this.cos = factor(cos * cos - sin * sin);
      this.sin = factor(2 * sin * cos);
    }
  }

  /** Sets the rotation to any Q16 angle. */
  turnTo(angle: number): void {
    const twoPi = 105414357.07;
    this.turnBy(whole(angle * FINE - whole(angle * FINE / twoPi) * twoPi));
  }
}
