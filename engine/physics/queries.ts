/**
 * Casts, overlap tests and searches as a game asks for them: checks their arguments, and reports in handles.
 *
 * @module
 */
import type { Fixed } from "../math/fixed.ts";
import type { Vector } from "../math/vector.ts";
import { loadLocalHull, SCRATCH_HULL, setCircle, transformHull } from "./collision/hull.ts";
import { type ShapeFilter, SurfacePoint } from "./collision/outline.ts";
import { findNearest, findOverlaps } from "./collision/proximity.ts";
import { RayCast } from "./collision/ray_cast.ts";
import { ShapeCast } from "./collision/shape_cast.ts";
import { NO_IMPACT, SWEEP_END } from "./collision/time_of_impact.ts";
import type { BodyId, ConvexDefinition, ShapeId } from "./definitions.ts";
import { blankPoint, type Hit, report } from "./hit.ts";
import { draft, draftConvex } from "./storage/geometry.ts";
import { MAX_POSITION, WORLD_EDGE } from "./storage/limits.ts";
import { round, UNIT } from "./storage/numbers.ts";
import type { Scene } from "./storage/scene.ts";
import { SHAPE, SHAPE_IS } from "./storage/tables.ts";
import { Transform } from "./storage/transform.ts";
import { checkFixed, checkObject, checkVector } from "./storage/validation.ts";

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

/** The shape that is nearest to a point, and the place on it that is. */
export interface Nearest extends Omit<Hit, "fraction"> {
  /** How far that is from the point. It is negative if the point lies inside the shape. */
  distance: Fixed;
}

/** A `QueryFilter`, with its defaults filled in. */
class Sight implements ShapeFilter {
  #mask = 0;
  #ignore = 0;
  #hiddenFlags = 0;

  set(filter: QueryFilter | undefined): void {
    this.#mask = (filter?.mask ?? -1) & 0xffff;
    this.#ignore = filter?.ignore ?? 0;
    this.#hiddenFlags = filter?.sensors ? 0 : SHAPE_IS.SENSOR;
  }

  accepts(scene: Scene, shape: number): boolean {
    const words = scene.words;
    return (words[shape + SHAPE.FILTER] & this.#mask) !== 0 &&
      (words[shape + SHAPE.FLAGS] & this.#hiddenFlags) === 0 &&
      words[scene.bodyOf(shape)] !== this.#ignore;
  }
}

/** A fraction is rounded down, but not for what is lost in doubles. */
const NOISE = 1e-6;

const transform = new Transform();

/** One world's queries, and the records in which it answers. `Physics` says what each does. */
export class Queries {
  readonly #scene: Scene;
  readonly #sight = new Sight();
  readonly #ray: RayCast;
  readonly #shapeCast: ShapeCast;
  readonly #found = new SurfacePoint();
  readonly #hit = blankHit();
  readonly #nearest: Nearest = blankPoint({ distance: 0 as Fixed });

  constructor(scene: Scene) {
    this.#scene = scene;
    this.#ray = new RayCast(scene, this.#sight);
    this.#shapeCast = new ShapeCast(scene, this.#sight);
  }

  castRay(from: Readonly<Vector>, by: Readonly<Vector>, filter?: QueryFilter): Hit | undefined {
    this.#beginRay(from, by, filter);
    if (!this.#ray.cast(this.#found, from.x, from.y, by.x, by.y)) return undefined;
    return this.#reportRay(this.#hit);
  }

  castRayAll(
    from: Readonly<Vector>,
    by: Readonly<Vector>,
    out: Hit[],
    filter?: QueryFilter,
  ): number {
    this.#beginRay(from, by, filter);
    checkArray(out);
    const count = this.#ray.castThrough(from.x, from.y, by.x, by.y);
    for (let i = 0; i < count; i++) {
      this.#ray.entryAt(this.#found, i);
      this.#reportRay(out[i] ??= blankHit());
    }
    return count;
  }

  castShape(query: ShapeQuery, by: Readonly<Vector>): Hit | undefined {
    this.#loadShape(query);
    checkVector("A cast's translation", by, WORLD_EDGE);
    const time = this.#shapeCast.cast(this.#found, by.x, by.y), hit = this.#hit;
    if (time === NO_IMPACT) return undefined;
    report(hit, this.#scene, this.#found);
    hit.fraction = (time / (SWEEP_END / UNIT) | 0) as Fixed;
    return hit;
  }

  overlap(query: ShapeQuery, out?: ShapeId[]): number {
    this.#loadShape(query);
    if (out !== undefined) checkArray(out);
    return findOverlaps(out, this.#scene, this.#sight);
  }

  overlapPoint(point: Readonly<Vector>, out?: ShapeId[], filter?: QueryFilter): number {
    this.#loadPoint(point, filter);
    if (out !== undefined) checkArray(out);
    return findOverlaps(out, this.#scene, this.#sight);
  }

  nearest(point: Readonly<Vector>, maxDistance: Fixed, filter?: QueryFilter): Nearest | undefined {
    this.#loadPoint(point, filter);
    checkFixed("A query's maxDistance", maxDistance, 0, WORLD_EDGE);
    if (!findNearest(this.#found, this.#scene, maxDistance, this.#sight)) return undefined;
    report(this.#nearest, this.#scene, this.#found);
    this.#nearest.distance = (round(this.#found.distance) | 0) as Fixed;
    return this.#nearest;
  }

  #beginRay(from: Readonly<Vector>, by: Readonly<Vector>, filter: QueryFilter | undefined): void {
    checkVector("A query's position", from, WORLD_EDGE);
    checkVector("A cast's translation", by, WORLD_EDGE);
    this.#sight.set(filter);
  }

  #reportRay(hit: Hit): Hit {
    report(hit, this.#scene, this.#found);
    hit.fraction = (this.#found.distance / this.#ray.length * UNIT + NOISE | 0) as Fixed;
    return hit;
  }

  #loadPoint(point: Readonly<Vector>, filter: QueryFilter | undefined): void {
    checkVector("A query's position", point, WORLD_EDGE);
    setCircle(this.#scene.broadPhase.hulls, SCRATCH_HULL.QUERY, point.x, point.y, 0);
    this.#sight.set(filter);
  }

  #loadShape(query: ShapeQuery): void {
    const hulls = this.#scene.broadPhase.hulls;
    checkObject("A query", query);
    checkObject("A query's shape", query.shape);
    checkVector("A query's position", query.position, WORLD_EDGE);
    draftConvex(query.shape, MAX_POSITION);
    loadLocalHull(hulls, SCRATCH_HULL.QUERY, draft, 0);
    transform.setRotationQ16(checkFixed("A query's angle", query.angle ?? 0));
    transform.x = query.position.x;
    transform.y = query.position.y;
    transformHull(hulls, SCRATCH_HULL.QUERY, SCRATCH_HULL.QUERY, transform);
    this.#sight.set(query);
  }
}

function blankHit(): Hit {
  return blankPoint({ fraction: 0 as Fixed });
}

/** A filter given in its place would be written to, and not obeyed. */
function checkArray(out: readonly unknown[]): void {
  if (typeof out?.length === "number") return;
  throw new TypeError("A query's out must be an array to write to. The filter comes after it.");
}
