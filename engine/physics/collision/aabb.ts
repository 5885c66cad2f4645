/**
 * Axis-aligned bounding boxes, as runs of four Q16 words.
 *
 * @module
 */
import { FAR } from "../storage/limits.ts";
import * as numbers from "../storage/numbers.ts";
import { HULL, VERTEX } from "./hull.ts";

// V8 reads an import anew at each use, but folds a module's own constant into the code.
const { ADDRESS_MASK } = numbers;

/** A box's row. */
export const AABB = { LEFT: 0, BOTTOM: 1, RIGHT: 2, TOP: 3, STRIDE: 4 } as const;

const { LEFT, BOTTOM, RIGHT, TOP } = AABB;
const { END, RADIUS, VERTICES } = HULL, { X, Y, STRIDE: VERTEX_STRIDE } = VERTEX;

/** Writes the box that holds a hull, with `margin` to spare. */
export function computeAabb(
  boxes: Int32Array,
  box: number,
  hulls: Float64Array,
  hull: number,
  margin: number,
): void {
  box &= ADDRESS_MASK;
  hull &= ADDRESS_MASK;
  const first = hull + VERTICES, end = hull + (hulls[hull + END] & ADDRESS_MASK);
  let left = hulls[first + X] | 0, bottom = hulls[first + Y] | 0, right = left, top = bottom;
  for (let at = first + VERTEX_STRIDE; at < end; at += VERTEX_STRIDE) {
    const x = hulls[at + X] | 0, y = hulls[at + Y] | 0;
    left = Math.min(left, x);
    right = Math.max(right, x);
    bottom = Math.min(bottom, y);
    top = Math.max(top, y);
  }
  const padding = (hulls[hull + RADIUS] | 0) + margin;
  boxes[box + LEFT] = left - padding;
  boxes[box + BOTTOM] = bottom - padding;
  boxes[box + RIGHT] = right + padding;
  boxes[box + TOP] = top + padding;
}

/** Stretches a box to hold itself moved by (dx, dy) as well. */
export function extendAabb(boxes: Int32Array, box: number, dx: number, dy: number): void {
  boxes[box + (dx < 0 ? LEFT : RIGHT)] += dx;
  boxes[box + (dy < 0 ? BOTTOM : TOP)] += dy;
}

/** Whether two boxes overlap. It has no branches, since no processor could predict them. */
export function aabbsOverlap(
  boxesA: Int32Array,
  a: number,
  boxesB: Int32Array,
  b: number,
): boolean {
  return (boxesB[b + RIGHT] - boxesA[a + LEFT] | boxesA[a + RIGHT] - boxesB[b + LEFT] |
    boxesB[b + TOP] - boxesA[a + BOTTOM] | boxesA[a + TOP] - boxesB[b + BOTTOM]) >= 0;
}

/** Makes a box overlap nothing. */
export function clearAabb(boxes: Int32Array, box: number): void {
  boxes[box + LEFT] = boxes[box + BOTTOM] = FAR;
  boxes[box + RIGHT] = boxes[box + TOP] = -FAR;
}
