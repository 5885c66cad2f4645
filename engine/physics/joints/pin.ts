/**
 * The constraint that holds two anchors together: a 2 × 2 block, since one axis at a time they
 * would fight. With r⊥ = (−ry, rx) and masses scaled to sum to 1,
 *
 *   C = (cB + rB) − (cA + rA),  Ċ = vB + wB rB⊥ − vA − wA rA⊥,  K = 1 + iA rA⊥ rA⊥ᵀ + iB rB⊥ rB⊥ᵀ
 *
 * @module
 */
import * as scratch from "../solver/workspace.ts";
import { MAX_JOINTS } from "../storage/limits.ts";
import * as numbers from "../storage/numbers.ts";
import * as frames from "./frame.ts";
import * as softness from "./softness.ts";

// V8 reads an import anew at each use, but folds a module's own constant into the code.
const { ADDRESS_MASK, UNIT } = numbers;
const { MOTION, workspace } = scratch;
const { FRAME, jointFrames } = frames;
const { MAX_BIAS_SPEED, rigid } = softness;

const { motions } = workspace, { rows: frameRows, motionsOf } = jointFrames;
const { VELOCITY_X, VELOCITY_Y, ANGULAR_VELOCITY, DELTA_X, DELTA_Y, DELTA_COS, DELTA_SIN } = MOTION;
const { FREE_VELOCITY_X, FREE_VELOCITY_Y, FREE_ANGULAR_VELOCITY } = MOTION;
const { INVERSE_MASS_A, INVERSE_MASS_B, INVERSE_INERTIA_A, INVERSE_INERTIA_B } = FRAME;
const MAX_BIAS = MAX_BIAS_SPEED * UNIT;

/** A pin's row. */
export const PIN = {
  /** The arms as they now lie, and the error. */
  RA_X: 0,
  RA_Y: 1,
  RB_X: 2,
  RB_Y: 3,
  ERROR_X: 4,
  ERROR_Y: 5,
  /** K⁻¹. */
  MASS_XX: 6,
  MASS_XY: 7,
  MASS_YY: 8,
  IMPULSE_X: 9,
  IMPULSE_Y: 10,
  /** The sum of those over the substeps so far. */
  TOTAL_X: 11,
  TOTAL_Y: 12,
  /** If it is a spring, its `Softness` and the greatest impulse that it gives. Otherwise 0. */
  BIAS_RATE: 13,
  MASS_SCALE: 14,
  MAX_IMPULSE: 15,
  STRIDE: 16,
} as const;

const { RA_X, RA_Y, RB_X, RB_Y, ERROR_X, ERROR_Y, MASS_XX, MASS_XY, MASS_YY } = PIN;
const { IMPULSE_X, IMPULSE_Y, TOTAL_X, TOTAL_Y, BIAS_RATE, MASS_SCALE, MAX_IMPULSE, STRIDE } = PIN;

/** The pins of the joints that are being solved. */
export const pins = new class {
  readonly rows = new Float64Array(MAX_JOINTS * STRIDE);
  /** The address of each one's `FRAME`. */
  readonly frames = new Int32Array(MAX_JOINTS);
  count = 0;
}();
const { rows, frames: pinFrames } = pins, list = pins;

/** Warm starts the pin with an index, whose impulse is set, and fills in the rest of its row. */
export function startPin(index: number): void {
  const p = index * STRIDE, f = pinFrames[index], a = motionsOf[f], b = motionsOf[f + 1];
  const x = rows[p + IMPULSE_X], y = rows[p + IMPULSE_Y];
  motions[a + FREE_VELOCITY_X] += frameRows[f + INVERSE_MASS_A] * x;
  motions[a + FREE_VELOCITY_Y] += frameRows[f + INVERSE_MASS_A] * y;
  motions[b + FREE_VELOCITY_X] -= frameRows[f + INVERSE_MASS_B] * x;
  motions[b + FREE_VELOCITY_Y] -= frameRows[f + INVERSE_MASS_B] * y;
  rows[p + RA_X] =
    rows[p + RA_Y] =
    rows[p + RB_X] =
    rows[p + RB_Y] =
    rows[p + TOTAL_X] =
    rows[p + TOTAL_Y] =
      0;
}

/** Turns each pin's arms with its bodies, and its warm start with its arms. */
export function updatePins(): void {
  for (let i = 0, count = list.count; i < count; i++) {
    const p = i * STRIDE & ADDRESS_MASK, f = pinFrames[i] & ADDRESS_MASK;
    const a = motionsOf[f] & ADDRESS_MASK, b = motionsOf[f + 1] & ADDRESS_MASK;
    const cosA = motions[a + DELTA_COS], sinA = motions[a + DELTA_SIN];
    const cosB = motions[b + DELTA_COS], sinB = motions[b + DELTA_SIN];
    const ax = frameRows[f + FRAME.RA_X], ay = frameRows[f + FRAME.RA_Y];
    const bx = frameRows[f + FRAME.RB_X], by = frameRows[f + FRAME.RB_Y];
    const rAx = cosA * ax - sinA * ay, rAy = sinA * ax + cosA * ay;
    const rBx = cosB * bx - sinB * by, rBy = sinB * bx + cosB * by;
    const iA = frameRows[f + INVERSE_INERTIA_A], iB = frameRows[f + INVERSE_INERTIA_B];
    const x = rows[p + IMPULSE_X], y = rows[p + IMPULSE_Y];
    motions[a + FREE_ANGULAR_VELOCITY] += iA *
      ((rAx - rows[p + RA_X]) * y - (rAy - rows[p + RA_Y]) * x);
    motions[b + FREE_ANGULAR_VELOCITY] -= iB *
      ((rBx - rows[p + RB_X]) * y - (rBy - rows[p + RB_Y]) * x);
    rows[p + RA_X] = rAx;
    rows[p + RA_Y] = rAy;
    rows[p + RB_X] = rBx;
    rows[p + RB_Y] = rBy;
    rows[p + ERROR_X] = frameRows[f + FRAME.CENTERS_X] +
      (motions[b + DELTA_X] - motions[a + DELTA_X]) + (rBx - rAx);
    rows[p + ERROR_Y] = frameRows[f + FRAME.CENTERS_Y] +
      (motions[b + DELTA_Y] - motions[a + DELTA_Y]) + (rBy - rAy);
    const kxx = 1 + iA * rAy * rAy + iB * rBy * rBy, kyy = 1 + iA * rAx * rAx + iB * rBx * rBx;
    const kxy = iA * rAx * rAy + iB * rBx * rBy,
      scale = frameRows[f + FRAME.RELAXATION] / (kxx * kyy - kxy * kxy);
    rows[p + MASS_XX] = kyy * scale;
    rows[p + MASS_XY] = kxy * scale;
    rows[p + MASS_YY] = kxx * scale;
  }
}

/** Solves every pin once: softly with its error to correct if `useBias`, or else rigidly without. */
export function solvePins(useBias: boolean): void {
  const rigidScale = useBias ? rigid.massScale : 1;
  for (let i = 0, count = list.count; i < count; i++) {
    const p = i * STRIDE & ADDRESS_MASK, f = pinFrames[i] & ADDRESS_MASK;
    const a = motionsOf[f] & ADDRESS_MASK, b = motionsOf[f + 1] & ADDRESS_MASK;
    const oldX = rows[p + IMPULSE_X], oldY = rows[p + IMPULSE_Y], springRate = rows[p + BIAS_RATE];
    const rAx = rows[p + RA_X], rAy = rows[p + RA_Y], rBx = rows[p + RB_X], rBy = rows[p + RB_Y];
    const vax = motions[a + VELOCITY_X],
      vay = motions[a + VELOCITY_Y],
      wA = motions[a + ANGULAR_VELOCITY];
    const vbx = motions[b + VELOCITY_X],
      vby = motions[b + VELOCITY_Y],
      wB = motions[b + ANGULAR_VELOCITY];
    let errorX = vbx - vax - (wB * rBy - wA * rAy), errorY = vby - vay + (wB * rBx - wA * rAx);
    if (useBias) {
      const rate = springRate > 0 ? springRate : frameRows[f + FRAME.BIAS_RATE];
      const biasX = rate * rows[p + ERROR_X], biasY = rate * rows[p + ERROR_Y];
      const square = biasX * biasX + biasY * biasY;
      let part = 1;
      if (square > MAX_BIAS * MAX_BIAS && springRate === 0) {
        const held = 2 * Math.sqrt(oldX * oldX + oldY * oldY) /
          (rows[p + MASS_XX] + rows[p + MASS_YY]);
        part = Math.min((MAX_BIAS + rigid.softness * held) / Math.sqrt(square), 1);
      }
      errorX += part * biasX;
      errorY += part * biasY;
    }
    const massXY = rows[p + MASS_XY];
    let x = oldX - (rows[p + MASS_XX] * errorX + massXY * errorY);
    let y = oldY - (massXY * errorX + rows[p + MASS_YY] * errorY);
    let scale = rigidScale;
    if (springRate > 0 && useBias) {
      const most = rows[p + MAX_IMPULSE] / (Math.sqrt(x * x + y * y) + 1e-9);
      scale = Math.min(rows[p + MASS_SCALE], most);
    } else if (springRate > 0) {
      // A spring's force is no error, so relaxing leaves it alone.
      x = oldX;
      y = oldY;
    }
    rows[p + IMPULSE_X] = x *= scale;
    rows[p + IMPULSE_Y] = y *= scale;
    if (!useBias) {
      rows[p + TOTAL_X] += x;
      rows[p + TOTAL_Y] += y;
    }
    const dx = x - oldX,
      dy = y - oldY,
      mA = frameRows[f + INVERSE_MASS_A],
      mB = frameRows[f + INVERSE_MASS_B];
    motions[a + VELOCITY_X] = vax - mA * dx;
    motions[a + VELOCITY_Y] = vay - mA * dy;
    motions[a + ANGULAR_VELOCITY] = wA - frameRows[f + INVERSE_INERTIA_A] * (rAx * dy - rAy * dx);
    motions[b + VELOCITY_X] = vbx + mB * dx;
    motions[b + VELOCITY_Y] = vby + mB * dy;
    motions[b + ANGULAR_VELOCITY] = wB + frameRows[f + INVERSE_INERTIA_B] * (rBx * dy - rBy * dx);
  }
}
