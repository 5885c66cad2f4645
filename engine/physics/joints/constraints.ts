/**
 * Makes the constraints of the joints that are being solved.
 *
 * @module
 */
import { writeRelaxation } from "../solver/crowding.ts";
import { schedule } from "../solver/schedule.ts";
import { levelOf } from "../solver/substeps.ts";
import * as scratch from "../solver/workspace.ts";
import { MAX_JOINTS } from "../storage/limits.ts";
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
import { CROWDED_BIAS, rigid, RIGID_DAMPING_RATIO, RIGID_HERTZ, Softness } from "./softness.ts";

// V8 reads an import anew at each use, but folds a module's own constant into the code.
const { MOTION, workspace } = scratch;
const { ADDRESS_MASK, UNIT } = numbers;
const { JOINT, JOINT_IS, STORED_IMPULSE_UNIT } = tables;
const { axes, AXIS, AXIS_INFO, startAxis, updateAxes } = axisRows;
const { FRAME, jointFrames } = frames;
const { ACTIVE_JOINT, activeJoints } = jointLists;
const { PIN, pins, startPin, updatePins } = pinRows;

const { motions } = workspace, { rows: frameRows, motionsOf } = jointFrames;
const { LIMITED, MOTORIZED, SPRING, RIGID } = JOINT_IS;
const DRIVES = LIMITED | MOTORIZED | SPRING | RIGID;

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
  rigid.set(RIGID_HERTZ, RIGID_DAMPING_RATIO);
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
  frameRows[f + FRAME.BIAS_RATE] = rigid.biasRate *
    (frameRows[f + FRAME.RELAXATION] < 1 ? CROWDED_BIAS : 1);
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
      : Number.MAX_VALUE;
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
