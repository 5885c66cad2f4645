/**
 * Where a query or a contact meets the outline of a level, in which the joints between tiles and
 * between a chain's edges do not show.
 *
 * @module
 */
import { FAR, LINEAR_SLOP } from "../storage/limits.ts";
import type { Scene } from "../storage/scene.ts";
import { BODY, BODY_IS, NONE, SHAPE, SHAPE_IS } from "../storage/tables.ts";
import { AABB, computeAabb } from "./aabb.ts";
import { collide } from "./collide.ts";
import { HULL, hullAt, SCRATCH_HULL, setCircle, VERTEX } from "./hull.ts";
import { Manifold } from "./manifold.ts";
import { collideChainEdge } from "./one_sided.ts";
import { Neighbours, smoothSeam } from "./seams.ts";

/** How far from a hull a tile can be, and still hide a seam from it. */
const NEIGHBOURHOOD = 4 * LINEAR_SLOP;

const manifold = new Manifold(), neighbours = new Neighbours(), box = new Int32Array(AABB.STRIDE);

/** Which shapes are there, for one query. */
export interface ShapeFilter {
  /** Whether it sees the shape at an address. */
  accepts(scene: Scene, shape: number): boolean;
}

/** A point on a shape's surface, as a query finds it. Whoever asks owns one, and passes it in. */
export class SurfacePoint {
  /** The shape's. */
  index = NONE;
  x = 0;
  y = 0;
  /** The direction out of the shape. */
  normalX = 0;
  normalY = 0;
  /** How far it is from where the query is or began. */
  distance = 0;

  /** Becomes the point of a manifold's A that is nearest to its B. */
  setFrom(manifold: Manifold): void {
    const separation = this.distance = Math.min(manifold.separation1, manifold.separation2);
    this.normalX = manifold.normalX;
    this.normalY = manifold.normalY;
    this.x = manifold.pointX - manifold.normalX * separation / 2;
    this.y = manifold.pointY - manifold.normalY * separation / 2;
  }

  copyFrom(source: SurfacePoint): void {
    this.index = source.index;
    this.x = source.x;
    this.y = source.y;
    this.normalX = source.normalX;
    this.normalY = source.normalY;
    this.distance = source.distance;
  }
}

/**
 * Finds where the shape with an index is nearest to a hull, with the outline's normal there. Returns
 * false if that part of the shape is none of the outline, and then `out` has the shape's own.
 */
export function findOnOutline(
  out: SurfacePoint,
  scene: Scene,
  index: number,
  other: number,
  filter: ShapeFilter,
): boolean {
  const hulls = scene.broadPhase.hulls, hull = hullAt(index);
  collide(manifold, hulls, hull, other, FAR);
  out.index = index;
  out.setFrom(manifold);
  if (hulls[hull + HULL.ONE_SIDED] !== 0) collideChainEdge(manifold, hulls, hull, other, FAR);
  else if (!hideSeam(scene, index, other, filter)) return true;
  if (manifold.count > 0) {
    out.setFrom(manifold);
    return true;
  }
  // The hull is not yet over the open face, if there is one, so the point stays at the corner.
  const hasOpenFace = manifold.normalX !== out.normalX || manifold.normalY !== out.normalY;
  out.normalX = manifold.normalX;
  out.normalY = manifold.normalY;
  return hasOpenFace;
}

/** If a point on a shape lies at the mouth of a seam, gives it the normal of the outline there. */
export function closeSeam(point: SurfacePoint, scene: Scene, filter: ShapeFilter): void {
  const hulls = scene.broadPhase.hulls, hull = hullAt(point.index), { x, y } = point;
  if (hulls[hull + HULL.ONE_SIDED] !== 0) return;
  // A hair inside the tile, where rounding cannot put it beside the open face.
  const dx = hulls[hull + HULL.CENTROID_X] - x, dy = hulls[hull + HULL.CENTROID_Y] - y;
  const scale = 1 / (Math.abs(dx) + Math.abs(dy) + 1);
  setCircle(hulls, SCRATCH_HULL.SWEPT_A, 0, 0, 0);
  const vertex = SCRATCH_HULL.SWEPT_A + HULL.VERTICES;
  hulls[SCRATCH_HULL.SWEPT_A + HULL.CENTROID_X] = hulls[vertex + VERTEX.X] = x + dx * scale;
  hulls[SCRATCH_HULL.SWEPT_A + HULL.CENTROID_Y] = hulls[vertex + VERTEX.Y] = y + dy * scale;
  manifold.normalX = point.normalX;
  manifold.normalY = point.normalY;
  manifold.x1 = x;
  manifold.y1 = y;
  manifold.separation = manifold.separation1 = 0;
  manifold.keepFirst();
  if (!hideSeam(scene, point.index, SCRATCH_HULL.SWEPT_A, filter)) return;
  if (manifold.count === 0 || manifold.separation < -LINEAR_SLOP) return;
  point.normalX = manifold.normalX;
  point.normalY = manifold.normalY;
}

/** `smoothSeam` on the manifold, among the tiles near `other` that the filter sees. */
function hideSeam(scene: Scene, index: number, other: number, filter: ShapeFilter): boolean {
  const { broadPhase, shapes } = scene, { hulls, grid: { found } } = broadPhase;
  if (!isTile(scene, shapes.at(index))) return false;
  computeAabb(box, 0, hulls, other, NEIGHBOURHOOD);
  neighbours.count = 0;
  for (let i = broadPhase.query(box) - 1; i >= 0; i--) {
    const shape = shapes.at(found[i]);
    if (isTile(scene, shape) && filter.accepts(scene, shape)) neighbours.add(hullAt(found[i]));
  }
  return smoothSeam(manifold, hulls, hullAt(index), other, FAR, neighbours);
}

/** Whether the shape at an address is solid, and nothing pushes it out of its row. */
function isTile(scene: Scene, shape: number): boolean {
  return (scene.words[shape + SHAPE.FLAGS] & SHAPE_IS.SENSOR) === 0 &&
    (scene.words[scene.bodyOf(shape) + BODY.FLAGS] & BODY_IS.DYNAMIC) === 0;
}
