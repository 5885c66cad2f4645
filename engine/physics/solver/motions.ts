/**
 * Loads the bodies that a step moves from the block into motions, and stores them again.
 *
 * @module
 */
import { NO_IMPACT } from "../collision/time_of_impact.ts";
import * as limits from "../storage/limits.ts";
import * as numbers from "../storage/numbers.ts";
import * as packedFloats from "../storage/packed_float.ts";
import type { Scene } from "../storage/scene.ts";
import * as tables from "../storage/tables.ts";
import { Transform } from "../storage/transform.ts";
import { SAFE_CROWDING } from "./crowding.ts";
import * as scratch from "./workspace.ts";

// V8 reads an import anew at each use, but folds a module's own constant into the code.
const { ANGULAR_SPEED_CAP, CIRCLE_ANGULAR_SPEED_CAP, SPEED_CAP, WORLD_EDGE } = limits;
const { ADDRESS_MASK, clamp, Q30, round, UNIT } = numbers;
const { BODY, BODY_IS } = tables, { unpack } = packedFloats;
const { FIRST_MOTION, MARK, MOTION, MOTION_IS, motionAt, workspace } = scratch;

const { motions, marks, active, waiting } = workspace;
const { VELOCITY_X, VELOCITY_Y, ANGULAR_VELOCITY, DELTA_X, DELTA_Y, DELTA_ANGLE } = MOTION;
const { FREE_VELOCITY_X, FREE_VELOCITY_Y, FREE_ANGULAR_VELOCITY } = MOTION;
const { KICK_X, KICK_Y, ANGULAR_KICK, CENTER_X, CENTER_Y } = MOTION;
const NEVER = NO_IMPACT, SAFE = SAFE_CROWDING;
/** One step of a velocity, in its half of `REMAINDERS`. */
const REMAINDER_ONE = 1 << 15;
const transform = new Transform();

/** Lists the bodies that this step moves, and works out where each would go if left alone. */
export function loadMotions(scene: Scene): void {
  const { words, layout, bodies, broadPhase: { awake } } = scene;
  for (let m = 0; m < FIRST_MOTION; m += MOTION.STRIDE) loadStaticMotion(m);
  let count = 0;
  for (let word = 0, end = bodies.length + 31 >> 5; word < end; word++) {
    let bits = workspace.anyWaiting ? awake[word] & ~waiting[word] : awake[word];
    for (; bits !== 0; bits &= bits - 1) {
      const index = word << 5 | 31 - Math.clz32(bits & -bits);
      loadMotion(
        words,
        layout.bodies.base + index * BODY.STRIDE,
        active[count++] = motionAt(index),
      );
    }
  }
  workspace.activeCount = count;
  workspace.hasIslands = false;
  predictMotions(scene);
}

function loadStaticMotion(m: number): void {
  for (let at = m; at <= m + MOTION.DELTA_SIN; at++) motions[at] = 0;
  motions[m + MOTION.DELTA_COS] = 1;
  motions[m + MOTION.CROWDING] = motions[m + MOTION.JOINT_CROWDING] = -SAFE;
  marks[m + MARK.FLAGS] = marks[m + MARK.LEVEL] = 0;
  marks[m + MARK.BLOCK_TIME] = NEVER;
}

function loadMotion(words: Int32Array, body: number, m: number): void {
  body &= ADDRESS_MASK;
  m &= ADDRESS_MASK;
  const flags = words[body + BODY.FLAGS], maxW = angularSpeedCapOf(flags);
  const x = words[body + BODY.CENTER_X] * (1 / Q30), y = words[body + BODY.CENTER_Y] * (1 / Q30);
  const cos = words[body + BODY.COS], sin = words[body + BODY.SIN];
  motions[m + CENTER_X] = words[body + BODY.X] + (cos * x - sin * y);
  motions[m + CENTER_Y] = words[body + BODY.Y] + (sin * x + cos * y);
  const remainders = words[body + BODY.REMAINDERS];
  motions[m + VELOCITY_X] = words[body + BODY.VELOCITY_X] +
    (remainders << 16 >> 16) * (1 / REMAINDER_ONE);
  motions[m + VELOCITY_Y] = words[body + BODY.VELOCITY_Y] +
    (remainders >> 16) * (1 / REMAINDER_ONE);
  motions[m + ANGULAR_VELOCITY] = clamp(words[body + BODY.ANGULAR_VELOCITY], -maxW, maxW) *
    (1 / UNIT);
  motions[m + MOTION.INVERSE_MASS] = unpack(words[body + BODY.INVERSE_MASS]);
  motions[m + MOTION.INVERSE_INERTIA] = unpack(words[body + BODY.INVERSE_INERTIA]) *
    (1 / UNIT / UNIT);
  motions[m + MOTION.CROWDING] = motions[m + MOTION.JOINT_CROWDING] = -SAFE;
  marks[m + MARK.FLAGS] = (flags & BODY_IS.DYNAMIC ? MOTION_IS.DYNAMIC : 0) |
    (flags & BODY_IS.CENTERED_CIRCLE ? MOTION_IS.ROUND : 0);
  marks[m + MARK.BODY] = body;
  marks[m + MARK.STRAIN] = 0;
  marks[m + MARK.BLOCK_TIME] = marks[m + MARK.TIME_OF_IMPACT] = NEVER;
}

/**
 * Works out each body's free flight, and leaves in its kicks what gravity and forces add in a whole
 * second. Those words of a kinematic body's row are a character's memory.
 */
function predictMotions({ words, layout: { gravityX, gravityY } }: Scene): void {
  const time = 1 / workspace.stepRate, fall = time * time / 2;
  for (let i = 0, count = workspace.activeCount; i < count; i++) {
    const m = active[i] & ADDRESS_MASK, body = marks[m + MARK.BODY] & ADDRESS_MASK;
    const felt = marks[m + MARK.FLAGS] & MOTION_IS.DYNAMIC,
      scale = words[body + BODY.GRAVITY_SCALE] * (1 / UNIT);
    const ax = motions[m + KICK_X] = felt
      ? scale * gravityX + words[body + BODY.ACCELERATION_X]
      : 0;
    const ay = motions[m + KICK_Y] = felt
      ? scale * gravityY + words[body + BODY.ACCELERATION_Y]
      : 0;
    const aw = motions[m + ANGULAR_KICK] = felt
      ? words[body + BODY.ANGULAR_ACCELERATION] * (1 / UNIT)
      : 0;
    const vx = motions[m + VELOCITY_X],
      vy = motions[m + VELOCITY_Y],
      w = motions[m + ANGULAR_VELOCITY];
    motions[m + FREE_VELOCITY_X] = vx + ax * time;
    motions[m + FREE_VELOCITY_Y] = vy + ay * time;
    motions[m + FREE_ANGULAR_VELOCITY] = w + aw * time;
    motions[m + DELTA_X] = vx * time + ax * fall;
    motions[m + DELTA_Y] = vy * time + ay * fall;
    motions[m + DELTA_ANGLE] = w * time + aw * fall;
    if (felt && words[body + BODY.LINEAR_DAMPING] !== 0) {
      predictDamped(m, m + 2, words[body + BODY.LINEAR_DAMPING]);
    }
    if (felt && words[body + BODY.ANGULAR_DAMPING] !== 0) {
      predictDamped(m + 2, m + 3, words[body + BODY.ANGULAR_DAMPING]);
    }
  }
}

/**
 * The same with damping, for some of a motion's three axes. For dv/dt = a − c v over a step of T
 * seconds, with k = (1 − e^(−cT)) / c:
 *
 *   v′ = v + (a − c v) k,  Δx = v k + a (T − k) / c
 */
function predictDamped(start: number, end: number, damping: number): void {
  const time = 1 / workspace.stepRate, c = damping * (1 / UNIT);
  // The series for e^(cT/4), raised to the fourth power.
  const x = c * time / 4, root = 1 + x * (1 + x * (1 / 2 + x * (1 / 6)));
  const k = (1 - 1 / (root * root * root * root)) / c, fall = (time - k) / c;
  for (let at = start; at < end; at++) {
    const v = motions[at + VELOCITY_X], a = motions[at + KICK_X];
    motions[at + FREE_VELOCITY_X] = v + (a - c * v) * k;
    motions[at + DELTA_X] = v * k + a * fall;
  }
}

function angularSpeedCapOf(flags: number): number {
  return flags & BODY_IS.CENTERED_CIRCLE ? CIRCLE_ANGULAR_SPEED_CAP : ANGULAR_SPEED_CAP;
}

/**
 * Ends the solver's part. What it did not move goes as predicted, and what it did is held to what
 * the speed caps allow.
 */
export function finishMotions(): void {
  const time = 1 / workspace.stepRate;
  const maxTranslation = SPEED_CAP * time, maxRotation = CIRCLE_ANGULAR_SPEED_CAP / UNIT * time;
  for (let i = 0; i < workspace.activeCount; i++) {
    const m = active[i] & ADDRESS_MASK, flags = marks[m + MARK.FLAGS];
    if ((flags & MOTION_IS.CONSTRAINED) === 0) {
      for (let at = m; at < m + 3; at++) motions[at + VELOCITY_X] = motions[at + FREE_VELOCITY_X];
    } else if ((flags & MOTION_IS.DYNAMIC) === 0) {
      // However many substeps the islands that lean on it took.
      for (let at = m; at < m + 3; at++) motions[at + DELTA_X] = motions[at + VELOCITY_X] * time;
    }
    motions[m + DELTA_X] = clamp(motions[m + DELTA_X], -maxTranslation, maxTranslation);
    motions[m + DELTA_Y] = clamp(motions[m + DELTA_Y], -maxTranslation, maxTranslation);
    motions[m + DELTA_ANGLE] = clamp(motions[m + DELTA_ANGLE], -maxRotation, maxRotation);
  }
}

/** Rounds the motions into the block. */
export function storeMotions(scene: Scene, endOfTick: boolean): void {
  const { words, bodies } = scene;
  for (let i = 0; i < workspace.activeCount; i++) {
    const m = active[i] & ADDRESS_MASK, body = marks[m + MARK.BODY] & ADDRESS_MASK;
    const maxW = angularSpeedCapOf(words[body + BODY.FLAGS]);
    bodies.touch(body);
    if (motions[m + DELTA_ANGLE] !== 0) rotateBody(words, body, m);
    words[body + BODY.X] = clamp(
      words[body + BODY.X] + round(motions[m + DELTA_X]),
      -WORLD_EDGE,
      WORLD_EDGE,
    );
    words[body + BODY.Y] = clamp(
      words[body + BODY.Y] + round(motions[m + DELTA_Y]),
      -WORLD_EDGE,
      WORLD_EDGE,
    );
    const vx = clamp(motions[m + VELOCITY_X], -SPEED_CAP, SPEED_CAP),
      vy = clamp(motions[m + VELOCITY_Y], -SPEED_CAP, SPEED_CAP);
    words[body + BODY.VELOCITY_X] = round(vx);
    words[body + BODY.VELOCITY_Y] = round(vy);
    words[body + BODY.REMAINDERS] = marks[m + MARK.FLAGS] & MOTION_IS.CONSTRAINED
      ? 0
      : (vy - round(vy)) * REMAINDER_ONE << 16 | (vx - round(vx)) * REMAINDER_ONE & 0xffff;
    words[body + BODY.ANGULAR_VELOCITY] = clamp(
      round(motions[m + ANGULAR_VELOCITY] * UNIT),
      -maxW,
      maxW,
    );
    if (endOfTick) endTick(words, body);
  }
}

/** Forces last one tick, and a body is a character for as long as it is moved as one. */
function endTick(words: Int32Array, body: number): void {
  const flags = words[body + BODY.FLAGS];
  if (flags & BODY_IS.KINEMATIC) {
    words[body + BODY.FLAGS] &= flags & BODY_IS.PLANNED
      ? ~BODY_IS.PLANNED
      : ~(BODY_IS.CHARACTER | BODY_IS.RIDING);
  } else {
    words[body + BODY.ACCELERATION_X] = words[body + BODY.ACCELERATION_Y] = 0;
    words[body + BODY.ANGULAR_ACCELERATION] = 0;
  }
}

/** Rotates a body about its centre of mass, as far as its motion says. */
function rotateBody(words: Int32Array, body: number, m: number): void {
  body &= ADDRESS_MASK;
  transform.angle = motions[m + DELTA_ANGLE];
  transform.setRotation();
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
