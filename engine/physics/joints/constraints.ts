/**
 * Loads the joints that are awake into the workspace, and stores their impulses afterwards.
 *
 * @module
 */
import { integerRoot } from "../../math/fixed.ts";
import {
  JOINT_CONSTRAINT,
  JOINT_ROW,
  MOTION,
  MOTION_STATUS,
  motionOf,
  ROW_MODE,
  STATIC_MOTION,
  workspace,
} from "../solver/workspace.ts";
import { Q24, roundQ30, toWord } from "../storage/numbers.ts";
import type { Scene } from "../storage/scene.ts";
import { JOINT } from "../storage/tables.ts";

const { motions, joints } = workspace;
const { INVERSE_MASS, INVERSE_INERTIA } = MOTION;
const { ADDRESS, A, B, INVERSE_MASS_A, INVERSE_MASS_B, INVERSE_INERTIA_A } = JOINT_CONSTRAINT;
const { INVERSE_INERTIA_B, ROWS, STRIDE } = JOINT_CONSTRAINT;
const { LINEAR_X, LINEAR_Y, IMPULSE, MODE, STRIDE: ROW_STRIDE } = JOINT_ROW;
const { UNUSED } = ROW_MODE;

/** Takes the joints that are awake from the block. */
export function loadJoints(scene: Scene): void {
  const { words, bodies } = scene;
  workspace.jointsEnd = 0;
  for (let i = 0, length = scene.joints.length; i < length; i++) {
    const joint = scene.joints.at(i), indexA = words[joint + JOINT.BODY_A];
    const indexB = words[joint + JOINT.BODY_B];
    if (words[joint + JOINT.HANDLE] === 0) continue;
    const a = motionOf(words, indexA, bodies.at(indexA));
    const b = motionOf(words, indexB, bodies.at(indexB));
    if (a === STATIC_MOTION && b === STATIC_MOTION) continue;
    loadJoint(words, joint, workspace.jointsEnd, a, b);
    workspace.jointsEnd += STRIDE;
  }
}

function loadJoint(words: Int32Array, joint: number, j: number, a: number, b: number): void {
  const reducedMass = 1 / (motions[a + INVERSE_MASS] + motions[b + INVERSE_MASS]);
  joints[j + ADDRESS] = joint;
  joints[j + A] = a;
  joints[j + B] = b;
  joints[j + INVERSE_MASS_A] = roundQ30(motions[a + INVERSE_MASS] * reducedMass);
  joints[j + INVERSE_MASS_B] = 1 - joints[j + INVERSE_MASS_A];
  joints[j + INVERSE_INERTIA_A] = roundQ30(motions[a + INVERSE_INERTIA] * reducedMass);
  joints[j + INVERSE_INERTIA_B] = roundQ30(motions[b + INVERSE_INERTIA] * reducedMass);
  for (
    let row = j + ROWS, at = joint + JOINT.IMPULSE_LOCK_1;
    row < j + STRIDE;
    row += ROW_STRIDE, at++
  ) {
    joints[row + IMPULSE] = words[at] * workspace.impulseUnit;
    joints[row + MODE] = UNUSED;
  }
  if (motions[a + MOTION.STATUS] === MOTION_STATUS.FREE) {
    motions[a + MOTION.STATUS] = MOTION_STATUS.CONSTRAINED;
  }
  if (motions[b + MOTION.STATUS] === MOTION_STATUS.FREE) {
    motions[b + MOTION.STATUS] = MOTION_STATUS.CONSTRAINED;
  }
}

/** Keeps the joints' impulses in the block. */
export function storeJoints(words: Int32Array): void {
  for (let j = 0; j < workspace.jointsEnd; j += STRIDE) {
    let at = (joints[j + ADDRESS] | 0) + JOINT.IMPULSE_LOCK_1;
    for (let row = j + ROWS; row < j + STRIDE; row += ROW_STRIDE) {
      words[at++] = joints[row + MODE] === UNUSED
        ? 0
        : toWord(joints[row + IMPULSE] / workspace.impulseUnit);
    }
    recordLoad(j);
  }
}

/**
 * Raises the step's peak load to this joint's, if both bodies are dynamic: its linear impulse
 * over the lesser radius of gyration.
 */
function recordLoad(j: number): void {
  const mA = joints[j + INVERSE_MASS_A], mB = joints[j + INVERSE_MASS_B];
  if (mA === 0 || mB === 0) return;
  let impulseSquared = 0;
  for (let row = j + ROWS; row < j + STRIDE; row += ROW_STRIDE) {
    if (
      joints[row + MODE] === UNUSED ||
      joints[row + LINEAR_X] === 0 && joints[row + LINEAR_Y] === 0
    ) continue;
    impulseSquared += joints[row + IMPULSE] * joints[row + IMPULSE];
  }
  const inverseGyrationSquared = Math.max(
    joints[j + INVERSE_INERTIA_A] / mA,
    joints[j + INVERSE_INERTIA_B] / mB,
  );
  const square = toWord(impulseSquared * inverseGyrationSquared * (1 / (Q24 * Q24)));
  workspace.peakLoad = Math.max(workspace.peakLoad, integerRoot(square) | 0);
}
