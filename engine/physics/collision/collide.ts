/**
 * Collides two hulls. Contacts, sweeps, casts and overlap tests all start here, and read the answer
 * from `manifold`. Polygons take the separating axis test, and then the incident face is clipped
 * against the reference face, as in Box2D's `b2CollidePolygons`.
 *
 * @module
 */
import { FAR, LINEAR_SLOP } from "../storage/limits.ts";
import { normalized, round } from "../storage/numbers.ts";
import { HULL, VERTEX } from "./hull.ts";
import * as manifolds from "./manifold.ts";

// V8 reads an import anew at each use, but folds a module's own constant into the code.
const { manifold } = manifolds;

const { END, RADIUS, VERTICES } = HULL;
const { X, Y, NORMAL_X, NORMAL_Y, STRIDE: VERTEX_STRIDE } = VERTEX;

/** A margin for when only the separation and the normal are wanted. */
export const NO_POINTS = -FAR;

/** Separations that differ by less than this, 0.1 mm, may differ by rounding alone. */
const FACE_TOLERANCE = LINEAR_SLOP / 16;

/**
 * Measures the separation between two hulls, and finds their points of contact if it is within
 * `margin`.
 */
export function collide(hulls: Float64Array, a: number, b: number, margin: number): void {
  const circleA = hulls[a + END] === VERTICES + VERTEX_STRIDE;
  const circleB = hulls[b + END] === VERTICES + VERTEX_STRIDE;
  if (circleA && circleB) collideVertices(hulls, a, a + VERTICES, b, b + VERTICES, margin);
  else if (circleB) collideCircle(hulls, a, b, margin);
  else if (circleA) {
    collideCircle(hulls, b, a, margin);
    manifold.flip();
  } else collidePolygons(hulls, a, b, margin);
}

/** The vertex after one, anticlockwise. */
function nextVertex(hulls: Float64Array, hull: number, vertex: number): number {
  return vertex + VERTEX_STRIDE < hull + hulls[hull + END]
    ? vertex + VERTEX_STRIDE
    : hull + VERTICES;
}

/** Vertex p of A against vertex q of B, each rounded by its hull's radius. */
function collideVertices(
  hulls: Float64Array,
  a: number,
  p: number,
  b: number,
  q: number,
  margin: number,
): void {
  normalized.set(hulls[q + X] - hulls[p + X] | 0, hulls[q + Y] - hulls[p + Y] | 0);
  const radiusA = hulls[a + RADIUS], radii = radiusA + hulls[b + RADIUS];
  const { x: nx, y: ny } = normalized, separation = normalized.length - radii;
  manifold.normalX = nx;
  manifold.normalY = ny;
  manifold.separation = manifold.separation1 = separation;
  manifold.count = separation > margin ? 0 : 1;
  manifold.vertexRadii = radii;
  manifold.x1 = round(hulls[p + X] + nx * (radiusA + separation / 2));
  manifold.y1 = round(hulls[p + Y] + ny * (radiusA + separation / 2));
}

/**
 * A circle meets the face that it is farthest outside, unless its centre lies in the Voronoi
 * region of a vertex at either end of that face.
 */
function collideCircle(hulls: Float64Array, a: number, circle: number, margin: number): void {
  const center = circle + VERTICES, x = hulls[center + X], y = hulls[center + Y];
  const end = a + (hulls[a + END] | 0);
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
      return collideVertices(hulls, a, face, circle, center, margin);
    }
    if (alongFace(hulls, face, next, center) > 0) {
      return collideVertices(hulls, a, next, circle, center, margin);
    }
  }
  collideFaceAndCircle(hulls, a, face, circle, margin);
}

/** How far q is beyond p, in the direction in which a face runs. */
function alongFace(hulls: Float64Array, face: number, p: number, q: number): number {
  return hulls[face + NORMAL_X] * (hulls[q + Y] - hulls[p + Y]) -
      hulls[face + NORMAL_Y] * (hulls[q + X] - hulls[p + X]) | 0;
}

function collideFaceAndCircle(
  hulls: Float64Array,
  a: number,
  face: number,
  circle: number,
  margin: number,
): void {
  const nx = hulls[face + NORMAL_X], ny = hulls[face + NORMAL_Y], radius = hulls[circle + RADIUS];
  const x = hulls[circle + VERTICES + X], y = hulls[circle + VERTICES + Y];
  const separation = round(nx * (x - hulls[face + X]) + ny * (y - hulls[face + Y])) - radius -
    hulls[a + RADIUS];
  manifold.normalX = nx;
  manifold.normalY = ny;
  manifold.separation = manifold.separation1 = separation;
  manifold.count = separation > margin ? 0 : 1;
  manifold.vertexRadii = 0;
  manifold.x1 = round(x - nx * (radius + separation / 2));
  manifold.y1 = round(y - ny * (radius + separation / 2));
}

/**
 * Returns the face of A that B's core is farthest outside, and leaves how far in the manifold:
 *
 *   max over A's faces i of min over B's vertices j of nᵢ · (bⱼ − aᵢ)
 */
function findMaxSeparation(hulls: Float64Array, a: number, b: number): number {
  const endA = a + (hulls[a + END] | 0), endB = b + (hulls[b + END] | 0);
  let best = 0, maxSeparation = -Infinity;
  for (let face = a + VERTICES; face < endA; face += VERTEX_STRIDE) {
    const nx = hulls[face + NORMAL_X], ny = hulls[face + NORMAL_Y];
    const x = hulls[face + X], y = hulls[face + Y];
    let separation = Infinity;
    for (let at = b + VERTICES; at < endB && separation > maxSeparation; at += VERTEX_STRIDE) {
      const distance = nx * (hulls[at + X] - x) + ny * (hulls[at + Y] - y);
      if (distance < separation) separation = distance;
    }
    if (separation > maxSeparation) {
      maxSeparation = separation;
      best = face;
    }
  }
  manifold.separation = round(maxSeparation);
  return best;
}

/**
 * The separating axis test. A's face is the reference in a near tie, so that it does not flicker.
 */
function collidePolygons(hulls: Float64Array, a: number, b: number, margin: number): void {
  const faceA = findMaxSeparation(hulls, a, b), separationA = manifold.separation;
  const faceB = findMaxSeparation(hulls, b, a);
  if (manifold.separation > separationA + FACE_TOLERANCE) {
    collideReferenceFace(hulls, b, faceB, a, margin);
    manifold.flip();
  } else {
    manifold.separation = separationA;
    collideReferenceFace(hulls, a, faceA, b, margin);
  }
}

/** A's face against B, whose core is `manifold.separation` outside it. */
function collideReferenceFace(
  hulls: Float64Array,
  a: number,
  face: number,
  b: number,
  margin: number,
): void {
  const radii = hulls[a + RADIUS] + hulls[b + RADIUS];
  const coresApart = manifold.separation > -FACE_TOLERANCE;
  const incident = findIncidentFace(hulls, face, b);
  // The test has no axis for a rounded vertex, nor for two segments that lie end to end.
  const lacksAxis = radii > 0 ||
    hulls[a + END] + hulls[b + END] === 2 * (VERTICES + 2 * VERTEX_STRIDE);
  if (lacksAxis && coresApart && collideEndVertices(hulls, a, face, b, incident, margin)) return;
  manifold.separation -= radii;
  manifold.normalX = hulls[face + NORMAL_X];
  manifold.normalY = hulls[face + NORMAL_Y];
  if (manifold.separation > margin) manifold.count = 0;
  else clipIncidentFace(hulls, a, face, b, incident);
}

/** The face of B whose normal is most opposed to that of the reference `face`. */
function findIncidentFace(hulls: Float64Array, face: number, b: number): number {
  const nx = hulls[face + NORMAL_X], ny = hulls[face + NORMAL_Y];
  let best = 0, minCosine = 2;
  for (let at = b + VERTICES, end = b + (hulls[b + END] | 0); at < end; at += VERTEX_STRIDE) {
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
  hulls: Float64Array,
  a: number,
  faceA: number,
  b: number,
  faceB: number,
  margin: number,
): boolean {
  const nextA = nextVertex(hulls, a, faceA), nextB = nextVertex(hulls, b, faceB);
  for (let ends = 0; ends < 4; ends++) {
    const p = ends & 1 ? nextA : faceA, otherP = faceA + nextA - p;
    const q = ends & 2 ? nextB : faceB, otherQ = faceB + nextB - q;
    if (!pointsAway(hulls, p, otherP, q) || !pointsAway(hulls, q, otherQ, p)) continue;
    // The far end of B's face still lies over A's: two points hold it better than one.
    const over = alongFace(hulls, faceA, p, otherQ) * (p === faceA ? 1 : -1) > LINEAR_SLOP;
    if (over && Math.abs(alongFace(hulls, faceA, p, q)) < LINEAR_SLOP) return false;
    collideVertices(hulls, a, p, b, q, margin);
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
 * Clips B's incident face to the sides of A's reference face. Each end is a point of contact,
 * midway between the two surfaces.
 */
function clipIncidentFace(
  hulls: Float64Array,
  a: number,
  face: number,
  b: number,
  incident: number,
): void {
  const nx = hulls[face + NORMAL_X], ny = hulls[face + NORMAL_Y], x = hulls[face + X];
  const y = hulls[face + Y];
  const nextA = nextVertex(hulls, a, face), nextB = nextVertex(hulls, b, incident);
  // In the face's own axes: u along it, and v above it. The incident face runs backward.
  const length = nx * (hulls[nextA + Y] - y) - ny * (hulls[nextA + X] - x);
  const x1 = hulls[nextB + X] - x, y1 = hulls[nextB + Y] - y;
  const x2 = hulls[incident + X] - x, y2 = hulls[incident + Y] - y;
  let u1 = nx * y1 - ny * x1, v1 = nx * x1 + ny * y1;
  let u2 = nx * y2 - ny * x2, v2 = nx * x2 + ny * y2;
  manifold.count = u2 < 0 || u1 > length ? 0 : 2;
  if (manifold.count === 0) return;
  const slope = u2 - u1 > 1 ? (v2 - v1) / (u2 - u1) : 0;
  if (u1 < 0) {
    v1 -= slope * u1;
    u1 = 0;
  }
  if (u2 > length) {
    v2 -= slope * (u2 - length);
    u2 = length;
  }
  const radiusA = hulls[a + RADIUS], radiusB = hulls[b + RADIUS];
  const midpoint1 = (v1 + radiusA - radiusB) / 2, midpoint2 = (v2 + radiusA - radiusB) / 2;
  manifold.vertexRadii = 0;
  manifold.separation1 = round(v1) - radiusA - radiusB;
  manifold.separation2 = round(v2) - radiusA - radiusB;
  manifold.x1 = round(x - ny * u1 + nx * midpoint1);
  manifold.y1 = round(y + nx * u1 + ny * midpoint1);
  manifold.x2 = round(x - ny * u2 + nx * midpoint2);
  manifold.y2 = round(y + nx * u2 + ny * midpoint2);
}

/** Finds B's points of contact with one face of A, as if A had no vertices to catch on. */
export function collideWithFace(
  hulls: Float64Array,
  a: number,
  face: number,
  b: number,
  margin: number,
): void {
  if (hulls[b + END] === VERTICES + VERTEX_STRIDE) {
    collideFaceAndCircle(hulls, a, face, b, margin);
    const next = nextVertex(hulls, a, face), center = b + VERTICES;
    if (alongFace(hulls, face, face, center) < -1 || alongFace(hulls, face, next, center) > 1) {
      manifold.count = 0;
    }
    return;
  }
  manifold.normalX = hulls[face + NORMAL_X];
  manifold.normalY = hulls[face + NORMAL_Y];
  clipIncidentFace(hulls, a, face, b, findIncidentFace(hulls, face, b));
  manifold.separation = Math.min(manifold.separation1, manifold.separation2);
  if (manifold.separation > margin) manifold.count = 0;
}
