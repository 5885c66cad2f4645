/**
 * One character's way through one tick: walking, flying, or seen from above. The tick is cut into
 * slices, and each slice at its impacts. Between two impacts the character has one velocity, which
 * is always solved from what was asked, and never from what an earlier impact left of it. So it
 * cannot be turned back, and a corner holds it still.
 *
 * @module
 */
import { SPECULATIVE_DISTANCE } from "../storage/limits.ts";
import { UNIT } from "../storage/numbers.ts";
import { BODY, NONE } from "../storage/tables.ts";
import { fly } from "./flying.ts";
import { carrierOf, isCharacter, isDynamic, travel } from "./memory.ts";
import type { Mover } from "./mover.ts";
import { RANK } from "./obstacle.ts";
import { recover } from "./recovery.ts";
import { canCarry, MAX_DYNAMIC_TURN } from "./surroundings.ts";
import { GROUND_DISTANCE, ONE_WAY_DEPTH } from "./tolerances.ts";
import { keepToGround, snapDown, walk } from "./walking.ts";

/** A longer tick is sliced, so that a character meets the same ground at every tick rate. */
const MIN_SLICE_RATE = 50;
const MAX_SLICES = 64;
/** How fast a character leaves anything movable that it overlaps: 3 m/s. */
const RECOVERY_SPEED = 3 * UNIT;
/** Far enough into a one-way platform, at its steepest, that the next tick does not catch it. */
const DROP_DEPTH = 3 * ONE_WAY_DEPTH;

/** Takes the caster, which has been started, to the end of the tick. */
export function move(mover: Mover, dropThrough: boolean): void {
  const { caster, footing } = mover, { surroundings } = caster;
  mover.wall = mover.pushes.count = 0;
  mover.ceiling = false;
  footing.shape = NONE;
  const slices = countSlices(mover);
  caster.slice = 1 / slices;
  recover(caster, 0, mover.wishY > 0);
  if (!mover.topDown) findGround(mover, dropThrough);
  surroundings.believe();
  caster.invalidate();
  mover.velocityX = mover.wishX;
  mover.velocityY = mover.wishY;
  const allowance = RECOVERY_SPEED / (surroundings.scene.tickRate * slices) | 0;
  for (let slice = 1; slice <= slices; slice++) {
    caster.instant = false;
    caster.remaining = caster.slice;
    if (footing.shape === NONE) fly(mover);
    const walks = footing.shape !== NONE, { x, y } = caster;
    if (walks) walk(mover);
    caster.time = slice / slices;
    recover(caster, allowance, !walks && mover.wishY > 0);
    if (walks) keepToGround(mover, caster.x - x | 0, caster.y - y | 0);
  }
  if (footing.shape !== NONE) mover.velocityY = 0;
  caster.measure();
}

/** Enough that what turns is nearly straight within each, over the character's size. */
function countSlices(mover: Mover): number {
  const { items, count, scene, outerRadius, body } = mover.caster.surroundings;
  let slices = MIN_SLICE_RATE / scene.tickRate;
  for (let i = 0; i < count; i++) {
    if (items[i].rank === RANK.DYNAMIC && items[i].body !== carrierOf(scene, body)) continue;
    const turn = Math.min(
      Math.abs(items[i].sweep.angle),
      items[i].rank === RANK.DYNAMIC ? MAX_DYNAMIC_TURN : Infinity,
    );
    slices = Math.max(slices, turn * Math.max(outerRadius, UNIT / 2) / SPECULATIVE_DISTANCE);
  }
  return Math.min(Math.ceil(slices), MAX_SLICES) | 0;
}

/** Finds what it starts on, and whether it leaves that by a jump or a drop. */
function findGround(mover: Mover, dropThrough: boolean): void {
  const { caster, footing } = mover, { surroundings } = caster, { scene, body } = surroundings;
  const before = carrierOf(scene, body), wasGrounded = before !== NONE, jumps = mover.wishY > 0;
  let depth = GROUND_DISTANCE;
  // Neither a dynamic body nor a character need have gone where it was expected to.
  if (wasGrounded && !jumps) {
    if (isDynamic(scene.words, before) || isCharacter(scene.words, before)) {
      depth += footing.stepHeight + Math.max(-travel(scene, before + BODY.VELOCITY_Y), 0);
    }
  }
  if (wasGrounded || !jumps) snapDown(mover, depth, wasGrounded);
  if (dropThrough) drop(mover);
  if (footing.shape !== NONE) board(mover, jumps);
  surroundings.airborne = footing.shape === NONE;
}

function drop(mover: Mover): void {
  const { caster, footing } = mover, wasGrounded = footing.shape !== NONE;
  caster.droppingThrough = true;
  caster.invalidate();
  if (!wasGrounded || mover.wishY > 0) return;
  const descent = Math.min(footing.velocityY, 0);
  if (snapDown(mover, DROP_DEPTH, true)) return;
  caster.beginInstant(0, -DROP_DEPTH);
  caster.slide();
  // From rest, it would be left behind by a platform that is going down, and land on it again.
  mover.wishY += descent;
}

function board(mover: Mover, jumps: boolean): void {
  const { caster: { surroundings }, footing } = mover, { scene } = surroundings;
  const body = surroundings.carrier = scene.bodyOf(footing.shape);
  const dynamic = isDynamic(scene.words, body);
  const carries = !dynamic || canCarry(scene, footing.shape, surroundings.index);
  if (jumps) {
    // Ground that rises faster would swallow the jump.
    if (carries && mover.wishY <= footing.velocityY) mover.wishY += footing.velocityY;
    footing.shape = NONE;
  } else if (carries) {
    surroundings.riding = dynamic;
    surroundings.carryX = footing.velocityX;
    surroundings.carryY = footing.velocityY;
  }
}
