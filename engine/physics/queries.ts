/**
 * Casts and overlap tests as a game asks for them: checks their arguments, and reports in handles.
 *
 * @module
 */
import type { Fixed } from "../math/fixed.ts";
import { set, type Vector, vector } from "../math/vector.ts";
import { loadLocalHull, SCRATCH_HULL, setCircle, transformHull } from "./collision/hull.ts";
import {
  CAST_TOLERANCE,
  castQueryHull,
  castResult,
  findOverlaps,
  manifold,
  type QueryCallbacks,
} from "./collision/shape_cast.ts";
import { SWEEP_END } from "./collision/time_of_impact.ts";
import type { BodyId, ConvexDefinition, ShapeId } from "./definitions.ts";
import { draft, draftConvex } from "./storage/geometry.ts";
import { MAX_POSITION, WORLD_EDGE } from "./storage/limits.ts";
import { round, UNIT } from "./storage/numbers.ts";
import type { Scene } from "./storage/scene.ts";
import { SHAPE, SHAPE_IS } from "./storage/tables.ts";
import { Transform } from "./storage/transform.ts";
import { checkFixed, checkVector } from "./storage/validation.ts";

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
  /** Where its origin is, in the world. */
  position: Readonly<Vector>;
  /** Its rotation about `position`, in radians anticlockwise. 0 by default. */
  angle?: Fixed;
}

/** The first thing that a cast met. */
export interface Hit {
  /** The shape that stopped the cast. Of two equally near, it is the same one on every machine. */
  shape: ShapeId;
  /** The body that the shape is on. */
  body: BodyId;
  /** Its user word, or else its body's. */
  user: number;
  /** Where they touch, in the world. */
  point: Vector;
  /** The unit vector out of the shape there. */
  normal: Vector;
  /** How much of the translation was free, from 0 to 1. */
  fraction: Fixed;
}

class FilterCallbacks implements QueryCallbacks {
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

  acceptsShape(scene: Scene, shape: number): boolean {
    const words = scene.words;
    return (words[shape + SHAPE.FILTER] & this.mask & 0xffff) !== 0 &&
      (this.sensors || (words[shape + SHAPE.FLAGS] & SHAPE_IS.SENSOR) === 0) &&
      words[scene.bodyOf(shape)] !== this.ignore;
  }

  acceptsHit(_scene: Scene, _shape: number, startSeparation: number): boolean {
    return !this.ray || startSeparation >= 0;
  }
}

const callbacks = new FilterCallbacks(), transform = new Transform();
const hit: Hit = {
  shape: 0 as ShapeId,
  body: 0 as BodyId,
  user: 0,
  point: vector(),
  normal: vector(),
  fraction: 0 as Fixed,
};

/** Casts a point, which ignores any shape that it starts in. */
export function castRay(
  scene: Scene,
  origin: Readonly<Vector>,
  translation: Readonly<Vector>,
  filter: QueryFilter | undefined,
): Readonly<Hit> | undefined {
  loadQueryPoint(scene, origin);
  return cast(scene, translation, callbacks.use(filter, true));
}

/** Casts a shape. One that it starts in stops it only if it is going deeper. */
export function castShape(
  scene: Scene,
  query: ShapeQuery,
  translation: Readonly<Vector>,
): Readonly<Hit> | undefined {
  loadQueryShape(scene, query);
  return cast(scene, translation, callbacks.use(query, false));
}

/** Lists the shapes that overlap a shape. */
export function overlapShape(scene: Scene, query: ShapeQuery, out: ShapeId[]): number {
  loadQueryShape(scene, query);
  return listOverlaps(scene, callbacks.use(query, false), out);
}

/** Lists the shapes that hold a point. */
export function overlapPoint(
  scene: Scene,
  point: Readonly<Vector>,
  out: ShapeId[],
  filter: QueryFilter | undefined,
): number {
  loadQueryPoint(scene, point);
  return listOverlaps(scene, callbacks.use(filter, false), out);
}

function loadQueryPoint(scene: Scene, point: Readonly<Vector>): void {
  checkVector("A query's position", point, WORLD_EDGE);
  setCircle(scene.broadPhase.hulls, SCRATCH_HULL.QUERY, point.x, point.y, 0);
}

function loadQueryShape(scene: Scene, query: ShapeQuery): void {
  const hulls = scene.broadPhase.hulls;
  checkVector("A query's position", query.position, WORLD_EDGE);
  draftConvex(query.shape, MAX_POSITION);
  loadLocalHull(hulls, SCRATCH_HULL.QUERY, draft, 0);
  transform.setRotationQ16(checkFixed("A query's angle", query.angle ?? 0));
  transform.x = query.position.x;
  transform.y = query.position.y;
  transformHull(hulls, SCRATCH_HULL.QUERY, SCRATCH_HULL.QUERY, transform);
}

function cast(
  scene: Scene,
  translation: Readonly<Vector>,
  callbacks: QueryCallbacks,
): Readonly<Hit> | undefined {
  checkVector("A cast's translation", translation, WORLD_EDGE);
  if (!castQueryHull(scene, translation.x, translation.y, CAST_TOLERANCE, callbacks)) {
    return undefined;
  }
  const shape = scene.shapes.at(castResult.index);
  const first = manifold.count < 2 || manifold.separation1 <= manifold.separation2;
  hit.shape = scene.words[shape] as ShapeId;
  hit.body = scene.words[scene.bodyOf(shape)] as BodyId;
  hit.user = scene.userOf(shape);
  hit.fraction = (castResult.time / (SWEEP_END / UNIT) | 0) as Fixed;
  set(
    hit.normal,
    (round(-manifold.normalX * UNIT) | 0) as Fixed,
    (round(-manifold.normalY * UNIT) | 0) as Fixed,
  );
  set(
    hit.point,
    ((first ? manifold.x1 : manifold.x2) | 0) as Fixed,
    ((first ? manifold.y1 : manifold.y2) | 0) as Fixed,
  );
  return hit;
}

function listOverlaps(scene: Scene, callbacks: QueryCallbacks, out: ShapeId[]): number {
  const count = findOverlaps(scene, 0, callbacks), found = scene.broadPhase.grid.found;
  for (let i = 0; i < count; i++) out[i] = scene.words[scene.shapes.at(found[i])] as ShapeId;
  return count;
}
