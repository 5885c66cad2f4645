/**
 * A kinematic character controller, by collide and slide: along the ground, or through the air. It
 * remembers nothing between ticks, since whether it stands on something can be seen from where it
 * is.
 *
 * @module
 */
import { SPECULATIVE_DISTANCE } from "../storage/limits.ts";
import { round } from "../storage/numbers.ts";
import { NONE } from "../storage/tables.ts";
import { Transform } from "../storage/transform.ts";
import { type ShapeCaster, SKIN_WIDTH } from "./shape_caster.ts";

/** The most surfaces that one movement slides along. */
const MAX_SLIDES = 6;
/** A normal within 7° of level is a wall's, whatever lies above it. */
const MIN_EDGE_NORMAL_Y = 1 / 8;
/** Ground this far below still counts as underfoot. */
const GROUND_DISTANCE = 4 * SKIN_WIDTH;

/** One character's movement through one tick. */
export class CharacterController {
  readonly caster: ShapeCaster;
  /** The steepest slope that is ground. */
  readonly maxSlope = new Transform();
  stepHeight = 0;
  /** Its velocity, less what walls, floors and ceilings have stopped. */
  velocityX = 0;
  velocityY = 0;
  /** The address of the shape that it stands on, or `NONE`. */
  ground = NONE;
  /** The direction out of the ground, as a unit vector, and where it is stood on. */
  groundNormalX = 0;
  groundNormalY = 0;
  groundX = 0;
  groundY = 0;
  /** 1 if a wall stopped it going right, -1 if going left, or else 0. */
  wall = 0;
  ceiling = false;

  constructor(caster: ShapeCaster) {
    this.caster = caster;
  }

  /** Finds out whether it starts on the ground. A character that is rising has left it. */
  findGround(): void {
    this.ground = NONE;
    if (this.velocityY <= 0) this.#snapToGround(GROUND_DISTANCE);
  }

  /** Takes its feet far enough into a one-way platform that the next tick does not catch them. */
  drop(): void {
    this.caster.cast(0, -SPECULATIVE_DISTANCE);
  }

  /** Walks or flies for 1 / `rate` of a second. */
  move(rate: number): void {
    const dx = round(this.velocityX / rate) | 0;
    if (this.ground !== NONE) this.#moveOnGround(dx);
    else this.#moveInAir(dx, round(this.velocityY / rate) | 0);
    if (this.ground !== NONE) this.velocityY = 0;
  }

  /** Moves by (dx, dy) with no notion of up: every surface is a wall to slide along. */
  slide(dx: number, dy: number, clipsVelocity: boolean): void {
    const caster = this.caster, wishX = dx, wishY = dy;
    for (let i = 0; i < MAX_SLIDES && caster.cast(dx, dy); i++) {
      if (clipsVelocity) this.#clipVelocity();
      this.#clipRemaining();
      dx = caster.remainingX;
      dy = caster.remainingY;
      // Turning back means a corner, in which it would otherwise shiver.
      if (dx * wishX + dy * wishY <= 0) return;
    }
  }

  /** Goes back to where it was, as if it had met a wall there. */
  revertTo(x: number, y: number): void {
    this.caster.x = x;
    this.caster.y = y;
    this.#stopAtWall();
  }

  /** Follows the ground, and keeps its level speed on slopes. */
  #moveOnGround(dx: number): void {
    if (dx === 0) return;
    const { caster, maxSlope } = this, goalX = caster.x + dx, startY = caster.y;
    const slopeDrop = Math.abs(dx) * maxSlope.sin / maxSlope.cos;
    for (let i = 0, dy = 0; i < MAX_SLIDES && dx !== 0 && caster.cast(dx, dy); i++) {
      dx = goalX - caster.x;
      if (caster.normalY >= maxSlope.cos) dy = round(-dx * caster.normalX / caster.normalY) | 0;
      else {
        if (this.#stepUp(dx)) return;
        this.#stopAtWall();
        break;
      }
    }
    this.#snapToGround(
      this.stepHeight + Math.max(caster.y - startY, 0) + GROUND_DISTANCE + slopeDrop | 0,
    );
  }

  /** Tries a step: up, across and down again. */
  #stepUp(dx: number): boolean {
    const caster = this.caster, { x, y } = caster;
    const highest = this.groundY + this.stepHeight + SKIN_WIDTH;
    caster.cast(0, this.stepHeight + SKIN_WIDTH);
    caster.cast(dx, 0);
    const across = Math.abs(caster.x - x) > Math.min(Math.abs(dx) >> 1, SKIN_WIDTH);
    if (across && caster.cast(0, y - caster.y - SKIN_WIDTH)) {
      if (caster.pointY <= highest && this.#tryLanding()) return true;
    }
    caster.x = x;
    caster.y = y;
    return false;
  }

  #moveInAir(dx: number, dy: number): void {
    const caster = this.caster;
    for (let i = 0, side = 0; i < MAX_SLIDES && caster.cast(dx, dy); i++) {
      const { normalX, normalY } = caster;
      if (this.velocityY <= 0 && this.#tryLanding()) return this.#moveOnGround(caster.remainingX);
      if (normalY > 0 && normalY < this.maxSlope.cos) {
        // Wedged against a steep slope it can fall no further, so it had better be able to jump.
        if (side * normalX < 0 && this.velocityY <= 0) return this.#setGround();
        // Too steep to climb, so pushing against it must not lift the character.
        if (caster.remainingX * normalX < 0) caster.remainingX = 0;
        if (this.velocityX * normalX < 0) this.#stopAtWall();
      } else if (normalY <= 0) {
        if (normalY < -this.maxSlope.cos) this.ceiling = true;
        else if (this.velocityX * normalX < 0) this.wall = normalX < 0 ? 1 : -1;
        this.#clipVelocity();
      }
      side = normalX > 0 ? 1 : -1;
      this.#clipRemaining();
      dx = caster.remainingX;
      dy = caster.remainingY;
    }
  }

  /** Goes down onto ground that is within `depth`, or else stays where it is, in the air. */
  #snapToGround(depth: number): void {
    const caster = this.caster, { x, y } = caster;
    if (caster.cast(0, -depth) && this.#tryLanding()) {
      // Straight up from the slope, so that standing on one never creeps down it.
      caster.y += round((caster.x - x) * caster.normalX / caster.normalY) | 0;
    } else {
      caster.y = y;
      this.ground = NONE;
    }
    caster.x = x;
  }

  /** Stands on what the caster has touched, if that is ground. */
  #tryLanding(): boolean {
    const caster = this.caster;
    const ground = caster.normalY >= this.maxSlope.cos ||
      caster.normalY > MIN_EDGE_NORMAL_Y && caster.pointY - caster.bottom <= this.stepHeight &&
        caster.isWalkableEdge(this.maxSlope);
    if (ground) this.#setGround();
    return ground;
  }

  #setGround(): void {
    const caster = this.caster;
    this.ground = caster.hitShape;
    this.groundNormalX = caster.normalX;
    this.groundNormalY = caster.normalY;
    this.groundX = caster.pointX;
    this.groundY = caster.pointY;
  }

  #stopAtWall(): void {
    if (this.velocityX !== 0) this.wall = this.velocityX > 0 ? 1 : -1;
    this.velocityX = 0;
  }

  /** Takes from the velocity what goes into the surface touched. */
  #clipVelocity(): void {
    const { normalX, normalY } = this.caster;
    const into = Math.min(this.velocityX * normalX + this.velocityY * normalY, 0);
    this.velocityX -= round(into * normalX) | 0;
    this.velocityY -= round(into * normalY) | 0;
  }

  /** Takes the same from what is left of the movement. */
  #clipRemaining(): void {
    const caster = this.caster, { normalX, normalY } = caster;
    const into = Math.min(caster.remainingX * normalX + caster.remainingY * normalY, 0);
    caster.remainingX -= round(into * normalX) | 0;
    caster.remainingY -= round(into * normalY) | 0;
  }
}
