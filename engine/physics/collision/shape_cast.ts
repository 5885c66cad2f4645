/**
 * Casts the query's hull through the world, or tests it where it is. Results depend on the block
 * alone: the grid only narrows the search, and ties go to the shape with the lower index.
 *
 * @module
 */
import { LINEAR_SLOP, WORLD_EDGE } from "../storage/limits.ts";
import { lengthBound, UNIT } from "../storage/numbers.ts";
import type { Scene } from "../storage/scene.ts";
import { NONE } from "../storage/tables.ts";
import { AABB, computeAabb, extendAabb } from "./aabb.ts";
import { collide, NO_POINTS } from "./collide.ts";
import { hullAt, SCRATCH_HULL } from "./hull.ts";
import { Manifold } from "./manifold.ts";
import { isBehind } from "./one_sided.ts";
import {
  collideAt,
  NO_IMPACT,
  STATIONARY,
  Sweep,
  SWEEP_END,
  timeOfImpact,
} from "./time_of_impact.ts";

/** Decides what a cast of the query's hull can meet. Both methods take a shape's address. */
export interface QueryCallbacks {
  /** Whether it can meet a shape at all. */
  acceptsShape(scene: Scene, shape: number): boolean;
  /** Whether the hit that the manifold now holds stops it, given how far apart they started. */
  acceptsHit(scene: Scene, shape: number, startSeparation: number): boolean;
}

/** A cast stops this far short, so that rounding never leaves it inside. */
export const CAST_TOLERANCE = 2;
/** A long cast searches the grid in pieces of about this length, nearest first. */
const PIECE_LENGTH = 4 * UNIT, MAX_PIECES = 32;

export const manifold = new Manifold();
const sweep = new Sweep(), box = new Int32Array(AABB.STRIDE);

/** When the last `castQueryHull` hit, and the index of the shape. */
export const castResult = new class {
  time = NO_IMPACT;
  index = NONE;
}();

/**
 * Casts the query's hull by (dx, dy), until it is `separation` from something that it is closing
 * on. If it meets a shape, returns true and leaves `castResult` and the manifold, whose normal
 * points into it.
 */
export function castQueryHull(
  scene: Scene,
  dx: number,
  dy: number,
  separation: number,
  callbacks: QueryCallbacks,
): boolean {
  const broadPhase = scene.broadPhase, { hulls, grid } = broadPhase;
  const pieces = Math.min((lengthBound(dx, dy) / PIECE_LENGTH | 0) + 1, MAX_PIECES);
  broadPhase.refresh();
  sweep.dx = dx;
  sweep.dy = dy;
  castResult.time = NO_IMPACT;
  for (let piece = 0; piece < pieces && castResult.time / SWEEP_END * pieces >= piece; piece++) {
    const x = dx / pieces * piece | 0, y = dy / pieces * piece | 0;
    computeAabb(box, 0, hulls, SCRATCH_HULL.QUERY, separation + LINEAR_SLOP);
    box[AABB.LEFT] += x;
    box[AABB.RIGHT] += x;
    box[AABB.BOTTOM] += y;
    box[AABB.TOP] += y;
    extendAabb(box, 0, dx / pieces | 0, dy / pieces | 0);
    for (let i = broadPhase.query(box) - 1; i >= 0; i--) {
      castAgainst(scene, grid.found[i], separation, callbacks);
    }
  }
  if (castResult.time === NO_IMPACT) return false;
  collideAt(
    manifold,
    hulls,
    SCRATCH_HULL.QUERY,
    sweep,
    hullAt(castResult.index),
    STATIONARY,
    castResult.time,
    WORLD_EDGE,
  );
  return true;
}

function castAgainst(
  scene: Scene,
  index: number,
  separation: number,
  callbacks: QueryCallbacks,
): void {
  const hulls = scene.broadPhase.hulls, hull = hullAt(index), shape = scene.shapes.at(index);
  if (!callbacks.acceptsShape(scene, shape) || isBehind(hulls, hull, SCRATCH_HULL.QUERY)) return;
  collide(manifold, hulls, SCRATCH_HULL.QUERY, hull, NO_POINTS);
  const startSeparation = manifold.separation | 0;
  const time = timeOfImpact(
    manifold,
    hulls,
    SCRATCH_HULL.QUERY,
    sweep,
    hull,
    STATIONARY,
    separation,
    CAST_TOLERANCE,
  );
  if (time === NO_IMPACT || (time - castResult.time || index - castResult.index) >= 0) return;
  if (!callbacks.acceptsHit(scene, shape, startSeparation)) return;
  castResult.time = time;
  castResult.index = index;
}

/**
 * Leaves in the grid's `found` the accepted shapes within `separation` of the query's hull, by
 * index.
 */
export function findOverlaps(scene: Scene, separation: number, callbacks: QueryCallbacks): number {
  const broadPhase = scene.broadPhase, { hulls, grid: { found } } = broadPhase;
  broadPhase.refresh();
  computeAabb(box, 0, hulls, SCRATCH_HULL.QUERY, separation);
  let count = 0;
  for (let i = 0, near = broadPhase.query(box); i < near; i++) {
    const index = found[i];
    if (!callbacks.acceptsShape(scene, scene.shapes.at(index))) continue;
    collide(manifold, hulls, SCRATCH_HULL.QUERY, hullAt(index), NO_POINTS);
    if (manifold.separation > separation) continue;
    let at = count++;
    for (; at > 0 && found[at - 1] > index; at--) found[at] = found[at - 1];
    found[at] = index;
  }
  return count;
}
