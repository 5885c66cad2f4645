/**
 * How a character gets about: along the ground, or through the air. It remembers nothing between
 * ticks, since whether it stands on something can be seen from where it is.
 *
 * @module
 */
import { NEAR } from "../storage/limits.ts";
import { Pose, whole } from "../storage/numbers.ts";
import { NONE } from "../storage/tables.ts";
import { type Feeler, SKIN } from "./shape_caster.ts";

/** The most surfaces that one movement slides along. */
const MAX_SLIDES = 6;

/** One character's movement through one tick. */
export class Walker {
  readonly feeler: Feeler;
  /** The steepest slope that is ground. */
  readonly slope = new Pose();
  stepHeight = 0;
  /** Its velocity, less what walls, floors and ceilings have stopped. */
  velocityX = 0;
  velocityY = 0;
  /** The address of the shape that it stands on, or `NONE`. */
  ground = NONE;
  /** The direction out of the ground, as factors, and where it is stood on. */
  groundNormalX = 0;
  groundNormalY = 0;
  groundX = 0;
  groundY = 0;
  /** 1 if a wall stopped it going right, -1 if going left, or else 0. */
  wall = 0;
  ceiling = false;

  constructor(feeler: Feeler) {
    this.feeler = feeler;
  }

  /** Finds out whether it starts on the ground. A character that is rising has left it. */
  findGround(): void {
    this.ground = NONE;
    if (this.velocityY <= 0) this.#settle(4 * SKIN);
  }

  /** Takes its feet far enough into a one-way platform that the next tick does not catch them. */
  drop(): void {
    this.feeler.advance(0, -NEAR);
  }

  /** Walks or flies for 1 / `rate` of a second. */
  travel(rate: number): void {
    const dx = whole(this.velocityX / rate) | 0;
    if (this.ground !== NONE) this.#walk(dx);
    else this.#fly(dx, whole(this.velocityY / rate) | 0);
    if (this.ground !== NONE) this.velocityY = 0;
  }

  /** Moves by (dx, dy) with no notion of up: every surface is a wall to slide along. */
  slide(dx: number, dy: number, slowing: boolean): void {
    const feeler = this.feeler, aimX = dx, aimY = dy;
    for (let i = 0; i < MAX_SLIDES && feeler.advance(dx, dy); i++) {
      if (slowing) this.#slow();
      this.#deflect();
      dx = feeler.leftX;
      dy = feeler.leftY;
      // Turning back means a corner, in which it would otherwise shiver.
      if (dx * aimX + dy * aimY <= 0) return;
    }
  }

  /** Goes back to where it was, as if it had met a wall there. */
  retreat(x: number, y: number): void {
    this.feeler.x = x;
    this.feeler.y = y;
    this.#stopAtWall();
  }

  /** Follows the ground, and keeps its level speed on slopes. */
  #walk(dx: number): void {
    if (dx === 0) return;
    const { feeler, slope } = this, goalX = feeler.x + dx, startY = feeler.y;
    const fall = Math.abs(dx) * slope.sin / slope.cos;
    for (let i = 0, dy = 0; i < MAX_SLIDES && dx !== 0 && feeler.advance(dx, dy); i++) {
      dx = goalX - feeler.x;
      if (feeler.normalY >= slope.cos) dy = whole(-dx * feeler.normalX / feeler.normalY) | 0;
      else {
        if (this.#climb(dx)) return;
        this.#stopAtWall();
        break;
      }
    }
    this.#settle(this.stepHeight + Math.max(feeler.y - startY, 0) + 4 * SKIN + fall | 0);
  }

  /** Tries a step: up, across and down again. */
  #climb(dx: number): boolean {
    const feeler = this.feeler, { x, y } = feeler, highest = this.groundY + this.stepHeight + SKIN;
    feeler.advance(0, this.stepHeight + SKIN);
    feeler.advance(dx, 0);
    const across = Math.abs(feeler.x - x) > Math.min(Math.abs(dx) >> 1, SKIN);
    if (across && feeler.advance(0, y - feeler.y - SKIN)) {
      if (feeler.pointY <= highest && this.#land()) return true;
    }
    feeler.x = x;
    feeler.y = y;
    return false;
  }

  #fly(dx: number, dy: number): void {
    const feeler = this.feeler;
    for (let i = 0, side = 0; i < MAX_SLIDES && feeler.advance(dx, dy); i++) {
      const { normalX, normalY } = feeler;
      if (this.velocityY <= 0 && this.#land()) return this.#walk(feeler.leftX);
      if (normalY > 0 && normalY < this.slope.cos) {
        // Wedged against a steep slope it can fall no further, so it had better be able to jump.
        if (side * normalX < 0 && this.velocityY <= 0) return this.#stand();
        // Too steep to climb, so pushing against it must not lift the character.
        if (feeler.leftX * normalX < 0) feeler.leftX = 0;
        if (this.velocityX * normalX < 0) this.#stopAtWall();
      } else if (normalY <= 0) {
        if (normalY < -this.slope.cos) this.ceiling = true;
        else if (this.velocityX * normalX < 0) this.wall = normalX < 0 ? 1 : -1;
        this.#slow();
      }
      side = normalX > 0 ? 1 : -1;
      this.#deflect();
      dx = feeler.leftX;
      dy = feeler.leftY;
    }
  }

  /** Goes down onto ground that is within `depth`, or else stays where it is, in the air. */
  #settle(depth: number): void {
    const feeler = this.feeler, { x, y } = feeler;
    if (feeler.advance(0, -depth) && this.#land()) {
      // Straight up from the slope, so that standing on one never creeps down it.
      feeler.y += whole((feeler.x - x) * feeler.normalX / feeler.normalY) | 0;
    } else {
      feeler.y = y;
      this.ground = NONE;
    }
    feeler.x = x;
  }

  /** Stands on what the feeler has touched, if that is ground. */
  #land(): boolean {
    const feeler = this.feeler;
    const ground = feeler.normalY >= this.slope.cos ||
      feeler.normalY > 0.125 && feeler.pointY - feeler.feet <= this.stepHeight &&
        feeler.isLedge(this.slope);
    if (ground) this.#stand();
    return ground;
  }

  #stand(): void {
    const feeler = this.feeler;
    this.ground = feeler.touched;
    this.groundNormalX = feeler.normalX;
    this.groundNormalY = feeler.normalY;
    this.groundX = feeler.pointX;
    this.groundY = feeler.pointY;
  }

  #stopAtWall(): void {
    if (this.velocityX !== 0) this.wall = this.velocityX > 0 ? 1 : -1;
    this.velocityX = 0;
  }

  /** Takes from the velocity what goes into the surface touched. */
  #slow(): void {
    const { normalX, normalY } = this.feeler;
    const into = Math.min(this.velocityX * normalX + this.velocityY * normalY, 0);
    this.velocityX -= whole(into * normalX) | 0;
    this.velocityY -= whole(into * normalY) | 0;
  }

  /** Takes the same from what is left of the movement. */
  #deflect(): void {
    const feeler = this.feeler, { normalX, normalY } = feeler;
    const into = Math.min(feeler.leftX * normalX + feeler.leftY * normalY, 0);
    feeler.leftX -= whole(into * normalX) | 0;
    feeler.leftY -= whole(into * normalY) | 0;
  }
}
