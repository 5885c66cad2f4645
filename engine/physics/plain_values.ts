/**
 * Takes single values from a game in plain numbers. Each function throws an error that names
 * `place` and `member`, which are joined only then.
 *
 * @module
 */
import type { Fixed } from "../math/fixed.ts";
import { outOfRange, type Vec2 } from "../math/numbers.ts";
import type { Vector } from "../math/vector.ts";
import { UNIT } from "./storage/numbers.ts";

const MAX_WORD = 0x7fffffff;

/** The nearest count of steps, as `fixed` finds it, if that is from `low` to `high`. */
export function takeNumber(
  place: string,
  member: string,
  value: unknown,
  low = -MAX_WORD,
  high = MAX_WORD,
): Fixed {
  const steps = stepsIn(value);
  if (steps >= low && steps <= high) return steps as Fixed;
  throw outOfRange(place + member, range(low, high, value), value);
}

/** The same for both parts of a vector, within ±`limit`. */
export function takeVector(
  place: string,
  member: string,
  value: unknown,
  limit = MAX_WORD,
): Vector {
  if (typeof value !== "object" || value === null) {
    throw outOfRange(place + member, "a vector, as in { x: 1, y: 0 }", value);
  }
  const given = value as Vec2, x = stepsIn(given.x), y = stepsIn(given.y);
  if (Math.abs(x) <= limit && Math.abs(y) <= limit) return { x, y } as Vector;
  const axis = Math.abs(x) <= limit ? "y" : "x";
  throw outOfRange(`${place}${member}.${axis}`, range(-limit, limit, given[axis]), given[axis]);
}

/** A greatest force that may be left out. Whoever writes `Infinity` is told so. */
export function takeBound(place: string, member: string, value: unknown): Fixed {
  const steps = stepsIn(value);
  if (steps >= 0 && steps <= MAX_WORD) return steps as Fixed;
  const error = outOfRange(place + member, range(0, MAX_WORD, value), value);
  throw steps > 0 ? new RangeError(`${error.message} For no limit, leave it out.`) : error;
}

/** A count, a handle or a set of bits, which is never scaled or rounded. */
export function takeInteger(place: string, member: string, value: unknown): number {
  if (Number.isInteger(value)) return (value as number) + 0;
  throw outOfRange(place + member, "a whole number", value);
}

/** NaN unless `value` is a number. Adding 0 turns -0 into 0. */
function stepsIn(value: unknown): number {
  return typeof value === "number" ? Math.round(value * UNIT) + 0 : NaN;
}

function range(low: number, high: number, value: unknown): string {
  // A word's range is seldom the member's own, which is checked later.
  if (low === -MAX_WORD && !Number.isFinite(value)) return "a finite number";
  return `a number from ${Math.trunc(low / UNIT)} to ${Math.trunc(high / UNIT)}`;
}
