/**
 * Sleep. An island sleeps once all of it has rested for half a second, and wakes as one. A sleeping
 * one is a ring through its bodies' rows, so it is part of the state.
 *
 * To be slow is not to rest: a ball that has just begun to roll down a gentle slope is slow, and so
 * is the hand of a clock. A body rests if it is all but still, or else coasts with no force on it.
 *
 * @module
 */
import { ACTIVE_JOINT, activeJoints } from "../joints/joint_lists.ts";
import { UNIT } from "../storage/numbers.ts";
import type { Scene } from "../storage/scene.ts";
import * as tables from "../storage/tables.ts";
import { findIslands } from "./islands.ts";
import { hasWeight } from "./substeps.ts";
import * as scratch from "./workspace.ts";

// V8 reads an import anew at each use, but folds a module's own constant into the code.
const { BODY, BODY_IS, HEADER } = tables;
const { FIRST_MOTION, MARK, MOTION, MOTION_IS, TOUCH, workspace } = scratch;

const { motions, marks, active, touches } = workspace;
const { FLAGS, PARENT } = MARK;
const { DYNAMIC, RESTLESS } = MOTION_IS;

/** A body whose edges move faster than 5 cm/s is not resting. */
const SLOW = UNIT / 20 | 0;
/** Nor is one whose speed changes by 4 mm/s in the half second, or that is driven at that speed. */
const STILL = UNIT / 250 | 0;

/** Counts each active body's rest, and puts to sleep the islands that have all had enough. */
export function updateSleep(scene: Scene): void {
  const { words, stepRate } = scene, { activeCount } = workspace;
  const stepsToSleep = stepRate >> 1, elapsed = stepRate / workspace.stepRate | 0;
  let anySleepy = false;
  for (let i = 0; i < activeCount; i++) {
    const m = active[i], at = marks[m + MARK.BODY] + BODY.SLEEP_STEPS;
    words[at] = isResting(scene, m) ? Math.min(words[at] + elapsed, stepsToSleep) : 0;
    if (words[at] < stepsToSleep) marks[m + FLAGS] |= RESTLESS;
    else anySleepy = true;
  }
  if (!anySleepy) return;
  findIslands();
  for (let at = 0; at < workspace.touchesEnd; at += TOUCH.STRIDE) {
    heedKinematic(touches[at + TOUCH.A], touches[at + TOUCH.B]);
  }
  for (let at = 0, { rows, end } = activeJoints; at < end; at += ACTIVE_JOINT.STRIDE) {
    heedKinematic(rows[at + ACTIVE_JOINT.A], rows[at + ACTIVE_JOINT.B]);
  }
  for (let i = 0; i < activeCount; i++) {
    marks[marks[active[i] + PARENT] + FLAGS] |= marks[active[i] + FLAGS] & RESTLESS;
  }
  for (let i = 0; i < activeCount; i++) {
    const root = marks[active[i] + PARENT];
    if ((marks[root + FLAGS] & RESTLESS) === 0) {
      putToSleep(scene, marks[active[i] + MARK.BODY], marks[root + MARK.BODY]);
    }
  }
}

/** It looks at movement as well as velocity, since a body being pushed out of another has none. */
function isResting(scene: Scene, m: number): boolean {
  const { words, layout } = scene,
    body = marks[m + MARK.BODY],
    flags = marks[m + FLAGS],
    rate = workspace.stepRate;
  if (words[body + BODY.FLAGS] & BODY_IS.NEVER_SLEEPS) return false;
  const vx =
    (Math.abs(motions[m + MOTION.VELOCITY_X]) + Math.abs(motions[m + MOTION.DELTA_X]) * rate) / 2;
  const vy =
    (Math.abs(motions[m + MOTION.VELOCITY_Y]) + Math.abs(motions[m + MOTION.DELTA_Y]) * rate) / 2;
  const w = (Math.abs(motions[m + MOTION.ANGULAR_VELOCITY]) +
    Math.abs(motions[m + MOTION.DELTA_ANGLE]) * rate) / 2;
  if ((flags & DYNAMIC) === 0) return vx + vy + w === 0;
  // The square of a box's half diagonal is three times its inertia over its mass.
  const inverseInertia = motions[m + MOTION.INVERSE_INERTIA];
  const extentSquared = inverseInertia === 0
    ? 0
    : 3 * motions[m + MOTION.INVERSE_MASS] / inverseInertia;
  const speed = Math.min(Math.sqrt(vx * vx + vy * vy + w * w * extentSquared), SLOW) | 0;
  if (speed === SLOW || Math.abs(speed - words[body + BODY.SLEEP_SPEED]) > STILL) {
    words[body + BODY.SLEEP_SPEED] = speed;
    return false;
  }
  if (!hasWeight(scene, m)) return speed <= STILL || (flags & MOTION_IS.JOINTED) === 0;
  if ((flags & MOTION_IS.CONSTRAINED) === 0) return false;
  const { gravityX: gx, gravityY: gy } = layout;
  const fall = motions[m + MOTION.VELOCITY_X] * gx + motions[m + MOTION.VELOCITY_Y] * gy;
  return speed <= STILL ||
    (flags & MOTION_IS.JOINTED) === 0 && fall * fall <= STILL * STILL * (gx * gx + gy * gy);
}

/** A kinematic body is an island to itself, but what leans on it sleeps only when it does. */
function heedKinematic(a: number, b: number): void {
  if (a < FIRST_MOTION || b < FIRST_MOTION) return;
  if ((marks[a + FLAGS] & (DYNAMIC | RESTLESS)) === RESTLESS) marks[b + FLAGS] |= RESTLESS;
  if ((marks[b + FLAGS] & (DYNAMIC | RESTLESS)) === RESTLESS) marks[a + FLAGS] |= RESTLESS;
}

/** A root is put to sleep before the rest of its island, and starts the ring. */
function putToSleep(scene: Scene, body: number, root: number): void {
  const words = scene.words;
  words[scene.layout.header.base + HEADER.HAS_SLEPT] = 1;
  words[body + BODY.FLAGS] &= ~BODY_IS.AWAKE;
  words[body + BODY.VELOCITY_X] = words[body + BODY.VELOCITY_Y] = 0;
  words[body + BODY.ANGULAR_VELOCITY] = words[body + BODY.SLEEP_SPEED] = 0;
  words[body + BODY.NEXT_IN_ISLAND] = words[root + BODY.NEXT_IN_ISLAND];
  words[root + BODY.NEXT_IN_ISLAND] = scene.bodies.indexAt(body);
}
