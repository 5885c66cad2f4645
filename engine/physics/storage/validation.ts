/**
 * The checks of what a game hands in. Each throws an error that names the value and its limits.
 *
 * @module
 */
import type { Vector } from "../../math/vector.ts";
import { UNIT } from "./numbers.ts";

/** Returns `value` if it is a fixed-point number from `low` to `high`, and throws if not. */
export function checkFixed(
  name: string,
  value: number,
  low = -0x7fffffff,
  high = 0x7fffffff,
): number {
  if ((value | 0) !== value) {
    throw new RangeError(`${name} is ${value}, which is not a fixed-point number: use fixed().`);
  }
  if (value < low || value > high) {
    throw new RangeError(
      `${name} is ${decimal(value)}, outside its limits of ${decimal(low)} to ${decimal(high)}.`,
    );
  }
  return value;
}

/** Throws unless both parts of `vector` are fixed-point numbers within ±`limit`. */
export function checkVector(name: string, vector: Readonly<Vector>, limit = 0x7fffffff): void {
  if (typeof vector !== "object" || vector === null) {
    throw new TypeError(`${name} is ${vector}, which is not a vector: use vector().`);
  }
  checkFixed(name, vector.x, -limit, limit);
  checkFixed(name, vector.y, -limit, limit);
}

/** Returns `value` if it is an integer from `low` to `high`, and throws if not. */
export function checkInteger(name: string, value: number, low: number, high: number): number {
  if (!Number.isInteger(value) || value < low || value > high) {
    throw new RangeError(`${name} is ${value}, but must be an integer from ${low} to ${high}.`);
  }
  return value;
}

/** Throws unless `definition` is an object, as it is not if a handle or nothing was given for it. */
export function checkObject(name: string, definition: object): void {
  if (typeof definition === "object" && definition !== null) return;
  throw new TypeError(`${name} is ${definition}, but must be an object with its fields.`);
}

/** Returns `value` if it is true or false, and throws if not. */
export function checkBoolean(name: string, value: boolean): boolean {
  if (typeof value === "boolean") return value;
  throw new TypeError(`${name} is ${value}, but must be true or false.`);
}

/** Returns a game's own word, which may be signed or not. */
export function checkUser(user = 0): number {
  return (user | 0) === user ? user : checkInteger("user", user, -0x80000000, 0xffffffff) | 0;
}

/** A fixed-point number as a message shows it. */
export function decimal(value: number): number {
  return Number((value / UNIT).toPrecision(Math.abs(value) < UNIT ? 2 : 5));
}
