/**
 * Casts, overlap tests and searches as a game asks for them: checks their arguments, and reports in
 * handles.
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
import type { ShapeId } from "./definitions.ts";
import { QUERY_FILTER_FORM, QUERY_FORM } from "./forms.ts";
import type { VectorOf } from "./fractions.ts";
import { blankPoint, type Hit, report } from "./hit.ts";
import type { QueryFilter, ShapeQuery } from "./query_definitions.ts";
import { draft, draftConvex } from "./storage/geometry.ts";
import { MAX_POSITION, WORLD_EDGE } from "./storage/limits.ts";
import { round, UNIT } from "./storage/numbers.ts";
import type { Scene } from "./storage/scene.ts";
import { SHAPE, SHAPE_IS } from "./storage/tables.ts";
import { Transform } from "./storage/transform.ts";
import { checkFixed, checkObject, checkVector } from "./storage/validation.ts";
import type { Units } from "./units.ts";

/** The shape that is nearest to a point, and the place on it that is. */
export interface Nearest<N extends number = Fixed> extends Omit<Hit<N>, "fraction"> {
  /** How far that is from the point. It is negative if the point lies inside the shape. */
  distance: N;
}

type Point<N extends number> = Readonly<VectorOf<N>>;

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
export class Queries<in out N extends number = Fixed> {
  readonly #scene: Scene;
  readonly #units: Units<N>;
  readonly #sight = new Sight();
  readonly #ray: RayCast;
  readonly #shapeCast: ShapeCast;
  readonly #found = new SurfacePoint();
  readonly #hit: Hit<N>;
  readonly #nearest: Nearest<N>;

  constructor(scene: Scene, units: Units<N>) {
    this.#scene = scene;
    this.#units = units;
    this.#ray = new RayCast(scene, this.#sight);
    this.#shapeCast = new ShapeCast(scene, this.#sight);
    this.#hit = blankHit(units);
    this.#nearest = blankNearest(units);
  }

  castRay(origin: Point<N>, translation: Point<N>, filter?: QueryFilter): Hit<N> | undefined {
    const from = this.#position("castRay: origin", origin);
    const by = this.#translation("castRay: translation", translation);
    this.#look("castRay: filter.", filter);
    if (!this.#ray.cast(this.#found, from.x, from.y, by.x, by.y)) return undefined;
    return this.#reportRay(this.#nextHit());
  }

  castRayAll(origin: Point<N>, translation: Point<N>, out: Hit<N>[], filter?: QueryFilter): number {
    const from = this.#position("castRayAll: origin", origin), units = this.#units;
    const by = this.#translation("castRayAll: translation", translation);
    this.#look("castRayAll: filter.", filter);
    checkArray(out);
    const count = this.#ray.castThrough(from.x, from.y, by.x, by.y);
    if (!units.reuses) out.length = 0;
    for (let i = 0; i < count; i++) {
      this.#ray.entryAt(this.#found, i);
      this.#reportRay(out[i] ??= blankHit(units));
    }
    return count;
  }

  castShape(query: ShapeQuery<N>, translation: Point<N>): Hit<N> | undefined {
    this.#loadShape("castShape: ", query);
    const by = this.#translation("castShape: translation", translation);
    const time = this.#shapeCast.cast(this.#found, by.x, by.y);
    if (time === NO_IMPACT) return undefined;
    const hit = this.#nextHit();
    report(hit, this.#scene, this.#units, this.#found);
    hit.fraction = this.#units.show(time / (SWEEP_END / UNIT) | 0);
    return hit;
  }

  overlap(query: ShapeQuery<N>, out?: ShapeId[]): number {
    this.#loadShape("overlap: ", query);
    return this.#listOverlaps(out);
  }

  overlapPoint(point: Point<N>, out?: ShapeId[], filter?: QueryFilter): number {
    this.#loadPoint("overlapPoint: point", point);
    this.#look("overlapPoint: filter.", filter);
    return this.#listOverlaps(out);
  }

  nearest(point: Point<N>, maxDistance: N, filter?: QueryFilter): Nearest<N> | undefined {
    const units = this.#units;
    this.#loadPoint("nearest: point", point);
    this.#look("nearest: filter.", filter);
    const reach = units.number("nearest: maxDistance", maxDistance, 0, WORLD_EDGE);
    checkFixed("A query's maxDistance", reach, 0, WORLD_EDGE);
    if (!findNearest(this.#found, this.#scene, reach, this.#sight)) return undefined;
    const nearest = units.reuses ? this.#nearest : blankNearest(units);
    report(nearest, this.#scene, units, this.#found);
    nearest.distance = units.show(round(this.#found.distance) | 0);
    return nearest;
  }

  #position(place: string, given: Point<N>): Readonly<Vector> {
    const position = this.#units.vector(place, given, WORLD_EDGE);
    checkVector("A query's position", position, WORLD_EDGE);
    return position;
  }

  #translation(place: string, given: Point<N>): Readonly<Vector> {
    const translation = this.#units.vector(place, given, WORLD_EDGE);
    checkVector("A cast's translation", translation, WORLD_EDGE);
    return translation;
  }

  #look(place: string, filter: QueryFilter | undefined): void {
    this.#sight.set(
      filter === undefined ? filter : this.#units.definition(place, filter, QUERY_FILTER_FORM),
    );
  }

  #nextHit(): Hit<N> {
    return this.#units.reuses ? this.#hit : blankHit(this.#units);
  }

  #reportRay(hit: Hit<N>): Hit<N> {
    report(hit, this.#scene, this.#units, this.#found);
    hit.fraction = this.#units.show(this.#found.distance / this.#ray.length * UNIT + NOISE | 0);
    return hit;
  }

  #listOverlaps(out: ShapeId[] | undefined): number {
    if (out !== undefined) checkArray(out);
    const count = findOverlaps(out, this.#scene, this.#sight);
    return out ? this.#units.endList(out, count) : count;
  }

  #loadPoint(place: string, point: Point<N>): void {
    const { x, y } = this.#position(place, point);
    setCircle(this.#scene.broadPhase.hulls, SCRATCH_HULL.QUERY, x, y, 0);
  }

  #loadShape(place: string, given: ShapeQuery<N>): void {
    const hulls = this.#scene.broadPhase.hulls;
    const query = this.#units.definition<ShapeQuery>(place, given, QUERY_FORM);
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

function blankHit<N extends number>(units: Units<N>): Hit<N> {
  const { shape, body, user, point, normal } = blankPoint(units);
  return { shape, body, user, point, normal, fraction: 0 as N };
}

function blankNearest<N extends number>(units: Units<N>): Nearest<N> {
  const { shape, body, user, point, normal } = blankPoint(units);
  return { shape, body, user, point, normal, distance: 0 as N };
}

/** A filter given in its place would be written to, and not obeyed. */
function checkArray(out: readonly unknown[]): void {
  if (typeof out?.length === "number") return;
  throw new TypeError("A query's out must be an array to write to. The filter comes after it.");
}
