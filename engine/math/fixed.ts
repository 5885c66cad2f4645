/**
 * Q16.16 arithmetic: -32,768 to 32,767.99998 in steps of 1/65,536.
 *
 * Products and quotients round toward zero, so they drift in neither direction. A result that does
 * not fit wraps like any 32-bit integer, alike on every machine.
 *
 * @module
 */
import type { Fixed, Ordinary, Zero } from "./fixed_type.ts";
import { wrap } from "./wrap.ts";

export type { Fixed, Ordinary, Zero };

/** Zero, typed as fixed point. */
export const ZERO = 0 as Fixed & Zero;
/** One, which as a raw integer is 65,536. */
export const ONE = (1 << 16) as Fixed;

/**
 * Converts a decimal to the nearest fixed-point number. Throws where it has none.
 *
 * ```ts
 * import { assertEquals, assertThrows } from "@std/assert";
 * import { fixed } from "@tickwire/tickwire";
 *
 * assertEquals(fixed(1.5), 98304);
 * assertThrows(() => fixed(40000), RangeError);
 * ```
 */
export function fixed(value: Ordinary | Zero): Fixed {
  const raw = Math.round(value as number * ONE);
  if ((raw | 0) !== raw) {
    throw new RangeError(`${value} is not a fixed-point number: the range is -32768 to 32767.`);
  }
  return (raw | 0) as Fixed;
}

/**
 * The value as an ordinary number, for drawing and logs.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { fixed, fx } from "@tickwire/tickwire";
 *
 * assertEquals(fx.toFloat(fixed(2.25)), 2.25);
 * ```
 */
export function toFloat(a: Fixed): number {
  return a / ONE;
}

/**
 * The greatest integer that is not above `a`.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { fixed, fx } from "@tickwire/tickwire";
 *
 * assertEquals(fx.toInt(fixed(-2.5)), -3);
 * ```
 */
export function toInt(a: Fixed): number {
  return a >> 16;
}

/**
 * `a + b`. It wraps past ±32,768, which the sync test reports.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { fixed, fx } from "@tickwire/tickwire";
 *
 * assertEquals(fx.add(fixed(1.5), fx.ONE), fixed(2.5));
 * ```
 */
export function add(a: Fixed, b: Fixed): Fixed {
  return wrap(a + b);
}

/**
 * `a - b`. It wraps past ±32,768, which the sync test reports.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { fixed, fx } from "@tickwire/tickwire";
 *
 * assertEquals(fx.sub(fixed(1.5), fx.ONE), fixed(0.5));
 * ```
 */
export function sub(a: Fixed, b: Fixed): Fixed {
  return wrap(a - b);
}

/**
 * `-a`, and never the negative zero that the operator can give.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { fixed, fx } from "@tickwire/tickwire";
 *
 * assertEquals(fx.neg(fx.ONE), fixed(-1));
 * ```
 */
export function neg(a: Fixed): Fixed {
  return wrap(0 - a);
}

/**
 * `|a|`. Only -32,768 has none that fits, and stays as it is.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { fixed, fx } from "@tickwire/tickwire";
 *
 * assertEquals(fx.abs(fixed(-2)), fixed(2));
 * ```
 */
export function abs(a: Fixed): Fixed {
  return wrap(Math.abs(a));
}

/**
 * `a * b`. Exact whenever the result fits, since the product is then under 2^47.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { fixed, fx } from "@tickwire/tickwire";
 *
 * assertEquals(fx.mul(fixed(1.5), fixed(-4)), fixed(-6));
 * ```
 */
export function mul(a: Fixed, b: Fixed): Fixed {
  return wrap(a * b * (1 / ONE));
}

/**
 * `a / b`. Dividing by zero gives zero.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { fixed, fx } from "@tickwire/tickwire";
 *
 * assertEquals(fx.div(fixed(3), fixed(4)), fixed(0.75));
 * ```
 */
export function div(a: Fixed, b: Fixed): Fixed {
  return wrap(a * ONE / b);
}

/**
 * `a * numerator / denominator`, rounded once, for a ratio of two `Fixed`.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { fixed, fx } from "@tickwire/tickwire";
 *
 * assertEquals(fx.scale(fixed(400), fixed(100), fixed(125)), fixed(320));
 * ```
 */
export function scale(a: Fixed, numerator: number, denominator: number | undefined): Fixed;
/**
 * `a * numerator / denominator` for plain integers, rounded once. To multiply by a `Fixed`, use `mul`.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { fixed, fx } from "@tickwire/tickwire";
 *
 * assertEquals(fx.scale(fixed(30000), 2, 3), fixed(20000));
 * ```
 */
export function scale(a: Fixed, numerator: Ordinary | Zero, denominator?: number): Fixed;
export function scale(a: Fixed, numerator: number | Zero, denominator = 1): Fixed {
  return wrap(a * (numerator as number) / denominator);
}

/**
 * The lesser of two: `Math.min` that keeps the type.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { fixed, fx } from "@tickwire/tickwire";
 *
 * assertEquals(fx.min(fixed(2), fx.ONE), fx.ONE);
 * ```
 */
export function min(a: Fixed, b: Fixed): Fixed {
  return a < b ? a : b;
}

/**
 * The greater of two: `Math.max` that keeps the type.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { fixed, fx } from "@tickwire/tickwire";
 *
 * assertEquals(fx.max(fixed(-2), fx.ZERO), fx.ZERO);
 * ```
 */
export function max(a: Fixed, b: Fixed): Fixed {
  return a > b ? a : b;
}

/**
 * `a`, kept from `low` to `high`.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { fixed, fx } from "@tickwire/tickwire";
 *
 * assertEquals(fx.clamp(fixed(7), fx.ZERO, fx.ONE), fx.ONE);
 * ```
 */
export function clamp(a: Fixed, low: Fixed, high: Fixed): Fixed {
  return min(max(a, low), high);
}

/**
 * `a` at `t` = 0 and `b` at `t` = 1. Between those it cannot overflow.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { fixed, fx } from "@tickwire/tickwire";
 *
 * assertEquals(fx.lerp(fixed(10), fixed(20), fixed(0.25)), fixed(12.5));
 * ```
 */
export function lerp(a: Fixed, b: Fixed, t: Fixed): Fixed {
  return wrap(a + Math.trunc((b - a) * t * (1 / ONE)));
}

/**
 * The square root, rounded down. Zero for a negative number.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { fixed, fx } from "@tickwire/tickwire";
 *
 * assertEquals(fx.sqrt(fixed(6.25)), fixed(2.5));
 * ```
 */
export function sqrt(a: Fixed): Fixed {
  return (a > 0 ? integerRoot(a * ONE) | 0 : 0) as Fixed;
}

/** The square root of a whole number, rounded down, whatever the platform's `sqrt` rounds to. */
export function integerRoot(square: number): number {
  const root = Math.floor(Math.sqrt(square));
  if (root * root > square) return root - 1;
  return (root + 1) * (root + 1) <= square ? root + 1 : root;
}
