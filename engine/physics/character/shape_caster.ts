/**
 * A character's shape, as the mover slides it through a world that stands still.
 *
 * @module
 */
import { AABB, computeAabb } from "../collision/aabb.ts";
import { collide, NO_POINTS } from "../collision/collide.ts";
import { shouldCollide } from "../collision/filter.ts";
import { hullAt, SCRATCH_HULL, setCircle, transformHull } from "../collision/hull.ts";
import { isBehind, isOneWay, isOnTop } from "../collision/one_sided.ts";
import {
  castQueryHull,
  castResult,
  findOverlaps,
  manifold,
  type QueryCallbacks,
} from "../collision/shape_cast.ts";
import { SWEEP_END } from "../collision/time_of_impact.ts";
import { LINEAR_SLOP, SPECULATIVE_DISTANCE } from "../storage/limits.ts";
import { round } from "../storage/numbers.ts";
import type { Scene } from "../storage/scene.ts";
import { BODY, NONE, SHAPE, SHAPE_IS } from "../storage/tables.ts";
import { Transform } from "../storage/transform.ts";

/** A character keeps this far from everything: 1.5 mm, which events still count as touching. */
export const SKIN_WIDTH = 3 * LINEAR_SLOP / 4;
/** A cast stops only when closer than the skin, so it glides over the seams of a surface. */
const CAST_SEPARATION = LINEAR_SLOP / 2;
const MAX_DEPENETRATIONS = 4;

const offset = new Transform(), box = new Int32Array(AABB.STRIDE);

/** The shape, how far it has been moved from where its body is, and what it last touched. */
export class ShapeCaster implements QueryCallbacks {
  x = 0;
  y = 0;
  /** The categories that stop it. */
  mask = 0;
  /** The address of a body to pass through, or `NONE`. */
  ignored = NONE;
  /** Whether it passes through one-way platforms even from above. */
  droppingThrough = false;
  /** The address of the shape that stopped the last `cast`. */
  hitShape = NONE;
  /** The direction out of that shape, as a unit vector, and where it was touched. */
  normalX = 0;
  normalY = 0;
  pointX = 0;
  pointY = 0;
  /** The part of the last `cast` that was not made. */
  remainingX = 0;
  remainingY = 0;
  #scene!: Scene;
  #index = 0;

  /** Becomes the shape with an index, where its body holds it. */
  start(scene: Scene, index: number): void {
    scene.broadPhase.refresh();
    this.#scene = scene;
    this.#index = index;
    this.x = this.y = 0;
    this.ignored = NONE;
  }

  acceptsShape(scene: Scene, shape: number): boolean {
    const words = scene.words, flags = words[shape + SHAPE.FLAGS];
    return (flags & SHAPE_IS.SENSOR) === 0 && !(this.droppingThrough && flags & SHAPE_IS.ONE_WAY) &&
      (words[shape + SHAPE.FILTER] & this.mask & 0xffff) !== 0 &&
      scene.bodyOf(shape) !== this.ignored &&
      shouldCollide(words, shape, scene.shapes.at(this.#index));
  }

  acceptsHit(scene: Scene, shape: number, startSeparation: number): boolean {
    return !isOneWay(scene.words, shape) ||
      startSeparation >= 0 && isOnTop(manifold, scene, shape, -1);
  }

  /** The height of its lowest point. */
  get bottom(): number {
    computeAabb(box, 0, this.#scene.broadPhase.hulls, hullAt(this.#index), 0);
    return box[AABB.BOTTOM] + this.y;
  }

  /** Moves by (dx, dy), or as far as it can. Returns whether something stopped it. */
  cast(dx: number, dy: number): boolean {
    this.#loadQueryHull();
    if (!castQueryHull(this.#scene, dx, dy, CAST_SEPARATION, this)) {
      this.x += dx;
      this.y += dy;
      return false;
    }
    const movedX = dx * (castResult.time / SWEEP_END) | 0;
    const movedY = dy * (castResult.time / SWEEP_END) | 0;
    const first = manifold.count < 2 || manifold.separation1 <= manifold.separation2;
    const backOff = Math.min(SKIN_WIDTH - manifold.separation, SKIN_WIDTH - CAST_SEPARATION);
    this.hitShape = this.#scene.shapes.at(castResult.index);
    this.normalX = -manifold.normalX;
    this.normalY = -manifold.normalY;
    this.pointX = (first ? manifold.x1 : manifold.x2) | 0;
    this.pointY = (first ? manifold.y1 : manifold.y2) | 0;
    this.remainingX = dx - movedX;
    this.remainingY = dy - movedY;
    this.x += movedX + round(this.normalX * backOff) | 0;
    this.y += movedY + round(this.normalY * backOff) | 0;
    return true;
  }

  /**
   * Whether the surface just beyond the point touched is no steeper than `limit` says. A round
   * foot on the edge of a stair has a steep normal, though the stair is level.
   */
  isWalkableEdge(limit: Readonly<Transform>): boolean {
    const x = this.pointX + (this.normalX > 0 ? -4 * SKIN_WIDTH : 4 * SKIN_WIDTH);
    setCircle(
      this.#scene.broadPhase.hulls,
      SCRATCH_HULL.QUERY,
      x,
      this.pointY + SPECULATIVE_DISTANCE,
      0,
    );
    return castQueryHull(this.#scene, 0, -2 * SPECULATIVE_DISTANCE, CAST_SEPARATION, this) &&
      castResult.time > 0 &&
      -manifold.normalY >= limit.cos;
  }

  /**
   * Steps out of whatever it is in, and returns whether it found room. A one-way platform lifts it
   * only if it is not `rising`.
   */
  depenetrate(rising: boolean): boolean {
    const scene = this.#scene, { hulls, grid: { found } } = scene.broadPhase;
    let clear = false;
    for (let iteration = 0; !clear && iteration < MAX_DEPENETRATIONS; iteration++) {
      clear = true;
      this.#loadQueryHull();
      for (let i = 0, count = findOverlaps(scene, CAST_SEPARATION / 2, this); i < count; i++) {
        const hull = hullAt(found[i]), shape = scene.shapes.at(found[i]);
        if (isBehind(hulls, hull, SCRATCH_HULL.QUERY)) continue;
        collide(manifold, hulls, SCRATCH_HULL.QUERY, hull, NO_POINTS);
        if (manifold.separation > CAST_SEPARATION / 2) continue;
        if (isOneWay(scene.words, shape) && (rising || !this.#isLiftedBy(shape))) continue;
        this.x += round(manifold.normalX * (manifold.separation - SKIN_WIDTH)) | 0;
        this.y += round(manifold.normalY * (manifold.separation - SKIN_WIDTH)) | 0;
        this.#loadQueryHull();
        clear = false;
      }
    }
    return clear;
  }

  /** Whether the manifold's overlap is no more than a one-way platform has risen in a tick. */
  #isLiftedBy(platform: number): boolean {
    const scene = this.#scene;
    const rise = scene.words[scene.bodyOf(platform) + BODY.VELOCITY_Y] / scene.tickRate;
    return -manifold.separation < SPECULATIVE_DISTANCE / 2 + Math.max(rise, 0) &&
      isOnTop(manifold, scene, platform, -1);
  }

  #loadQueryHull(): void {
    offset.x = this.x;
    offset.y = this.y;
    transformHull(this.#scene.broadPhase.hulls, SCRATCH_HULL.QUERY, hullAt(this.#index), offset);
  }
}
