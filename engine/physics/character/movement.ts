/**
 * What a game is told of a character's move.
 *
 * @module
 */
import type { Fixed } from "../../math/fixed.ts";
import type { BodyId } from "../definitions.ts";
import type { VectorOf } from "../fractions.ts";
import { SPEED_CAP } from "../storage/limits.ts";
import { clamp, round, UNIT } from "../storage/numbers.ts";
import type { Scene } from "../storage/scene.ts";
import { NONE } from "../storage/tables.ts";
import { type Units, unitsOf } from "../units.ts";
import type { Mover } from "./mover.ts";

/** How a character's next tick goes. */
export interface Movement<N extends number = Fixed> {
  /**
   * The velocity asked for, less what floors, walls and ceilings stopped. Keep it for next time.
   */
  velocity: VectorOf<N>;
  /** Whether it ends on the ground. */
  grounded: boolean;
  /** The body that it ends on, or 0. */
  ground: BodyId;
  /** The direction out of the ground, or zero. */
  groundNormal: VectorOf<N>;
  /** How fast the ground carries it, or zero. Add it to a jump that should keep its momentum. */
  groundVelocity: VectorOf<N>;
  /** 1 if a wall stopped it going right, -1 if going left, and otherwise 0. */
  wall: number;
  /** Whether it hit its head. */
  ceiling: boolean;
  /** Whether it has no room, and is left inside something. It never gives way into what is static. */
  crushed: boolean;
}

const reused: unknown = /* @__PURE__ */ blankMovement(/* @__PURE__ */ unitsOf("fixed"));

/** The movement that `mover` has just found. */
export function report<N extends number>(
  scene: Scene,
  units: Units<N>,
  mover: Mover,
  crushed: boolean,
): Movement<N> {
  const { footing } = mover, { tickRate } = scene, grounded = footing.shape !== NONE;
  const unit = grounded ? UNIT : 0, rate = grounded ? tickRate : 0, movement = nextMovement(units);
  const x = round(mover.velocityX * tickRate) | 0, y = round(mover.velocityY * tickRate) | 0;
  units.showVector(x, y, movement.velocity);
  movement.grounded = grounded;
  movement.ground = (grounded ? scene.words[scene.bodyOf(footing.shape)] : 0) as BodyId;
  const normalX = round(footing.normalX * unit) | 0, normalY = round(footing.normalY * unit) | 0;
  units.showVector(normalX, normalY, movement.groundNormal);
  const carriedX = clamp(footing.velocityX * rate, -SPEED_CAP, SPEED_CAP);
  const carriedY = clamp(footing.velocityY * rate, -SPEED_CAP, SPEED_CAP);
  units.showVector(round(carriedX) | 0, round(carriedY) | 0, movement.groundVelocity);
  movement.wall = mover.wall;
  movement.ceiling = mover.ceiling;
  movement.crushed = crushed;
  return movement;
}

/** The movement of a character that is switched off. It gathers no speed while it waits. */
export function standStill<N extends number>(units: Units<N>): Movement<N> {
  const movement = nextMovement(units);
  units.showVector(0, 0, movement.velocity);
  units.showVector(0, 0, movement.groundNormal);
  units.showVector(0, 0, movement.groundVelocity);
  movement.grounded = movement.ceiling = movement.crushed = false;
  movement.ground = 0 as BodyId;
  movement.wall = 0;
  return movement;
}

function nextMovement<N extends number>(units: Units<N>): Movement<N> {
  return units.reuses ? reused as Movement<N> : blankMovement(units);
}

function blankMovement<N extends number>(units: Units<N>): Movement<N> {
  return {
    velocity: units.showVector(0, 0),
    grounded: false,
    ground: 0 as BodyId,
    groundNormal: units.showVector(0, 0),
    groundVelocity: units.showVector(0, 0),
    wall: 0,
    ceiling: false,
    crushed: false,
  };
}
