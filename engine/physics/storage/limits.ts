/**
 * The engine's range, its tolerances, and the checks that hold definitions to that range.
 *
 * @module
 */
import type { Vector } from "../../math/vector.ts";
import { UNIT } from "./numbers.ts";

/** How far from the origin something may be placed. */
export const MAX_POSITION = 2048 * UNIT;
/** A body that strays this far goes no further. */
export const WORLD_EDGE = 4096 * UNIT;
/** The least width of a shape, and length of an edge: 0.05 m, less what rounding may take. */
export const MIN_SIZE = 3270;
/** How far a dynamic body's shapes may reach from its origin, along each axis. */
export const MAX_REACH = 64 * UNIT;
/** The fastest that a definition may be, along each axis. */
export const MAX_SPEED = 256 * UNIT;
/** Collisions can exceed that, up to this. */
export const SPEED_CAP = 512 * UNIT;
/** The fastest spin of a body with corners: under an eighth of a turn in a step. */
export const SPIN_CAP = 45 * UNIT;
/** The fastest spin of a plain disc. */
export const ROUND_SPIN_CAP = 2048 * UNIT;
/** The most corners of a polygon. */
export const MAX_CORNERS = 8;
/** The greatest capacities. */
export const MAX_BODIES = 32768, MAX_SHAPES = 65536, MAX_JOINTS = 8192, MAX_CONTACTS = 65536;

/** Shapes this close are touching: 2 mm. */
export const SLOP = 128;
/** Shapes this close have a contact, ready for when they touch: 2 cm. */
export const NEAR = 1280;
/** A shape with a lesser inner radius may need finer substeps to bear a load: 0.25 m. */
export const SMALL = UNIT / 4;

/** Returns `value` if it is a fixed-point number from `low` to `high`, and throws if not. */
export function checkFixed(
  name: string,
  value: number,
  low = -2147483647,
  high = 2147483647,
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
export function checkVector(name: string, vector: Readonly<Vector>, limit = 2147483647): void {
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

/** Returns a game's own word, which may be signed or not. */
export function checkUser(user = 0): number {
  return (user | 0) === user ? user : checkInteger("user", user, -2147483648, 4294967295) | 0;
}

/** A fixed-point number as a message shows it. */
export function decimal(value: number): number {
  return Number((value / UNIT).toPrecision(Math.abs(value) < UNIT ? 2 : 5));
}
