import type { Fixed } from "../math/fixed.ts";
import { type Vector, vector } from "../math/vector.ts";
import type { SurfacePoint } from "./collision/outline.ts";
import type { BodyId, ShapeId } from "./definitions.ts";
import { round, UNIT } from "./storage/numbers.ts";
import type { Scene } from "./storage/scene.ts";

/** Where a cast met a shape. */
export interface Hit {
  /** The shape. Of two that are equally near, it is the same one on every machine. */
  shape: ShapeId;
  /** The body that the shape is on. */
  body: BodyId;
  /** Its user word, or else its body's. */
  user: number;
  /** The point on the shape's surface, in the world. */
  point: Vector;
  /** The unit vector out of the shape there. */
  normal: Vector;
  /** How much of the translation was free, from 0 to 1. */
  fraction: Fixed;
}

/** What a hit, a nearest shape and a contact all have. */
type ShapePoint = Omit<Hit, "fraction">;

/** What is lost in doubles must not carry a whole number on to the next. */
const NOISE = 1 / 256;

/** A record for `report` to fill, with `more` fields. */
export function blankPoint<T>(more: T): ShapePoint & T {
  const shape = 0 as ShapeId, body = 0 as BodyId;
  return { shape, body, user: 0, point: vector(), normal: vector(), ...more };
}

/** Puts what the engine found into a game's terms: handles, and fixed-point numbers. */
export function report(out: ShapePoint, scene: Scene, found: SurfacePoint): void {
  const { words } = scene, shape = scene.shapes.at(found.index), { x, y, normalX, normalY } = found;
  out.shape = words[shape] as ShapeId;
  out.body = words[scene.bodyOf(shape)] as BodyId;
  out.user = scene.userOf(shape);
  // Rounded outward, so that a ray from the point does not start behind the surface.
  out.point.x = ((normalX > 0 ? Math.ceil(x - NOISE) : Math.floor(x + NOISE)) | 0) as Fixed;
  out.point.y = ((normalY > 0 ? Math.ceil(y - NOISE) : Math.floor(y + NOISE)) | 0) as Fixed;
  out.normal.x = (round(normalX * UNIT) | 0) as Fixed;
  out.normal.y = (round(normalY * UNIT) | 0) as Fixed;
}
