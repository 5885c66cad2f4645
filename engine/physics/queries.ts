/**
 * Casts and overlap tests. Their results depend on the block alone: the grid only narrows the
 * search, and ties go to the shape with the lower index.
 *
 * @module
 */
import type { Fixed } from "../math/fixed.ts";
import { set, type Vector, vector } from "../math/vector.ts";
import type { BodyId, ConvexDefinition, ShapeId } from "./definitions.ts";
import { draft, draftConvex } from "./storage/geometry.ts";
import {
  boundHull,
  BOX,
  hullAt,
  loadHull,
  moveHull,
  PROBE,
  setDisc,
  stretchBox,
} from "./collision/hull.ts";
import {
  collideAt,
  NEVER,
  Path,
  PATH_END,
  STANDSTILL,
  timeOfImpact,
} from "./collision/time_of_impact.ts";
import { checkFixed, checkVector, MAX_POSITION, SLOP, WORLD_EDGE } from "./storage/limits.ts";
import { collide, manifold, NO_POINTS } from "./collision/manifold.ts";
import { Pose, roughLength, UNIT, whole } from "./storage/numbers.ts";
import { isBehind } from "./collision/one_sided.ts";
import type { Scene } from "./storage/scene.ts";
import { NONE, SHAPE, SHAPE_IS } from "./storage/tables.ts";

/** Which shapes a query sees. */
export interface QueryFilter {
  /** The categories to see. All by default. */
  mask?: number;
  /** A body to see through, such as the one that is looking. */
  ignore?: BodyId;
  /** Whether to see sensors. False by default. */
  sensors?: boolean;
}

/** A shape to cast or to test, and where it is. */
export interface ShapeQuery extends QueryFilter {
  /** Its geometry. The rest of the definition is not read. */
  shape: ConvexDefinition;
  /** Where its origin is. */
  position: Readonly<Vector>;
  /** How it is turned. */
  angle?: Fixed;
}

/** The first thing that a cast met. */
export interface Hit {
  /** The shape. */
  shape: ShapeId;
  /** Its body. */
  body: BodyId;
  /** Its user word, or else its body's. */
  user: number;
  /** Where they met. */
  point: Vector;
  /** The direction out of the shape there. */
  normal: Vector;
  /** How much of the translation was free, from 0 to 1. */
  fraction: Fixed;
}

/** Decides what a cast of the query's hull can meet. Both methods take a shape's address. */
export interface Sight {
  /** Whether it can meet a shape at all. */
  sees(scene: Scene, shape: number): boolean;
  /** Whether it is stopped where the manifold now is, having started `startGap` away. */
  stops(scene: Scene, shape: number, startGap: number): boolean;
}

class FilterSight implements Sight {
  mask = 0;
  ignore = 0;
  sensors = false;
  /** A ray does not meet a shape that it starts in. */
  ray = false;

  use(filter: QueryFilter | undefined, ray: boolean): this {
    this.mask = filter?.mask ?? 0xffff;
    this.ignore = filter?.ignore ?? 0;
    this.sensors = filter?.sensors ?? false;
    this.ray = ray;
    return this;
  }

  sees(scene: Scene, shape: number): boolean {
    const words = scene.words;
    return (words[shape + SHAPE.FILTER] & this.mask & 0xffff) !== 0 &&
      (this.sensors || (words[shape + SHAPE.FLAGS] & SHAPE_IS.SENSOR) === 0) &&
      words[scene.bodyOf(shape)] !== this.ignore;
  }

  stops(_scene: Scene, _shape: number, startGap: number): boolean {
    return !this.ray || startGap >= 0;
  }
}

/** A cast stops this far short, so that rounding never leaves it inside. */
const CAST_GAP = 2;
/** A long cast searches the grid in pieces of about this length, nearest first. */
const PIECE_LENGTH = 4 * UNIT, MAX_PIECES = 32;

const sight = new FilterSight(), pose = new Pose(), path = new Path();
const box = new Int32Array(BOX.STRIDE);
const hit: Hit = {
  shape: 0 as ShapeId,
  body: 0 as BodyId,
  user: 0,
  point: vector(),
  normal: vector(),
  fraction: 0 as Fixed,
};

/** What the last `castProbe` met. */
export const met = new class {
  time = NEVER;
  index = NONE;
}();

/** Casts a ray. */
export function castRay(
  scene: Scene,
  origin: Readonly<Vector>,
  translation: Readonly<Vector>,
  filter: QueryFilter | undefined,
): Readonly<Hit> | undefined {
  probePoint(scene, origin);
  return cast(scene, translation, sight.use(filter, true));
}

/** Casts a shape. */
export function castShape(
  scene: Scene,
  query: ShapeQuery,
  translation: Readonly<Vector>,
): Readonly<Hit> | undefined {
  probeShape(scene, query);
  return cast(scene, translation, sight.use(query, false));
}

/** Lists the shapes that overlap a shape. */
export function overlapShape(scene: Scene, query: ShapeQuery, out: ShapeId[]): number {
  probeShape(scene, query);
  return listOverlaps(scene, sight.use(query, false), out);
}

/** Lists the shapes that hold a point. */
export function overlapPoint(
  scene: Scene,
  point: Readonly<Vector>,
  out: ShapeId[],
  filter: QueryFilter | undefined,
): number {
  probePoint(scene, point);
  return listOverlaps(scene, sight.use(filter, false), out);
}

function probePoint(scene: Scene, point: Readonly<Vector>): void {
  checkVector("A query's position", point, WORLD_EDGE);
  setDisc(scene.broadPhase.hulls, PROBE, point.x, point.y, 0);
}

function probeShape(scene: Scene, query: ShapeQuery): void {
  const hulls = scene.broadPhase.hulls;
  checkVector("A query's position", query.position, WORLD_EDGE);
  draftConvex(query.shape, MAX_POSITION);
  loadHull(hulls, PROBE, draft, 0);
  pose.turnTo(checkFixed("A query's angle", query.angle ?? 0));
  pose.x = query.position.x;
  pose.y = query.position.y;
  moveHull(hulls, PROBE, PROBE, pose);
}

function cast(
  scene: Scene,
  translation: Readonly<Vector>,
  sight: Sight,
): Readonly<Hit> | undefined {
  checkVector("A cast's translation", translation, WORLD_EDGE);
  if (!castProbe(scene, translation.x, translation.y, CAST_GAP, sight)) return undefined;
  const shape = scene.shapes.at(met.index),
    first = manifold.count < 2 || manifold.gap1 <= manifold.gap2;
  hit.shape = scene.words[shape] as ShapeId;
  hit.body = scene.words[scene.bodyOf(shape)] as BodyId;
  hit.user = scene.userOf(shape);
  hit.fraction = (met.time / (PATH_END / UNIT) | 0) as Fixed;
  set(
    hit.normal,
    (whole(-manifold.normalX * UNIT) | 0) as Fixed,
    (whole(-manifold.normalY * UNIT) | 0) as Fixed,
  );
  set(
    hit.point,
    ((first ? manifold.x1 : manifold.x2) | 0) as Fixed,
    ((first ? manifold.y1 : manifold.y2) | 0) as Fixed,
  );
  return hit;
}

/**
 * Casts the query's hull by (dx, dy), until it is `gap` from something that it is closing on. If
 * it meets a shape, returns true and leaves `met` and the manifold, whose normal points into it.
 */
export function castProbe(
  scene: Scene,
  dx: number,
  dy: number,
  gap: number,
  sight: Sight,
): boolean {
  const broadPhase = scene.broadPhase, { hulls, grid } = broadPhase;
  const pieces = Math.min((roughLength(dx, dy) / PIECE_LENGTH | 0) + 1, MAX_PIECES);
  broadPhase.refreshIfStale();
  path.dx = dx;
  path.dy = dy;
  met.time = NEVER;
  for (let piece = 0; piece < pieces && met.time / PATH_END * pieces >= piece; piece++) {
    const x = dx / pieces * piece | 0, y = dy / pieces * piece | 0;
    boundHull(box, 0, hulls, PROBE, gap + SLOP);
    box[BOX.LEFT] += x;
    box[BOX.RIGHT] += x;
    box[BOX.BOTTOM] += y;
    box[BOX.TOP] += y;
    stretchBox(box, 0, dx / pieces | 0, dy / pieces | 0);
    for (let i = broadPhase.search(box) - 1; i >= 0; i--) {
      castAgainst(scene, grid.found[i], gap, sight);
    }
  }
  if (met.time === NEVER) return false;
  collideAt(hulls, PROBE, path, hullAt(met.index), STANDSTILL, met.time, WORLD_EDGE);
  return true;
}

function castAgainst(scene: Scene, index: number, gap: number, sight: Sight): void {
  const hulls = scene.broadPhase.hulls, hull = hullAt(index), shape = scene.shapes.at(index);
  if (!sight.sees(scene, shape) || isBehind(hulls, hull, PROBE)) return;
  collide(hulls, PROBE, hull, NO_POINTS);
  const startGap = manifold.gap | 0;
  const time = timeOfImpact(hulls, PROBE, path, hull, STANDSTILL, gap, CAST_GAP);
  if (time === NEVER || (time - met.time || index - met.index) >= 0) return;
  if (!sight.stops(scene, shape, startGap)) return;
  met.time = time;
  met.index = index;
}

/** Leaves in the grid's `found` the seen shapes within `gap` of the query's hull, by index. */
export function findOverlaps(scene: Scene, gap: number, sight: Sight): number {
  const broadPhase = scene.broadPhase, { hulls, grid: { found } } = broadPhase;
  broadPhase.refreshIfStale();
  boundHull(box, 0, hulls, PROBE, gap);
  let count = 0;
  for (let i = 0, near = broadPhase.search(box); i < near; i++) {
    const index = found[i];
    if (!sight.sees(scene, scene.shapes.at(index))) continue;
    collide(hulls, PROBE, hullAt(index), NO_POINTS);
    if (manifold.gap > gap) continue;
    let at = count++;
    for (; at > 0 && found[at - 1] > index; at--) found[at] = found[at - 1];
    found[at] = index;
  }
  return count;
}

function listOverlaps(scene: Scene, sight: Sight, out: ShapeId[]): number {
  const count = findOverlaps(scene, 0, sight), found = scene.broadPhase.grid.found;
  for (let i = 0; i < count; i++) out[i] = scene.words[scene.shapes.at(found[i])] as ShapeId;
  return count;
}
