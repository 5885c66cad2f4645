/**
 * How two hulls lie to each other. Contacts, sweeps, casts and overlap tests all start here.
 *
 * @module
 */
import { CORNER, HULL } from "./hull.ts";
import { SLOP } from "../storage/limits.ts";
import { span, whole } from "../storage/numbers.ts";

const { END, RADIUS, FIRST } = HULL;
const { X, Y, NORMAL_X, NORMAL_Y, STRIDE: NEXT } = CORNER;

class Manifold {
  /** The distance between the hulls, negative if they overlap. It may be short, but never long. */
  gap = 0;
  /** The direction in which `gap` is measured, from A to B. */
  normalX = 0;
  normalY = 0;
  /** The points of contact: none if the hulls are too far apart. They go leftward of the normal. */
  count = 0;
  x1 = 0;
  y1 = 0;
  gap1 = 0;
  x2 = 0;
  y2 = 0;
  gap2 = 0;
  /** If two corners face each other, how far apart they would be on touching. Otherwise 0. */
  curve = 0;

  /** Swaps the parts of A and B. */
  flip(): void {
    this.normalX = -this.normalX;
    this.normalY = -this.normalY;
    if (this.count < 2) return;
    const { x1, y1, gap1 } = this;
    this.x1 = this.x2;
    this.y1 = this.y2;
    this.gap1 = this.gap2;
    this.x2 = x1;
    this.y2 = y1;
    this.gap2 = gap1;
  }
}

/** The result of the last collision. */
export const manifold = new Manifold();

/** A margin for when only the gap and the normal are wanted. */
export const NO_POINTS = -0x3fffffff;

/** Measures the gap between two hulls, and finds their points of contact if it is within `margin`. */
export function collide(hulls: Float64Array, a: number, b: number, margin: number): void {
  const discA = hulls[a + END] === FIRST + NEXT, discB = hulls[b + END] === FIRST + NEXT;
  if (discA && discB) collideCorners(hulls, a, a + FIRST, b, b + FIRST, margin);
  else if (discB) collideDisc(hulls, a, b, margin);
  else if (discA) {
    collideDisc(hulls, b, a, margin);
    manifold.flip();
  } else collidePolygons(hulls, a, b, margin);
}

/** The corner after one, anticlockwise. */
function cornerAfter(hulls: Float64Array, hull: number, corner: number): number {
  return corner + NEXT < hull + hulls[hull + END] ? corner + NEXT : hull + FIRST;
}

/** Corner p of A against corner q of B, each rounded by its hull's radius. */
function collideCorners(
  hulls: Float64Array,
  a: number,
  p: number,
  b: number,
  q: number,
  margin: number,
): void {
  span.measure(hulls[q + X] - hulls[p + X] | 0, hulls[q + Y] - hulls[p + Y] | 0);
  const radiusA = hulls[a + RADIUS], radii = radiusA + hulls[b + RADIUS];
  const { x: nx, y: ny } = span, gap = span.length - radii;
  manifold.normalX = nx;
  manifold.normalY = ny;
  manifold.gap = manifold.gap1 = gap;
  manifold.count = gap > margin ? 0 : 1;
  manifold.curve = radii;
  manifold.x1 = whole(hulls[p + X] + nx * (radiusA + gap / 2));
  manifold.y1 = whole(hulls[p + Y] + ny * (radiusA + gap / 2));
}

/** A disc meets the face that it is farthest outside, or a corner at either end of that face. */
function collideDisc(hulls: Float64Array, a: number, disc: number, margin: number): void {
  const center = disc + FIRST, x = hulls[center + X], y = hulls[center + Y];
  const end = a + (hulls[a + END] | 0);
  let face = 0, height = -Infinity;
  for (let at = a + FIRST; at < end; at += NEXT) {
    const above = hulls[at + NORMAL_X] * (x - hulls[at + X]) +
      hulls[at + NORMAL_Y] * (y - hulls[at + Y]);
    if (above > height) {
      height = above;
      face = at;
    }
  }
  if (height > 0 || end === a + FIRST + 2 * NEXT) {
    const next = cornerAfter(hulls, a, face);
    if (alongFace(hulls, face, face, center) < 0) {
      return collideCorners(hulls, a, face, disc, center, margin);
    }
    if (alongFace(hulls, face, next, center) > 0) {
      return collideCorners(hulls, a, next, disc, center, margin);
    }
  }
  faceAgainstDisc(hulls, a, face, disc, margin);
}

/** How far q is beyond p, in the direction in which a face runs. */
function alongFace(hulls: Float64Array, face: number, p: number, q: number): number {
  return hulls[face + NORMAL_X] * (hulls[q + Y] - hulls[p + Y]) -
      hulls[face + NORMAL_Y] * (hulls[q + X] - hulls[p + X]) | 0;
}

function faceAgainstDisc(
  hulls: Float64Array,
  a: number,
  face: number,
  disc: number,
  margin: number,
): void {
  const nx = hulls[face + NORMAL_X], ny = hulls[face + NORMAL_Y], radius = hulls[disc + RADIUS];
  const x = hulls[disc + FIRST + X], y = hulls[disc + FIRST + Y];
  const gap = whole(nx * (x - hulls[face + X]) + ny * (y - hulls[face + Y])) - radius -
    hulls[a + RADIUS];
  manifold.normalX = nx;
  manifold.normalY = ny;
  manifold.gap = manifold.gap1 = gap;
  manifold.count = gap > margin ? 0 : 1;
  manifold.curve = 0;
  manifold.x1 = whole(x - nx * (radius + gap / 2));
  manifold.y1 = whole(y - ny * (radius + gap / 2));
}

/** Returns the face of A that B's core is farthest outside, and leaves how far in the gap. */
function separatingFace(hulls: Float64Array, a: number, b: number): number {
  const endA = a + (hulls[a + END] | 0), endB = b + (hulls[b + END] | 0);
  let best = 0, bestHeight = -Infinity;
  for (let face = a + FIRST; face < endA; face += NEXT) {
    const nx = hulls[face + NORMAL_X], ny = hulls[face + NORMAL_Y];
    const x = hulls[face + X], y = hulls[face + Y];
    let height = Infinity;
    for (let at = b + FIRST; at < endB && height > bestHeight; at += NEXT) {
      const above = nx * (hulls[at + X] - x) + ny * (hulls[at + Y] - y);
      if (above < height) height = above;
    }
    if (height > bestHeight) {
      bestHeight = height;
      best = face;
    }
  }
  manifold.gap = whole(bestHeight);
  return best;
}

/** The separating axis test. A's face wins a near tie, so that the choice does not flicker. */
function collidePolygons(hulls: Float64Array, a: number, b: number, margin: number): void {
  const faceA = separatingFace(hulls, a, b), heightA = manifold.gap;
  const faceB = separatingFace(hulls, b, a);
  if (manifold.gap > heightA + SLOP / 16) {
    collideFace(hulls, b, faceB, a, margin);
    manifold.flip();
  } else {
    manifold.gap = heightA;
    collideFace(hulls, a, faceA, b, margin);
  }
}

/** A's face against B, whose core is `manifold.gap` outside it. */
function collideFace(
  hulls: Float64Array,
  a: number,
  face: number,
  b: number,
  margin: number,
): void {
  const radii = hulls[a + RADIUS] + hulls[b + RADIUS], apart = manifold.gap > -SLOP / 16;
  const opposite = oppositeFace(hulls, face, b);
  // The test has no axis for a rounded corner, nor for two segments that lie end to end.
  const lacksAxis = radii > 0 || hulls[a + END] + hulls[b + END] === 2 * (FIRST + 2 * NEXT);
  if (lacksAxis && apart && collideEnds(hulls, a, face, b, opposite, margin)) return;
  manifold.gap -= radii;
  manifold.normalX = hulls[face + NORMAL_X];
  manifold.normalY = hulls[face + NORMAL_Y];
  if (manifold.gap > margin) manifold.count = 0;
  else clip(hulls, a, face, b, opposite);
}

/** The face of B that looks most directly at `face`. */
function oppositeFace(hulls: Float64Array, face: number, b: number): number {
  const nx = hulls[face + NORMAL_X], ny = hulls[face + NORMAL_Y];
  let best = 0, least = 2;
  for (let at = b + FIRST, end = b + (hulls[b + END] | 0); at < end; at += NEXT) {
    const cosine = nx * hulls[at + NORMAL_X] + ny * hulls[at + NORMAL_Y];
    if (cosine < least) {
      least = cosine;
      best = at;
    }
  }
  return best;
}

/** If two faces are closest at an end of each, and not nearly square on, collides those corners. */
function collideEnds(
  hulls: Float64Array,
  a: number,
  faceA: number,
  b: number,
  faceB: number,
  margin: number,
): boolean {
  const nextA = cornerAfter(hulls, a, faceA), nextB = cornerAfter(hulls, b, faceB);
  for (let ends = 0; ends < 4; ends++) {
    const p = ends & 1 ? nextA : faceA, otherP = faceA + nextA - p;
    const q = ends & 2 ? nextB : faceB, otherQ = faceB + nextB - q;
    if (!pointsAway(hulls, p, otherP, q) || !pointsAway(hulls, q, otherQ, p)) continue;
    // The far end of B's face still lies over A's: two points hold it better than one.
    const over = alongFace(hulls, faceA, p, otherQ) * (p === faceA ? 1 : -1) > SLOP;
    if (over && Math.abs(alongFace(hulls, faceA, p, q)) < SLOP) return false;
    collideCorners(hulls, a, p, b, q, margin);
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

/** Makes a point at each end of the part of B's face that lies over A's. */
function clip(hulls: Float64Array, a: number, face: number, b: number, opposite: number): void {
  const nx = hulls[face + NORMAL_X],
    ny = hulls[face + NORMAL_Y],
    x = hulls[face + X],
    y = hulls[face + Y];
  const nextA = cornerAfter(hulls, a, face), nextB = cornerAfter(hulls, b, opposite);
  // In the face's own frame: u along it, and v above it. The opposite face runs backward.
  const length = nx * (hulls[nextA + Y] - y) - ny * (hulls[nextA + X] - x);
  const x1 = hulls[nextB + X] - x, y1 = hulls[nextB + Y] - y;
  const x2 = hulls[opposite + X] - x, y2 = hulls[opposite + Y] - y;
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
  const middle1 = (v1 + radiusA - radiusB) / 2, middle2 = (v2 + radiusA - radiusB) / 2;
  manifold.curve = 0;
  manifold.gap1 = whole(v1) - radiusA - radiusB;
  manifold.gap2 = whole(v2) - radiusA - radiusB;
  manifold.x1 = whole(x - ny * u1 + nx * middle1);
  manifold.y1 = whole(y + nx * u1 + ny * middle1);
  manifold.x2 = whole(x - ny * u2 + nx * middle2);
  manifold.y2 = whole(y + nx * u2 + ny * middle2);
}

/** Finds B's points of contact with one face of A, as if A had no corners to catch on. */
export function collideWithFace(
  hulls: Float64Array,
  a: number,
  face: number,
  b: number,
  margin: number,
): void {
  if (hulls[b + END] === FIRST + NEXT) {
    faceAgainstDisc(hulls, a, face, b, margin);
    const next = cornerAfter(hulls, a, face), center = b + FIRST;
    if (alongFace(hulls, face, face, center) < -1 || alongFace(hulls, face, next, center) > 1) {
      manifold.count = 0;
    }
    return;
  }
  manifold.normalX = hulls[face + NORMAL_X];
  manifold.normalY = hulls[face + NORMAL_Y];
  clip(hulls, a, face, b, oppositeFace(hulls, face, b));
  manifold.gap = Math.min(manifold.gap1, manifold.gap2);
  if (manifold.gap > margin) manifold.count = 0;
}
