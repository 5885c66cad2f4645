/**
 * Before each substep, turns each joint's Jacobians into the rows that the solver takes.
 *
 * @module
 */
import {
  JOINT_CONSTRAINT,
  JOINT_ROW,
  MOTION,
  ROW_MODE,
  UNBOUNDED,
  workspace,
} from "../solver/workspace.ts";
import { clamp, Q16_TO_Q24, round, roundQ30, UNIT } from "../storage/numbers.ts";
import type { Scene } from "../storage/scene.ts";
import * as tables from "../storage/tables.ts";
import { Jacobian, JointPose } from "./jacobian.ts";
import { KINDS } from "./kinds.ts";
import { applyImpulse, impulseToApply } from "./solver.ts";

// V8 reads an import anew at each use, but folds a module's own constant into the code.
const { JOINT, JOINT_IS } = tables;

const { motions, joints } = workspace;
const { FREE_VELOCITY_X, INVERSE_MASS } = MOTION;
const { ADDRESS, A, B, ROWS, LOCK_1, LOCK_2, REST, MOTOR, LOWER, UPPER, STRIDE } = JOINT_CONSTRAINT;
const { LINEAR_X, LINEAR_Y, ANGULAR_A, ANGULAR_B, BIAS, IMPULSE_SCALE, MIN_IMPULSE } = JOINT_ROW;
const { MAX_IMPULSE, IMPULSE, MODE, STRIDE: ROW_STRIDE } = JOINT_ROW;
const { UNUSED, RIGID, BIASED } = ROW_MODE;

/** What is meant to be rigid is a spring this stiff. */
const JOINT_HERTZ = 60 * UNIT, JOINT_DAMPING_RATIO = 2 * UNIT;
/** A greater error, as a teleport leaves, is mended no faster than this one: at about 8 m/s. */
const MAX_ERROR = UNIT / 8;

/** Rounded to Q16, like the frequencies. */
const TWO_PI = Math.round(2 * Math.PI * UNIT) / UNIT;

const pose = new JointPose(), first = new Jacobian(), second = new Jacobian();

/** Gives each row the Jacobian of how the bodies now lie, and turns its warm start to match. */
export function prepareJoints(scene: Scene): void {
  for (let j = 0; j < workspace.jointsEnd; j += STRIDE) {
    shiftWarmStart(j, 1);
    const joint = joints[j + ADDRESS] | 0;
    const kind = KINDS[scene.words[joint + JOINT.FLAGS] & JOINT_IS.KIND];
    pose.load(scene, joint);
    pose.addMotion(motions, joints[j + A] | 0, joints[j + B] | 0);
    if (kind.lockedAxes !== undefined) {
      kind.lockedAxes(pose, first, second);
      prepareRigidRow(scene, j + LOCK_1, first, 0);
      prepareRigidRow(scene, j + LOCK_2, second, 0);
    }
    kind.freeAxis(pose, first);
    prepareFreeAxis(scene, j, joint, first);
    shiftWarmStart(j, -1);
  }
}

/** Adds `sign` times a joint's impulses to its bodies' free velocities. */
function shiftWarmStart(j: number, sign: number): void {
  for (let row = j + ROWS; row < j + STRIDE; row += ROW_STRIDE) {
    if (joints[row + MODE] === UNUSED) continue;
    impulseToApply[0] = sign * joints[row + IMPULSE];
    applyImpulse(j, row, FREE_VELOCITY_X);
  }
}

function prepareFreeAxis(scene: Scene, j: number, joint: number, jacobian: Jacobian): void {
  const words = scene.words, flags = words[joint + JOINT.FLAGS], rest = words[joint + JOINT.REST];
  if (flags & JOINT_IS.RIGID) prepareRigidRow(scene, j + REST, jacobian, rest);
  if (flags & JOINT_IS.SPRING) {
    prepareRow(j + REST, jacobian, BIASED);
    makeSoft(
      scene,
      j + REST,
      jacobian.position - rest | 0,
      words[joint + JOINT.HERTZ],
      words[joint + JOINT.DAMPING_RATIO],
    );
  }
  if (flags & JOINT_IS.MOTORIZED) {
    const row = j + MOTOR;
    const inverseMass = motions[(joints[j + A] | 0) + INVERSE_MASS] +
      motions[(joints[j + B] | 0) + INVERSE_MASS];
    const maxImpulse = words[joint + JOINT.MOTOR_FORCE] * inverseMass * Q16_TO_Q24 /
      (scene.stepRate * scene.substeps);
    prepareRow(row, jacobian, BIASED);
    joints[row + BIAS] = -words[joint + JOINT.MOTOR_SPEED] * Q16_TO_Q24;
    joints[row + MAX_IMPULSE] = round(Math.min(maxImpulse, UNBOUNDED));
    joints[row + MIN_IMPULSE] = -joints[row + MAX_IMPULSE];
  }
  if (flags & JOINT_IS.LIMITED) {
    prepareLimit(scene, j + LOWER, jacobian, words[joint + JOINT.LOWER], 1);
    prepareLimit(scene, j + UPPER, jacobian, words[joint + JOINT.UPPER], -1);
  }
}

function prepareRow(row: number, jacobian: Jacobian, mode: number): void {
  joints[row + LINEAR_X] = jacobian.x;
  joints[row + LINEAR_Y] = jacobian.y;
  joints[row + ANGULAR_A] = jacobian.angularA;
  joints[row + ANGULAR_B] = jacobian.angularB;
  joints[row + IMPULSE_SCALE] = 0;
  joints[row + MIN_IMPULSE] = -UNBOUNDED;
  joints[row + MAX_IMPULSE] = UNBOUNDED;
  joints[row + MODE] = mode;
}

function prepareRigidRow(scene: Scene, row: number, jacobian: Jacobian, target: number): void {
  prepareRow(row, jacobian, RIGID);
  makeSoft(
    scene,
    row,
    clamp(jacobian.position - target | 0, -MAX_ERROR, MAX_ERROR),
    JOINT_HERTZ,
    JOINT_DAMPING_RATIO,
  );
}

/**
 * A limit pushes only the way that `sign` says. Short of it, it is speculative: bias = C / h.
 */
function prepareLimit(
  scene: Scene,
  row: number,
  jacobian: Jacobian,
  limit: number,
  sign: number,
): void {
  if (sign * (jacobian.position - limit) > 0) {
    prepareRow(row, jacobian, BIASED);
    joints[row + BIAS] = (jacobian.position - limit) * Q16_TO_Q24 * scene.stepRate * scene.substeps;
  } else prepareRigidRow(scene, row, jacobian, limit);
  joints[row + (sign > 0 ? MIN_IMPULSE : MAX_IMPULSE)] = 0;
}

/**
 * A soft constraint of frequency ω and damping ratio ζ, as in Box2D's `b2MakeSoft`:
 *
 *   a1 = 2ζ + hω,  bias = C ω / a1,  impulseScale = 1 / (1 + hω a1)
 */
function makeSoft(
  scene: Scene,
  row: number,
  error: number,
  hertz: number,
  dampingRatio: number,
): void {
  const omega = TWO_PI * hertz / UNIT, hOmega = omega / (scene.stepRate * scene.substeps);
  const a1 = 2 * dampingRatio / UNIT + hOmega;
  joints[row + BIAS] = round(error * omega / a1 * Q16_TO_Q24);
  joints[row + IMPULSE_SCALE] = roundQ30(1 / (1 + hOmega * a1));
}
