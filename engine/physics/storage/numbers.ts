/**
 * The arithmetic of a step.
 *
 * The block holds 32-bit integers. Working values need more room, so they are fixed-point numbers
 * of up to 53 bits, held in doubles, of two kinds:
 *
 * - A quantity (a length, a velocity, an impulse) is an integer, rounded by `round`. Geometry is in
 *   Q16, like the block, and the solver in Q24.
 * - A coefficient (a cosine, a ratio of masses) is a multiple of 2^-30, rounded by `roundQ30`, so
 *   that `round(quantity * coefficient)` is the fixed-point product.
 *
 * Between roundings a formula uses only + - * and /, which every platform computes alike. The order
 * of those operations is part of the result: `a * b * c` may not become `a * (b * c)`.
 *
 * Engines box a double that crosses a call, unless it is a small integer, and only a function of
 * one short expression is sure to be inlined. So all others exchange coefficients through arrays
 * and records, never as arguments or results. For the same reason the shortest functions here spell
 * their constants out: reading a name takes more of the inliner's budget.
 *
 * @module
 */
import { integerRoot } from "../../math/fixed.ts";

/** 1 in Q16: a metre, or a metre a second. */
export const UNIT = 1 << 16;
/** Multiplies a Q16 number into Q24. */
export const Q16_TO_Q24 = 1 << 8;
/** 1 in Q24. */
export const Q24 = UNIT * Q16_TO_Q24;
/** 1 in Q30. */
export const Q30 = 1 << 30;

/** 1.5 × 2^52. A sum with it has no bits left for a fraction, so adding it rounds. */
export const ROUNDING_MAGIC = 0x18_0000_0000_0000;

/**
 * The nearest integer, with ties to even, for |x| < 2^51: `x + ROUNDING_MAGIC - ROUNDING_MAGIC`.
 */
export function round(x: number): number {
  return x + 0x18_0000_0000_0000 - 0x18_0000_0000_0000;
}

/** The nearest multiple of 2^-30, for |x| < 2^21. The constant is `ROUNDING_MAGIC` / 2^30. */
export function roundQ30(x: number): number {
  return x + 0x60_0000 - 0x60_0000;
}

/** A Q24 quantity in Q16. */
export function toQ16(quantity: number): number {
  return round(quantity * (1 / 256));
}

/** The nearest 32-bit integer. It saturates. */
export function toWord(x: number): number {
  return saturate(round(x));
}

function saturate(quantity: number): number {
  return clamp(quantity, -0x7fffffff, 0x7fffffff) | 0;
}

/** `x`, kept from `low` to `high`. */
export function clamp(x: number, low: number, high: number): number {
  return x < low ? low : x > high ? high : x;
}

/** The square root of an integer, with ten bits of fraction so that normals come out true. */
export function squareRoot(square: number): number {
  return integerRoot(square * (1024 * 1024)) * (1 / 1024);
}

/** A vector as a length and a direction. */
class Normalized {
  /** The nearest integer. */
  length = 0;
  /** A unit vector. One of no length points up. */
  x = 0;
  y = 1;

  /**
   * Becomes the vector of two whole numbers. It is `squareRoot` written out, so that nothing is
   * boxed.
   */
  set(dx: number, dy: number): void {
    const square = (dx * dx + dy * dy) * (1024 * 1024);
    let scaledLength = Math.floor(Math.sqrt(square));
    if (scaledLength * scaledLength > square) scaledLength--;
    else if ((scaledLength + 1) * (scaledLength + 1) <= square) scaledLength++;
    this.length = round(scaledLength * (1 / 1024));
    this.x = scaledLength > 0 ? roundQ30(dx * 1024 / scaledLength) : 0;
    this.y = scaledLength > 0 ? roundQ30(dy * 1024 / scaledLength) : 1;
  }
}

/** The vector that was normalized last. */
export const normalized = new Normalized();

/** max + min / 2: at least the length of the 32-bit vector (x, y), and at most 12% more. */
export function lengthBound(x: number, y: number): number {
  const a = Math.abs(x), b = Math.abs(y);
  return a > b ? a + (b >> 1) : b + (a >> 1);
}
