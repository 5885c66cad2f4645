// The two styles in which an author sees the engine's numbers. Beneath both lie the same integers.
import { type Fixed, ONE } from "./fixed.ts";

/** How a game sees fractions: as `Fixed`, or as ordinary numbers in ordinary units. */
export type Numbers = "fixed" | "plain";

/** A point or a direction, in ordinary numbers. */
export interface Vec2 {
  /** Positive to the right. */
  x: number;
  /** Positive upward, unlike on a canvas. */
  y: number;
}

/** The step of Q16.16 that is nearest to a plain number. `name` says where it was to go. */
export function toFixed(value: number, name: string): Fixed {
  const raw = Math.round(value * ONE);
  if ((raw | 0) !== raw || typeof value !== "number") {
    throw outOfRange(name, "a number from -32768 to 32767.99998", value);
  }
  return (raw | 0) as Fixed;
}

/** The error for a value that its place cannot hold. Its words are the same on every machine. */
export function outOfRange(name: string, holds: string, value: unknown): RangeError {
  return new RangeError(`${name} holds ${holds}, not ${described(value)}.`);
}

/** `String` would show `[5]` and `5n` as 5, and a function as its text, which a bundler rewrites. */
function described(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "function") return "a function";
  if (typeof value !== "object" || value === null) return String(value);
  return Array.isArray(value) ? "an array" : "an object";
}
