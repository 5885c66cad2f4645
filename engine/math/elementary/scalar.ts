// Small helpers on plain numbers.

/**
 * Half a turn, in radians.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { math } from "@tickwire/tickwire";
 *
 * assertEquals(math.cos(math.PI), -1);
 * ```
 */
export const PI = 3.141592653589793;

/**
 * A whole turn, in radians.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { math } from "@tickwire/tickwire";
 *
 * assertEquals(math.TAU, 2 * math.PI);
 * ```
 */
export const TAU = 6.283185307179586;

/**
 * The number from `low` to `high` that is nearest to `value`. NaN stays NaN.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { math } from "@tickwire/tickwire";
 *
 * assertEquals(math.clamp(120, 0, 100), 100);
 * ```
 */
export function clamp(value: number, low: number, high: number): number {
  return Math.min(Math.max(value, low), high);
}

/**
 * Exactly `from` when `t` is 0 and `to` when it is 1, and on their line for any other `t`.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { math } from "@tickwire/tickwire";
 *
 * assertEquals(math.lerp(10, 20, 0.25), 12.5);
 * ```
 */
export function lerp(from: number, to: number, t: number): number {
  return t === 1 ? to : from + (to - from) * t;
}

/**
 * `from`, moved toward `to` by at most `maxStep`. It arrives exactly, and never overshoots.
 * A negative step counts as zero.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { math } from "@tickwire/tickwire";
 *
 * assertEquals(math.moveToward(5, 0, 2), 3);
 * assertEquals(math.moveToward(1, 0, 2), 0);
 * ```
 */
export function moveToward(from: number, to: number, maxStep: number): number {
  const step = Math.max(maxStep, 0);
  return clamp(to, from - step, from + step);
}

/**
 * The same direction as an angle above -π and at most π. Of a difference, it is the shorter turn.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { math } from "@tickwire/tickwire";
 *
 * assertEquals(math.wrapAngle(1.5 * math.PI), -0.5 * math.PI);
 * ```
 */
export function wrapAngle(radians: number): number {
  const rest = Math.abs(radians) < TAU ? radians : radians % TAU;
  return rest > PI ? rest - TAU : rest <= -PI ? rest + TAU : rest;
}

/**
 * The angle `from`, turned the shorter way toward `to` by at most `maxStep`, and wrapped as by
 * `wrapAngle`. A negative step counts as zero.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { math } from "@tickwire/tickwire";
 *
 * assertEquals(math.turnToward(3, -3, 0.125), 3.125);
 * ```
 */
export function turnToward(from: number, to: number, maxStep: number): number {
  const turn = wrapAngle(to - from), step = moveToward(0, turn, maxStep);
  return wrapAngle(step === turn ? to : from + step);
}
