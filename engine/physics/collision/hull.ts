/**
 * Hulls: the one form that collision sees. Every shape is the points within a radius of a convex
 * core, which has one vertex (a circle), two (a capsule or a segment) or more (a polygon).
 *
 * @module
 */
import { MAX_VERTICES } from "../storage/limits.ts";
import * as numbers from "../storage/numbers.ts";
import { COSINE_ONE, POLYGON, SHAPE, SHAPE_IS, SHAPE_KIND } from "../storage/tables.ts";
import { Transform } from "../storage/transform.ts";

// V8 reads an import anew at each use, but folds a module's own constant into the code.
const { ADDRESS_MASK, lengthBound } = numbers;

/** A vertex of a hull, with the outward normal of the face that runs anticlockwise from it. */
export const VERTEX = { X: 0, Y: 1, NORMAL_X: 2, NORMAL_Y: 3, STRIDE: 4 } as const;

/** A hull's row: Box2D's shape proxy, with normals. */
export const HULL = {
  /** The offset after its last vertex. */
  END: 0,
  RADIUS: 1,
  /** The radius of a circle about its centroid that lies within it. */
  INNER_RADIUS: 2,
  /** Whether it is an edge of a chain, which is solid only from the side of its second face. */
  ONE_SIDED: 3,
  /** The mean of its vertices. */
  CENTROID_X: 4,
  CENTROID_Y: 5,
  /** The radius of a circle about its centroid that holds it. */
  OUTER_RADIUS: 6,
  /** The offset of its first `VERTEX`. */
  VERTICES: 7,
  /** A chain's turns, as cosines, lie where a third vertex would. */
  ADJACENT_COS_1: 7 + 2 * VERTEX.STRIDE,
  ADJACENT_COS_2: 8 + 2 * VERTEX.STRIDE,
  STRIDE: 7 + MAX_VERTICES * VERTEX.STRIDE,
} as const;

/** Scratch: a query, two hulls moved along a sweep, and a point. A world's shapes' come after. */
export const SCRATCH_HULL = {
  QUERY: 0,
  SWEPT_A: HULL.STRIDE,
  SWEPT_B: 2 * HULL.STRIDE,
  PROBE: 3 * HULL.STRIDE,
  END: 4 * HULL.STRIDE,
} as const;

const { END, RADIUS, INNER_RADIUS, OUTER_RADIUS, ONE_SIDED, CENTROID_X, CENTROID_Y, VERTICES } =
  HULL;
const { STRIDE: HULL_STRIDE } = HULL;
const FIRST_HULL = SCRATCH_HULL.END;
const { X, Y, NORMAL_X, NORMAL_Y, STRIDE: VERTEX_STRIDE } = VERTEX;
const transform = new Transform();

/** The address of the hull of the shape with an index. */
export function hullAt(index: number): number {
  return FIRST_HULL + (index & 0x1ffff) * HULL_STRIDE;
}

/** Whether a hull's core is one point. */
export function isCircle(hulls: Float64Array, hull: number): boolean {
  return hulls[hull + END] === VERTICES + VERTEX_STRIDE;
}

/** Whether the circles round two hulls are more than `margin` apart. */
export function areFarApart(hulls: Float64Array, a: number, b: number, margin: number): boolean {
  const x = hulls[b + CENTROID_X] - hulls[a + CENTROID_X],
    y = hulls[b + CENTROID_Y] - hulls[a + CENTROID_Y];
  const reach = hulls[a + OUTER_RADIUS] + hulls[b + OUTER_RADIUS] + margin;
  return x * x + y * y > reach * reach;
}

/** The address of the vertex after one, anticlockwise. */
export function nextVertex(hulls: Float64Array, hull: number, vertex: number): number {
  return vertex + VERTEX_STRIDE < hull + hulls[hull + END]
    ? vertex + VERTEX_STRIDE
    : hull + VERTICES;
}

/** Makes a hull a circle. */
export function setCircle(
  hulls: Float64Array,
  hull: number,
  x: number,
  y: number,
  radius: number,
): void {
  hulls[hull + END] = VERTICES + VERTEX_STRIDE;
  hulls[hull + RADIUS] = hulls[hull + INNER_RADIUS] = hulls[hull + OUTER_RADIUS] = radius;
  hulls[hull + ONE_SIDED] = 0;
  hulls[hull + CENTROID_X] = hulls[hull + VERTICES + X] = x;
  hulls[hull + CENTROID_Y] = hulls[hull + VERTICES + Y] = y;
}

/** Fills a hull from a shape's row, in its body's local space. */
export function loadLocalHull(
  hulls: Float64Array,
  hull: number,
  words: Int32Array,
  shape: number,
): void {
  const kind = words[shape + SHAPE.FLAGS] & SHAPE_IS.KIND, first = hull + VERTICES;
  const x1 = words[shape + SHAPE.X1], y1 = words[shape + SHAPE.Y1];
  const x2 = words[shape + SHAPE.X2], y2 = words[shape + SHAPE.Y2];
  setCircle(hulls, hull, x1, y1, words[shape + SHAPE.RADIUS]);
  if (kind === SHAPE_KIND.CIRCLE) return;
  if (kind === SHAPE_KIND.ALIGNED_BOX) return loadBox(hulls, hull, x1, y1, x2, y2);
  if (kind === SHAPE_KIND.POLYGON) {
    const vertices = words[shape + SHAPE.POLYGON_ROW] + POLYGON.VERTICES;
    const count = words[shape + SHAPE.VERTEX_COUNT];
    for (let i = 0; i < count; i++) {
      hulls[first + i * VERTEX_STRIDE + X] = words[vertices + 2 * i];
      hulls[first + i * VERTEX_STRIDE + Y] = words[vertices + 2 * i + 1];
    }
    return finishHull(hulls, hull, count);
  }
  hulls[first + VERTEX_STRIDE + X] = x2;
  hulls[first + VERTEX_STRIDE + Y] = y2;
  finishHull(hulls, hull, 2);
  if (kind !== SHAPE_KIND.CHAIN) return;
  hulls[hull + ONE_SIDED] = 1;
  hulls[hull + HULL.ADJACENT_COS_1] = (words[shape + SHAPE.ADJACENT_COSINES] << 16 >> 16) /
    COSINE_ONE;
  hulls[hull + HULL.ADJACENT_COS_2] = (words[shape + SHAPE.ADJACENT_COSINES] >> 16) / COSINE_ONE;
}

function loadBox(
  hulls: Float64Array,
  hull: number,
  left: number,
  bottom: number,
  right: number,
  top: number,
): void {
  hulls[hull + END] = VERTICES + 4 * VERTEX_STRIDE;
  hulls[hull + INNER_RADIUS] = Math.min(right - left, top - bottom) >> 1;
  hulls[hull + OUTER_RADIUS] =
    Math.sqrt((right - left) * (right - left) + (top - bottom) * (top - bottom)) / 2;
  hulls[hull + CENTROID_X] = (left + right) / 2;
  hulls[hull + CENTROID_Y] = (bottom + top) / 2;
  for (let i = 0, at = hull + VERTICES; i < 4; i++, at += VERTEX_STRIDE) {
    hulls[at + X] = i === 1 || i === 2 ? right : left;
    hulls[at + Y] = i < 2 ? bottom : top;
    hulls[at + NORMAL_X] = i & 1 ? 2 - i : 0;
    hulls[at + NORMAL_Y] = i & 1 ? 0 : i - 1;
  }
}

/** Works out the normals, the centroid and the inner radius from the vertices. */
function finishHull(hulls: Float64Array, hull: number, count: number): void {
  const first = hull + VERTICES, end = first + count * VERTEX_STRIDE;
  let sumX = 0, sumY = 0, innerRadius = Infinity, outerSquare = 0;
  for (let at = first; at < end; at += VERTEX_STRIDE) {
    sumX += hulls[at + X];
    sumY += hulls[at + Y];
  }
  const centroidX = sumX / count, centroidY = sumY / count;
  for (let at = first; at < end; at += VERTEX_STRIDE) {
    const next = at + VERTEX_STRIDE < end ? at + VERTEX_STRIDE : first;
    const dx = hulls[next + X] - hulls[at + X], dy = hulls[next + Y] - hulls[at + Y];
    const length = Math.sqrt(dx * dx + dy * dy);
    const nx = hulls[at + NORMAL_X] = dy / length, ny = hulls[at + NORMAL_Y] = 0 - dx / length;
    const x = hulls[at + X] - centroidX, y = hulls[at + Y] - centroidY;
    innerRadius = Math.min(innerRadius, nx * x + ny * y);
    outerSquare = Math.max(outerSquare, x * x + y * y);
  }
  hulls[hull + END] = end - hull;
  hulls[hull + OUTER_RADIUS] = Math.sqrt(outerSquare) + hulls[hull + RADIUS];
  hulls[hull + INNER_RADIUS] = Math.max(innerRadius, 0) + hulls[hull + RADIUS];
  hulls[hull + CENTROID_X] = centroidX;
  hulls[hull + CENTROID_Y] = centroidY;
}

/** Fills a hull from a shape's row, where its body now holds it. */
export function loadWorldHull(
  hulls: Float64Array,
  hull: number,
  words: Int32Array,
  shape: number,
  body: number,
): void {
  loadLocalHull(hulls, hull, words, shape);
  transform.load(words, body);
  transformHull(hulls, hull, hull, transform);
}

/** Makes hull `to` a copy of hull `from`, rotated and then translated. They may be the same. */
export function transformHull(hulls: Float64Array, to: number, from: number, by: Transform): void {
  to &= ADDRESS_MASK;
  from &= ADDRESS_MASK;
  const { cos, sin, x, y } = by, end = hulls[from + END] & ADDRESS_MASK;
  const centroidX = hulls[from + CENTROID_X], centroidY = hulls[from + CENTROID_Y];
  hulls[to + END] = end;
  hulls[to + RADIUS] = hulls[from + RADIUS];
  hulls[to + INNER_RADIUS] = hulls[from + INNER_RADIUS];
  hulls[to + OUTER_RADIUS] = hulls[from + OUTER_RADIUS];
  if ((hulls[to + ONE_SIDED] = hulls[from + ONE_SIDED]) !== 0) {
    hulls[to + HULL.ADJACENT_COS_1] = hulls[from + HULL.ADJACENT_COS_1];
    hulls[to + HULL.ADJACENT_COS_2] = hulls[from + HULL.ADJACENT_COS_2];
  }
  hulls[to + CENTROID_X] = x + cos * centroidX - sin * centroidY;
  hulls[to + CENTROID_Y] = y + sin * centroidX + cos * centroidY;
  for (let at = VERTICES; at < end; at += VERTEX_STRIDE) {
    const px = hulls[from + at + X], py = hulls[from + at + Y];
    const nx = hulls[from + at + NORMAL_X], ny = hulls[from + at + NORMAL_Y];
    hulls[to + at + X] = x + cos * px - sin * py;
    hulls[to + at + Y] = y + sin * px + cos * py;
    hulls[to + at + NORMAL_X] = cos * nx - sin * ny;
    hulls[to + at + NORMAL_Y] = sin * nx + cos * ny;
  }
}

/** No vertex of a hull's core is farther than this from (x, y). */
export function boundingRadius(hulls: Float64Array, hull: number, x: number, y: number): number {
  let radius = 0;
  for (
    let at = hull + VERTICES, end = hull + (hulls[hull + END] | 0);
    at < end;
    at += VERTEX_STRIDE
  ) {
    radius = Math.max(radius, lengthBound(hulls[at + X] - x | 0, hulls[at + Y] - y | 0));
  }
  return radius;
}
