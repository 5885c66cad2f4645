/**
 * Collisions with a circle, and with the rounded vertex of any hull.
 *
 * @module
 */
import * as numbers from "../storage/numbers.ts";
import * as hullRows from "./hull.ts";
import type { Manifold } from "./manifold.ts";

// V8 reads an import anew at each use, but folds a module's own constant into the code.
const { ADDRESS_MASK } = numbers, { HULL, nextVertex, VERTEX } = hullRows;

const { END, RADIUS, VERTICES } = HULL;
const { X, Y, NORMAL_X, NORMAL_Y, STRIDE: VERTEX_STRIDE } = VERTEX;

/** Vertex p of A against vertex q of B, each rounded by its hull's radius. If they are one, B is above. */
export function collideVertices(
  out: Manifold,
  hulls: Float64Array,
  a: number,
  p: number,
  b: number,
  q: number,
  margin: number,
): void {
  a &= ADDRESS_MASK;
  p &= ADDRESS_MASK;
  b &= ADDRESS_MASK;
  q &= ADDRESS_MASK;
  const dx = hulls[q + X] - hulls[p + X], dy = hulls[q + Y] - hulls[p + Y];
  const distance = Math.sqrt(dx * dx + dy * dy), radiusA = hulls[a + RADIUS];
  const nx = out.normalX = distance > 0 ? dx / distance : 0;
  const ny = out.normalY = distance > 0 ? dy / distance : 1;
  const separation = out.separation = distance - radiusA - hulls[b + RADIUS];
  out.count = 0;
  if (separation > margin) return;
  out.separation1 = separation;
  out.x1 = hulls[p + X] + nx * (radiusA + separation / 2);
  out.y1 = hulls[p + Y] + ny * (radiusA + separation / 2);
  out.keepFirst();
}

/**
 * A circle meets the face that it is farthest outside, unless its centre lies in the Voronoi
 * region of a vertex at either end of that face.
 */
export function collideCircle(
  out: Manifold,
  hulls: Float64Array,
  a: number,
  circle: number,
  margin: number,
): void {
  a &= ADDRESS_MASK;
  circle &= ADDRESS_MASK;
  const center = circle + VERTICES, x = hulls[center + X], y = hulls[center + Y];
  const end = a + (hulls[a + END] & ADDRESS_MASK);
  let face = 0, separation = -Infinity;
  for (let at = a + VERTICES; at < end; at += VERTEX_STRIDE) {
    const distance = hulls[at + NORMAL_X] * (x - hulls[at + X]) +
      hulls[at + NORMAL_Y] * (y - hulls[at + Y]);
    if (distance > separation) {
      separation = distance;
      face = at;
    }
  }
  if (separation > 0 || end === a + VERTICES + 2 * VERTEX_STRIDE) {
    const next = nextVertex(hulls, a, face);
    if (alongFace(hulls, face, face, center) < 0) {
      return collideVertices(out, hulls, a, face, circle, center, margin);
    }
    if (alongFace(hulls, face, next, center) > 0) {
      return collideVertices(out, hulls, a, next, circle, center, margin);
    }
  }
  collideFaceAndCircle(out, hulls, a, face, circle, margin);
}

/** How many whole units q is beyond p, in the direction in which a face runs. */
export function alongFace(hulls: Float64Array, face: number, p: number, q: number): number {
  return hulls[face + NORMAL_X] * (hulls[q + Y] - hulls[p + Y]) -
      hulls[face + NORMAL_Y] * (hulls[q + X] - hulls[p + X]) | 0;
}

/** A circle against the endless line of one face of A. */
export function collideFaceAndCircle(
  out: Manifold,
  hulls: Float64Array,
  a: number,
  face: number,
  circle: number,
  margin: number,
): void {
  const nx = out.normalX = hulls[face + NORMAL_X], ny = out.normalY = hulls[face + NORMAL_Y];
  const x = hulls[circle + VERTICES + X], y = hulls[circle + VERTICES + Y];
  const radius = hulls[circle + RADIUS];
  const separation = out.separation = nx * (x - hulls[face + X]) + ny * (y - hulls[face + Y]) -
    radius - hulls[a + RADIUS];
  out.count = 0;
  if (separation > margin) return;
  out.separation1 = separation;
  out.x1 = x - nx * (radius + separation / 2);
  out.y1 = y - ny * (radius + separation / 2);
  out.keepFirst();
}
