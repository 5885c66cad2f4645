/**
 * What walking and flying share while one character is being moved.
 *
 * @module
 */
import { Caster } from "./caster.ts";
import { Footing } from "./footing.ts";
import { Pushes } from "./forces.ts";

/** Its parts, its arguments and its results. Velocities are distances in a tick. */
export class Mover {
  readonly caster = new Caster();
  readonly footing = new Footing(this.caster);
  readonly pushes = new Pushes();
  topDown = false;
  /** The velocity asked for. On the ground it is relative to that. */
  wishX = 0;
  wishY = 0;
  /** The same, less what walls, floors and ceilings have stopped. */
  velocityX = 0;
  velocityY = 0;
  /** 1 if a wall stopped it going right, -1 if going left, or else 0. */
  wall = 0;
  ceiling = false;
}
