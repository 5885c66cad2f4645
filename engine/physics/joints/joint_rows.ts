/**
 * Checks a joint's definition, and puts its row into the block and takes it out again.
 *
 * @module
 */
import type { JointDefinition, JointDrive } from "../joint_definitions.ts";
import { wake } from "../solver/wake.ts";
import { MAX_SPEED } from "../storage/limits.ts";
import { Q30, round, UNIT } from "../storage/numbers.ts";
import type { Scene } from "../storage/scene.ts";
import { BODY, HEADER, JOINT, JOINT_IS, NONE } from "../storage/tables.ts";
import { centerX, centerY, localX, localY } from "../storage/transform.ts";
import { checkFixed } from "../storage/validation.ts";
import { KIND_NAMES, KINDS } from "./kinds.ts";

/** A joint's row, filled and checked before any world is changed. */
const draft = new Int32Array(JOINT.STRIDE);

/** Adds a joint between the bodies at two addresses, and returns its own. */
export function addJoint(scene: Scene, a: number, b: number, definition: JointDefinition): number {
  const { words, bodies } = scene;
  draftJoint(definition);
  const row = scene.joints.add();
  for (let i: number = JOINT.FLAGS; i < JOINT.STRIDE; i++) words[row + i] = draft[i];
  words[row + JOINT.BODY_A] = bodies.indexAt(a);
  words[row + JOINT.BODY_B] = bodies.indexAt(b);
  if ((words[row + JOINT.AXIS_X] | words[row + JOINT.AXIS_Y]) === 0) aimAxis(words, row, a, b);
  localizeJoint(words, row, a, b);
  wakeBoth(scene, row);
  return row;
}

/** Destroys the joints of the body at an address. */
export function detachJoints(scene: Scene, body: number): void {
  for (let row = scene.firstJointOf(body); row !== NONE; row = scene.nextJointOf(body, row)) {
    removeJoint(scene, row);
  }
}

/** Forgets the turns that the joints of the body at an address had counted, as it is put elsewhere. */
export function rewindJoints(scene: Scene, body: number): void {
  for (let row = scene.firstJointOf(body); row !== NONE; row = scene.nextJointOf(body, row)) {
    scene.words[row + JOINT.ANGLE] = 0;
  }
}

/** Destroys the joints that the last tick broke. */
export function removeBrokenJoints(scene: Scene): void {
  const { words, joints } = scene, countAt = scene.layout.header.base + HEADER.BROKEN_JOINTS;
  if (words[countAt] === 0) return;
  words[countAt] = 0;
  for (let i = 0; i < joints.length; i++) {
    if (words[joints.at(i) + JOINT.FLAGS] & JOINT_IS.BROKEN) removeJoint(scene, joints.at(i));
  }
}

/** Frees the joint at an address, and wakes what it held. */
export function removeJoint(scene: Scene, row: number): void {
  wakeBoth(scene, row);
  scene.joints.remove(row);
}

/** Wakes the bodies of the joint at an address. */
export function wakeBoth(scene: Scene, row: number): void {
  wake(scene, scene.bodies.at(scene.words[row + JOINT.BODY_A]));
  wake(scene, scene.bodies.at(scene.words[row + JOINT.BODY_B]));
}

function draftJoint(definition: JointDefinition): void {
  const kind = KIND_NAMES.indexOf(definition.type);
  const { limit, motor, spring } = definition as JointDrive;
  if (kind < 0) {
    throw new TypeError(
      `A joint's type is "${definition.type}", but must be one of ${KIND_NAMES.join(", ")}.`,
    );
  }
  draft.fill(0);
  draft[JOINT.FLAGS] = kind | (definition.collide ? JOINT_IS.COLLIDING : 0);
  KINDS[kind].define(definition, draft);
  writeStrength(draft, 0, definition.breakForce, definition.breakTorque);
  if (limit) writeLimit(draft, 0, limit.lower, limit.upper);
  if (motor) writeMotor(draft, 0, motor.speed, motor.maxForce);
  if (!spring) return;
  draft[JOINT.FLAGS] |= JOINT_IS.SPRING;
  draft[JOINT.HERTZ] = checkFixed("A spring's hertz", spring.hertz, UNIT / 128, 120 * UNIT);
  draft[JOINT.DAMPING_RATIO] = checkFixed(
    "A spring's dampingRatio",
    spring.dampingRatio ?? 0,
    0,
    100 * UNIT,
  );
}

/** Checks a limit against the range of the joint's kind, and turns it on. */
export function writeLimit(words: Int32Array, row: number, lower: number, upper: number): void {
  const range = KINDS[words[row + JOINT.FLAGS] & JOINT_IS.KIND].range;
  checkFixed("A joint's lower limit", lower, range[0], range[1]);
  words[row + JOINT.UPPER] = checkFixed("A joint's upper limit", upper, lower, range[1]);
  words[row + JOINT.LOWER] = lower;
  words[row + JOINT.FLAGS] |= JOINT_IS.LIMITED;
}

/** Checks a motor, and turns it on. */
export function writeMotor(words: Int32Array, row: number, speed: number, maxForce: number): void {
  checkFixed("A motor's speed", speed, -MAX_SPEED, MAX_SPEED);
  words[row + JOINT.MOTOR_FORCE] = checkFixed("A motor's maxForce", maxForce, 0);
  words[row + JOINT.MOTOR_SPEED] = speed;
  words[row + JOINT.FLAGS] |= JOINT_IS.MOTORIZED;
}

/** Checks the force and the torque that break a joint, of which either may be none. */
export function writeStrength(
  words: Int32Array,
  row: number,
  force?: number,
  torque?: number,
): void {
  if (force !== undefined) checkFixed("A joint's breakForce", force, 1);
  if (torque !== undefined) checkFixed("A joint's breakTorque", torque, 1);
  words[row + JOINT.BREAK_FORCE] = force ?? 0;
  words[row + JOINT.BREAK_TORQUE] = torque ?? 0;
}

/** Gives a joint that has no axis of its own the line from A's centre of mass to B's. */
function aimAxis(words: Int32Array, row: number, a: number, b: number): void {
  const x = centerX(words, b) - centerX(words, a), y = centerY(words, b) - centerY(words, a);
  const length = Math.sqrt(x * x + y * y);
  words[row + JOINT.AXIS_X] = length > 0 ? round(x / length * Q30) : Q30;
  words[row + JOINT.AXIS_Y] = length > 0 ? round(y / length * Q30) : 0;
}

/** Takes a new joint's anchors and axis from world space into its bodies' local spaces. */
function localizeJoint(words: Int32Array, row: number, a: number, b: number): void {
  toLocal(words, a, row + JOINT.ANCHOR_A_X);
  toLocal(words, b, row + JOINT.ANCHOR_B_X);
  words[row + JOINT.REFERENCE_COS] = words[b + BODY.COS];
  words[row + JOINT.REFERENCE_SIN] = words[b + BODY.SIN];
  inverseRotate(words, a, row + JOINT.REFERENCE_COS);
  inverseRotate(words, a, row + JOINT.AXIS_X);
}

function toLocal(words: Int32Array, body: number, at: number): void {
  const x = words[at], y = words[at + 1];
  words[at] = localX(words, body, x, y);
  words[at + 1] = localY(words, body, x, y);
}

function inverseRotate(words: Int32Array, body: number, at: number): void {
  const x = words[at], y = words[at + 1];
  const cos = words[body + BODY.COS] / Q30, sin = words[body + BODY.SIN] / Q30;
  words[at] = round(cos * x + sin * y);
  words[at + 1] = round(cos * y - sin * x);
}
