/**
 * A character's shape, as the mover slides it through a world that stands still.
 *
 * @module
 */
import { boundHull, BOX, hullAt, moveHull, PROBE, setDisc } from "../collision/hull.ts";
import { PATH_END } from "../collision/time_of_impact.ts";
import { NEAR } from "../storage/limits.ts";
import { collide, manifold, NO_POINTS } from "../collision/manifold.ts";
import { Pose, whole } from "../storage/numbers.ts";
import { isBehind, isOneWay, landsOn } from "../collision/one_sided.ts";
import { castProbe, findOverlaps, met, type Sight } from "../queries.ts";
import type { Scene } from "../storage/scene.ts";
import { shapesMeet } from "../shapes.ts";
import { BODY, NONE, SHAPE, SHAPE_IS } from "../storage/tables.ts";

/** A character keeps this far from everything: 1.5 mm, which events still count as touching. */
export const SKIN = 96;
/** A cast stops only when closer than the skin, so it glides over the seams of a surface. */
const CAST_GAP = 64;
const MAX_PUSHES = 4;

const shift = new Pose(), box = new Int32Array(BOX.STRIDE);

/** The shape, how far it has been moved from where its body is, and what it last touched. */
export class Feeler implements Sight {
  x = 0;
  y = 0;
  /** The categories that stop it. */
  mask = 0;
  /** The address of a body to pass through, or `NONE`. */
  ignored = NONE;
  /** Whether it passes through one-way platforms even from above. */
  dropping = false;
  /** The address of the shape that stopped the last `advance`. */
  touched = NONE;
  /** The direction out of that shape, as factors, and where it was touched. */
  normalX = 0;
  normalY = 0;
  pointX = 0;
  pointY = 0;
  /** The part of the last `advance` that was not made. */
  leftX = 0;
  leftY = 0;
  #scene!: Scene;
  #index = 0;

  /** Becomes the shape with an index, where its body holds it. */
  start(scene: Scene, index: number): void {
    scene.broadPhase.refreshIfStale();
    this.#scene = scene;
    this.#index = index;
    this.x = this.y = 0;
    this.ignored = NONE;
  }

  sees(scene: Scene, shape: number): boolean {
    const words = scene.words, flags = words[shape + SHAPE.FLAGS];
    return (flags & SHAPE_IS.SENSOR) === 0 && !(this.dropping && flags & SHAPE_IS.ONE_WAY) &&
      (words[shape + SHAPE.FILTER] & this.mask & 0xffff) !== 0 &&
      scene.bodyOf(shape) !== this.ignored &&
      shapesMeet(words, shape, scene.shapes.at(this.#index));
  }

  stops(scene: Scene, shape: number, startGap: number): boolean {
    return !isOneWay(scene.words, shape) || startGap >= 0 && landsOn(scene, shape, -1);
  }

  /** The height of its lowest point. */
  get feet(): number {
    boundHull(box, 0, this.#scene.broadPhase.hulls, hullAt(this.#index), 0);
    return box[BOX.BOTTOM] + this.y;
  }

  /** Moves by (dx, dy), or as far as it can. Returns whether something stopped it. */
  advance(dx: number, dy: number): boolean {
    this.#place();
    if (!castProbe(this.#scene, dx, dy, CAST_GAP, this)) {
      this.x += dx;
      this.y += dy;
      return false;
    }
    const madeX = dx * (met.time / PATH_END) | 0, madeY = dy * (met.time / PATH_END) | 0;
    const first = manifold.count < 2 || manifold.gap1 <= manifold.gap2;
    const backOff = Math.min(SKIN - manifold.gap, SKIN - CAST_GAP);
    this.touched = this.#scene.shapes.at(met.index);
    this.normalX = -manifold.normalX;
    this.normalY = -manifold.normalY;
    this.pointX = (first ? manifold.x1 : manifold.x2) | 0;
    this.pointY = (first ? manifold.y1 : manifold.y2) | 0;
    this.leftX = dx - madeX;
    this.leftY = dy - madeY;
    this.x += madeX + whole(this.normalX * backOff) | 0;
    this.y += madeY + whole(this.normalY * backOff) | 0;
    return true;
  }

  /**
   * Whether the surface just beyond the point touched is no steeper than `limit` says. A round
   * foot on the edge of a stair has a steep normal, though the stair is level.
   */
  isLedge(limit: Readonly<Pose>): boolean {
    const x = this.pointX + (this.normalX > 0 ? -4 * SKIN : 4 * SKIN);
    setDisc(this.#scene.broadPhase.hulls, PROBE, x, this.pointY + NEAR, 0);
    return castProbe(this.#scene, 0, -2 * NEAR, CAST_GAP, this) && met.time > 0 &&
      -manifold.normalY >= limit.cos;
  }

  /**
   * Steps out of whatever it is in, and returns whether it found room. A one-way platform lifts it
   * only if it is not `rising`.
   */
  escape(rising: boolean): boolean {
    const scene = this.#scene, { hulls, grid: { found } } = scene.broadPhase;
    let clear = false;
    for (let push = 0; !clear && push < MAX_PUSHES; push++) {
      clear = true;
      this.#place();
      for (let i = 0, count = findOverlaps(scene, CAST_GAP / 2, this); i < count; i++) {
        const hull = hullAt(found[i]), shape = scene.shapes.at(found[i]);
        if (isBehind(hulls, hull, PROBE)) continue;
        collide(hulls, PROBE, hull, NO_POINTS);
        if (manifold.gap > CAST_GAP / 2) continue;
        if (isOneWay(scene.words, shape) && (rising || !this.#isLiftedBy(shape))) continue;
        this.x += whole(manifold.normalX * (manifold.gap - SKIN)) | 0;
        this.y += whole(manifold.normalY * (manifold.gap - SKIN)) | 0;
        this.#place();
        clear = false;
      }
    }
    return clear;
  }

  /** Whether the manifold's overlap is no more than a one-way platform has risen in a tick. */
  #isLiftedBy(platform: number): boolean {
    const scene = this.#scene;
    const rise = scene.words[scene.bodyOf(platform) + BODY.VELOCITY_Y] / scene.tickRate;
    return -manifold.gap < NEAR / 2 + Math.max(rise, 0) && landsOn(scene, platform, -1);
  }

  #place(): void {
    shift.x = this.x;
    shift.y = this.y;
    moveHull(this.#scene.broadPhase.hulls, PROBE, hullAt(this.#index), shift);
  }
}
