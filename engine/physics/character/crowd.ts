/**
 * Makes the order in which characters are moved not matter. One that has had its turn cannot know
 * that its carrier is about to jump, or that a wall is about to press its neighbour into it. So
 * whoever has a turn moves such others on, and they in their turn others.
 *
 * @module
 */
import { Sweep } from "../collision/time_of_impact.ts";
import { wake } from "../solver/wake.ts";
import { SPEED_CAP } from "../storage/limits.ts";
import { clamp, lengthBound, round } from "../storage/numbers.ts";
import type { Scene } from "../storage/scene.ts";
import { BODY, BODY_IS, NONE } from "../storage/tables.ts";
import type { Caster } from "./caster.ts";
import { forecast } from "./forecast.ts";
import { carrierOf, CHARACTER, isPlanned, isRiding, MASK } from "./memory.ts";
import { RANK } from "./obstacle.ts";
import { recover } from "./recovery.ts";
import { SKIN, SKIN_TOLERANCE } from "./tolerances.ts";

/** The most others that one character's turn moves. */
const MAX_SHOVES = 64;
/** How much nearer two characters can come by the rounding of their places alone. */
const ROUNDING = 2;
/** A shove's row. The first is the turn itself. */
const SHOVE = {
  /** The address of the shape to move, and that of the body that moves it. */
  TARGET: 0,
  SOURCE: 1,
  /** How much farther than was expected the source carries it. */
  CARRY_X: 2,
  CARRY_Y: 3,
  /** How far the source goes, and the least separation from it at which the target is clear. */
  TRAVEL: 4,
  CLEARANCE: 5,
  /** Its plan before the shove. */
  PLANNED: 6,
  VELOCITY_X: 7,
  VELOCITY_Y: 8,
  STRIDE: 9,
} as const;

const { TARGET, SOURCE, CARRY_X, CARRY_Y, STRIDE } = SHOVE;
const shoves = /* @__PURE__ */ new Int32Array((1 + MAX_SHOVES) * STRIDE);
const expected = /* @__PURE__ */ new Sweep();

/**
 * Gives the caster's character the velocity that takes it to where the caster is, and makes way for
 * it there. Returns false if another could not make way, and if `allOrNothing` then changes no plan.
 * It leaves the caster as another character.
 */
export function commit(caster: Caster, allOrNothing: boolean): boolean {
  const { scene, index } = caster.surroundings;
  shoves[TARGET] = scene.shapes.at(index);
  shoves[SOURCE] = NONE;
  shoves[CARRY_X] = shoves[CARRY_Y] = 0;
  let end = plan(caster, 0, STRIDE), madeWay = true;
  for (let at = STRIDE; at < end; at += STRIDE) {
    madeWay = shove(caster, scene, at) && madeWay;
    end = plan(caster, at, end);
  }
  if (allOrNothing && !madeWay) {
    for (let at = end - STRIDE; at >= 0; at -= STRIDE) undo(scene, at);
  }
  return madeWay;
}

/** Writes the velocity that a shove has led to, and adds those that follow. Returns their end. */
function plan(caster: Caster, at: number, end: number): number {
  const { scene, index, body } = caster.surroundings, { words, tickRate } = scene;
  caster.beginInstant(0, 0);
  caster.measure();
  const most = SPEED_CAP / tickRate | 0, planned = isPlanned(words, body);
  const dx = clamp(round(caster.x), -most, most) | 0, dy = clamp(round(caster.y), -most, most) | 0;
  // The forecast of one with no plan has changed along with its carrier's plan.
  forecast(expected, scene, index);
  const carryX = dx - expected.dx + (planned ? 0 : shoves[at + CARRY_X]) | 0;
  const carryY = dy - expected.dy + (planned ? 0 : shoves[at + CARRY_Y]) | 0;
  const { items, count } = caster.surroundings;
  for (let i = 0; i < count && end < shoves.length; i++) {
    const other = items[i], carried = other.rider && caster.carriesRiders;
    if (other.rank !== RANK.CHARACTER || other.body === shoves[at + SOURCE]) continue;
    if (carried && carrierOf(scene, other.body) !== body) continue;
    // Two that began in each other part in their own time, unless they are pressed deeper.
    const pressed = !other.oneWay &&
      other.separation < Math.min(other.startSeparation - SKIN_TOLERANCE, 0);
    if (!pressed && !(carried && (carryX | carryY) !== 0)) continue;
    shoves[end + SHOVE.TRAVEL] = lengthBound(dx, dy);
    shoves[end + SHOVE.CLEARANCE] = Math.min(other.startSeparation - ROUNDING, SKIN / 2);
    shoves[end + TARGET] = other.shape;
    shoves[end + SOURCE] = body;
    shoves[end + CARRY_X] = carried ? carryX : 0;
    shoves[end + CARRY_Y] = carried ? carryY : 0;
    end += STRIDE;
  }
  shoves[at + SHOVE.PLANNED] = planned ? BODY_IS.PLANNED : 0;
  shoves[at + SHOVE.VELOCITY_X] = words[body + BODY.VELOCITY_X];
  shoves[at + SHOVE.VELOCITY_Y] = words[body + BODY.VELOCITY_Y];
  // One that is held back on a moving platform must be awake too, or others would expect it to go.
  if ((dx | dy | carryX | carryY) !== 0) wake(scene, body);
  if (words[body + BODY.FLAGS] & BODY_IS.AWAKE) {
    scene.bodies.touch(body);
    words[body + BODY.FLAGS] |= BODY_IS.PLANNED;
    words[body + BODY.VELOCITY_X] = dx * tickRate;
    words[body + BODY.VELOCITY_Y] = dy * tickRate;
  }
  return end;
}

function undo(scene: Scene, at: number): void {
  const words = scene.words, body = scene.bodyOf(shoves[at + TARGET]);
  words[body + BODY.FLAGS] = words[body + BODY.FLAGS] & ~BODY_IS.PLANNED |
    shoves[at + SHOVE.PLANNED];
  words[body + BODY.VELOCITY_X] = shoves[at + SHOVE.VELOCITY_X];
  words[body + BODY.VELOCITY_Y] = shoves[at + SHOVE.VELOCITY_Y];
}

/** Carries a character along and out of another, and returns whether it got clear. */
function shove(caster: Caster, scene: Scene, at: number): boolean {
  const { surroundings, contacts } = caster, index = scene.shapes.indexAt(shoves[at + TARGET]);
  const body = scene.bodyOf(shoves[at + TARGET]);
  forecast(expected, scene, index);
  const dx = expected.dx | 0, dy = expected.dy | 0;
  caster.start(scene, index, scene.words[body + CHARACTER.STATE] & MASK, 0, dx, dy);
  surroundings.carrier = carrierOf(scene, body);
  surroundings.riding = isRiding(scene.words, body);
  surroundings.carryX = dx;
  surroundings.carryY = dy;
  surroundings.believe();
  caster.exception = shoves[at + SOURCE];
  if (isPlanned(scene.words, body)) {
    caster.x = dx;
    caster.y = dy;
    caster.time = 1;
    caster.beginInstant(shoves[at + CARRY_X], shoves[at + CARRY_Y]);
  } else {
    caster.beginInstant(dx, dy);
    caster.instant = false;
  }
  caster.slide();
  caster.time = 1;
  caster.passesCharacters = true;
  caster.invalidate();
  recover(caster, shoves[at + SHOVE.TRAVEL] + lengthBound(dx, dy) + SKIN, false);

  for (let i = 0; i < contacts.count; i++) {
    const { body, separation } = contacts.items[i];
    if (body === caster.exception && separation < shoves[at + SHOVE.CLEARANCE]) return false;
  }
  return true;
}
