/**
 * What is kept of the joints' constraints once they are solved: the warm start, each joint's force,
 * and whether it has broken.
 *
 * @module
 */
import { noteStrain, STRAIN_LIMIT } from "../solver/substeps.ts";
import * as scratch from "../solver/workspace.ts";
import { LINEAR_SLOP } from "../storage/limits.ts";
import * as numbers from "../storage/numbers.ts";
import type { Scene } from "../storage/scene.ts";
import * as tables from "../storage/tables.ts";
import * as axisRows from "./axis.ts";
import * as frames from "./frame.ts";
import * as pinRows from "./pin.ts";
import { COORDINATE } from "./pose.ts";

// V8 reads an import anew at each use, but folds a module's own constant into the code.
const { keepAwake, MOTION, workspace } = scratch;
const { ADDRESS_MASK, toWord, UNIT } = numbers;
const { HEADER, JOINT, JOINT_IS, STORED_IMPULSE_UNIT } = tables;
const { axes, AXIS, AXIS_INFO } = axisRows;
const { FRAME, jointFrames } = frames;
const { PIN, pins } = pinRows;

const { motions } = workspace, { rows: frameRows, motionsOf } = jointFrames;
const { LIMITED, MOTORIZED, SPRING, RIGID } = JOINT_IS;
/** A joint is strained when, without it, one substep would take a body this part of its size. */
const MAX_TRAVEL = 1 / 32;

/** Stores each joint's impulses and its force, and breaks it if that was too much. */
export function finishJoints(scene: Scene): void {
  for (let i = 0; i < pins.count; i++) finishPin(scene.words, i);
  for (let at = 0; at < axes.end; at += AXIS.STRIDE) finishAxis(scene.words, at);
  for (let f = 0; f < jointFrames.end; f += FRAME.STRIDE) {
    storeForce(scene, f);
    judgeStrain(f);
  }
}

function finishPin(words: Int32Array, index: number): void {
  const { rows } = pins, p = index * PIN.STRIDE, f = pins.frames[index], joint = motionsOf[f + 2];
  const toStored = workspace.substepRate / STORED_IMPULSE_UNIT;
  words[joint + JOINT.IMPULSE_LOCK_1] = toWord(rows[p + PIN.IMPULSE_X] * toStored);
  words[joint + JOINT.IMPULSE_LOCK_2] = toWord(rows[p + PIN.IMPULSE_Y] * toStored);
  frameRows[f + FRAME.TOTAL_X] = rows[p + PIN.TOTAL_X];
  frameRows[f + FRAME.TOTAL_Y] = rows[p + PIN.TOTAL_Y];
}

function finishAxis(words: Int32Array, at: number): void {
  at &= ADDRESS_MASK;
  const { rows, infos } = axes, f = infos[at + AXIS_INFO.FRAME], joint = motionsOf[f + 2];
  const constraints = infos[at + AXIS_INFO.PARTS],
    isAngle = infos[at + AXIS_INFO.COORDINATE] === COORDINATE.ANGLE;
  const toStored = workspace.substepRate /
    (isAngle ? UNIT * STORED_IMPULSE_UNIT : STORED_IMPULSE_UNIT);
  const position = rows[at + AXIS.POSITION], total = rows[at + AXIS.TOTAL];
  if (constraints & (SPRING | RIGID)) {
    words[joint + infos[at + AXIS_INFO.REST_WORD]] = toWord(
      rows[at + AXIS.REST_IMPULSE] * toStored,
    );
  }
  if (constraints & LIMITED) {
    words[joint + JOINT.IMPULSE_LIMIT] = toWord(rows[at + AXIS.LIMIT_IMPULSE] * toStored);
  }
  if (constraints & MOTORIZED) {
    words[joint + JOINT.IMPULSE_MOTOR] = toWord(rows[at + AXIS.MOTOR_IMPULSE] * toStored);
    if (isMotorRunning(at, isAngle)) keepAwake(motionsOf[f], motionsOf[f + 1]);
  }
  if (isAngle) {
    if (constraints !== MOTORIZED) words[joint + JOINT.ANGLE] = toWord(position * UNIT);
    frameRows[f + FRAME.TOTAL_ANGULAR] += total;
    return;
  }
  frameRows[f + FRAME.TOTAL_X] += total * rows[at + AXIS.X];
  frameRows[f + FRAME.TOTAL_Y] += total * rows[at + AXIS.Y];
  frameRows[f + FRAME.TOTAL_ANGULAR] -= total * rows[at + AXIS.SHIFT];
}

/** Whether a motor has somewhere to go, and force to spare. One that has stalled may sleep. */
function isMotorRunning(at: number, isAngle: boolean): boolean {
  const { rows, infos } = axes,
    speed = rows[at + AXIS.MOTOR_SPEED],
    position = rows[at + AXIS.POSITION];
  const constraints = infos[at + AXIS_INFO.PARTS];
  if (
    speed === 0 || constraints & RIGID ||
    Math.abs(rows[at + AXIS.MOTOR_IMPULSE]) >= rows[at + AXIS.MAX_MOTOR_IMPULSE]
  ) return false;
  const room = speed > 0 ? rows[at + AXIS.UPPER] - position : position - rows[at + AXIS.LOWER];
  return (constraints & LIMITED) === 0 || room * (isAngle ? UNIT : 1) > LINEAR_SLOP / 4;
}

function storeForce(scene: Scene, f: number): void {
  f &= ADDRESS_MASK;
  const words = scene.words, joint = motionsOf[f + 2];
  const toForce = workspace.stepRate /
    (motions[motionsOf[f] + MOTION.INVERSE_MASS] + motions[motionsOf[f + 1] + MOTION.INVERSE_MASS]);
  const x = frameRows[f + FRAME.TOTAL_X] * toForce, y = frameRows[f + FRAME.TOTAL_Y] * toForce;
  const torque = frameRows[f + FRAME.TOTAL_ANGULAR] * toForce * (1 / UNIT);
  const maxForce = words[joint + JOINT.BREAK_FORCE], maxTorque = words[joint + JOINT.BREAK_TORQUE];
  words[joint + JOINT.FORCE_X] = toWord(x);
  words[joint + JOINT.FORCE_Y] = toWord(y);
  words[joint + JOINT.TORQUE] = toWord(torque);
  if (
    (maxForce === 0 || x * x + y * y <= maxForce * maxForce) &&
    (maxTorque === 0 || Math.abs(torque) <= maxTorque)
  ) return;
  words[joint + JOINT.FLAGS] |= JOINT_IS.BROKEN;
  words[scene.layout.header.base + HEADER.BROKEN_JOINTS]++;
  keepAwake(motionsOf[f], motionsOf[f + 1]);
}

/**
 * A joint's size is half the distance between its centres of mass, but no less than a body's radius
 * of gyration. One body alone on a joint is solved exactly, and needs no finer substeps.
 */
function judgeStrain(f: number): void {
  f &= ADDRESS_MASK;
  const mA = frameRows[f + FRAME.INVERSE_MASS_A], mB = frameRows[f + FRAME.INVERSE_MASS_B];
  const iA = frameRows[f + FRAME.INVERSE_INERTIA_A], iB = frameRows[f + FRAME.INVERSE_INERTIA_B];
  if (mA === 0 || mB === 0) return;
  const x = frameRows[f + FRAME.CENTERS_X], y = frameRows[f + FRAME.CENTERS_Y];
  const sizeSquared = Math.max((x * x + y * y) / 4, iA + iB > 0 ? 1 / (iA + iB) : UNIT * UNIT);
  const totalX = frameRows[f + FRAME.TOTAL_X], totalY = frameRows[f + FRAME.TOTAL_Y];
  const travel = Math.sqrt((totalX * totalX + totalY * totalY) / sizeSquared) * workspace.stepRate /
    (workspace.substepRate * workspace.substepRate);
  noteStrain(
    motionsOf[f],
    motionsOf[f + 1],
    (travel < 64 ? travel : 64) * (STRAIN_LIMIT / MAX_TRAVEL) | 0,
  );
}
