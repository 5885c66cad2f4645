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
import { collide, NO_POINTS } from "./collide.ts";
import { HULL, hullAt, isCircle, SCRATCH_HULL, setCircle, VERTEX } from "./hull.ts";
import { Manifold } from "./manifold.ts";
import { collideChainEdge } from "./one_sided.ts";
import { Neighbours, smoothSeam } from "./seams.ts";

/** How far from a hull a tile can be, and still hide a seam from it. */
const NEIGHBOURHOOD = 4 * LINEAR_SLOP;
/** The cosine of 0.1°. A normal that leans less from a face's is too like it to be told a ghost. */
const NEARLY_PARALLEL = 1 - 1.5e-6;
/** A point's hull. `smoothSeam` has its own, and no sweep moves a query's A. */
const PROBE = SCRATCH_HULL.SWEPT_A;

const manifold = new Manifold(), probed = new Manifold();
const neighbours = new Neighbours(), box = new Int32Array(AABB.STRIDE);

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

  /**
   * Becomes the point of a manifold's A that is nearest to its B. If two are as near as each other,
   * give or take `flatness`, it is their middle.
   */
  setFrom(manifold: Manifold, flatness: number): void {
    const { x1, y1, separation1, x2, y2, separation2, normalX, normalY } = manifold;
    const tilt = separation2 - separation1,
      along = tilt > flatness ? 0 : tilt < -flatness ? 1 : 0.5;
    const separation = this.distance = separation1 + along * tilt;
    this.normalX = normalX;
    this.normalY = normalY;
    this.x = x1 + along * (x2 - x1) - normalX * separation / 2;
    this.y = y1 + along * (y2 - y1) - normalY * separation / 2;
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
  flatness: number,
): boolean {
  const hulls = scene.broadPhase.hulls, hull = hullAt(index);
  collide(manifold, hulls, hull, other, FAR);
  if (manifold.count === 1) snapToFace(hulls, hull);
  out.index = index;
  out.setFrom(manifold, flatness);
  if (manifold.count === 2 && hulls[hull + HULL.RADIUS] > 0) settle(out, hulls, hull);
  if (hulls[hull + HULL.ONE_SIDED] !== 0) collideChainEdge(manifold, hulls, hull, other, FAR);
  else if (!hideSeam(scene, index, other, filter)) return true;
  // With no points but another normal, there is an open face that the hull is not yet over.
  const hasOpenFace = manifold.count > 0 || manifold.normalX !== out.normalX ||
    manifold.normalY !== out.normalY;
  out.normalX = manifold.normalX;
  out.normalY = manifold.normalY;
  return hasOpenFace;
}

/**
 * Gives a point on a shape the outline's normal, where the shape alone leaves that in doubt: at the
 * mouth of a seam, and on a chain, whose outline is its open side.
 */
export function takeOutlineNormal(point: SurfacePoint, scene: Scene, filter: ShapeFilter): void {
  const hulls = scene.broadPhase.hulls, hull = hullAt(point.index), { x, y } = point;
  if (hulls[hull + HULL.ONE_SIDED] !== 0) {
    point.normalX = hulls[hull + HULL.VERTICES + VERTEX.STRIDE + VERTEX.NORMAL_X];
    point.normalY = hulls[hull + HULL.VERTICES + VERTEX.STRIDE + VERTEX.NORMAL_Y];
    return;
  }
  // A hair inside the tile, where rounding cannot put it beside the open face.
  const dx = hulls[hull + HULL.CENTROID_X] - x, dy = hulls[hull + HULL.CENTROID_Y] - y;
  const scale = 1 / (Math.abs(dx) + Math.abs(dy) + 1);
  loadProbe(hulls, point);
  hulls[PROBE + HULL.CENTROID_X] = hulls[PROBE + HULL.VERTICES + VERTEX.X] += dx * scale;
  hulls[PROBE + HULL.CENTROID_Y] = hulls[PROBE + HULL.VERTICES + VERTEX.Y] += dy * scale;
  manifold.normalX = point.normalX;
  manifold.normalY = point.normalY;
  manifold.x1 = x;
  manifold.y1 = y;
  manifold.separation = manifold.separation1 = 0;
  manifold.keepFirst();
  if (!hideSeam(scene, point.index, PROBE, filter)) return;
  if (manifold.count === 0 || manifold.separation < -LINEAR_SLOP) return;
  point.normalX = manifold.normalX;
  point.normalY = manifold.normalY;
}

/** Gives the manifold the normal of a hull's face, if it all but has it. */
function snapToFace(hulls: Float64Array, hull: number): void {
  if (isCircle(hulls, hull)) return;
  const end = hull + (hulls[hull + HULL.END] | 0);
  for (let at = hull + HULL.VERTICES; at < end; at += VERTEX.STRIDE) {
    const nx = hulls[at + VERTEX.NORMAL_X], ny = hulls[at + VERTEX.NORMAL_Y];
    if (nx * manifold.normalX + ny * manifold.normalY < NEARLY_PARALLEL) continue;
    manifold.normalX = nx;
    manifold.normalY = ny;
    return;
  }
}

/** Puts a point onto a round hull's surface, which a point that was clipped from a face can miss. */
function settle(point: SurfacePoint, hulls: Float64Array, hull: number): void {
  loadProbe(hulls, point);
  collide(probed, hulls, hull, PROBE, NO_POINTS);
  point.x -= probed.normalX * probed.separation;
  point.y -= probed.normalY * probed.separation;
}

function loadProbe(hulls: Float64Array, { x, y }: SurfacePoint): void {
  setCircle(hulls, PROBE, 0, 0, 0);
  hulls[PROBE + HULL.VERTICES + VERTEX.X] = x;
  hulls[PROBE + HULL.VERTICES + VERTEX.Y] = y;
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
