/**
 * The constraints on one coordinate C of a joint: a lock or a spring, a motor, and a limit. They
 * share its Jacobian, in which masses are scaled to sum to 1:
 *
 *   Ċ = (x, y) · (vB − vA) + armB wB − armA wA,  mass = 1 / (x² + y² + iA armA² + iB armB²)
 *
 * @module
 */
import * as scratch from "../solver/workspace.ts";
import { MAX_JOINTS } from "../storage/limits.ts";
import * as numbers from "../storage/numbers.ts";
import { JOINT_IS } from "../storage/tables.ts";
import * as frames from "./frame.ts";
import { COORDINATE } from "./pose.ts";
import * as softness from "./softness.ts";

// V8 reads an import anew at each use, but folds a module's own constant into the code.
const { MOTION, workspace } = scratch;
const { ADDRESS_MASK, clamp, UNIT } = numbers;
const { FRAME, jointFrames } = frames;
const { MAX_BIAS_SPEED, rigid } = softness;

const { motions } = workspace, { rows: frameRows, motionsOf } = jointFrames;
const { VELOCITY_X, VELOCITY_Y, ANGULAR_VELOCITY, DELTA_X, DELTA_Y, DELTA_ANGLE } = MOTION;
const { FREE_VELOCITY_X, FREE_VELOCITY_Y, FREE_ANGULAR_VELOCITY, DELTA_COS, DELTA_SIN } = MOTION;
const { INVERSE_MASS_A, INVERSE_MASS_B, INVERSE_INERTIA_A, INVERSE_INERTIA_B } = FRAME;
const { LIMITED, MOTORIZED, SPRING, RIGID } = JOINT_IS;
const { ANGLE, LENGTH, ALONG } = COORDINATE;

/** An axis's row. An angle is in radians. */
export const AXIS = {
  X: 0,
  Y: 1,
  ARM_A: 2,
  ARM_B: 3,
  MASS: 4,
  POSITION: 5,
  /** How far along the arms the constraint has been moved from the anchor. See `updateLinear`. */
  SHIFT: 6,
  /** The impulses, in the order that the block has them. */
  REST_IMPULSE: 7,
  MOTOR_IMPULSE: 8,
  LIMIT_IMPULSE: 9,
  /** Their sum over the substeps so far. */
  TOTAL: 10,
  REST: 11,
  /** A spring's `Softness`. */
  BIAS_RATE: 12,
  MASS_SCALE: 13,
  MOTOR_SPEED: 14,
  MAX_MOTOR_IMPULSE: 15,
  LOWER: 16,
  UPPER: 17,
  STRIDE: 18,
} as const;

/** The integers that go with an axis, at the same address. */
export const AXIS_INFO = {
  /** The address of its `FRAME`. */
  FRAME: 0,
  COORDINATE: 1,
  /** The bits of `JOINT_IS` for the constraints that it has. */
  PARTS: 2,
  /** Whether its joint's angle is locked. */
  ANGLE_LOCKED: 3,
  /** The word of its joint's row that stores its `REST_IMPULSE`. */
  REST_WORD: 4,
} as const;

const { X, Y, ARM_A, ARM_B, MASS, POSITION, SHIFT, REST_IMPULSE, MOTOR_IMPULSE, LIMIT_IMPULSE } =
  AXIS;
const { TOTAL, REST, LOWER, UPPER, STRIDE } = AXIS;

/** The axes of the joints that are being solved. A joint has at most three. */
export const axes = new class {
  readonly rows = new Float64Array(3 * MAX_JOINTS * STRIDE);
  readonly infos = new Int32Array(3 * MAX_JOINTS * STRIDE);
  end = 0;
}();
const { rows, infos } = axes, list = axes;

/** Warm starts the axis at an address, whose impulses are set, and fills in its Jacobian if fixed. */
export function startAxis(at: number): void {
  const f = infos[at + AXIS_INFO.FRAME], isAngle = infos[at + AXIS_INFO.COORDINATE] === ANGLE;
  rows[at + X] =
    rows[at + Y] =
    rows[at + SHIFT] =
    rows[at + TOTAL] =
      0;
  rows[at + ARM_A] = rows[at + ARM_B] = isAngle ? 1 : 0;
  if (!isAngle) return;
  const iA = frameRows[f + INVERSE_INERTIA_A], iB = frameRows[f + INVERSE_INERTIA_B];
  const impulse = rows[at + REST_IMPULSE] + rows[at + MOTOR_IMPULSE] + rows[at + LIMIT_IMPULSE];
  // Between bodies that cannot turn, an angle has nothing to act on.
  rows[at + MASS] = iA + iB > 0 ? frameRows[f + FRAME.RELAXATION] / (iA + iB) : 0;
  motions[motionsOf[f] + FREE_ANGULAR_VELOCITY] += iA * impulse;
  motions[motionsOf[f + 1] + FREE_ANGULAR_VELOCITY] -= iB * impulse;
}

/** Brings each axis's position and Jacobian up to date with its bodies. */
export function updateAxes(): void {
  for (let next = 0, end = list.end; next < end; next += STRIDE) {
    const at = next & ADDRESS_MASK, f = infos[at + AXIS_INFO.FRAME] & ADDRESS_MASK;
    if (infos[at + AXIS_INFO.COORDINATE] !== ANGLE) updateLinear(at, f);
    else {
      rows[at + POSITION] = frameRows[f + FRAME.ANGLE] + motions[motionsOf[f + 1] + DELTA_ANGLE] -
        motions[motionsOf[f] + DELTA_ANGLE];
    }
  }
}

/**
 * C = u · d, where d runs between the anchors, so armB = rB × u and armA = (rA + d) × u.
 *
 * Where the angle is locked as well, it makes no difference where along the arms the push acts. So
 * it is shifted to where iA armA + iB armB = 0 and turns neither body against the other. The two
 * constraints are then as exact one after the other as they would be solved in a block.
 */
function updateLinear(at: number, f: number): void {
  at &= ADDRESS_MASK;
  f &= ADDRESS_MASK;
  const a = motionsOf[f], b = motionsOf[f + 1], coordinate = infos[at + AXIS_INFO.COORDINATE];
  const cosA = motions[a + DELTA_COS], sinA = motions[a + DELTA_SIN];
  const cosB = motions[b + DELTA_COS], sinB = motions[b + DELTA_SIN];
  const ax = frameRows[f + FRAME.RA_X], ay = frameRows[f + FRAME.RA_Y];
  const bx = frameRows[f + FRAME.RB_X], by = frameRows[f + FRAME.RB_Y];
  const rAx = cosA * ax - sinA * ay, rAy = sinA * ax + cosA * ay;
  const rBx = cosB * bx - sinB * by, rBy = sinB * bx + cosB * by;
  const dx = frameRows[f + FRAME.CENTERS_X] + (motions[b + DELTA_X] - motions[a + DELTA_X]) +
    (rBx - rAx);
  const dy = frameRows[f + FRAME.CENTERS_Y] + (motions[b + DELTA_Y] - motions[a + DELTA_Y]) +
    (rBy - rAy);
  let x = 0, y = 1;
  if (coordinate === LENGTH) {
    const length = Math.sqrt(dx * dx + dy * dy);
    if (length > 1) {
      x = dx / length;
      y = dy / length;
    }
  } else {
    const axisX = cosA * frameRows[f + FRAME.AXIS_X] - sinA * frameRows[f + FRAME.AXIS_Y];
    const axisY = sinA * frameRows[f + FRAME.AXIS_X] + cosA * frameRows[f + FRAME.AXIS_Y];
    x = coordinate === ALONG ? axisX : 0 - axisY;
    y = coordinate === ALONG ? axisY : axisX;
  }
  const iA = frameRows[f + INVERSE_INERTIA_A], iB = frameRows[f + INVERSE_INERTIA_B];
  let armA = (rAx + dx) * y - (rAy + dy) * x, armB = rBx * y - rBy * x;
  if (infos[at + AXIS_INFO.ANGLE_LOCKED] !== 0 && iA + iB > 0) {
    const shift = rows[at + SHIFT] = (iA * armA + iB * armB) / (iA + iB);
    armA -= shift;
    armB -= shift;
  }
  // The warm start turns with the Jacobian.
  const impulse = rows[at + REST_IMPULSE] + rows[at + MOTOR_IMPULSE] + rows[at + LIMIT_IMPULSE];
  const turnX = (x - rows[at + X]) * impulse, turnY = (y - rows[at + Y]) * impulse;
  motions[a + FREE_VELOCITY_X] += frameRows[f + INVERSE_MASS_A] * turnX;
  motions[a + FREE_VELOCITY_Y] += frameRows[f + INVERSE_MASS_A] * turnY;
  motions[a + FREE_ANGULAR_VELOCITY] += iA * (armA - rows[at + ARM_A]) * impulse;
  motions[b + FREE_VELOCITY_X] -= frameRows[f + INVERSE_MASS_B] * turnX;
  motions[b + FREE_VELOCITY_Y] -= frameRows[f + INVERSE_MASS_B] * turnY;
  motions[b + FREE_ANGULAR_VELOCITY] -= iB * (armB - rows[at + ARM_B]) * impulse;
  rows[at + X] = x;
  rows[at + Y] = y;
  rows[at + ARM_A] = armA;
  rows[at + ARM_B] = armB;
  rows[at + MASS] = frameRows[f + FRAME.RELAXATION] / (1 + iA * armA * armA + iB * armB * armB);
  rows[at + POSITION] = x * dx + y * dy;
}

/**
 * Solves every axis once: softly with its errors to correct if `useBias`, or else rigidly without.
 * `speed` is mass × Ċ, so each constraint's impulse adds just itself to what the next one sees.
 */
export function solveAxes(useBias: boolean): void {
  const rate = workspace.substepRate;
  const rigidScale = useBias ? rigid.massScale : 1;
  for (let next = 0, end = list.end; next < end; next += STRIDE) {
    const at = next & ADDRESS_MASK, f = infos[at + AXIS_INFO.FRAME] & ADDRESS_MASK;
    const a = motionsOf[f] & ADDRESS_MASK, b = motionsOf[f + 1] & ADDRESS_MASK;
    const parts = infos[at + AXIS_INFO.PARTS], isAngle = infos[at + AXIS_INFO.COORDINATE] === ANGLE;
    const rigidRate = useBias ? frameRows[f + FRAME.BIAS_RATE] : 0;
    const mass = rows[at + MASS], position = rows[at + POSITION];
    const armA = rows[at + ARM_A], armB = rows[at + ARM_B];
    // The most that the bias may add to the speed, times the mass.
    const maxPush = mass * (isAngle ? MAX_BIAS_SPEED : MAX_BIAS_SPEED * UNIT);
    const wA = motions[a + ANGULAR_VELOCITY], wB = motions[b + ANGULAR_VELOCITY];
    let velocity = armB * wB - armA * wA;
    if (!isAngle) {
      velocity += rows[at + X] * (motions[b + VELOCITY_X] - motions[a + VELOCITY_X]) +
        rows[at + Y] * (motions[b + VELOCITY_Y] - motions[a + VELOCITY_Y]);
    }
    const before = mass * velocity;
    let speed = before;
    // A spring's force is no error, so relaxing leaves it alone.
    if (parts & SPRING && useBias) {
      const old = rows[at + REST_IMPULSE],
        bias = rows[at + AXIS.BIAS_RATE] * (position - rows[at + REST]);
      speed +=
        (rows[at + REST_IMPULSE] = rows[at + AXIS.MASS_SCALE] * (old - speed - mass * bias)) - old;
    }
    if (parts & MOTORIZED) {
      const old = rows[at + MOTOR_IMPULSE], most = rows[at + AXIS.MAX_MOTOR_IMPULSE];
      let target = rows[at + AXIS.MOTOR_SPEED];
      // It stops at a limit. Left to fight it, a strong motor would creep through.
      if (parts & LIMITED) {
        const up = (rows[at + UPPER] - position) * rate,
          down = (rows[at + LOWER] - position) * rate;
        target = clamp(target, down < 0 ? down : 0, up > 0 ? up : 0);
      }
      speed += (rows[at + MOTOR_IMPULSE] = clamp(old - speed + mass * target, -most, most)) - old;
    }
    if (parts & LIMITED) {
      // Short of a stop the constraint is speculative, and lets the joint close the gap and no more.
      const old = rows[at + LIMIT_IMPULSE], free = old - speed;
      const above = position - rows[at + LOWER], below = rows[at + UPPER] - position;
      // Past one it gives up part of its impulse, but lets none of the speed through.
      const soft = rigidScale * old - speed, most = maxPush + rigid.softness * Math.abs(old);
      const lower = above > 0
        ? free - mass * above * rate
        : soft - clamp(mass * above * rigidRate, -most, 0);
      const upper = below > 0
        ? free + mass * below * rate
        : soft + clamp(mass * below * rigidRate, -most, 0);
      speed += (rows[at + LIMIT_IMPULSE] = lower > 0 ? lower : upper < 0 ? upper : 0) - old;
    }
    if (parts & RIGID) {
      const old = rows[at + REST_IMPULSE];
      const turn = frameRows[f + FRAME.ANGLE] + motions[b + DELTA_ANGLE] -
        motions[a + DELTA_ANGLE] - frameRows[f + FRAME.LOCKED_ANGLE];
      const most = maxPush + rigid.softness * Math.abs(old);
      const push = clamp(mass * rigidRate * (position - rows[at + REST]), -most, most) -
        mass * rows[at + SHIFT] * clamp(rigidRate * turn, -MAX_BIAS_SPEED, MAX_BIAS_SPEED);
      speed += (rows[at + REST_IMPULSE] = rigidScale * (old - speed - push)) - old;
    }
    if (!useBias) {
      rows[at + TOTAL] += rows[at + REST_IMPULSE] + rows[at + MOTOR_IMPULSE] +
        rows[at + LIMIT_IMPULSE];
    }
    const delta = speed - before;
    motions[a + ANGULAR_VELOCITY] = wA - frameRows[f + INVERSE_INERTIA_A] * armA * delta;
    motions[b + ANGULAR_VELOCITY] = wB + frameRows[f + INVERSE_INERTIA_B] * armB * delta;
    if (isAngle) continue;
    const x = rows[at + X] * delta, y = rows[at + Y] * delta;
    motions[a + VELOCITY_X] -= frameRows[f + INVERSE_MASS_A] * x;
    motions[a + VELOCITY_Y] -= frameRows[f + INVERSE_MASS_A] * y;
    motions[b + VELOCITY_X] += frameRows[f + INVERSE_MASS_B] * x;
    motions[b + VELOCITY_Y] += frameRows[f + INVERSE_MASS_B] * y;
  }
}
