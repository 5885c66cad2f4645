/**
 * Hulls: the one form that collision sees. Every shape is the points within a radius of a convex
 * core, which has one corner (a circle), two (a capsule or a segment) or more (a polygon).
 *
 * @module
 */
import { Pose, Q30, roughLength, span } from "../storage/numbers.ts";
import * as numbers from "../storage/numbers.ts";
import {
  BODY,
  CHAIN,
  CIRCLE,
  CONVEX,
  POLYGON,
  SHAPE,
  SHAPE_IS,
  TURN_ONE,
  UPRIGHT_BOX,
} from "../storage/tables.ts";

// V8 reads an import anew at each use, but folds a module's own constant into the code.
const factor = numbers.factor, whole = numbers.whole;

/** A hull's row. */
export const HULL = {
  /** The offset after its last corner. */
  END: 0,
  RADIUS: 1,
  /** The radius of a disc about its middle that lies within it. */
  INNER: 2,
  /** Whether it is an edge of a chain, which is solid only from the side of its second face. */
  SIDED: 3,
  MIDDLE_X: 4,
  MIDDLE_Y: 5,
  FIRST: 6,
  /** A chain's turns, as cosines, lie where a third corner would. */
  TURN_1: 14,
  TURN_2: 15,
  STRIDE: 38,
} as const;

/** A corner of a hull, with the outward normal of the face that runs anticlockwise from it. */
export const CORNER = { X: 0, Y: 1, NORMAL_X: 2, NORMAL_Y: 3, STRIDE: 4 } as const;

/** Hulls for a query and for two that are being swept. They come before a world's shapes'. */
export const PROBE = 0, SPARE_A = 38, SPARE_B = 76;

const { END, RADIUS, INNER, SIDED, MIDDLE_X, MIDDLE_Y, FIRST, STRIDE: NEXT_HULL } = HULL;
const FIRST_HULL = 3 * NEXT_HULL;
const { X, Y, NORMAL_X, NORMAL_Y, STRIDE: NEXT } = CORNER;
const pose = new Pose();

/** The address of the hull of the shape with an index. */
export function hullAt(index: number): number {
  return FIRST_HULL + index * NEXT_HULL;
}

/** Makes a hull a disc. */
export function setDisc(
  hulls: Float64Array,
  hull: number,
  x: number,
  y: number,
  radius: number,
): void {
  hulls[hull + END] = FIRST + NEXT;
  hulls[hull + RADIUS] = hulls[hull + INNER] = radius;
  hulls[hull + SIDED] = 0;
  hulls[hull + MIDDLE_X] = hulls[hull + FIRST + X] = x;
  hulls[hull + MIDDLE_Y] = hulls[hull + FIRST + Y] = y;
}

/** Fills a hull from a shape's row, in the frame of the shape's body. */
export function loadHull(
  hulls: Float64Array,
  hull: number,
  words: Int32Array,
  shape: number,
): void {
  const kind = words[shape + SHAPE.FLAGS] & SHAPE_IS.KIND, first = hull + FIRST;
  const x1 = words[shape + SHAPE.X1], y1 = words[shape + SHAPE.Y1];
  const x2 = words[shape + SHAPE.X2], y2 = words[shape + SHAPE.Y2];
  setDisc(hulls, hull, x1, y1, words[shape + SHAPE.RADIUS]);
  if (kind === CIRCLE) return;
  if (kind === UPRIGHT_BOX) return loadBox(hulls, hull, x1, y1, x2, y2);
  if (kind === CONVEX) {
    for (let i = 0; i < y1; i++) {
      hulls[first + i * NEXT + X] = words[x1 + POLYGON.CORNERS + 2 * i];
      hulls[first + i * NEXT + Y] = words[x1 + POLYGON.CORNERS + 2 * i + 1];
    }
    return finishHull(hulls, hull, y1);
  }
  hulls[first + NEXT + X] = x2;
  hulls[first + NEXT + Y] = y2;
  finishHull(hulls, hull, 2);
  if (kind !== CHAIN) return;
  hulls[hull + SIDED] = 1;
  hulls[hull + HULL.TURN_1] = (words[shape + SHAPE.DENSITY] << 16 >> 16) / TURN_ONE;
  hulls[hull + HULL.TURN_2] = (words[shape + SHAPE.DENSITY] >> 16) / TURN_ONE;
}

function loadBox(
  hulls: Float64Array,
  hull: number,
  left: number,
  bottom: number,
  right: number,
  top: number,
): void {
  hulls[hull + END] = FIRST + 4 * NEXT;
  hulls[hull + INNER] = Math.min(right - left, top - bottom) >> 1;
  hulls[hull + MIDDLE_X] = left + right >> 1;
  hulls[hull + MIDDLE_Y] = bottom + top >> 1;
  for (let i = 0, at = hull + FIRST; i < 4; i++, at += NEXT) {
    hulls[at + X] = i === 1 || i === 2 ? right : left;
    hulls[at + Y] = i < 2 ? bottom : top;
    hulls[at + NORMAL_X] = i & 1 ? 2 - i : 0;
    hulls[at + NORMAL_Y] = i & 1 ? 0 : i - 1;
  }
}

/** Works out the normals, the middle and the inner radius from the corners. */
function finishHull(hulls: Float64Array, hull: number, count: number): void {
  const first = hull + FIRST, end = first + count * NEXT;
  let sumX = 0, sumY = 0, inner = Infinity;
  for (let at = first; at < end; at += NEXT) {
    sumX += hulls[at + X];
    sumY += hulls[at + Y];
  }
  const middleX = whole(sumX / count), middleY = whole(sumY / count);
  for (let at = first; at < end; at += NEXT) {
    const next = at + NEXT < end ? at + NEXT : first;
    span.measure(hulls[next + X] - hulls[at + X] | 0, hulls[next + Y] - hulls[at + Y] | 0);
    const nx = hulls[at + NORMAL_X] = span.y, ny = hulls[at + NORMAL_Y] = 0 - span.x;
    inner = Math.min(inner, whole(nx * (hulls[at + X] - middleX) + ny * (hulls[at + Y] - middleY)));
  }
  hulls[hull + END] = end - hull;
  hulls[hull + INNER] = Math.max(inner, 0) + hulls[hull + RADIUS];
  hulls[hull + MIDDLE_X] = middleX;
  hulls[hull + MIDDLE_Y] = middleY;
}

/** Fills a hull from a shape's row, where its body now holds it. */
export function placeHull(
  hulls: Float64Array,
  hull: number,
  words: Int32Array,
  shape: number,
  body: number,
): void {
  loadHull(hulls, hull, words, shape);
  pose.cos = words[body + BODY.COS] * (1 / Q30);
  pose.sin = words[body + BODY.SIN] * (1 / Q30);
  pose.x = words[body + BODY.X];
  pose.y = words[body + BODY.Y];
  moveHull(hulls, hull, hull, pose);
}

/** Makes hull `to` a copy of hull `from`, turned and then moved. They may be the same. */
export function moveHull(hulls: Float64Array, to: number, from: number, by: Pose): void {
  const { cos, sin, x, y } = by, end = hulls[from + END] | 0;
  const middleX = hulls[from + MIDDLE_X], middleY = hulls[from + MIDDLE_Y];
  hulls[to + END] = end;
  hulls[to + RADIUS] = hulls[from + RADIUS];
  hulls[to + INNER] = hulls[from + INNER];
  hulls[to + SIDED] = hulls[from + SIDED];
  hulls[to + MIDDLE_X] = whole(x + cos * middleX - sin * middleY);
  hulls[to + MIDDLE_Y] = whole(y + sin * middleX + cos * middleY);
  for (let at = FIRST; at < end; at += NEXT) {
    const px = hulls[from + at + X], py = hulls[from + at + Y];
    const nx = hulls[from + at + NORMAL_X], ny = hulls[from + at + NORMAL_Y];
    hulls[to + at + X] = whole(x + cos * px - sin * py);
    hulls[to + at + Y] = whole(y + sin * px + cos * py);
    hulls[to + at + NORMAL_X] = factor(cos * nx - sin * ny);
    hulls[to + at + NORMAL_Y] = factor(sin * nx + cos * ny);
  }
}

/** No corner of a hull's core is farther than this from (x, y). */
export function reachOf(hulls: Float64Array, hull: number, x: number, y: number): number {
  let reach = 0;
  for (let at = hull + FIRST, end = hull + (hulls[hull + END] | 0); at < end; at += NEXT) {
    reach = Math.max(reach, roughLength(hulls[at + X] - x | 0, hulls[at + Y] - y | 0));
  }
  return reach;
}

/** A box's row. */
export const BOX = { LEFT: 0, BOTTOM: 1, RIGHT: 2, TOP: 3, STRIDE: 4 } as const;

const { LEFT, BOTTOM, RIGHT, TOP } = BOX;

/** Writes the box that holds a hull, with `margin` to spare. */
export function boundHull(
  boxes: Int32Array,
  box: number,
  hulls: Float64Array,
  hull: number,
  margin: number,
): void {
  const first = hull + FIRST, end = hull + (hulls[hull + END] | 0);
  let left = hulls[first + X] | 0, bottom = hulls[first + Y] | 0, right = left, top = bottom;
  for (let at = first + NEXT; at < end; at += NEXT) {
    const x = hulls[at + X] | 0, y = hulls[at + Y] | 0;
    left = Math.min(left, x);
    right = Math.max(right, x);
    bottom = Math.min(bottom, y);
    top = Math.max(top, y);
  }
  const grow = (hulls[hull + RADIUS] | 0) + margin;
  boxes[box + LEFT] = left - grow;
  boxes[box + BOTTOM] = bottom - grow;
  boxes[box + RIGHT] = right + grow;
  boxes[box + TOP] = top + grow;
}

/** Stretches a box to hold itself moved by (dx, dy) as well. */
export function stretchBox(boxes: Int32Array, box: number, dx: number, dy: number): void {
  boxes[box + (dx < 0 ? LEFT : RIGHT)] += dx;
  boxes[box + (dy < 0 ? BOTTOM : TOP)] += dy;
}

/** Whether two boxes overlap. It has no branches, since no processor could predict them. */
export function boxesOverlap(
  boxesA: Int32Array,
  a: number,
  boxesB: Int32Array,
  b: number,
): boolean {
  return (boxesB[b + RIGHT] - boxesA[a + LEFT] | boxesA[a + RIGHT] - boxesB[b + LEFT] |
    boxesB[b + TOP] - boxesA[a + BOTTOM] | boxesA[a + TOP] - boxesB[b + BOTTOM]) >= 0;
}
