/**
 * A character's shape on its way through a tick. Every obstacle that it touches gives a plane, and
 * it is cast against the others in relative motion. A convex obstacle lies wholly behind its plane,
 * so a velocity that the planes allow is safe until the next impact, however far that is.
 *
 * @module
 */
import { AABB, computeAabb, extendAabb } from "../collision/aabb.ts";
import { collide, NO_POINTS } from "../collision/collide.ts";
import { hullAt, SCRATCH_HULL, setCircle, transformHull } from "../collision/hull.ts";
import { Manifold } from "../collision/manifold.ts";
import { isBehind, isOnTop } from "../collision/one_sided.ts";
import { STATIONARY, Sweep, SWEEP_END, timeOfImpact } from "../collision/time_of_impact.ts";
import { FAR, LINEAR_SLOP } from "../storage/limits.ts";
import type { Scene } from "../storage/scene.ts";
import { NONE } from "../storage/tables.ts";
import { Transform } from "../storage/transform.ts";
import { hideObstacles } from "./hiding.ts";
import { carrierOf, isDynamic } from "./memory.ts";
import { type Obstacle, ObstacleList, RANK } from "./obstacle.ts";
import { PlaneSolver } from "./plane_solver.ts";
import { Surroundings } from "./surroundings.ts";
import { ONE_WAY_DEPTH, SKIN, SKIN_TOLERANCE } from "./tolerances.ts";

/** The most impacts in one movement. What is left of it after them is not made. */
export const MAX_IMPACTS = 32;

const { QUERY, PROBE } = SCRATCH_HULL;
const offset = /* @__PURE__ */ new Transform(), sweep = /* @__PURE__ */ new Sweep();
const probe = /* @__PURE__ */ new Manifold();
const box = /* @__PURE__ */ new Int32Array(AABB.STRIDE);

/** The shape, where and when it has got to, and what it touches there. */
export class Caster {
  readonly surroundings = new Surroundings();
  /** The obstacles that are touched, and those of them that are not hidden. */
  readonly contacts = new ObstacleList();
  readonly planes = new ObstacleList();
  readonly solver = new PlaneSolver(this.planes);
  /** How far it is from where its body is, and how much of the tick has gone. */
  x = 0;
  y = 0;
  time = 0;
  /** How much of a tick is left of the present movement. */
  remaining = 0;
  /** Whether that movement takes no time, so that the obstacles stand still for it. */
  instant = false;
  /** The part of a tick for which a turning obstacle is taken to move in a straight line. */
  slice = 1;
  /** Whether it goes through one-way platforms even from above. */
  droppingThrough = false;
  /** Whether it goes through its riders, which will be moved out of its way. */
  carriesRiders = true;
  /** Whether it goes through all other characters, and the address of one that is otherwise. */
  passesCharacters = false;
  exception = NONE;
  /** How far around it the obstacles must be known. */
  #margin = 0;
  #measuredX = 0;
  #measuredY = 0;
  #measuredTime = NONE;

  /** Becomes the shape with an index, at the start of the tick. It expects to go by (dx, dy). */
  start(scene: Scene, index: number, mask: number, margin: number, dx: number, dy: number): void {
    this.surroundings.start(scene, index, mask);
    this.x =
      this.y =
      this.time =
      this.remaining =
        0;
    this.slice = 1;
    this.instant =
      this.droppingThrough =
      this.passesCharacters =
        false;
    this.solver.squeezed = false;
    this.carriesRiders = true;
    this.exception = NONE;
    this.#margin = margin + 4 * SKIN;
    this.#loadBox(dx, dy);
    this.#gather();
  }

  /** Must follow any change to what it goes through, or to how the obstacles move. */
  invalidate(): void {
    this.#measuredTime = NONE;
  }

  /** Finds the contacts and the planes where it is. Each plane demands that it is not entered. */
  measure(): void {
    const { items, count } = this.surroundings;
    if (
      this.#measuredTime !== this.time || this.#measuredX !== this.x || this.#measuredY !== this.y
    ) this.#findContacts();
    for (let i = 0; i < count; i++) this.#loadVelocity(items[i]);
    this.#findPlanes();
  }

  /** Moves at the solver's velocity until the next impact, or until no more is `remaining`. */
  advance(): void {
    const { items, count, hulls } = this.surroundings, { x: vx, y: vy } = this.solver;
    const remaining = this.remaining;
    // The obstacles are new, so the caller has to measure and solve again.
    if (this.#cover(vx * remaining | 0, vy * remaining | 0)) return;
    let first = SWEEP_END;
    sweep.angle = sweep.pivotX = sweep.pivotY = 0;
    for (let i = 0; i < count; i++) {
      const obstacle = items[i];
      if (obstacle.passable || obstacle.touching || obstacle.hiddenBy !== undefined) continue;
      const { normalX, normalY, separation } = obstacle;
      sweep.dx = (this.instant ? vx : vx - obstacle.velocityX) * remaining;
      sweep.dy = (this.instant ? vy : vy - obstacle.velocityY) * remaining;
      if (separation + normalX * sweep.dx + normalY * sweep.dy >= SKIN) continue;
      probe.normalX = normalX;
      probe.normalY = normalY;
      probe.separation = separation;
      const hull = obstacle.place(hulls);
      first = Math.min(first, timeOfImpact(probe, hulls, hull, STATIONARY, QUERY, sweep, SKIN, 1));
    }
    const elapsed = remaining * (first / SWEEP_END);
    this.x += vx * elapsed;
    this.y += vy * elapsed;
    if (!this.instant) this.time += elapsed;
    this.remaining = remaining - elapsed;
  }

  /** Begins a movement by (dx, dy) that takes no time. */
  beginInstant(dx: number, dy: number): void {
    this.instant = true;
    this.remaining = 1;
    this.solver.wishX = dx;
    this.solver.wishY = dy;
  }

  /** Makes the rest of the present movement, at the solver's wish, sliding along what it meets. */
  slide(): void {
    for (let i = 0; i < MAX_IMPACTS && this.remaining > 0; i++) {
      this.measure();
      this.solver.solve();
      this.advance();
    }
  }

  /** Gathers the obstacles anew if a movement would leave their region, and returns whether. */
  #cover(dx: number, dy: number): boolean {
    const region = this.surroundings.region;
    this.#loadBox(dx, dy);
    if (
      box[AABB.LEFT] >= region[AABB.LEFT] && box[AABB.RIGHT] <= region[AABB.RIGHT] &&
      box[AABB.BOTTOM] >= region[AABB.BOTTOM] && box[AABB.TOP] <= region[AABB.TOP]
    ) return false;
    this.#gather();
    return true;
  }

  #loadBox(dx: number, dy: number): void {
    const { hulls, index } = this.surroundings, x = this.x | 0, y = this.y | 0;
    computeAabb(box, 0, hulls, hullAt(index), this.#margin);
    box[AABB.LEFT] += x;
    box[AABB.RIGHT] += x;
    box[AABB.BOTTOM] += y;
    box[AABB.TOP] += y;
    extendAabb(box, 0, dx, dy);
  }

  #gather(): void {
    const surroundings = this.surroundings, spare = surroundings.innerRadius >> 1;
    extendAabb(box, 0, spare, spare);
    extendAabb(box, 0, -spare, -spare);
    surroundings.region.set(box);
    surroundings.gather();
    this.invalidate();
  }

  #findContacts(): void {
    this.#cover(0, 0);
    const { items, count, hulls, index } = this.surroundings;
    offset.cos = 1;
    offset.sin = 0;
    offset.x = this.#measuredX = this.x;
    offset.y = this.#measuredY = this.y;
    this.#measuredTime = this.time;
    transformHull(hulls, QUERY, hullAt(index), offset);
    for (let i = 0; i < count; i++) this.#collide(items[i]);
    this.contacts.count = 0;
    for (let i = 0; i < count; i++) {
      const obstacle = items[i];
      if (obstacle.touching && obstacle.oneWay && this.#isInRowPassed(obstacle)) {
        obstacle.touching = false;
        obstacle.passable = true;
      }
      if (obstacle.touching) this.contacts.add(obstacle);
    }
  }

  #collide(obstacle: Obstacle): void {
    const hulls = this.surroundings.hulls;
    obstacle.time = this.time;
    const hull = obstacle.place(hulls);
    collide(probe, hulls, hull, QUERY, NO_POINTS);
    obstacle.separation = probe.separation;
    obstacle.normalX = probe.normalX;
    obstacle.normalY = probe.normalY;
    // What it ended the last tick touching must still be touched once its place has been rounded.
    const rounding = this.x === 0 && this.y === 0 ? 1 : 0;
    const near = obstacle.separation <= SKIN + SKIN_TOLERANCE + rounding;
    obstacle.passable = isBehind(hulls, hull, QUERY) ||
      obstacle.oneWay && (this.droppingThrough || near && !this.#isHeldBy(obstacle)) ||
      obstacle.rank === RANK.CHARACTER &&
        (this.passesCharacters || obstacle.rider && this.carriesRiders) !==
          (obstacle.body === this.exception);
    obstacle.touching = near && !obstacle.passable;
    if (!near && obstacle.sweep.angle === 0) return;
    // Apart from the above, since asking for points makes `collide` measure corners unlike a cast.
    collide(probe, hulls, hull, QUERY, FAR);
    obstacle.x1 = probe.x1;
    obstacle.y1 = probe.y1;
    obstacle.x2 = probe.x2;
    obstacle.y2 = probe.y2;
    obstacle.pointX = probe.pointX;
    obstacle.pointY = probe.pointY;
  }

  /** Whether `probe` has it on a one-way platform, to within what could not be foreseen of that. */
  #isHeldBy(platform: Obstacle): boolean {
    const { scene, body, innerRadius, outerRadius } = this.surroundings;
    const isGuessed = isDynamic(scene.words, platform.body) &&
      carrierOf(scene, body) === platform.body;
    const depth = ONE_WAY_DEPTH + 2 * Math.abs(platform.sweep.angle) * this.slice * outerRadius +
      (isGuessed ? innerRadius : 0);
    return platform.separation >= -depth && isOnTop(probe, scene, platform.shape, 1);
  }

  /** Whether a one-way platform is touched where it joins one that the character is inside. */
  #isInRowPassed(platform: Obstacle): boolean {
    const { items, count, hulls } = this.surroundings, depth = platform.separation / 2;
    const x = platform.pointX - platform.normalX * depth | 0;
    const y = platform.pointY - platform.normalY * depth | 0;
    for (let i = 0; i < count; i++) {
      const other = items[i];
      if (!other.oneWay || !other.passable || other.separation >= -ONE_WAY_DEPTH) continue;
      if (other.normalY > 0 && other.separation < platform.separation) {
        if (isAt(hulls, other, x, y) && platform.normalY < other.normalY) return true;
      }
    }
    return false;
  }

  /** v + ω × r, along the chord of the arc that is left, so that a rider does not drift outward. */
  #loadVelocity(obstacle: Obstacle): void {
    const { dx, dy, angle, pivotX, pivotY } = obstacle.sweep;
    obstacle.velocityX = dx;
    obstacle.velocityY = dy;
    if (angle === 0) return;
    const rx = obstacle.pointX - pivotX - dx * this.time;
    const ry = obstacle.pointY - pivotY - dy * this.time;
    const turn = this.instant ? 0 : angle * this.remaining;
    const along = angle * (1 - turn * turn / 6), inward = angle * turn / 2;
    obstacle.velocityX -= along * ry + inward * rx;
    obstacle.velocityY += along * rx - inward * ry;
  }

  #findPlanes(): void {
    const { contacts, planes } = this;
    hideObstacles(this);
    planes.count = 0;
    for (let i = 0; i < contacts.count; i++) {
      const plane = contacts.items[i], { normalX, normalY, velocityX, velocityY } = plane;
      plane.demand = this.instant ? 0 : normalX * velocityX + normalY * velocityY;
      if (plane.hiddenBy === undefined) planes.add(plane);
    }
  }
}

/** Whether an obstacle reaches to the point (x, y). */
export function isAt(hulls: Float64Array, obstacle: Obstacle, x: number, y: number): boolean {
  setCircle(hulls, PROBE, x, y, 0);
  collide(probe, hulls, obstacle.place(hulls), PROBE, NO_POINTS);
  return probe.separation <= LINEAR_SLOP;
}
