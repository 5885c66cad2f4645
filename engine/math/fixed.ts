/**
 * Q16.16 arithmetic: -32,768 to 32,767.99998 in steps of 1/65,536.
 *
 * Products and quotients round toward zero, so they drift in neither direction. A result that does
 * not fit wraps like any 32-bit integer, alike on every machine.
 *
 * @module
 */
import { wrap } from "./wrap.ts";

/** A Q16.16 number. The brand keeps it apart from a plain integer; `<` and `===` work as usual. */
export type Fixed = number & { readonly __fixed: true };

/** 0. */
export const ZERO = 0 as Fixed;
/** 1. */
export const ONE = 65536 as Fixed;

/** Converts a decimal to the nearest fixed-point number. Throws where it has none. */
export function fixed(value: number): Fixed {
  const raw = Math.round(value * ONE);
  if ((raw | 0) !== raw) {
    throw new RangeError(`${value} is not a fixed-point number: the range is -32768 to 32767.`);
  }
  return (raw | 0) as Fixed;
}

/** The value as an ordinary number, for drawing and logs. */
export function toFloat(a: Fixed): number {
  return a / ONE;
}

/** The greatest integer that is not above `a`. */
export function toInt(a: Fixed): number {
  return a >> 16;
}

/** `a + b`. */
export function add(a: Fixed, b: Fixed): Fixed {
  return wrap(a + b);
}

/** `a - b`. */
export function sub(a: Fixed, b: Fixed): Fixed {
  return wrap(a - b);
}

/** `-a`. */
export function neg(a: Fixed): Fixed {
  return wrap(0 - a);
}

/** `|a|`. */
export function abs(a: Fixed): Fixed {
  return wrap(Math.abs(a));
}

/** `a * b`. Exact whenever the result fits, since the product is then under 2^47. */
export function mul(a: Fixed, b: Fixed): Fixed {
  return wrap(a * b * (1 / ONE));
}

/** `a / b`. Dividing by zero gives zero. */
export function div(a: Fixed, b: Fixed): Fixed {
  return wrap(a * ONE / b);
}

/** `a * numerator / denominator` for plain integers, rounded once. */
export function scale(a: Fixed, numerator: number, denominator = 1): Fixed {
  return wrap(a * numerator / denominator);
}

/** The lesser of two. */
export function min(a: Fixed, b: Fixed): Fixed {
  return a < b ? a : b;
}

/** The greater of two. */
export function max(a: Fixed, b: Fixed): Fixed {
  return a > b ? a : b;
}

/** `a`, kept from `low` to `high`. */
export function clamp(a: Fixed, low: Fixed, high: Fixed): Fixed {
  return min(max(a, low), high);
}

/** `a` at `t` = 0 and `b` at `t` = 1. Between those it cannot overflow. */
export function lerp(a: Fixed, b: Fixed, t: Fixed): Fixed {
  return wrap(a + Math.trunc((b - a) * t * (1 / ONE)));
}

/** The square root, rounded down. Zero for a negative number. */
export function sqrt(a: Fixed): Fixed {
  return (a > 0 ? integerRoot(a * ONE) | 0 : 0) as Fixed;
}

/** The square root of a whole number, rounded down, whatever the platform's `sqrt` rounds to. */
export function integerRoot(square: number): number {
  const root = Math.floor(Math.sqrt(square));
  if (root * root > square) return root - 1;
  return (root + 1) * (root + 1) <= square ? root + 1 : root;
}
