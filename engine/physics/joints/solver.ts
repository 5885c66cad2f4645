/**
 * The joint solver. Before each substep, a joint's coordinates become up to six rows, which are
 * solved as contacts are: softly, and then again rigidly once the bodies have moved.
 *
 * @module
 */
import { integerRoot } from "../../math/fixed.ts";
import { MAX_JOINTS } from "../storage/limits.ts";
import { clamp, factor, FINE, toWord, UNIT, whole } from "../storage/numbers.ts";
import type { Scene } from "../storage/scene.ts";
import {
  DRIVEN,
  IMPULSE_SCALE,
  JOINT,
  JOINT_KIND,
  LIMITED,
  RIGID,
  SPRUNG,
} from "../storage/tables.ts";
import { GROUND, HOLD, MOTION, motionOf, workspace } from "../solver/workspace.ts";
import { Coordinate, Frame } from "./jacobian.ts";
import { KINDS } from "./kinds.ts";

const { motions } = workspace;
const { VELOCITY_X, BARE_X, INVERSE_MASS, INVERSE_INERTIA } = MOTION;

/** A waking joint: its address, its motions, and their masses in the units of a contact's row. */
const ADDRESS = 0, A = 1, B = 2, SHARE_A = 3, SHARE_B = 4, TWIST_A = 5, TWIST_B = 6, ROWS = 7;
/** A row. It aims for the rate `−BIAS`, with an impulse from `LOW` to `HIGH`. */
const X = 0, Y = 1, ARM_A = 2, ARM_B = 3, BIAS = 4, SOFTNESS = 5, LOW = 6, HIGH = 7, IMPULSE = 8;
/** One of `UNUSED`, `STIFF`, and `STEADY`, which keeps its bias and softness when relaxing. */
const USE = 9, ROW = 10;
const UNUSED = 0, STIFF = 1, STEADY = 2;
/** The rows, in the order of a joint's impulses. */
const LOCK_1 = ROWS, LOCK_2 = ROWS + ROW, REST = ROWS + 2 * ROW, MOTOR = ROWS + 3 * ROW;
const LOWER = ROWS + 4 * ROW, UPPER = ROWS + 5 * ROW, STRIDE = ROWS + 6 * ROW;

/** What is meant to be rigid is a spring this stiff. */
const STIFF_HERTZ = 60 * UNIT, STIFF_DAMPING_RATIO = 2 * UNIT;
/** A greater error, as a teleport leaves, is mended no faster than this one: at about 8 m/s. */
const MAX_ERROR = UNIT / 8;
const UNBOUNDED = 2147483647 * IMPULSE_SCALE;
const TWO_PI = 411775 / UNIT;

const frame = new Frame(), first = new Coordinate(), second = new Coordinate();
const joints = new Float64Array(MAX_JOINTS * STRIDE);
let end = 0;

/** Takes the joints that are awake from the block. */
export function loadJoints(scene: Scene): void {
  const { words, bodies } = scene;
  end = 0;
  for (let i = 0, length = scene.joints.length; i < length; i++) {
    const joint = scene.joints.at(i),
      indexA = words[joint + JOINT.BODY_A],
      indexB = words[joint + JOINT.BODY_B];
    if (words[joint + JOINT.HANDLE] === 0) continue;
    const a = motionOf(words, indexA, bodies.at(indexA)),
      b = motionOf(words, indexB, bodies.at(indexB));
    if (a === GROUND && b === GROUND) continue;
    loadJoint(words, joint, end, a, b);
    end += STRIDE;
  }
}

function loadJoint(words: Int32Array, joint: number, j: number, a: number, b: number): void {
  const mass = 1 / (motions[a + INVERSE_MASS] + motions[b + INVERSE_MASS]);
  joints[j + ADDRESS] = joint;
  joints[j + A] = a;
  joints[j + B] = b;
  joints[j + SHARE_A] = factor(motions[a + INVERSE_MASS] * mass);
  joints[j + SHARE_B] = 1 - joints[j + SHARE_A];
  joints[j + TWIST_A] = factor(motions[a + INVERSE_INERTIA] * mass);
  joints[j + TWIST_B] = factor(motions[b + INVERSE_INERTIA] * mass);
  for (let row = j + ROWS, at = joint + JOINT.IMPULSE_LOCK_1; row < j + STRIDE; row += ROW, at++) {
    joints[row + IMPULSE] = words[at] * workspace.impulseScale;
    joints[row + USE] = UNUSED;
  }
  if (motions[a + MOTION.HOLD] === HOLD.FREE) motions[a + MOTION.HOLD] = HOLD.CONSTRAINED;
  if (motions[b + MOTION.HOLD] === HOLD.FREE) motions[b + MOTION.HOLD] = HOLD.CONSTRAINED;
}

/** Keeps the joints' impulses in the block. */
export function storeJoints(words: Int32Array): void {
  for (let j = 0; j < end; j += STRIDE) {
    let at = (joints[j + ADDRESS] | 0) + JOINT.IMPULSE_LOCK_1;
    for (let row = j + ROWS; row < j + STRIDE; row += ROW) {
      words[at++] = joints[row + USE] === UNUSED
        ? 0
        : toWord(joints[row + IMPULSE] / workspace.impulseScale);
    }
    noteStrain(j);
  }
}

/** Tells of the pull on a joint between two dynamic bodies, over the smaller's radius of gyration. */
function noteStrain(j: number): void {
  const shareA = joints[j + SHARE_A], shareB = joints[j + SHARE_B];
  if (shareA === 0 || shareB === 0) return;
  let pull = 0;
  for (let row = j + ROWS; row < j + STRIDE; row += ROW) {
    if (joints[row + USE] === UNUSED || joints[row + X] === 0 && joints[row + Y] === 0) continue;
    pull += joints[row + IMPULSE] * joints[row + IMPULSE];
  }
  const tightness = Math.max(joints[j + TWIST_A] / shareA, joints[j + TWIST_B] / shareB);
  const square = toWord(pull * tightness * (1 / (UNIT * FINE * UNIT * FINE)));
  workspace.strain = Math.max(workspace.strain, integerRoot(square) | 0);
}

/** Points each row the way that the bodies now lie, and turns its warm start to match. */
export function aimJoints(scene: Scene): void {
  for (let j = 0; j < end; j += STRIDE) {
    shiftWarmStart(j, 1);
    const joint = joints[j + ADDRESS] | 0,
      kind = KINDS[scene.words[joint + JOINT.FLAGS] & JOINT_KIND];
    frame.load(scene, joint);
    frame.advance(motions, joints[j + A] | 0, joints[j + B] | 0);
    if (kind.lock !== undefined) {
      kind.lock(frame, first, second);
      aimStiff(scene, j + LOCK_1, first, 0);
      aimStiff(scene, j + LOCK_2, second, 0);
    }
    kind.free(frame, first);
    aimDrive(scene, j, joint, first);
    shiftWarmStart(j, -1);
  }
}

/** Adds `sign` times a joint's impulses to its bodies' bare velocities. */
function shiftWarmStart(j: number, sign: number): void {
  for (let row = j + ROWS; row < j + STRIDE; row += ROW) {
    if (joints[row + USE] === UNUSED) continue;
    change[0] = sign * joints[row + IMPULSE];
    apply(j, row, BARE_X);
  }
}

function aimDrive(scene: Scene, j: number, joint: number, along: Coordinate): void {
  const words = scene.words, flags = words[joint + JOINT.FLAGS], rest = words[joint + JOINT.REST];
  if (flags & RIGID) aimStiff(scene, j + REST, along, rest);
  if (flags & SPRUNG) {
    aim(j + REST, along, STEADY);
    soften(
      scene,
      j + REST,
      along.value - rest | 0,
      words[joint + JOINT.HERTZ],
      words[joint + JOINT.DAMPING_RATIO],
    );
  }
  if (flags & DRIVEN) {
    const row = j + MOTOR;
    const inverseMass = motions[(joints[j + A] | 0) + INVERSE_MASS] +
      motions[(joints[j + B] | 0) + INVERSE_MASS];
    const most = words[joint + JOINT.MOTOR_FORCE] * inverseMass * FINE /
      (scene.stepRate * scene.substeps);
    aim(row, along, STEADY);
    joints[row + BIAS] = -words[joint + JOINT.MOTOR_SPEED] * FINE;
    joints[row + HIGH] = whole(Math.min(most, UNBOUNDED));
    joints[row + LOW] = -joints[row + HIGH];
  }
  if (flags & LIMITED) {
    aimStop(scene, j + LOWER, along, words[joint + JOINT.LOWER], 1);
    aimStop(scene, j + UPPER, along, words[joint + JOINT.UPPER], -1);
  }
}

function aim(row: number, along: Coordinate, use: number): void {
  joints[row + X] = along.x;
  joints[row + Y] = along.y;
  joints[row + ARM_A] = along.armA;
  joints[row + ARM_B] = along.armB;
  joints[row + SOFTNESS] = 0;
  joints[row + LOW] = -UNBOUNDED;
  joints[row + HIGH] = UNBOUNDED;
  joints[row + USE] = use;
}

function aimStiff(scene: Scene, row: number, along: Coordinate, target: number): void {
  aim(row, along, STIFF);
  soften(
    scene,
    row,
    clamp(along.value - target | 0, -MAX_ERROR, MAX_ERROR),
    STIFF_HERTZ,
    STIFF_DAMPING_RATIO,
  );
}

/** A stop pushes only the way that `sign` says. Short of it, the coordinate may just reach it. */
function aimStop(scene: Scene, row: number, along: Coordinate, stop: number, sign: number): void {
  if (sign * (along.value - stop) > 0) {
    aim(row, along, STEADY);
    joints[row + BIAS] = (along.value - stop) * FINE * scene.stepRate * scene.substeps;
  } else aimStiff(scene, row, along, stop);
  joints[row + (sign > 0 ? LOW : HIGH)] = 0;
}

/** An implicit spring: bias = error · ω / (2ζ + hω), and softness = 1 / (1 + hω (2ζ + hω)). */
function soften(
  scene: Scene,
  row: number,
  error: number,
  hertz: number,
  dampingRatio: number,
): void {
  const omega = TWO_PI * hertz / UNIT, phase = omega / (scene.stepRate * scene.substeps);
  const damping = 2 * dampingRatio / UNIT + phase;
  joints[row + BIAS] = whole(error * omega / damping * FINE);
  joints[row + SOFTNESS] = factor(1 / (1 + phase * damping));
}

/** The impulse for `apply` to apply. */
const change = new Float64Array(1);

/** Applies `change` along a row, to the three velocities from `field` on. */
function apply(j: number, row: number, field: number): void {
  const impulse = change[0];
  const a = (joints[j + A] | 0) + field, b = (joints[j + B] | 0) + field;
  const x = joints[row + X] * impulse, y = joints[row + Y] * impulse;
  motions[a] -= whole(joints[j + SHARE_A] * x);
  motions[a + 1] -= whole(joints[j + SHARE_A] * y);
  motions[a + 2] -= whole(joints[j + TWIST_A] * joints[row + ARM_A] * impulse);
  motions[b] += whole(joints[j + SHARE_B] * x);
  motions[b + 1] += whole(joints[j + SHARE_B] * y);
  motions[b + 2] += whole(joints[j + TWIST_B] * joints[row + ARM_B] * impulse);
}

/** Solves every joint once: with its errors to mend if `biased`, or else only its velocities. */
export function solveJoints(biased: boolean): void {
  for (let j = 0; j < end; j += STRIDE) {
    for (let row = j + REST; row < j + STRIDE; row += ROW) {
      if (joints[row + USE] !== UNUSED) solveRow(j, row, biased);
    }
    if (joints[j + LOCK_1 + USE] !== UNUSED) solveLock(j, biased);
  }
}

function solveRow(j: number, row: number, biased: boolean): void {
  measure(j, row, row, biased, 0);
  const stiffness = terms[STIFFNESS], old = joints[row + IMPULSE];
  if (stiffness === 0) return;
  const wanted = (1 - terms[YIELD]) * (old - terms[ERROR] / stiffness);
  joints[row + IMPULSE] = whole(Math.min(Math.max(wanted, joints[row + LOW]), joints[row + HIGH]));
  change[0] = joints[row + IMPULSE] - old;
  apply(j, row, VELOCITY_X);
}

/** The two locked rows are solved together, since one at a time they would fight. */
function solveLock(j: number, biased: boolean): void {
  const one = j + LOCK_1, two = j + LOCK_2;
  measure(j, one, two, biased, 0);
  measure(j, two, one, biased, TERMS);
  // Between bodies that cannot turn, a locked angle has nothing to act on.
  const k11 = terms[STIFFNESS], k12 = terms[COUPLING], k22 = terms[TERMS + STIFFNESS] || 1;
  const error1 = terms[ERROR], error2 = terms[TERMS + ERROR], determinant = k11 * k22 - k12 * k12;
  if (!(determinant > 0)) return;
  for (let row = one; row <= two; row += ROW) {
    const old = joints[row + IMPULSE];
    const excess = (row === one ? k22 * error1 - k12 * error2 : k11 * error2 - k12 * error1) /
      determinant;
    joints[row + IMPULSE] = whole(
      Math.min(Math.max((1 - terms[YIELD]) * (old - excess), -UNBOUNDED), UNBOUNDED),
    );
    change[0] = joints[row + IMPULSE] - old;
    apply(j, row, VELOCITY_X);
  }
}

/** A row's error in rate, its softness, and the rates that its impulse gives it and its partner. */
const ERROR = 0, YIELD = 1, STIFFNESS = 2, COUPLING = 3, TERMS = 4;
const terms = new Float64Array(2 * TERMS);

/** Writes a row's terms from `at` on. */
function measure(j: number, row: number, partner: number, biased: boolean, at: number): void {
  const a = joints[j + A] | 0, b = joints[j + B] | 0;
  const x = joints[row + X],
    y = joints[row + Y],
    armA = joints[row + ARM_A],
    armB = joints[row + ARM_B];
  const turnA = joints[j + TWIST_A] * armA, turnB = joints[j + TWIST_B] * armB;
  const soft = biased || joints[row + USE] === STEADY;
  const rate = x * (motions[b + VELOCITY_X] - motions[a + VELOCITY_X]) +
    y * (motions[b + MOTION.VELOCITY_Y] - motions[a + MOTION.VELOCITY_Y]) +
    armB * motions[b + MOTION.SPIN] - armA * motions[a + MOTION.SPIN];
  terms[at + ERROR] = whole(rate) + (soft ? joints[row + BIAS] : 0);
  terms[at + YIELD] = soft ? joints[row + SOFTNESS] : 0;
  terms[at + STIFFNESS] = factor(x * x + y * y + turnA * armA + turnB * armB);
  terms[at + COUPLING] = factor(
    x * joints[partner + X] + y * joints[partner + Y] + turnA * joints[partner + ARM_A] +
      turnB * joints[partner + ARM_B],
  );
}
