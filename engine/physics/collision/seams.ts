/**
 * Makes a row of tiles act as one long shape.
 *
 * Each tile is collided alone, so what slides along the row, sunk into it by a hair, meets the side
 * or the corner of the next: a ghost collision. Such a normal is none of the outline's, since a
 * neighbour stands against that side or goes on past that corner. Only the shapes near by are asked,
 * so there is nothing to build, and nothing to mend when a tile is destroyed.
 *
 * @module
 */
import { LINEAR_SLOP, MAX_SHAPES } from "../storage/limits.ts";
import { collide, collideWithFace, NO_POINTS } from "./collide.ts";
import * as hullRows from "./hull.ts";
import { Manifold } from "./manifold.ts";

// V8 reads an import anew at each use, but folds a module's own constant into the code.
const { HULL, isCircle, nextVertex, SCRATCH_HULL, setCircle, VERTEX } = hullRows;

const { END, RADIUS, VERTICES, CENTROID_X, CENTROID_Y } = HULL;
const { X, Y, NORMAL_X, NORMAL_Y, STRIDE: VERTEX_STRIDE } = VERTEX;

/** Gaps and steps between tiles up to this are smoothed over. */
const FLUSH = LINEAR_SLOP;
/** A face is probed this far outside it, and at least this far from its ends. */
const PROBE_DISTANCE = 2 * FLUSH;
/** A neighbour stands out of a plane if by more than rounding could explain. */
const PROTRUSION = 4;
/** The cosine between two directions that are the same but for rounding. */
const PARALLEL = 1 - 1e-8;
const NO_FACE = -1;
const PROBE = SCRATCH_HULL.PROBE + VERTICES;

const probed = new Manifold();

/** The hulls that are solid to one moving shape, lie near it, and are not pushed by it. */
export class Neighbours {
  /** Their addresses, in any order. The one being collided may be among them. */
  readonly hulls = new Int32Array(MAX_SHAPES);
  count = 0;

  add(hull: number): void {
    this.hulls[this.count++] = hull;
  }
}

/**
 * Takes a manifold, with its points, of `tile` as A and `other` as B. If that is a ghost collision,
 * returns true and makes it the one with the tile's open face, which may have no points.
 */
export function smoothSeam(
  manifold: Manifold,
  hulls: Float64Array,
  tile: number,
  other: number,
  margin: number,
  neighbours: Neighbours,
): boolean {
  if (neighbours.count < 2 || isCircle(hulls, tile)) return false;
  if (!isGhost(manifold, hulls, tile, neighbours)) return false;
  const face = findOpenFace(hulls, tile, other, neighbours);
  if (face === NO_FACE) manifold.count = 0;
  else collideWithFace(manifold, hulls, tile, face, other, margin);
  return true;
}

function isGhost(
  manifold: Manifold,
  hulls: Float64Array,
  tile: number,
  neighbours: Neighbours,
): boolean {
  const { normalX: nx, normalY: ny } = manifold;
  const end = tile + (hulls[tile + END] | 0);
  // The point of the tile's surface where the two are closest.
  const depth = Math.min(manifold.separation1, manifold.separation2) / 2;
  const x = manifold.pointX - nx * depth | 0, y = manifold.pointY - ny * depth | 0;
  for (let i = 0; i < neighbours.count; i++) {
    const neighbour = neighbours.hulls[i];
    if (neighbour === tile || !protrudes(manifold, hulls, neighbour, x, y)) continue;
    for (let face = tile + VERTICES; face < end; face += VERTEX_STRIDE) {
      if (nx * hulls[face + NORMAL_X] + ny * hulls[face + NORMAL_Y] < PARALLEL) continue;
      return isBuried(hulls, tile, face, manifold.x1 | 0, manifold.y1 | 0, neighbours) &&
        isBuried(hulls, tile, face, manifold.x2 | 0, manifold.y2 | 0, neighbours);
    }
    setCircle(hulls, SCRATCH_HULL.PROBE, x, y, 0);
    collide(probed, hulls, neighbour, SCRATCH_HULL.PROBE, NO_POINTS);
    if (probed.separation <= FLUSH) return true;
  }
  return false;
}

/** Whether a hull reaches farther along the manifold's normal than (x, y). */
function protrudes(
  manifold: Manifold,
  hulls: Float64Array,
  hull: number,
  x: number,
  y: number,
): boolean {
  const { normalX: nx, normalY: ny } = manifold, limit = PROTRUSION - hulls[hull + RADIUS];
  for (
    let at = hull + VERTICES, end = hull + (hulls[hull + END] | 0);
    at < end;
    at += VERTEX_STRIDE
  ) {
    if (nx * (hulls[at + X] - x) + ny * (hulls[at + Y] - y) > limit) return true;
  }
  return false;
}

/** Whether a neighbour stands against a tile's face, where that is nearest to (x, y). */
function isBuried(
  hulls: Float64Array,
  tile: number,
  face: number,
  x: number,
  y: number,
  neighbours: Neighbours,
): boolean {
  const nx = hulls[face + NORMAL_X], ny = hulls[face + NORMAL_Y];
  const fromX = hulls[face + X], fromY = hulls[face + Y], to = nextVertex(hulls, tile, face);
  const length = nx * (hulls[to + Y] - fromY) - ny * (hulls[to + X] - fromX);
  const along = Math.min(
    Math.max(nx * (y - fromY) - ny * (x - fromX), PROBE_DISTANCE),
    length - PROBE_DISTANCE,
  );
  const outside = hulls[tile + RADIUS] + PROBE_DISTANCE;
  setCircle(hulls, SCRATCH_HULL.PROBE, 0, 0, 0);
  hulls[PROBE + X] = fromX - ny * along + nx * outside;
  hulls[PROBE + Y] = fromY + nx * along + ny * outside;
  for (let i = 0; i < neighbours.count; i++) {
    collide(probed, hulls, neighbours.hulls[i], SCRATCH_HULL.PROBE, NO_POINTS);
    if (probed.separation < -FLUSH / 2) return true;
  }
  return false;
}

/** Of the faces that are not buried, the one that `other` is farthest outside. */
function findOpenFace(
  hulls: Float64Array,
  tile: number,
  other: number,
  neighbours: Neighbours,
): number {
  const x = hulls[other + CENTROID_X], y = hulls[other + CENTROID_Y];
  const end = tile + (hulls[tile + END] | 0), otherEnd = other + (hulls[other + END] | 0);
  let best = NO_FACE, maxSeparation = -Infinity, inside = true, inFront = false;
  for (let face = tile + VERTICES; face < end; face += VERTEX_STRIDE) {
    const nx = hulls[face + NORMAL_X], ny = hulls[face + NORMAL_Y];
    const offset = nx * hulls[face + X] + ny * hulls[face + Y];
    if (nx * x + ny * y > offset) inside = false;
    let separation = Infinity;
    for (let at = other + VERTICES; at < otherEnd; at += VERTEX_STRIDE) {
      separation = Math.min(separation, nx * hulls[at + X] + ny * hulls[at + Y] - offset);
    }
    if (separation <= maxSeparation || isBuried(hulls, tile, face, x | 0, y | 0, neighbours)) {
      continue;
    }
    maxSeparation = separation;
    best = face;
    inFront = nx * x + ny * y > offset;
  }
  // The open face of a tile in the second row may be its underside, which must not draw things in.
  return inFront || inside ? best : NO_FACE;
}
