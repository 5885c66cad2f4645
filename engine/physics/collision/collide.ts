/**
 * Collides two hulls. Contacts, sweeps, casts and overlap tests all start here.
 *
 * @module
 */
import { FAR, LINEAR_SLOP } from "../storage/limits.ts";
import * as circles from "./collide_circles.ts";
import * as polygons from "./collide_polygons.ts";
import * as hullRows from "./hull.ts";
import type { Manifold } from "./manifold.ts";

// V8 reads an import anew at each use, but folds a module's own constant into the code.
const { alongFace, collideCircle, collideFaceAndCircle, collideVertices } = circles;
const { clipIncidentFace, collidePolygons, findIncidentFace } = polygons;
const { HULL: { VERTICES }, isCircle, nextVertex, VERTEX: { NORMAL_X, NORMAL_Y } } = hullRows;

/** A margin for when only the separation and the normal are wanted. */
export const NO_POINTS = -FAR;

/** A face that runs on into the next reaches this far past its ends, so that the two overlap. */
const OVERHANG = 2 * LINEAR_SLOP;

/**
 * Measures the separation between two hulls, and finds their points of contact if it is within
 * `margin`.
 */
export function collide(
  out: Manifold,
  hulls: Float64Array,
  a: number,
  b: number,
  margin: number,
): void {
  const circleA = isCircle(hulls, a), circleB = isCircle(hulls, b);
  if (circleA && circleB) collideVertices(out, hulls, a, a + VERTICES, b, b + VERTICES, margin);
  else if (circleB) collideCircle(out, hulls, a, b, margin);
  else if (circleA) {
    collideCircle(out, hulls, b, a, margin);
    out.flip();
  } else collidePolygons(out, hulls, a, b, margin);
}

/**
 * Finds B's points of contact with one face of A, as if A had no vertices to catch on. There are
 * none unless B is over that face.
 */
export function collideWithFace(
  out: Manifold,
  hulls: Float64Array,
  a: number,
  face: number,
  b: number,
  margin: number,
): void {
  if (isCircle(hulls, b)) {
    collideFaceAndCircle(out, hulls, a, face, b, margin);
    const next = nextVertex(hulls, a, face), center = b + VERTICES;
    if (
      alongFace(hulls, face, face, center) < -OVERHANG ||
      alongFace(hulls, face, next, center) > OVERHANG
    ) out.count = 0;
    return;
  }
  out.normalX = hulls[face + NORMAL_X];
  out.normalY = hulls[face + NORMAL_Y];
  const over = clipIncidentFace(out, hulls, a, face, b, findIncidentFace(hulls, face, b), OVERHANG);
  out.separation = FAR;
  if (over) out.separation = Math.min(out.separation1, out.separation2);
  if (!over || out.separation > margin) out.count = 0;
}
