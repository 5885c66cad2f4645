/**
 * One character's way through one tick: walking, flying, or seen from above. The tick is cut into
 * slices, and each slice at its impacts. Between two impacts the character has one velocity, which
 * is always solved from what was asked, and never from what an earlier impact left of it. So it
 * cannot be turned back, and a corner holds it still.
 *
 * @module
 */
import { SPECULATIVE_DISTANCE } from "../storage/limits.ts";
import { clamp, UNIT } from "../storage/numbers.ts";
import { BODY, BODY_IS, NONE } from "../storage/tables.ts";
import { Caster, MAX_IMPACTS } from "./caster.ts";
import { Footing } from "./footing.ts";
import { Pushes } from "./forces.ts";
import { carrierOf, isCharacter, travel } from "./memory.ts";
import { Obstacle, RANK } from "./obstacle.ts";
import { recover } from "./recovery.ts";
import { canCarry, MAX_LOOSE_TURN } from "./surroundings.ts";
import { GROUND_DISTANCE, ONE_WAY_DEPTH, SKIN, SKIN_TOLERANCE } from "./tolerances.ts";

/** A longer tick is sliced, so that a character meets the same ground at every tick rate. */
const MIN_SLICE_RATE = 50;
const MAX_SLICES = 64;
/** How fast a character leaves anything movable that it overlaps: 3 m/s. */
const RECOVERY_SPEED = 3 * UNIT;
/** Far enough into a one-way platform, at its steepest, that the next tick does not catch it. */
const DROP_DEPTH = 3 * ONE_WAY_DEPTH;
/** A step is not taken under anything that leans out more than this: 7°. */
const MAX_OVERHANG = 1 / 8;

/** The controller, with its arguments and results. Velocities are distances in a tick. */
export class Controller {
  readonly caster = new Caster();
  readonly footing = new Footing(this.caster);
  readonly pushes = new Pushes();
  /** The velocity asked for. On the ground it is relative to that. */
  wishX = 0;
  wishY = 0;
  /** The same, less what walls, floors and ceilings have stopped. */
  velocityX = 0;
  velocityY = 0;
  /** 1 if a wall stopped it going right, -1 if going left, or else 0. */
  wall = 0;
  ceiling = false;
  #topDown = false;
  /** The line that is walked along where no floor is touched. */
  readonly #level = new Obstacle();

  /** Takes the caster, which has been started, to the end of the tick. */
  move(topDown: boolean, dropThrough: boolean): void {
    const { caster, footing } = this, { surroundings } = caster;
    this.#topDown = topDown;
    this.wall = this.pushes.count = 0;
    this.ceiling = false;
    footing.shape = NONE;
    const slices = this.#countSlices();
    caster.slice = 1 / slices;
    recover(caster, 0, this.wishY > 0);
    if (!topDown) this.#findGround(dropThrough);
    surroundings.believe();
    caster.invalidate();
    this.velocityX = this.wishX;
    this.velocityY = this.wishY;
    const allowance = RECOVERY_SPEED / (surroundings.scene.tickRate * slices) | 0;
    for (let slice = 1; slice <= slices; slice++) {
      caster.instant = false;
      caster.remaining = caster.slice;
      if (footing.shape === NONE) this.#fly();
      const walks = footing.shape !== NONE, { x, y } = caster;
      if (walks) this.#walk();
      caster.time = slice / slices;
      recover(caster, allowance, !walks && this.wishY > 0);
      if (walks) this.#keepToGround(caster.x - x | 0, caster.y - y | 0);
    }
    if (footing.shape !== NONE) this.velocityY = 0;
    caster.measure();
  }

  /** Enough that what turns is nearly straight within each, over the character's size. */
  #countSlices(): number {
    const { items, count, scene, outerRadius, body } = this.caster.surroundings;
    let slices = MIN_SLICE_RATE / scene.tickRate;
    for (let i = 0; i < count; i++) {
      if (items[i].rank === RANK.LOOSE && items[i].body !== carrierOf(scene, body)) continue;
      const turn = Math.min(
        Math.abs(items[i].sweep.angle),
        items[i].rank === RANK.LOOSE ? MAX_LOOSE_TURN : Infinity,
      );
      slices = Math.max(slices, turn * Math.max(outerRadius, UNIT / 2) / SPECULATIVE_DISTANCE);
    }
    return Math.min(Math.ceil(slices), MAX_SLICES) | 0;
  }

  /** Finds what it starts on, and whether it leaves that by a jump or a drop. */
  #findGround(dropThrough: boolean): void {
    const { caster, footing } = this, { surroundings } = caster, { scene, body } = surroundings;
    const before = carrierOf(scene, body), wasGrounded = before !== NONE, jumps = this.wishY > 0;
    let depth = GROUND_DISTANCE;
    // Neither a loose body nor a character need have gone where it was expected to.
    if (wasGrounded && !jumps) {
      const isLoose = scene.words[before + BODY.FLAGS] & BODY_IS.DYNAMIC;
      if (isLoose || isCharacter(scene.words, before)) {
        depth += footing.stepHeight + Math.max(-travel(scene, before + BODY.VELOCITY_Y), 0);
      }
    }
    if (wasGrounded || !jumps) this.#snapDown(depth, wasGrounded);
    if (dropThrough) this.#dropThrough();
    if (footing.shape !== NONE) this.#board(jumps);
    surroundings.airborne = footing.shape === NONE;
  }

  #dropThrough(): void {
    const { caster, footing } = this, wasGrounded = footing.shape !== NONE;
    caster.droppingThrough = true;
    caster.invalidate();
    if (!wasGrounded || this.wishY > 0) return;
    const descent = Math.min(footing.velocityY, 0);
    if (this.#snapDown(DROP_DEPTH, true)) return;
    caster.beginInstant(0, -DROP_DEPTH);
    caster.slide();
    // From rest, it would be left behind by a platform that is going down, and land on it again.
    this.wishY += descent;
  }

  #board(jumps: boolean): void {
    const { caster: { surroundings }, footing } = this, { scene } = surroundings;
    const body = surroundings.carrier = scene.bodyOf(footing.shape);
    const isLoose = (scene.words[body + BODY.FLAGS] & BODY_IS.DYNAMIC) !== 0;
    const carries = !isLoose || canCarry(scene, footing.shape, surroundings.innerRadius);
    if (jumps) {
      // Ground that rises faster would swallow the jump.
      if (carries && this.wishY <= footing.velocityY) this.wishY += footing.velocityY;
      footing.shape = NONE;
    } else if (carries) {
      surroundings.riding = isLoose;
      surroundings.carryX = footing.velocityX;
      surroundings.carryY = footing.velocityY;
    }
  }

  /** Goes through the air until the slice ends or it lands. */
  #fly(): void {
    const { caster, footing } = this, { solver } = caster;
    for (let i = 0; i < MAX_IMPACTS; i++) {
      caster.measure();
      if (!this.#topDown && footing.find(false)) {
        if (this.velocityY <= Math.max(footing.velocityY, 0)) {
          this.wishY = Math.min(this.wishY, 0);
          return;
        }
        footing.shape = NONE;
      }
      if (caster.remaining === 0) return;
      solver.wishX = this.wishX;
      solver.wishY = this.wishY;
      const blocked = this.#meetPlanes();
      solver.solve();
      if (!this.#topDown && blocked && this.wishY > 0 && solver.y <= 0) this.#endJump();
      caster.advance();
      if (blocked) this.#clipVelocity();
    }
  }

  /** Notes what the wish runs into in the air, and returns whether there is anything. */
  #meetPlanes(): boolean {
    const { planes, solver } = this.caster, floorY = this.footing.maxSlope.cos;
    let blocked = false;
    for (let i = 0; i < planes.count; i++) {
      const plane = planes.items[i], { normalX, normalY } = plane;
      if (normalX * this.wishX + normalY * this.wishY >= Math.min(plane.demand, 0)) continue;
      blocked = true;
      this.pushes.add(plane);
      if (this.#topDown || normalY >= floorY) continue;
      if (normalY < -floorY) this.ceiling = true;
      else if (normalX * this.wishX < 0) {
        this.wall = this.wishX > 0 ? 1 : -1;
        if (normalY <= 0) continue;
        // Too steep to climb, so pushing against it must not lift the character.
        const { wishX } = solver;
        solver.wishX = clamp(plane.velocityX, Math.min(wishX, 0), Math.max(wishX, 0));
        if (!this.pushes.moves(plane)) this.velocityX = solver.wishX;
      }
    }
    return blocked;
  }

  /** Wedged between a slope and what leans over it, it has hit its head, though on neither alone. */
  #endJump(): void {
    this.ceiling = true;
    this.velocityY = Math.min(this.velocityY, 0);
  }

  /** Takes from the velocity what goes into the planes. What pushes it adds nothing. */
  #clipVelocity(): void {
    const { planes, solver } = this.caster, topDown = this.#topDown;
    for (let i = 0; i < planes.count; i++) {
      const plane = planes.items[i];
      const isCeiling = !topDown && plane.normalY < -this.footing.maxSlope.cos;
      // Sliding down a slope, it goes on gathering speed as if it fell.
      const keeps = !topDown && plane.normalY > 0 || !isCeiling && this.pushes.moves(plane);
      plane.demand = keeps ? -Infinity : Math.min(plane.demand, 0);
    }
    solver.wishX = topDown ? this.wishX : this.velocityX;
    solver.wishY = topDown ? this.wishY : this.velocityY;
    solver.solve();
    this.velocityX = solver.x;
    this.velocityY = solver.y;
  }

  /** Follows the ground until the slice ends, and keeps its level speed on slopes. */
  #walk(): void {
    const { caster, footing, wishX } = this, { solver } = caster;
    for (let i = 0; i < MAX_IMPACTS && caster.remaining > 0; i++) {
      caster.measure();
      footing.find(true);
      solver.wishX = footing.velocityX + wishX;
      if (!solver.solveAlong(this.#chooseFloor())) solver.solve();
      else if (solver.blocker !== undefined && (solver.x - solver.wishX) * wishX < 0) {
        const { blocker, x, y } = solver;
        if (this.#stepUp(blocker)) continue;
        this.wall = wishX > 0 ? 1 : -1;
        this.pushes.add(blocker);
        if (!this.pushes.moves(blocker)) {
          this.velocityX = clamp(x - footing.velocityX, Math.min(wishX, 0), Math.max(wishX, 0));
        }
        solver.x = x;
        solver.y = y;
      }
      caster.advance();
    }
  }

  /** Of the floors touched, the one that is highest where the wish leads. Puts the wish on it. */
  #chooseFloor(): Obstacle {
    const { caster: { planes, solver }, footing } = this;
    let floor = this.#level, highest = -Infinity;
    for (let i = 0; i < planes.count; i++) {
      const plane = planes.items[i];
      if (plane.normalY < footing.maxSlope.cos) continue;
      const y = (plane.demand - plane.normalX * solver.wishX) / plane.normalY;
      if (y <= highest) continue;
      highest = y;
      floor = plane;
    }
    this.#level.normalX = 0;
    this.#level.normalY = 1;
    this.#level.demand = footing.velocityY;
    solver.wishY = floor === this.#level ? footing.velocityY : highest;
    return floor;
  }

  /** Lifts its feet to the top of what is in the way, if that is a step. Returns whether it rose. */
  #stepUp(blocker: Obstacle): boolean {
    const { caster, footing } = this, { planes, solver, remaining, y } = caster;
    if (blocker.rank === RANK.CHARACTER || !footing.findLedge(blocker, true)) return false;
    // Well clear of the edge, which would otherwise be as much a wall as a floor.
    const rise = footing.ledgeHeight + 2 * SKIN - footing.bottom;
    if (footing.ledgeHeight > footing.height + footing.stepHeight + SKIN) return false;
    if (rise <= SKIN_TOLERANCE) return false;
    caster.beginInstant(0, rise + 1 | 0);
    let moved = false;
    for (let i = 0; i < MAX_IMPACTS && caster.remaining > 0; i++) {
      if (moved) caster.measure();
      let overhung = false;
      for (let j = 0; j < planes.count; j++) {
        overhung ||= planes.items[j].normalY < -MAX_OVERHANG;
        planes.items[j].demand = 0;
      }
      if (overhung) break;
      solver.solve();
      caster.advance();
      moved = true;
    }
    if (caster.y - y >= rise) footing.height = footing.ledgeHeight;
    caster.instant = false;
    caster.remaining = remaining;
    return moved;
  }

  /** After a slice in which it walked by (dx, dy), comes down to the ground or leaves it. */
  #keepToGround(dx: number, dy: number): void {
    const { caster, footing } = this,
      { maxSlope, stepHeight, isSteep } = footing,
      { x, y } = caster;
    const carriedY = footing.velocityY * caster.slice;
    const walked = Math.abs(dx - footing.velocityX * caster.slice);
    const drop = stepHeight + GROUND_DISTANCE + walked * maxSlope.sin / maxSlope.cos;
    // Rolling off a ledge, it is already part of the way down.
    const lowest = isSteep ? footing.height + Math.min(carriedY, 0) - drop : -Infinity;
    if (this.#snapDown(drop + Math.max(dy - carriedY, 0) | 0, true) && footing.height >= lowest) {
      if ((caster.x - x) * Math.sign(this.wishX) < -SKIN_TOLERANCE) {
        this.wall = this.wishX > 0 ? 1 : -1;
      }
      return;
    }
    footing.shape = NONE;
    caster.x = x;
    caster.y = y;
  }

  /** Slides down onto ground that is within `depth`, or else stays where it is, in the air. */
  #snapDown(depth: number, walking: boolean): boolean {
    const { caster, footing } = this, { x, y } = caster;
    caster.beginInstant(0, -depth);
    for (let i = 0; i < MAX_IMPACTS; i++) {
      caster.measure();
      if (footing.find(walking)) return true;
      if (caster.remaining === 0) break;
      caster.solver.solve();
      caster.advance();
    }
    footing.shape = NONE;
    caster.x = x;
    caster.y = y;
    return false;
  }
}
