/**
 * What lies at the query's hull, or near it. Results depend on the block alone.
 *
 * @module
 */
import { FAR, MAX_SHAPES } from "../storage/limits.ts";
import { UNIT } from "../storage/numbers.ts";
import type { Scene } from "../storage/scene.ts";
import { NONE } from "../storage/tables.ts";
import { AABB, computeAabb } from "./aabb.ts";
import { collide, NO_POINTS } from "./collide.ts";
import { hullAt, SCRATCH_HULL } from "./hull.ts";
import { Manifold } from "./manifold.ts";
import { type ShapeFilter, type SurfacePoint, takeOutlineNormal } from "./outline.ts";
import { sortStart } from "./sort.ts";

const { QUERY } = SCRATCH_HULL;
/** The search for the nearest shape begins with this radius, and doubles it. */
const FIRST_RADIUS = UNIT;
/** From a point this near, the direction to a shape is all rounding. */
const ON_SURFACE = 4;

const manifold = new Manifold(), box = new Int32Array(AABB.STRIDE);
const indices = new Float64Array(MAX_SHAPES);

/** Writes the handles of the shapes that overlap the query's hull, by index. Returns how many. */
export function findOverlaps(out: number[] | undefined, scene: Scene, filter: ShapeFilter): number {
  const { broadPhase, shapes, words } = scene, { hulls, grid: { found } } = broadPhase;
  broadPhase.refresh();
  computeAabb(box, 0, hulls, QUERY, 1);
  let count = 0;
  for (let i = broadPhase.query(box) - 1; i >= 0; i--) {
    if (!filter.accepts(scene, shapes.at(found[i]))) continue;
    collide(manifold, hulls, QUERY, hullAt(found[i]), NO_POINTS);
    // Shapes that would just touch but for rounding do.
    if (manifold.separation <= 0.5) indices[count++] = found[i];
  }
  if (out === undefined) return count;
  sortStart(indices, count);
  for (let i = 0; i < count; i++) out[i] = words[shapes.at(indices[i] | 0)];
  return count;
}

/**
 * Finds the shape that is nearest to the query's hull, which is a point, or that it lies deepest in.
 * Of two that are equally near it is the one with the lower index. Returns false if none is within
 * `maxDistance`.
 */
export function findNearest(
  out: SurfacePoint,
  scene: Scene,
  maxDistance: number,
  filter: ShapeFilter,
): boolean {
  const { broadPhase, shapes } = scene, { hulls, grid: { found } } = broadPhase;
  broadPhase.refresh();
  out.index = NONE;
  out.distance = maxDistance;
  for (let radius = Math.min(FIRST_RADIUS, maxDistance);;) {
    computeAabb(box, 0, hulls, QUERY, radius + 1);
    for (let i = broadPhase.query(box) - 1; i >= 0; i--) {
      const index = found[i];
      if (!filter.accepts(scene, shapes.at(index))) continue;
      collide(manifold, hulls, hullAt(index), QUERY, FAR);
      const order = manifold.separation - out.distance;
      if (order > 0 || order === 0 && out.index !== NONE && out.index < index) continue;
      out.index = index;
      out.setFrom(manifold, 0);
    }
    if (out.distance <= radius) break;
    radius = Math.min(2 * radius, Math.ceil(out.distance) | 0);
  }
  if (out.index === NONE) return false;
  if (out.distance <= ON_SURFACE) takeOutlineNormal(out, scene, filter);
  return true;
}
