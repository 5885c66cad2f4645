/**
 * Moves the bodies: out of the block, through time, and back into the block.
 *
 * @module
 */
import { centerX, centerY } from "../storage/transform.ts";
import { NEVER } from "../collision/time_of_impact.ts";
import { ROUND_SPIN_CAP, SPEED_CAP, SPIN_CAP, WORLD_EDGE } from "../storage/limits.ts";
import { clamp, coarse, factor, Pose, unpack } from "../storage/numbers.ts";
import * as numbers from "../storage/numbers.ts";
import type { Scene } from "../storage/scene.ts";
import { BODY_IS } from "../storage/tables.ts";
import * as tables from "../storage/tables.ts";
import { HOLD, MOTION, motionAt, workspace } from "./workspace.ts";

// V8 reads an import anew at each use, but folds a module's own constant into the code.
const FINE = numbers.FINE, Q30 = numbers.Q30, UNIT = numbers.UNIT, whole = numbers.whole;
const BODY = tables.BODY;

const { motions, constrained } = workspace;
const { VELOCITY_X, VELOCITY_Y, SPIN, MOVED_X, MOVED_Y, TURNED, BARE_X, BARE_Y, BARE_SPIN } =
  MOTION;
const { GAIN_X, GAIN_Y, GAIN_SPIN, KEEP, KEEP_SPIN } = MOTION;
const pose = new Pose();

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
  const seconds = 1 / (scene.stepRate * scene.substeps),
    gravity = words[body + BODY.GRAVITY_SCALE] * (1 / UNIT);
  const spinCap = spinCapOf(words[body + BODY.FLAGS]);
  motions[m + VELOCITY_X] = motions[m + BARE_X] = words[body + BODY.VELOCITY_X] * FINE;
  motions[m + VELOCITY_Y] = motions[m + BARE_Y] = words[body + BODY.VELOCITY_Y] * FINE;
  motions[m + SPIN] = motions[m + BARE_SPIN] = clamp(words[body + BODY.SPIN], -spinCap, spinCap) *
    FINE;
  motions[m + MOVED_X] = motions[m + MOVED_Y] = motions[m + TURNED] = 0;
  motions[m + GAIN_X] = whole(
    (gravity * layout.gravityX + words[body + BODY.ACCELERATION_X]) * FINE * seconds,
  );
  motions[m + GAIN_Y] = whole(
    (gravity * layout.gravityY + words[body + BODY.ACCELERATION_Y]) * FINE * seconds,
  );
  motions[m + GAIN_SPIN] = whole(words[body + BODY.ACCELERATION_SPIN] * seconds * FINE);
  // 1 / (1 + x) is about e^-x.
  motions[m + KEEP] = factor(UNIT / (UNIT + words[body + BODY.LINEAR_DAMPING] * seconds));
  motions[m + KEEP_SPIN] = factor(UNIT / (UNIT + words[body + BODY.ANGULAR_DAMPING] * seconds));
  motions[m + MOTION.INVERSE_MASS] = unpack(words[body + BODY.INVERSE_MASS]);
  motions[m + MOTION.INVERSE_INERTIA] = unpack(words[body + BODY.INVERSE_INERTIA]);
  const centered = (words[body + BODY.CENTER_X] | words[body + BODY.CENTER_Y]) === 0;
  motions[m + MOTION.CENTER_X] = centered ? words[body + BODY.X] : centerX(words, body);
  motions[m + MOTION.CENTER_Y] = centered ? words[body + BODY.Y] : centerY(words, body);
  motions[m + MOTION.HOLD] = HOLD.FREE;
  motions[m + MOTION.IMPACT_TIME] = NEVER;
}

function spinCapOf(flags: number): number {
  return flags & BODY_IS.ROUND ? ROUND_SPIN_CAP : SPIN_CAP;
}

/** Moves each body that nothing holds through the whole step, and lists the rest for the solver. */
export function moveFreeBodies(scene: Scene): void {
  const { awake, awakeCount } = workspace;
  const { substeps } = scene, half = 0.5 / (scene.stepRate * substeps);
  let count = 0;
  for (let i = 0; i < awakeCount; i++) {
    const m = motionAt(awake[i]);
    if (motions[m + MOTION.HOLD] !== HOLD.FREE) {
      constrained[count++] = m;
      continue;
    }
    // The trapezoid rule, which is exact for a parabola.
    let vx = motions[m + VELOCITY_X], vy = motions[m + VELOCITY_Y], spin = motions[m + SPIN];
    let sumX = vx, sumY = vy, sumSpin = spin;
    const gainX = motions[m + GAIN_X],
      gainY = motions[m + GAIN_Y],
      gainSpin = motions[m + GAIN_SPIN];
    const keep = motions[m + KEEP], keepSpin = motions[m + KEEP_SPIN];
    for (let s = 0; s < substeps; s++) {
      sumX += 2 * (vx = whole(vx * keep) + gainX);
      sumY += 2 * (vy = whole(vy * keep) + gainY);
      sumSpin += 2 * (spin = whole(spin * keepSpin) + gainSpin);
    }
    motions[m + VELOCITY_X] = vx;
    motions[m + VELOCITY_Y] = vy;
    motions[m + SPIN] = spin;
    motions[m + MOVED_X] = whole((sumX - vx) * half);
    motions[m + MOVED_Y] = whole((sumY - vy) * half);
    motions[m + TURNED] = whole((sumSpin - spin) * half);
  }
  workspace.constrainedCount = count;
}

/**
 * Begins a substep: adds gravity and forces, and applies again the impulses that the constraints
 * have gathered. Their sum on a body is its velocity less its bare velocity, so this warm start
 * costs one pass over the bodies and none over the contacts.
 */
export function accelerate(): void {
  const { constrainedCount } = workspace;
  for (let i = 0; i < constrainedCount; i++) {
    const m = constrained[i] & 0xfffffff, keep = motions[m + KEEP];
    const vx = motions[m + VELOCITY_X], vy = motions[m + VELOCITY_Y], spin = motions[m + SPIN];
    const bareX = whole(vx * keep) + motions[m + GAIN_X];
    const bareY = whole(vy * keep) + motions[m + GAIN_Y];
    const bareSpin = whole(spin * motions[m + KEEP_SPIN]) + motions[m + GAIN_SPIN];
    motions[m + VELOCITY_X] = bareX + vx - motions[m + BARE_X];
    motions[m + VELOCITY_Y] = bareY + vy - motions[m + BARE_Y];
    motions[m + SPIN] = bareSpin + spin - motions[m + BARE_SPIN];
    motions[m + BARE_X] = bareX;
    motions[m + BARE_Y] = bareY;
    motions[m + BARE_SPIN] = bareSpin;
  }
}

/** Moves the constrained bodies through a substep. */
export function advance(substepRate: number): void {
  const { constrainedCount } = workspace, seconds = 1 / substepRate;
  for (let i = 0; i < constrainedCount; i++) {
    const m = constrained[i] & 0xfffffff;
    motions[m + MOVED_X] += whole(motions[m + VELOCITY_X] * seconds);
    motions[m + MOVED_Y] += whole(motions[m + VELOCITY_Y] * seconds);
    motions[m + TURNED] += whole(motions[m + SPIN] * seconds);
  }
}

/** Holds each body's movement in this step to what the speed caps allow. */
export function capMovement(scene: Scene): void {
  const { constrainedCount } = workspace;
  const far = whole(SPEED_CAP * FINE / scene.stepRate),
    round = whole(ROUND_SPIN_CAP * FINE / scene.stepRate);
  for (let i = 0; i < constrainedCount; i++) {
    const m = constrained[i];
    motions[m + MOVED_X] = clamp(motions[m + MOVED_X], -far, far);
    motions[m + MOVED_Y] = clamp(motions[m + MOVED_Y], -far, far);
    motions[m + TURNED] = clamp(motions[m + TURNED], -round, round);
  }
}

/** Writes the motions back to the block. Forces last until the tick's last step. */
export function storeMotions(scene: Scene, endOfTick: boolean): void {
  const { words, layout } = scene, { awake, awakeCount } = workspace;
  for (let i = 0; i < awakeCount; i++) {
    const body = layout.bodies.base + awake[i] * BODY.STRIDE, m = motionAt(awake[i]);
    const spinCap = spinCapOf(words[body + BODY.FLAGS]);
    if (motions[m + TURNED] !== 0) turnBody(words, body, motions[m + TURNED] | 0);
    words[body + BODY.X] = clamp(
      words[body + BODY.X] + coarse(motions[m + MOVED_X]),
      -WORLD_EDGE,
      WORLD_EDGE,
    );
    words[body + BODY.Y] = clamp(
      words[body + BODY.Y] + coarse(motions[m + MOVED_Y]),
      -WORLD_EDGE,
      WORLD_EDGE,
    );
    words[body + BODY.VELOCITY_X] = clamp(coarse(motions[m + VELOCITY_X]), -SPEED_CAP, SPEED_CAP);
    words[body + BODY.VELOCITY_Y] = clamp(coarse(motions[m + VELOCITY_Y]), -SPEED_CAP, SPEED_CAP);
    words[body + BODY.SPIN] = clamp(coarse(motions[m + SPIN]), -spinCap, spinCap);
    if (!endOfTick) continue;
    words[body + BODY.ACCELERATION_X] = words[body + BODY.ACCELERATION_Y] = 0;
    words[body + BODY.ACCELERATION_SPIN] = 0;
  }
}

/** Turns a body about its centre of mass by a fine angle. */
function turnBody(words: Int32Array, body: number, angle: number): void {
  pose.turnBy(angle);
  const oldCos = words[body + BODY.COS], oldSin = words[body + BODY.SIN];
  const cos = pose.cos * oldCos - pose.sin * oldSin, sin = pose.sin * oldCos + pose.cos * oldSin;
  // One round of Newton's method for 1/√x keeps rounding from stretching the rotation.
  const shrink = 1.5 - (cos * cos + sin * sin) * (0.5 / Q30 / Q30);
  const newCos = whole(cos * shrink), newSin = whole(sin * shrink);
  words[body + BODY.COS] = newCos;
  words[body + BODY.SIN] = newSin;
  const x = words[body + BODY.CENTER_X], y = words[body + BODY.CENTER_Y];
  if ((x | y) === 0) return;
  words[body + BODY.X] += whole(((oldCos - newCos) * x - (oldSin - newSin) * y) * (1 / Q30));
  words[body + BODY.Y] += whole(((oldSin - newSin) * x + (oldCos - newCos) * y) * (1 / Q30));
}
