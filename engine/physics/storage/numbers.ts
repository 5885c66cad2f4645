/**
 * The arithmetic of a step.
 *
 * The block holds 32-bit fixed-point integers. Working values need more room, so they are doubles
 * in the block's own units: lengths in 1/65,536 m, with angles in radians. They are rounded when
 * they go back. In between a formula uses only + - * / and the square root, which the language
 * defines to the bit. The order of those operations is part of the result: `a * b * c` may not
 * become `a * (b * c)`.
 *
 * Engines box a double that crosses a call, unless it is a small integer, and only a function of
 * one short expression is sure to be inlined. So all others exchange doubles through arrays and
 * records, never as arguments or results. For the same reason the shortest functions here spell
 * their constants out: reading a name takes more of the inliner's budget.
 *
 * @module
 */

/** 1 in Q16: a metre, or a metre a second. */
export const UNIT = 1 << 16;
/** 1 in Q30. */
export const Q30 = 1 << 30;

/**
 * No address has other bits. Masking one changes nothing, but tells the compiler that adding an
 * offset to it cannot overflow, which saves it three instructions at each read.
 */
export const ADDRESS_MASK = (1 << 28) - 1;

/** The nearest integer, with ties to even, for |x| < 2^51. A sum with 1.5 × 2^52 has no fraction. */
export function round(x: number): number {
  return x + 0x18_0000_0000_0000 - 0x18_0000_0000_0000;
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

/** max + min / 2: at least the length of the 32-bit vector (x, y), and at most 12% more. */
export function lengthBound(x: number, y: number): number {
  const a = Math.abs(x), b = Math.abs(y);
  return a > b ? a + (b >> 1) : b + (a >> 1);
}
