/**
 * What a character does to dynamic bodies. To the step it is immovable, so it keeps clear of them,
 * and acts on them only by forces that have a bound.
 *
 * @module
 */
import { AABB, computeAabb } from "../collision/aabb.ts";
import { collide } from "../collision/collide.ts";
import { shouldCollide } from "../collision/filter.ts";
import { hullAt } from "../collision/hull.ts";
import { Manifold } from "../collision/manifold.ts";
import { FORCE, IMPULSE, pushLinear } from "../editing/forces.ts";
import { MAX_SPEED, SPECULATIVE_DISTANCE } from "../storage/limits.ts";
import { clamp, round, UNIT } from "../storage/numbers.ts";
import { unpack } from "../storage/packed_float.ts";
import type { Scene } from "../storage/scene.ts";
import { BODY, NONE, SHAPE, SHAPE_IS } from "../storage/tables.ts";
import { centerX, centerY } from "../storage/transform.ts";
import type { Footing } from "./footing.ts";
import { CHARACTER, isDynamic } from "./memory.ts";
import { type Obstacle, RANK } from "./obstacle.ts";

/** The most bodies that are pushed in a tick. */
const MAX_PUSHES = 16;
/** A push is passed on to a body that is touched within 45° of straight ahead. */
const MIN_AHEAD_COS = 0.7;
/** A character weighs at most this many times what it stands on, as a stack is stable to. */
const MAX_MASS_RATIO = 100;
/** In Q16 newtons, the greatest force that a body can be given. */
const MAX_FORCE = 0x7fffffff;

const box = /* @__PURE__ */ new Int32Array(AABB.STRIDE), side = /* @__PURE__ */ new Manifold();

/** A line along which a body is pushed, and how the body answers to that. */
class Push {
  /** The body's address, and the index of its shape that is touched. */
  body = NONE;
  index = 0;
  x = 0;
  y = 0;
  directionX = 0;
  directionY = 0;
  /** The point's speed along the line, and what a unit of impulse adds to it. */
  speed = 0;
  inverseMass = 0;
  /** The argument of `apply`, in Q16 N·s. */
  impulse = 0;

  /** Finds `speed` and `inverseMass`: v · n + ω (r × n), and 1/m + (r × n)² / I. */
  measure(words: Int32Array): void {
    const { body, directionX, directionY } = this;
    const arm = ((this.x - centerX(words, body)) * directionY -
      (this.y - centerY(words, body)) * directionX) / UNIT;
    this.speed = words[body + BODY.VELOCITY_X] * directionX +
      words[body + BODY.VELOCITY_Y] * directionY + words[body + BODY.ANGULAR_VELOCITY] * arm;
    this.inverseMass = unpack(words[body + BODY.INVERSE_MASS]) +
      arm * arm * unpack(words[body + BODY.INVERSE_INERTIA]);
  }

  /** Gives the impulse at once, or else as a force through the tick, which friction can hold. */
  apply(scene: Scene, atOnce: boolean): void {
    const size = Math.min(this.impulse * (atOnce ? 1 : scene.tickRate), MAX_FORCE);
    const { words } = scene, { body } = this;
    const x = round(size * this.directionX) | 0, y = round(size * this.directionY) | 0;
    const armX = (this.x | 0) - centerX(words, body), armY = (this.y | 0) - centerY(words, body);
    pushLinear(scene, body, atOnce ? IMPULSE : FORCE, x, y, armX, armY);
  }
}

/** The dynamic bodies that have stood in a character's way in this tick. */
export class Pushes {
  /** The most that it pushes with, in Q16 newtons. */
  force = 0;
  /** The velocity that it would like them to have, in Q16 m/s. */
  velocityX = 0;
  velocityY = 0;
  count = 0;
  scene!: Scene;
  readonly #pushes = Array.from({ length: MAX_PUSHES }, () => new Push());

  /** Whether an obstacle is one that the character pushes. */
  moves(obstacle: Obstacle): boolean {
    return this.force > 0 && obstacle.rank === RANK.DYNAMIC;
  }

  /** Notes an obstacle that is in the way, if it is one to push. */
  add(obstacle: Obstacle): void {
    if (!this.moves(obstacle) || this.count === MAX_PUSHES || this.#has(obstacle.body)) return;
    const { time, sweep } = obstacle;
    side.x1 = obstacle.x1 - sweep.dx * time;
    side.y1 = obstacle.y1 - sweep.dy * time;
    side.x2 = obstacle.x2 - sweep.dx * time;
    side.y2 = obstacle.y2 - sweep.dy * time;
    side.normalX = -obstacle.normalX;
    side.normalY = -obstacle.normalY;
    this.#addSide(obstacle.index);
  }

  /**
   * Brings each up to the character's speed, as far as the force will, and with them those that lie
   * ahead. A light crate alone takes only a light push, which would not move a heavy one behind it.
   */
  apply(): void {
    const { scene } = this;
    let needed = 0;
    for (let i = 0; i < this.count; i++) {
      const push = this.#pushes[i];
      this.#addThoseAhead(push);
      push.measure(scene.words);
      const speed = this.velocityX * push.directionX + this.velocityY * push.directionY;
      const lags = speed > push.speed && push.inverseMass > 0;
      push.impulse = lags ? (speed - push.speed) / push.inverseMass : 0;
      needed += push.impulse;
    }
    const most = this.force / scene.tickRate;
    for (let i = 0; i < this.count; i++) {
      const push = this.#pushes[i];
      if (push.impulse === 0) continue;
      push.impulse *= Math.min(most / needed, 1);
      push.apply(scene, needed < most);
    }
  }

  #has(body: number): boolean {
    for (let i = 0; i < this.count; i++) if (this.#pushes[i].body === body) return true;
    return false;
  }

  /** Adds a push on `side`, of the shape with an index. */
  #addSide(index: number): void {
    const { scene } = this, { words } = scene, { x1, y1 } = side;
    const push = this.#pushes[this.count++], body = scene.bodyOf(scene.shapes.at(index));
    // Along a flat side, as nearly in line with the centre as it can, so as not to tip it over.
    const dx = side.x2 - x1, dy = side.y2 - y1, square = dx * dx + dy * dy;
    const toCenter = (centerX(words, body) - x1) * dx + (centerY(words, body) - y1) * dy;
    const along = square > 0 ? clamp(toCenter / square, 0, 1) : 0;
    push.body = body;
    push.index = index;
    push.x = x1 + along * dx;
    push.y = y1 + along * dy;
    push.directionX = side.normalX;
    push.directionY = side.normalY;
  }

  /** Adds the dynamic bodies that a pushed one would push, by index: the grid's order is no state. */
  #addThoseAhead(push: Push): void {
    const { broadPhase, shapes } = this.scene, { hulls, grid: { found } } = broadPhase;
    computeAabb(box, 0, hulls, hullAt(push.index), SPECULATIVE_DISTANCE);
    const near = broadPhase.query(box);
    while (this.count < MAX_PUSHES) {
      let first = shapes.length;
      for (let i = 0; i < near; i++) {
        if (found[i] < first && this.#isAhead(push, found[i])) first = found[i];
      }
      if (first === shapes.length || !this.#isAhead(push, first)) return;
      this.#addSide(first);
    }
  }

  /** Whether the shape with an index is next in a push's way. If so `side` is where they touch. */
  #isAhead(push: Push, index: number): boolean {
    const { scene } = this, { words, shapes } = scene, shape = shapes.at(index);
    const body = scene.bodyOf(shape);
    if (!isDynamic(words, body) || this.#has(body)) return false;
    if (words[shape + SHAPE.FLAGS] & SHAPE_IS.SENSOR) return false;
    if (!shouldCollide(words, shape, shapes.at(push.index))) return false;
    collide(side, scene.broadPhase.hulls, hullAt(push.index), hullAt(index), SPECULATIVE_DISTANCE);
    return side.count > 0 &&
      side.normalX * push.directionX + side.normalY * push.directionY > MIN_AHEAD_COS;
  }
}

const weight = /* @__PURE__ */ new Push();

/**
 * Weighs on a dynamic ground, with a `mass` in Q16. The whole weight at once would shoot a light
 * plank away, faster than anyone can fall. So the mass falls by itself, and collides with the
 * ground in each tick, with no bounce. If the ground holds, the impulses grow until they are the
 * weight; if it gives way, the two fall together. `arrival` is the speed of the fall that has
 * just brought it here, if one has.
 */
export function weigh(
  scene: Scene,
  character: number,
  footing: Footing,
  mass: number,
  arrival: number | undefined,
): void {
  const words = scene.words, at = character + CHARACTER.FALL_VELOCITY;
  weight.body = scene.bodyOf(footing.shape);
  // The footing is that of the end of the tick, and the body is still at its start.
  weight.x = footing.x - footing.velocityX;
  weight.y = footing.height;
  weight.directionX = 0;
  weight.directionY = -1;
  weight.measure(words);
  if (weight.inverseMass === 0) return;
  const inverseMass = Math.max(UNIT / mass, weight.inverseMass / MAX_MASS_RATIO);
  const before = arrival === undefined ? words[at] : Math.max(arrival, weight.speed);
  const fall = before + Math.max(-scene.layout.gravityY, 0) / scene.tickRate;
  weight.impulse = Math.max(fall - weight.speed, 0) / (inverseMass + weight.inverseMass);
  words[at] = round(Math.min(fall - weight.impulse * inverseMass, MAX_SPEED));
  weight.apply(scene, false);
}
