/**
 * Collisions between hulls that have faces. They take the separating axis test, and then the
 * incident face is clipped against the reference face, as in Box2D's `b2CollidePolygons`.
 *
 * @module
 */
import * as limits from "../storage/limits.ts";
import * as numbers from "../storage/numbers.ts";
import * as circles from "./collide_circles.ts";
import * as hullRows from "./hull.ts";
import type { Manifold } from "./manifold.ts";

// V8 reads an import anew at each use, but folds a module's own constant into the code.
const { ADDRESS_MASK } = numbers, { LINEAR_SLOP } = limits;
const { alongFace, collideVertices } = circles, { HULL, nextVertex, VERTEX } = hullRows;

const { END, RADIUS, INNER_RADIUS, CENTROID_X, CENTROID_Y, VERTICES } = HULL;
const { X, Y, NORMAL_X, NORMAL_Y, STRIDE: VERTEX_STRIDE } = VERTEX;

const NO_FACE = -1;
/** Separations that differ by less than this, 0.1 mm, may differ by rounding alone. */
const FACE_TOLERANCE = LINEAR_SLOP / 16;

/**
 * Looks for a face of A that B's core is farther outside than `out.separation`. Returns the best,
 * and leaves how far in `out`, or returns `NO_FACE`:
 *
 *   max over A's faces i of min over B's vertices j of nᵢ · (bⱼ − aᵢ)
 *
 * B reaches at least its inner radius toward a face from its centroid. So the face that the
 * centroid is farthest outside is tried first, and that bound then rules out nearly all the rest.
 */
function findMaxSeparation(out: Manifold, hulls: Float64Array, a: number, b: number): number {
  a &= ADDRESS_MASK;
  b &= ADDRESS_MASK;
  const endA = a + (hulls[a + END] & ADDRESS_MASK), endB = b + (hulls[b + END] & ADDRESS_MASK);
  const x = hulls[b + CENTROID_X], y = hulls[b + CENTROID_Y];
  const reach = hulls[b + INNER_RADIUS] - hulls[b + RADIUS];
  let face = a + VERTICES, farthest = -Infinity, next = -Infinity;
  for (let at = a + VERTICES; at < endA; at += VERTEX_STRIDE) {
    const distance = hulls[at + NORMAL_X] * (x - hulls[at + X]) +
      hulls[at + NORMAL_Y] * (y - hulls[at + Y]);
    if (distance > farthest) {
      next = farthest;
      farthest = distance;
      face = at;
    } else if (distance > next) next = distance;
  }
  let best = NO_FACE, maxSeparation = out.separation;
  for (let first = face, bound = farthest - reach; bound > maxSeparation; bound = next - reach) {
    face &= ADDRESS_MASK;
    const nx = hulls[face + NORMAL_X], ny = hulls[face + NORMAL_Y];
    const faceX = hulls[face + X], faceY = hulls[face + Y];
    if (nx * (x - faceX) + ny * (y - faceY) - reach > maxSeparation) {
      let separation = Infinity;
      for (let at = b + VERTICES; at < endB; at += VERTEX_STRIDE) {
        const distance = nx * (hulls[at + X] - faceX) + ny * (hulls[at + Y] - faceY);
        if (distance < separation) separation = distance;
      }
      if (separation > maxSeparation) {
        maxSeparation = separation;
        best = face;
      }
    }
    face = face + VERTEX_STRIDE < endA ? face + VERTEX_STRIDE : a + VERTICES;
    if (face === first) break;
  }
  out.separation = maxSeparation;
  return best;
}

/**
 * The separating axis test. A's face is the reference in a near tie, so that it does not flicker.
 */
export function collidePolygons(
  out: Manifold,
  hulls: Float64Array,
  a: number,
  b: number,
  margin: number,
): void {
  out.separation = -Infinity;
  const faceA = findMaxSeparation(out, hulls, a, b), separationA = out.separation;
  const radii = hulls[a + RADIUS] + hulls[b + RADIUS];
  if (margin >= 0 && separationA - radii > margin) {
    out.separation = separationA - radii;
    out.normalX = hulls[faceA + NORMAL_X];
    out.normalY = hulls[faceA + NORMAL_Y];
    out.count = 0;
    return;
  }
  out.separation = separationA + FACE_TOLERANCE;
  const faceB = findMaxSeparation(out, hulls, b, a);
  if (faceB !== NO_FACE) {
    collideReferenceFace(out, hulls, b, faceB, a, margin);
    out.flip();
  } else {
    out.separation = separationA;
    collideReferenceFace(out, hulls, a, faceA, b, margin);
  }
}

/** A's face against B, whose core is `out.separation` outside it. */
function collideReferenceFace(
  out: Manifold,
  hulls: Float64Array,
  a: number,
  face: number,
  b: number,
  margin: number,
): void {
  a &= ADDRESS_MASK;
  face &= ADDRESS_MASK;
  b &= ADDRESS_MASK;
  const radii = hulls[a + RADIUS] + hulls[b + RADIUS], coreSeparation = out.separation;
  const incident = findIncidentFace(hulls, face, b);
  // The test has no axis for a rounded vertex, nor for two segments that lie end to end.
  const lacksAxis = radii > 0 ||
    hulls[a + END] + hulls[b + END] === 2 * (VERTICES + 2 * VERTEX_STRIDE);
  if (
    lacksAxis && coreSeparation > -FACE_TOLERANCE &&
    collideEndVertices(out, hulls, a, face, b, incident, margin)
  ) return;
  out.separation = coreSeparation - radii;
  out.normalX = hulls[face + NORMAL_X];
  out.normalY = hulls[face + NORMAL_Y];
  out.count = 0;
  if (out.separation > margin || clipIncidentFace(out, hulls, a, face, b, incident, 0)) return;
  // Corner to corner: the incident face lies wholly to one side of the reference face.
  const before = alongFace(hulls, face, face, incident) <= 0;
  const p = before ? face : nextVertex(hulls, a, face);
  const q = before ? incident : nextVertex(hulls, b, incident);
  if (coreSeparation > FACE_TOLERANCE) return collideVertices(out, hulls, a, p, b, q, margin);
  out.separation1 = out.separation;
  out.x1 = hulls[p + X] + out.normalX * (hulls[a + RADIUS] + out.separation / 2);
  out.y1 = hulls[p + Y] + out.normalY * (hulls[a + RADIUS] + out.separation / 2);
  out.keepFirst();
}

/** The face of B whose normal is most opposed to that of the reference `face`. */
export function findIncidentFace(hulls: Float64Array, face: number, b: number): number {
  face &= ADDRESS_MASK;
  b &= ADDRESS_MASK;
  const nx = hulls[face + NORMAL_X], ny = hulls[face + NORMAL_Y];
  let best = 0, minCosine = 2;
  for (
    let at = b + VERTICES, end = b + (hulls[b + END] & ADDRESS_MASK);
    at < end;
    at += VERTEX_STRIDE
  ) {
    const cosine = nx * hulls[at + NORMAL_X] + ny * hulls[at + NORMAL_Y];
    if (cosine < minCosine) {
      minCosine = cosine;
      best = at;
    }
  }
  return best;
}

/**
 * If two faces are closest at an end of each, and not nearly square on, collides those vertices.
 */
function collideEndVertices(
  out: Manifold,
  hulls: Float64Array,
  a: number,
  faceA: number,
  b: number,
  faceB: number,
  margin: number,
): boolean {
  faceA &= ADDRESS_MASK;
  faceB &= ADDRESS_MASK;
  const nextA = nextVertex(hulls, a, faceA), nextB = nextVertex(hulls, b, faceB);
  for (let ends = 0; ends < 4; ends++) {
    const p = ends & 1 ? nextA : faceA, otherP = faceA + nextA - p;
    const q = ends & 2 ? nextB : faceB, otherQ = faceB + nextB - q;
    if (!pointsAway(hulls, p, otherP, q) || !pointsAway(hulls, q, otherQ, p)) continue;
    // The far end of B's face still lies over A's: two points hold it better than one.
    const over = alongFace(hulls, faceA, p, otherQ) * (p === faceA ? 1 : -1) > LINEAR_SLOP;
    if (over && Math.abs(alongFace(hulls, faceA, p, q)) < LINEAR_SLOP) return false;
    collideVertices(out, hulls, a, p, b, q, margin);
    return true;
  }
  return false;
}

/** Whether going from `from` toward `to` gets no nearer to `target`. */
function pointsAway(hulls: Float64Array, from: number, to: number, target: number): boolean {
  const x = hulls[from + X], y = hulls[from + Y];
  return (hulls[to + X] - x) * (hulls[target + X] - x) +
      (hulls[to + Y] - y) * (hulls[target + Y] - y) <= 0;
}

/**
 * Clips B's incident face to the sides of A's reference face, widened by `overhang`. Each end is a
 * point of contact. Returns false, and leaves `out` alone, if none of it is between those sides.
 */
export function clipIncidentFace(
  out: Manifold,
  hulls: Float64Array,
  a: number,
  face: number,
  b: number,
  incident: number,
  overhang: number,
): boolean {
  a &= ADDRESS_MASK;
  face &= ADDRESS_MASK;
  b &= ADDRESS_MASK;
  incident &= ADDRESS_MASK;
  const nx = hulls[face + NORMAL_X], ny = hulls[face + NORMAL_Y];
  const x = hulls[face + X], y = hulls[face + Y];
  const nextA = nextVertex(hulls, a, face), nextB = nextVertex(hulls, b, incident);
  // In the face's own axes: u along it, and v above it. The incident face runs backward.
  const low = 0 - overhang;
  const high = nx * (hulls[nextA + Y] - y) - ny * (hulls[nextA + X] - x) + overhang;
  const x1 = hulls[nextB + X] - x, y1 = hulls[nextB + Y] - y;
  const x2 = hulls[incident + X] - x, y2 = hulls[incident + Y] - y;
  let u1 = nx * y1 - ny * x1, v1 = nx * x1 + ny * y1;
  let u2 = nx * y2 - ny * x2, v2 = nx * x2 + ny * y2;
  if (u2 < low || u1 > high) return false;
  const slope = u2 - u1 > 1 ? (v2 - v1) / (u2 - u1) : 0;
  if (u1 < low) {
    v1 += slope * (low - u1);
    u1 = low;
  }
  if (u2 > high) {
    v2 -= slope * (u2 - high);
    u2 = high;
  }
  const radiusA = hulls[a + RADIUS], radiusB = hulls[b + RADIUS];
  const midpoint1 = (v1 + radiusA - radiusB) / 2, midpoint2 = (v2 + radiusA - radiusB) / 2;
  out.count = 2;
  out.separation1 = v1 - radiusA - radiusB;
  out.separation2 = v2 - radiusA - radiusB;
  out.x1 = x - ny * u1 + nx * midpoint1;
  out.y1 = y + nx * u1 + ny * midpoint1;
  out.x2 = x - ny * u2 + nx * midpoint2;
  out.y2 = y + nx * u2 + ny * midpoint2;
  return true;
}
