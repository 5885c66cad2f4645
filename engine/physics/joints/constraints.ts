/**
 * Makes the constraints of the joints that are being solved, and stores their results afterwards.
 *
 * @module
 */
import { writeRelaxation } from "../solver/crowding.ts";
import { schedule } from "../solver/schedule.ts";
import { levelOf, noteStrain, STRAIN_LIMIT } from "../solver/substeps.ts";
import * as scratch from "../solver/workspace.ts";
import { LINEAR_SLOP, MAX_JOINTS } from "../storage/limits.ts";
import * as numbers from "../storage/numbers.ts";
import type { Scene } from "../storage/scene.ts";
import * as tables from "../storage/tables.ts";
import * as axisRows from "./axis.ts";
import * as frames from "./frame.ts";
import * as jointLists from "./joint_lists.ts";
import type { JointParts } from "./kind.ts";
import { KINDS } from "./kinds.ts";
import * as pinRows from "./pin.ts";
import { COORDINATE, JointPose, unwrappedAngle } from "./pose.ts";
import { Softness } from "./softness.ts";

// V8 reads an import anew at each use, but folds a module's own constant into the code.
const { keepAwake, MOTION, workspace } = scratch;
const { ADDRESS_MASK, toWord, UNIT } = numbers;
const { HEADER, JOINT, JOINT_IS, STORED_IMPULSE_UNIT } = tables;
const { axes, AXIS, AXIS_INFO, startAxis, updateAxes } = axisRows;
const { FRAME, jointFrames } = frames;
const { ACTIVE_JOINT, activeJoints } = jointLists;
const { PIN, pins, startPin, updatePins } = pinRows;

const { motions } = workspace, { rows: frameRows, motionsOf } = jointFrames;
const { LIMITED, MOTORIZED, SPRING, RIGID } = JOINT_IS;
const DRIVES = LIMITED | MOTORIZED | SPRING | RIGID;
/** A joint is strained when its gap is this part of its size. */
const MAX_GAP = 1 / 24;

const order = new Int32Array(MAX_JOINTS);
const pose = new JointPose(), softness = new Softness();

/** Makes the constraints of the islands at one level, and returns whether there are any. */
export function prepareJoints(scene: Scene, level: number): boolean {
  const { rows, end } = activeJoints;
  if (end === 0) return false;
  schedule.clear();
  for (let at = 0; at < end; at += ACTIVE_JOINT.STRIDE) {
    const a = rows[at + ACTIVE_JOINT.A], b = rows[at + ACTIVE_JOINT.B];
    if (levelOf(a, b) === level) schedule.add(at, 0, a, b);
  }
  schedule.sort();
  pins.count = axes.end = 0;
  jointFrames.end = schedule.count * FRAME.STRIDE;
  for (let i = 0; i < schedule.count; i++) order[schedule.places[i]] = schedule.items[i];
  for (let i = 0; i < schedule.count; i++) {
    const at = order[i],
      joint = rows[at + ACTIVE_JOINT.JOINT],
      flags = scene.words[joint + JOINT.FLAGS];
    loadFrame(scene, i * FRAME.STRIDE, joint, rows[at + ACTIVE_JOINT.A], rows[at + ACTIVE_JOINT.B]);
    parts.begin(scene, i * FRAME.STRIDE, joint);
    KINDS[flags & JOINT_IS.KIND].constrain(parts, flags);
  }
  parts.end();
  updateAxes();
  updatePins();
  return schedule.count > 0;
}

function loadFrame(scene: Scene, f: number, joint: number, a: number, b: number): void {
  f &= ADDRESS_MASK;
  a &= ADDRESS_MASK;
  b &= ADDRESS_MASK;
  const reducedMass = 1 / (motions[a + MOTION.INVERSE_MASS] + motions[b + MOTION.INVERSE_MASS]);
  pose.load(scene, joint);
  motionsOf[f] = a;
  motionsOf[f + 1] = b;
  motionsOf[f + 2] = joint;
  frameRows[f + FRAME.INVERSE_MASS_A] = motions[a + MOTION.INVERSE_MASS] * reducedMass;
  frameRows[f + FRAME.INVERSE_MASS_B] = motions[b + MOTION.INVERSE_MASS] * reducedMass;
  frameRows[f + FRAME.INVERSE_INERTIA_A] = motions[a + MOTION.INVERSE_INERTIA] * reducedMass;
  frameRows[f + FRAME.INVERSE_INERTIA_B] = motions[b + MOTION.INVERSE_INERTIA] * reducedMass;
  frameRows[f + FRAME.RA_X] = pose.rAx;
  frameRows[f + FRAME.RA_Y] = pose.rAy;
  frameRows[f + FRAME.RB_X] = pose.rBx;
  frameRows[f + FRAME.RB_Y] = pose.rBy;
  frameRows[f + FRAME.CENTERS_X] = pose.dx + pose.rAx - pose.rBx;
  frameRows[f + FRAME.CENTERS_Y] = pose.dy + pose.rAy - pose.rBy;
  frameRows[f + FRAME.AXIS_X] = pose.axisX;
  frameRows[f + FRAME.AXIS_Y] = pose.axisY;
  for (let at = f + FRAME.ANGLE; at < f + FRAME.STRIDE; at++) frameRows[at] = 0;
  writeRelaxation(frameRows, f + FRAME.RELAXATION, a, b, MOTION.JOINT_CROWDING);
}

/** Adds one joint's constraints to the lists. */
const parts = new class implements JointParts {
  #scene: Scene | undefined;
  #frame = 0;
  #joint = 0;
  #locks = 0;

  begin(scene: Scene, frame: number, joint: number): void {
    this.#scene = scene;
    this.#frame = frame;
    this.#joint = joint;
    this.#locks = 0;
  }

  /** Lets go of the world, so that the last one stepped can be collected. */
  end(): void {
    this.#scene = undefined;
  }

  pin(): void {
    const words = this.#scene!.words, p = pins.count * PIN.STRIDE;
    const perStored = STORED_IMPULSE_UNIT / workspace.substepRate;
    pins.frames[pins.count] = this.#frame;
    pins.rows[p + PIN.IMPULSE_X] = words[this.#joint + JOINT.IMPULSE_LOCK_1] * perStored;
    pins.rows[p + PIN.IMPULSE_Y] = words[this.#joint + JOINT.IMPULSE_LOCK_2] * perStored;
    pins.rows[p + PIN.BIAS_RATE] = 0;
    startPin(pins.count++);
  }

  softPin(): void {
    const words = this.#scene!.words,
      joint = this.#joint,
      p = pins.count * PIN.STRIDE,
      f = this.#frame;
    const inverseMass = motions[motionsOf[f] + MOTION.INVERSE_MASS] +
      motions[motionsOf[f + 1] + MOTION.INVERSE_MASS];
    this.pin();
    softness.set(words[joint + JOINT.HERTZ], words[joint + JOINT.DAMPING_RATIO]);
    pins.rows[p + PIN.BIAS_RATE] = softness.biasRate;
    pins.rows[p + PIN.MASS_SCALE] = softness.massScale;
    pins.rows[p + PIN.MAX_IMPULSE] = words[joint + JOINT.FLAGS] & MOTORIZED
      ? words[joint + JOINT.MOTOR_FORCE] * inverseMass / workspace.substepRate
      : Infinity;
  }

  lock(coordinate: number): void {
    const at = this.#addAxis(coordinate, RIGID, JOINT.IMPULSE_LOCK_1 + this.#locks++);
    axes.rows[at + AXIS.REST] = 0;
  }

  drive(coordinate: number, flags: number): void {
    if ((flags & DRIVES) === 0) return;
    const words = this.#scene!.words, joint = this.#joint, f = this.#frame, { rows } = axes;
    const at = this.#addAxis(coordinate, flags & DRIVES, JOINT.IMPULSE_REST);
    const isAngle = coordinate === COORDINATE.ANGLE, scale = isAngle ? 1 / UNIT : 1;
    rows[at + AXIS.REST] = words[joint + JOINT.REST] * scale;
    if (isAngle && flags & RIGID) frameRows[f + FRAME.LOCKED_ANGLE] = rows[at + AXIS.REST];
    rows[at + AXIS.LOWER] = words[joint + JOINT.LOWER] * scale;
    rows[at + AXIS.UPPER] = words[joint + JOINT.UPPER] * scale;
    if (flags & SPRING) {
      softness.set(words[joint + JOINT.HERTZ], words[joint + JOINT.DAMPING_RATIO]);
      rows[at + AXIS.BIAS_RATE] = softness.biasRate;
      rows[at + AXIS.MASS_SCALE] = softness.massScale;
    }
    if ((flags & MOTORIZED) === 0) return;
    const inverseMass = motions[motionsOf[f] + MOTION.INVERSE_MASS] +
      motions[motionsOf[f + 1] + MOTION.INVERSE_MASS];
    rows[at + AXIS.MOTOR_SPEED] = words[joint + JOINT.MOTOR_SPEED] * scale;
    rows[at + AXIS.MAX_MOTOR_IMPULSE] = words[joint + JOINT.MOTOR_FORCE] / scale * inverseMass /
      workspace.substepRate;
  }

  #addAxis(coordinate: number, constraints: number, restWord: number): number {
    const scene = this.#scene!,
      words = scene.words,
      joint = this.#joint,
      { rows, infos, end: at } = axes;
    const isAngle = coordinate === COORDINATE.ANGLE;
    const perStored = (isAngle ? UNIT : 1) * STORED_IMPULSE_UNIT / workspace.substepRate;
    axes.end = at + AXIS.STRIDE;
    infos[at + AXIS_INFO.FRAME] = this.#frame;
    infos[at + AXIS_INFO.COORDINATE] = coordinate;
    infos[at + AXIS_INFO.PARTS] = constraints;
    infos[at + AXIS_INFO.ANGLE_LOCKED] = words[joint + JOINT.FLAGS] & JOINT_IS.ANGLE_LOCKED;
    infos[at + AXIS_INFO.REST_WORD] = restWord;
    rows[at + AXIS.REST_IMPULSE] = constraints & (SPRING | RIGID)
      ? words[joint + restWord] * perStored
      : 0;
    rows[at + AXIS.MOTOR_IMPULSE] = constraints & MOTORIZED
      ? words[joint + JOINT.IMPULSE_MOTOR] * perStored
      : 0;
    rows[at + AXIS.LIMIT_IMPULSE] = constraints & LIMITED
      ? words[joint + JOINT.IMPULSE_LIMIT] * perStored
      : 0;
    if (isAngle && constraints !== MOTORIZED) {
      frameRows[this.#frame + FRAME.ANGLE] = unwrappedAngle(scene, joint) / UNIT;
    }
    startAxis(at);
    return at;
  }
}();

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
  if (rows[p + PIN.BIAS_RATE] > 0) return;
  const x = rows[p + PIN.ERROR_X], y = rows[p + PIN.ERROR_Y];
  frameRows[f + FRAME.GAP] = Math.sqrt(x * x + y * y);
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
  const gap = constraints & RIGID
    ? Math.abs(position - rows[at + AXIS.REST])
    : constraints & LIMITED
    ? Math.max(rows[at + AXIS.LOWER] - position, position - rows[at + AXIS.UPPER])
    : 0;
  if (gap > frameRows[f + FRAME.GAP]) frameRows[f + FRAME.GAP] = gap;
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
  const size = Math.sqrt(Math.max((x * x + y * y) / 4, iA + iB > 0 ? 1 / (iA + iB) : UNIT * UNIT));
  noteStrain(
    motionsOf[f],
    motionsOf[f + 1],
    Math.min(frameRows[f + FRAME.GAP] / size, 1) * (STRAIN_LIMIT / MAX_GAP) | 0,
  );
}
