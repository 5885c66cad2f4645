/**
 * The shapes that a character could meet in a tick, and how each is taken to move.
 *
 * - A kinematic body goes where its velocity says, and pushes.
 * - A dynamic body's velocity will change when it meets something, so it is not believed: the body
 *   stays put, or keeps pace with what carries the character. One that is underfoot is believed.
 * - Characters take turns. Each finds the others where they will end the tick, so that it takes no
 *   place of theirs, and pushes none.
 *
 * @module
 */
import { AABB, aabbsOverlap, computeAabb, extendAabb } from "../collision/aabb.ts";
import { collide, NO_POINTS } from "../collision/collide.ts";
import { shouldCollide } from "../collision/filter.ts";
import { boundingRadius, HULL, hullAt } from "../collision/hull.ts";
import { Manifold } from "../collision/manifold.ts";
import { isOneWay } from "../collision/one_sided.ts";
import { clamp, UNIT } from "../storage/numbers.ts";
import type { Scene } from "../storage/scene.ts";
import { BODY, BODY_IS, JOINT, JOINT_IS, NONE, SHAPE, SHAPE_IS } from "../storage/tables.ts";
import { forecast } from "./forecast.ts";
import { isCharacter, isDynamic, isPlanned, ridesOn } from "./memory.ts";
import { Obstacle, ObstacleList, RANK } from "./obstacle.ts";
import { CRUSH_DEPTH } from "./tolerances.ts";

/** What comes from afar faster than this, 40 m/s, is seen only once it has arrived. */
const FASTEST_APPROACH = 40 * UNIT;
/** A dynamic body is believed to turn no farther in a tick, in radians. */
export const MAX_DYNAMIC_TURN = 0.1;
/** A normal with more y than this is that of something underfoot. */
export const UNDERFOOT = 0.5;

const box = /* @__PURE__ */ new Int32Array(AABB.STRIDE), probe = /* @__PURE__ */ new Manifold();

/** The obstacles in a region, in the order of their indices. */
export class Surroundings extends ObstacleList {
  scene!: Scene;
  hulls!: Float64Array;
  /** The index of the character's shape, and the address of its body. */
  index = 0;
  body = 0;
  /** The radius of the largest circle in the character, and of the least one about it. */
  innerRadius = 0;
  outerRadius = 0;
  /** The categories that stop it. */
  mask = 0;
  readonly region = new Int32Array(AABB.STRIDE);
  /** The address of the body that it starts on, or `NONE`, and how far that carries it. */
  carrier = NONE;
  carryX = 0;
  carryY = 0;
  /** Whether it starts in the air, or rides a dynamic body. Then what is underfoot is believed. */
  airborne = false;
  riding = false;
  /** Until the ground is known, all obstacles start where they are and follow their forecasts. */
  #groundKnown = false;

  /** Becomes those of the character whose shape has an index. None are gathered yet. */
  start(scene: Scene, index: number, mask: number): void {
    const hulls = this.hulls = scene.broadPhase.hulls, hull = hullAt(index);
    this.scene = scene;
    this.index = index;
    this.body = scene.bodyOf(scene.shapes.at(index));
    this.innerRadius = hulls[hull + HULL.INNER_RADIUS] | 0;
    this.outerRadius = outerRadiusOf(hulls, hull);
    this.mask = mask;
    this.carrier = NONE;
    this.carryX = this.carryY = this.count = 0;
    this.airborne = this.riding = this.#groundKnown = false;
  }

  /** Finds what is in `region` at some time in the tick. Earlier obstacles are overwritten. */
  gather(): void {
    const { scene, region, items } = this, found = scene.broadPhase.grid.found;
    const margin = FASTEST_APPROACH / scene.tickRate | 0;
    box.set(region);
    extendAabb(box, 0, margin, margin);
    extendAabb(box, 0, -margin, -margin);
    this.count = 0;
    for (let i = scene.broadPhase.query(box) - 1; i >= 0; i--) {
      if (!this.#stops(scene.shapes.at(found[i]))) continue;
      if (this.count === items.length) items.push(new Obstacle());
      const obstacle = items[this.count];
      obstacle.index = found[i];
      if (!this.#entersRegion(obstacle) || this.#isJoinedTo(obstacle)) continue;
      let at = this.count++;
      for (; at > 0 && items[at - 1].index > obstacle.index; at--) items[at] = items[at - 1];
      items[at] = obstacle;
      this.#describe(obstacle);
      if (this.#groundKnown) this.#believe(obstacle);
    }
  }

  /** Settles how each obstacle moves, now that `carrier`, the carry, `airborne` and `riding` are set. */
  believe(): void {
    this.#groundKnown = true;
    for (let i = 0; i < this.count; i++) this.#believe(this.items[i]);
  }

  /** Whether any character stands on this one. */
  hasRiders(): boolean {
    for (let i = 0; i < this.count; i++) if (this.items[i].rider) return true;
    return false;
  }

  #stops(shape: number): boolean {
    const words = this.scene.words;
    return (words[shape + SHAPE.FLAGS] & SHAPE_IS.SENSOR) === 0 &&
      (words[shape + SHAPE.FILTER] & this.mask) !== 0 &&
      shouldCollide(words, shape, this.scene.shapes.at(this.index));
  }

  #entersRegion({ index, sweep }: Obstacle): boolean {
    forecast(sweep, this.scene, index);
    computeAabb(box, 0, this.hulls, hullAt(index), sweep.angularTravel(this.hulls, hullAt(index)));
    extendAabb(box, 0, sweep.dx | 0, sweep.dy | 0);
    return aabbsOverlap(box, 0, this.region, 0);
  }

  /** Whether a joint keeps a dynamic body, such as one that it holds, from meeting it. */
  #isJoinedTo({ index }: Obstacle): boolean {
    const { words, joints, bodies, shapes } = this.scene, own = bodies.indexAt(this.body);
    const other = words[shapes.at(index) + SHAPE.BODY];
    if (!isDynamic(words, bodies.at(other))) return false;
    for (let i = 0, length = joints.length; i < length; i++) {
      const joint = joints.at(i), a = words[joint + JOINT.BODY_A], b = words[joint + JOINT.BODY_B];
      const joins = a === own && b === other || a === other && b === own;
      if (joins && (words[joint + JOINT.FLAGS] & (JOINT_IS.COLLIDING | JOINT_IS.BROKEN)) === 0) {
        return true;
      }
    }
    return false;
  }

  #describe(obstacle: Obstacle): void {
    const scene = this.scene, words = scene.words;
    const shape = obstacle.shape = scene.shapes.at(obstacle.index);
    const body = obstacle.body = scene.bodyOf(shape);
    if (isDynamic(words, body)) obstacle.rank = RANK.DYNAMIC;
    else if (isCharacter(words, body)) obstacle.rank = RANK.CHARACTER;
    else if (words[body + BODY.FLAGS] & BODY_IS.KINEMATIC) obstacle.rank = RANK.PLATFORM;
    else obstacle.rank = RANK.STATIC;
    obstacle.pushes = false;
    obstacle.oneWay = isOneWay(words, shape);
    obstacle.rider = obstacle.rank === RANK.CHARACTER && ridesOn(scene, body, this.body);
    obstacle.shiftX = obstacle.shiftY = 0;
    if (obstacle.rank !== RANK.CHARACTER) return;
    collide(probe, this.hulls, hullAt(obstacle.index), hullAt(this.index), NO_POINTS);
    obstacle.startSeparation = probe.separation;
  }

  #believe(obstacle: Obstacle): void {
    if (obstacle.rank === RANK.DYNAMIC) this.#believeDynamic(obstacle);
    else if (obstacle.rank === RANK.CHARACTER) this.#believeCharacter(obstacle);
  }

  #believeDynamic(obstacle: Obstacle): void {
    const { sweep } = obstacle, isGround = obstacle.body === this.carrier;
    if (
      !(this.airborne || this.riding) || !canCarry(this.scene, obstacle.shape, this.index)
    ) {
      return this.#keepPace(obstacle);
    }
    collide(probe, this.hulls, hullAt(obstacle.index), hullAt(this.index), NO_POINTS);
    if (!isGround && probe.normalY <= UNDERFOOT) return this.#keepPace(obstacle);
    if (!this.airborne) obstacle.rank = RANK.PLATFORM;
    // Should it stop short, the character must not end so deep that the way out is sideways.
    sweep.dy = Math.max(sweep.dy, this.airborne ? 0 : -(this.innerRadius >> 1));
    sweep.angle = clamp(sweep.angle, -MAX_DYNAMIC_TURN, MAX_DYNAMIC_TURN);
    if (this.airborne) sweep.angle = 0;
  }

  #believeCharacter(obstacle: Obstacle): void {
    const { hulls } = this, sweep = obstacle.sweep, { dx, dy } = sweep, own = hullAt(this.index);
    const planned = isPlanned(this.scene.words, obstacle.body);
    if (obstacle.body === this.carrier) {
      obstacle.pushes = planned;
      return;
    }
    this.#keepPace(obstacle);
    if (sweep.dx === dx && sweep.dy === dy) return;
    obstacle.shiftX = dx - sweep.dx;
    obstacle.shiftY = dy - sweep.dy;
    obstacle.time = 0;
    collide(probe, hulls, obstacle.place(hulls), own, NO_POINTS);
    if (probe.separation >= 0) return;
    // Two that were put in one place have no path to each other, and only need to part.
    if (obstacle.startSeparation < -this.innerRadius / 2) return;
    // It is bound for this one's place. If it has had its turn, it was forced there, and pushes.
    obstacle.shiftX = obstacle.shiftY = 0;
    if (!planned) return;
    obstacle.pushes = obstacle.startSeparation >= -CRUSH_DEPTH;
    sweep.dx = dx;
    sweep.dy = dy;
  }

  /** Leaves of an obstacle's movement only what it shares with the character's ground. */
  #keepPace({ sweep }: Obstacle): void {
    const { carryX, carryY } = this;
    sweep.dx = Math.min(Math.max(sweep.dx, Math.min(carryX, 0)), Math.max(carryX, 0));
    sweep.dy = Math.min(Math.max(sweep.dy, Math.min(carryY, 0)), Math.max(carryY, 0));
    sweep.angle = 0;
  }
}

/** Whether the dynamic shape at an address is no pebble to the character with a shape's index. */
export function canCarry(scene: Scene, shape: number, character: number): boolean {
  const hulls = scene.broadPhase.hulls, size = hulls[hullAt(character) + HULL.INNER_RADIUS];
  return 4 * outerRadiusOf(hulls, hullAt(scene.shapes.indexAt(shape))) >= 3 * size;
}

function outerRadiusOf(hulls: Float64Array, hull: number): number {
  const x = hulls[hull + HULL.CENTROID_X] | 0, y = hulls[hull + HULL.CENTROID_Y] | 0;
  return boundingRadius(hulls, hull, x, y) + hulls[hull + HULL.RADIUS] | 0;
}
