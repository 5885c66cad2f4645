/**
 * Casts the query's hull through the world. Results depend on the block alone: the grid only narrows
 * the search, and of two shapes that are equally near, the one with the lower index is first.
 *
 * @module
 */
import type { Scene } from "../storage/scene.ts";
import { NONE } from "../storage/tables.ts";
import { AABB, computeAabb } from "./aabb.ts";
import { collide, NO_POINTS } from "./collide.ts";
import { hullAt, SCRATCH_HULL } from "./hull.ts";
import { Manifold } from "./manifold.ts";
import { isBehind } from "./one_sided.ts";
import { findOnOutline, type ShapeFilter, SurfacePoint } from "./outline.ts";
import { Path } from "./path.ts";
import { NO_IMPACT, STATIONARY, Sweep, SWEEP_END, timeOfImpact } from "./time_of_impact.ts";

const { QUERY, SWEPT_B } = SCRATCH_HULL;
/** A cast stops this far short, so that rounding never leaves it inside. */
const GAP = 2;
/** It is finer than a unit, or a disc that lands beside a seam might be said to land on it. */
const TOLERANCE = 1 / 64;
/** Less than half a unit is what rounding leaves of a movement along a face. */
const LEAST_APPROACH = 0.5;

const manifold = new Manifold(), sweep = new Sweep();
const start = new Int32Array(AABB.STRIDE), target = new Int32Array(AABB.STRIDE);

/** One world's shape casts. */
export class ShapeCast extends Path {
  readonly #scene: Scene;
  readonly #filter: ShapeFilter;
  readonly #touch = new SurfacePoint();
  readonly #first = new SurfacePoint();
  #firstTime = NO_IMPACT;

  constructor(scene: Scene, filter: ShapeFilter) {
    super();
    this.#scene = scene;
    this.#filter = filter;
  }

  /**
   * Moves the query's hull by (dx, dy), and finds where it first touches a shape that it is closing
   * on. Returns when, from 0 to `SWEEP_END`, or `NO_IMPACT` with `out` left alone.
   */
  cast(out: SurfacePoint, dx: number, dy: number): number {
    const broadPhase = this.#scene.broadPhase;
    broadPhase.refresh();
    computeAabb(start, 0, broadPhase.hulls, QUERY, 2 * GAP);
    sweep.dx = dx;
    sweep.dy = dy;
    sweep.angle = sweep.pivotX = sweep.pivotY = 0;
    this.#firstTime = NO_IMPACT;
    this.#first.index = NONE;
    this.begin(start, dx, dy);
    broadPhase.grid.walk(this);
    if (this.#firstTime !== NO_IMPACT) out.copyFrom(this.#first);
    return this.#firstTime;
  }

  override visit(index: number): void {
    const scene = this.#scene, hulls = scene.broadPhase.hulls, hull = hullAt(index);
    if (!this.#filter.accepts(scene, scene.shapes.at(index)) || isBehind(hulls, hull, QUERY)) {
      return;
    }
    const earliest = this.#whenBoxesMeet(hull);
    if (earliest === NO_IMPACT || earliest > this.#firstTime) return;
    collide(manifold, hulls, hull, QUERY, NO_POINTS);
    // Between two sharp points the separation is far underestimated. An impact before the boxes
    // meet would be found or not according to how fat the grid's box happened to be.
    const impact = timeOfImpact(manifold, hulls, hull, STATIONARY, QUERY, sweep, GAP, TOLERANCE);
    const time = Math.max(impact, earliest), touch = this.#touch;
    if ((time - this.#firstTime || index - this.#first.index) > 0) return;
    const moved = sweep.hullAtTime(hulls, QUERY, time, SWEPT_B);
    if (!findOnOutline(touch, scene, index, moved, this.#filter, GAP)) return;
    if (touch.normalX * this.dx + touch.normalY * this.dy >= -LEAST_APPROACH) return;
    this.#firstTime = time;
    this.#first.copyFrom(touch);
    this.reach = time / SWEEP_END;
    this.shorten();
  }

  /** When the query's box first overlaps a hull's, by the slab test, or `NO_IMPACT`. */
  #whenBoxesMeet(hull: number): number {
    computeAabb(target, 0, this.#scene.broadPhase.hulls, hull, 0);
    let enter = 0, leave = 1;
    for (let axis = 0; axis < 2; axis++) {
      const low = target[AABB.LEFT + axis] - start[AABB.RIGHT + axis];
      const high = target[AABB.RIGHT + axis] - start[AABB.LEFT + axis];
      const way = axis === 0 ? this.dx : this.dy;
      if (way === 0 && (low > 0 || high < 0)) return NO_IMPACT;
      if (way === 0) continue;
      enter = Math.max(enter, (way > 0 ? low : high) / way);
      leave = Math.min(leave, (way > 0 ? high : low) / way);
    }
    return enter > leave ? NO_IMPACT : enter * SWEEP_END | 0;
  }
}
