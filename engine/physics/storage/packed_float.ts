/**
 * Inverse masses and inertias span more than fixed point can hold, so the block keeps each as a
 * float of our own: a mantissa above a 7-bit exponent.
 *
 * @module
 */
import { round } from "./numbers.ts";

const EXPONENT_BITS = 7, EXPONENT_MASK = (1 << EXPONENT_BITS) - 1;
const LEAST_EXPONENT = -64;
const MANTISSA_LIMIT = 1 << 22;
/**
 * The power of two for each stored exponent. They are made by doubling, since `**` may be inexact.
 */
const POWERS = new Float64Array(1 << EXPONENT_BITS);
POWERS[0] = 1 / 0x1_0000_0000_0000_0000;
for (let i = 1; i < POWERS.length; i++) POWERS[i] = 2 * POWERS[i - 1];

/** Packs `values[at]` as a 22-bit integer and its own shift, for inverse masses and inertias. */
export function pack(values: Float64Array, at: number): number {
  let exponent = -LEAST_EXPONENT;
  while (exponent < POWERS.length - 1 && values[at] >= MANTISSA_LIMIT * POWERS[exponent]) {
    exponent++;
  }
  while (exponent > 0 && values[at] < MANTISSA_LIMIT * POWERS[exponent - 1]) exponent--;
  return round(values[at] / POWERS[exponent]) << EXPONENT_BITS | exponent;
}

/** The number that `pack` packed. */
export function unpack(word: number): number {
  return (word >> EXPONENT_BITS) * POWERS[word & EXPONENT_MASK];
}
