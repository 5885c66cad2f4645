import { lengthOf } from "../level/polygon.ts";

const HALVINGS = 8;

/**
 * Where a way from a to b should cross a border, by Snell's law, if a metre before the border costs
 * `ratio` times as much as one after it. The border runs from 0, 0 to `dx, dy`, and the answer is a
 * fraction of it.
 */
export function refract(
  dx: number,
  dy: number,
  ax: number,
  ay: number,
  bx: number,
  by: number,
  ratio: number,
): number {
  // The cost is convex along the border, and least between the feet of a and b.
  const squared = dx * dx + dy * dy;
  const footA = (ax * dx + ay * dy) / squared, footB = (bx * dx + by * dy) / squared;
  let low = Math.max(0, Math.min(1, footA, footB)), high = Math.min(1, Math.max(0, footA, footB));
  for (let i = 0; i < HALVINGS && low < high; i++) {
    const t = (low + high) / 2, x = t * dx, y = t * dy;
    const rise = ratio * (t - footA) * lengthOf(x - bx, y - by) +
      (t - footB) * lengthOf(x - ax, y - ay);
    if (rise > 0) high = t;
    else low = t;
  }
  return low === 0 ? 0 : high === 1 ? 1 : (low + high) / 2;
}
