import type { Fixed } from "../math/fixed.ts";
import type { SurfacePoint } from "./collision/outline.ts";
import type { BodyId, ShapeId } from "./definitions.ts";
import type { VectorOf } from "./fractions.ts";
import { round, UNIT } from "./storage/numbers.ts";
import type { Scene } from "./storage/scene.ts";
import type { Units } from "./units.ts";

/** Where a cast met a shape. */
export interface Hit<N extends number = Fixed> {
  /** The shape. Of two that are equally near, it is the same one on every machine. */
  shape: ShapeId;
  /** The body that the shape is on. */
  body: BodyId;
  /** Its user word, or else its body's. */
  user: number;
  /** The point on the shape's surface, in the world. */
  point: VectorOf<N>;
  /** The unit vector out of the shape there. */
  normal: VectorOf<N>;
  /** How much of the translation was free, from 0 to 1. */
  fraction: N;
}

/** What a hit, a nearest shape and a contact all have. */
type ShapePoint<N extends number> = Omit<Hit<N>, "fraction">;

/** What is lost in doubles must not carry a whole number on to the next. */
const NOISE = 1 / 256;

/** A record for `report` to fill. To extend it, name its members: a spread costs as much as a ray. */
export function blankPoint<N extends number>(units: Units<N>): ShapePoint<N> {
  const shape = 0 as ShapeId, body = 0 as BodyId;
  const point = units.showVector(0, 0), normal = units.showVector(0, 0);
  return { shape, body, user: 0, point, normal };
}

/** Puts what the engine found into a game's terms: handles, and its own kind of number. */
export function report<N extends number>(
  out: ShapePoint<N>,
  scene: Scene,
  units: Units<N>,
  found: SurfacePoint,
): void {
  const { words } = scene, shape = scene.shapes.at(found.index), { x, y, normalX, normalY } = found;
  out.shape = words[shape] as ShapeId;
  out.body = words[scene.bodyOf(shape)] as BodyId;
  out.user = scene.userOf(shape);
  // Rounded outward, so that a ray from the point does not start behind the surface.
  units.showVector(
    (normalX > 0 ? Math.ceil(x - NOISE) : Math.floor(x + NOISE)) | 0,
    (normalY > 0 ? Math.ceil(y - NOISE) : Math.floor(y + NOISE)) | 0,
    out.point,
  );
  units.showVector(round(normalX * UNIT) | 0, round(normalY * UNIT) | 0, out.normal);
}
