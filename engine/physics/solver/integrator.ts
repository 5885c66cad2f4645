/**
 * Semi-implicit Euler. Bodies are loaded from the block into motions, integrated in substeps of h
 * seconds, and stored again.
 *
 * @module
 */
import { NO_IMPACT } from "../collision/time_of_impact.ts";
import {
  ANGULAR_SPEED_CAP,
  CIRCLE_ANGULAR_SPEED_CAP,
  SPEED_CAP,
  WORLD_EDGE,
} from "../storage/limits.ts";
import * as numbers from "../storage/numbers.ts";
import { unpack } from "../storage/packed_float.ts";
import type { Scene } from "../storage/scene.ts";
import * as tables from "../storage/tables.ts";
import { centerX, centerY, Transform } from "../storage/transform.ts";
import { MOTION, MOTION_STATUS, motionAt, workspace } from "./workspace.ts";

// V8 reads an import anew at each use, but folds a module's own constant into the code.
const { clamp, Q16_TO_Q24, Q30, round, roundQ30, toQ16, UNIT } = numbers;
const { BODY, BODY_IS } = tables;

const { motions, constrained } = workspace;
const { VELOCITY_X, VELOCITY_Y, ANGULAR_VELOCITY, DELTA_X, DELTA_Y, DELTA_ANGLE } = MOTION;
const { FREE_VELOCITY_X, FREE_VELOCITY_Y, FREE_ANGULAR_VELOCITY } = MOTION;
const { EXTERNAL_DV_X, EXTERNAL_DV_Y, EXTERNAL_DW, LINEAR_DAMPING_SCALE } = MOTION;
const { ANGULAR_DAMPING_SCALE } = MOTION;
const transform = new Transform();
/** Masking an address tells the compiler that adding an offset to it cannot overflow. */
const ADDRESS_MASK = (1 << 28) - 1;

/** Lists the bodies that are awake, and gives each a motion. */
export function loadMotions(scene: Scene): void {
  const { words, layout } = scene, awake = workspace.awake;
  let count = 0;
  for (let i = 0, length = scene.bodies.length; i < length; i++) {
    const body = layout.bodies.base + i * BODY.STRIDE;
    if ((words[body + BODY.FLAGS] & BODY_IS.AWAKE) === 0) continue;
    awake[count++] = i;
    loadMotion(scene, body, motionAt(i));
  }
  workspace.awakeCount = count;
}

function loadMotion(scene: Scene, body: number, m: number): void {
  const { words, layout } = scene;
  const h = 1 / (scene.stepRate * scene.substeps);
  const gravityScale = words[body + BODY.FLAGS] & BODY_IS.DYNAMIC
    ? words[body + BODY.GRAVITY_SCALE] * (1 / UNIT)
    : 0;
  const maxW = angularSpeedCapOf(words[body + BODY.FLAGS]);
  motions[m + VELOCITY_X] = motions[m + FREE_VELOCITY_X] = words[body + BODY.VELOCITY_X] *
    Q16_TO_Q24;
  motions[m + VELOCITY_Y] = motions[m + FREE_VELOCITY_Y] = words[body + BODY.VELOCITY_Y] *
    Q16_TO_Q24;
  motions[m + ANGULAR_VELOCITY] =
    motions[m + FREE_ANGULAR_VELOCITY] =
      clamp(words[body + BODY.ANGULAR_VELOCITY], -maxW, maxW) *
      Q16_TO_Q24;
  motions[m + DELTA_X] = motions[m + DELTA_Y] = motions[m + DELTA_ANGLE] = 0;
  motions[m + EXTERNAL_DV_X] = round(
    (gravityScale * layout.gravityX + words[body + BODY.ACCELERATION_X]) * Q16_TO_Q24 * h,
  );
  motions[m + EXTERNAL_DV_Y] = round(
    (gravityScale * layout.gravityY + words[body + BODY.ACCELERATION_Y]) * Q16_TO_Q24 * h,
  );
  motions[m + EXTERNAL_DW] = round(words[body + BODY.ANGULAR_ACCELERATION] * h * Q16_TO_Q24);
  // dv/dt = −c v, by the Padé approximation e^(−c h) ≈ 1 / (1 + c h).
  motions[m + LINEAR_DAMPING_SCALE] = roundQ30(
    UNIT / (UNIT + words[body + BODY.LINEAR_DAMPING] * h),
  );
  motions[m + ANGULAR_DAMPING_SCALE] = roundQ30(
    UNIT / (UNIT + words[body + BODY.ANGULAR_DAMPING] * h),
  );
  motions[m + MOTION.INVERSE_MASS] = unpack(words[body + BODY.INVERSE_MASS]);
  motions[m + MOTION.INVERSE_INERTIA] = unpack(words[body + BODY.INVERSE_INERTIA]);
  const centered = (words[body + BODY.CENTER_X] | words[body + BODY.CENTER_Y]) === 0;
  motions[m + MOTION.CENTER_X] = centered ? words[body + BODY.X] : centerX(words, body);
  motions[m + MOTION.CENTER_Y] = centered ? words[body + BODY.Y] : centerY(words, body);
  motions[m + MOTION.STATUS] = MOTION_STATUS.FREE;
  motions[m + MOTION.TIME_OF_IMPACT] = NO_IMPACT;
}

function angularSpeedCapOf(flags: number): number {
  return flags & BODY_IS.CENTERED_CIRCLE ? CIRCLE_ANGULAR_SPEED_CAP : ANGULAR_SPEED_CAP;
}

/** Takes each unconstrained body through the whole step, and lists the rest for the solver. */
export function integrateFreeBodies(scene: Scene): void {
  const { awake, awakeCount } = workspace;
  const { substeps } = scene, halfH = 0.5 / (scene.stepRate * substeps);
  let count = 0;
  for (let i = 0; i < awakeCount; i++) {
    const m = motionAt(awake[i]);
    if (motions[m + MOTION.STATUS] !== MOTION_STATUS.FREE) {
      constrained[count++] = m;
      continue;
    }
    // The trapezoid rule, which is exact for a parabola.
    let vx = motions[m + VELOCITY_X], vy = motions[m + VELOCITY_Y];
    let w = motions[m + ANGULAR_VELOCITY];
    let sumX = vx, sumY = vy, sumW = w;
    const dvx = motions[m + EXTERNAL_DV_X],
      dvy = motions[m + EXTERNAL_DV_Y],
      dw = motions[m + EXTERNAL_DW];
    const linearDamping = motions[m + LINEAR_DAMPING_SCALE],
      angularDamping = motions[m + ANGULAR_DAMPING_SCALE];
    for (let s = 0; s < substeps; s++) {
      sumX += 2 * (vx = round(vx * linearDamping) + dvx);
      sumY += 2 * (vy = round(vy * linearDamping) + dvy);
      sumW += 2 * (w = round(w * angularDamping) + dw);
    }
    motions[m + VELOCITY_X] = vx;
    motions[m + VELOCITY_Y] = vy;
    motions[m + ANGULAR_VELOCITY] = w;
    motions[m + DELTA_X] = round((sumX - vx) * halfH);
    motions[m + DELTA_Y] = round((sumY - vy) * halfH);
    motions[m + DELTA_ANGLE] = round((sumW - w) * halfH);
  }
  workspace.constrainedCount = count;
}

/**
 * Begins a substep with gravity, forces and damping, and then the warm start:
 *
 *   free′ = v / (1 + c h) + a h
 *   v′ = free′ + (v − free)
 *
 * v − free is the sum of the accumulated impulses on a body, so applying them again costs one pass
 * over the bodies and none over the contacts.
 */
export function integrateVelocities(): void {
  const { constrainedCount } = workspace;
  for (let i = 0; i < constrainedCount; i++) {
    const m = constrained[i] & ADDRESS_MASK, linearDamping = motions[m + LINEAR_DAMPING_SCALE];
    const vx = motions[m + VELOCITY_X], vy = motions[m + VELOCITY_Y];
    const w = motions[m + ANGULAR_VELOCITY];
    const freeX = round(vx * linearDamping) + motions[m + EXTERNAL_DV_X];
    const freeY = round(vy * linearDamping) + motions[m + EXTERNAL_DV_Y];
    const freeW = round(w * motions[m + ANGULAR_DAMPING_SCALE]) + motions[m + EXTERNAL_DW];
    motions[m + VELOCITY_X] = freeX + vx - motions[m + FREE_VELOCITY_X];
    motions[m + VELOCITY_Y] = freeY + vy - motions[m + FREE_VELOCITY_Y];
    motions[m + ANGULAR_VELOCITY] = freeW + w - motions[m + FREE_ANGULAR_VELOCITY];
    motions[m + FREE_VELOCITY_X] = freeX;
    motions[m + FREE_VELOCITY_Y] = freeY;
    motions[m + FREE_ANGULAR_VELOCITY] = freeW;
  }
}

/** Δx += v h and Δθ += ω h, for the constrained bodies. */
export function integratePositions(substepRate: number): void {
  const { constrainedCount } = workspace, h = 1 / substepRate;
  for (let i = 0; i < constrainedCount; i++) {
    const m = constrained[i] & ADDRESS_MASK;
    motions[m + DELTA_X] += round(motions[m + VELOCITY_X] * h);
    motions[m + DELTA_Y] += round(motions[m + VELOCITY_Y] * h);
    motions[m + DELTA_ANGLE] += round(motions[m + ANGULAR_VELOCITY] * h);
  }
}

/** Holds each body's movement in this step to what the speed caps allow. */
export function clampDeltas(scene: Scene): void {
  const { constrainedCount } = workspace;
  const maxTranslation = round(SPEED_CAP * Q16_TO_Q24 / scene.stepRate);
  const maxRotation = round(CIRCLE_ANGULAR_SPEED_CAP * Q16_TO_Q24 / scene.stepRate);
  for (let i = 0; i < constrainedCount; i++) {
    const m = constrained[i];
    motions[m + DELTA_X] = clamp(motions[m + DELTA_X], -maxTranslation, maxTranslation);
    motions[m + DELTA_Y] = clamp(motions[m + DELTA_Y], -maxTranslation, maxTranslation);
    motions[m + DELTA_ANGLE] = clamp(motions[m + DELTA_ANGLE], -maxRotation, maxRotation);
  }
}

/** Writes the motions back to the block. Forces last until the tick's last step. */
export function storeMotions(scene: Scene, endOfTick: boolean): void {
  const { words, layout } = scene, { awake, awakeCount } = workspace;
  for (let i = 0; i < awakeCount; i++) {
    const body = layout.bodies.base + awake[i] * BODY.STRIDE, m = motionAt(awake[i]);
    const maxW = angularSpeedCapOf(words[body + BODY.FLAGS]);
    scene.bodies.touch(body);
    if (motions[m + DELTA_ANGLE] !== 0) rotateBody(words, body, motions[m + DELTA_ANGLE] | 0);
    words[body + BODY.X] = clamp(
      words[body + BODY.X] + toQ16(motions[m + DELTA_X]),
      -WORLD_EDGE,
      WORLD_EDGE,
    );
    words[body + BODY.Y] = clamp(
      words[body + BODY.Y] + toQ16(motions[m + DELTA_Y]),
      -WORLD_EDGE,
      WORLD_EDGE,
    );
    words[body + BODY.VELOCITY_X] = clamp(toQ16(motions[m + VELOCITY_X]), -SPEED_CAP, SPEED_CAP);
    words[body + BODY.VELOCITY_Y] = clamp(toQ16(motions[m + VELOCITY_Y]), -SPEED_CAP, SPEED_CAP);
    words[body + BODY.ANGULAR_VELOCITY] = clamp(toQ16(motions[m + ANGULAR_VELOCITY]), -maxW, maxW);
    if (!endOfTick) continue;
    words[body + BODY.ACCELERATION_X] = words[body + BODY.ACCELERATION_Y] = 0;
    words[body + BODY.ANGULAR_ACCELERATION] = 0;
  }
}

/** Rotates a body about its centre of mass by a Q24 angle. */
function rotateBody(words: Int32Array, body: number, angle: number): void {
  transform.setRotationQ24(angle);
  const oldCos = words[body + BODY.COS], oldSin = words[body + BODY.SIN];
  const cos = transform.cos * oldCos - transform.sin * oldSin;
  const sin = transform.sin * oldCos + transform.cos * oldSin;
  // One round of Newton's method for 1/√x keeps rounding from stretching the rotation.
  const inverseLength = 1.5 - (cos * cos + sin * sin) * (0.5 / Q30 / Q30);
  const newCos = round(cos * inverseLength), newSin = round(sin * inverseLength);
  words[body + BODY.COS] = newCos;
  words[body + BODY.SIN] = newSin;
  const x = words[body + BODY.CENTER_X], y = words[body + BODY.CENTER_Y];
  if ((x | y) === 0) return;
  words[body + BODY.X] += round(((oldCos - newCos) * x - (oldSin - newSin) * y) * (1 / Q30));
  words[body + BODY.Y] += round(((oldSin - newSin) * x + (oldCos - newCos) * y) * (1 / Q30));
}
