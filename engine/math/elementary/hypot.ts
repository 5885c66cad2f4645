import { powerOfTwo } from "./doubles.ts";

/**
 * The length of (x, y), within 1.5 ulps, even where the squares would overflow or vanish.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { math } from "@tickwire/tickwire";
 *
 * assertEquals(math.hypot(3, 4), 5);
 * ```
 */
export function hypot(x: number, y: number): number {
  const square = x * x + y * y;
  return square > 1e-280 && square < Infinity ? Math.sqrt(square) : rescaled(x, y, square);
}

function rescaled(x: number, y: number, square: number): number {
  if (Math.abs(x) === Infinity || Math.abs(y) === Infinity) return Infinity;
  const scale = powerOfTwo(square < 1 ? 600 : -600), a = x * scale, b = y * scale;
  return Math.sqrt(a * a + b * b) / scale;
}
