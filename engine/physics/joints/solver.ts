/**
 * The joint solver. Rows are solved as contacts are: softly with their bias, and again rigidly once
 * the bodies have moved. For a row with Jacobian J and K = J M⁻¹ Jᵀ,
 *
 *   λ′ = clamp((1 − impulseScale) (λ − K⁻¹ (Ċ + bias)), minImpulse, maxImpulse)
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
import { round, roundQ30 } from "../storage/numbers.ts";

const { motions, joints } = workspace;
const { VELOCITY_X } = MOTION;
const { A, B, INVERSE_MASS_A, INVERSE_MASS_B, INVERSE_INERTIA_A } = JOINT_CONSTRAINT;
const { INVERSE_INERTIA_B, LOCK_1, LOCK_2, REST, STRIDE } = JOINT_CONSTRAINT;
const { LINEAR_X, LINEAR_Y, ANGULAR_A, ANGULAR_B, BIAS, IMPULSE_SCALE, MIN_IMPULSE } = JOINT_ROW;
const { MAX_IMPULSE, IMPULSE, MODE, STRIDE: ROW_STRIDE } = JOINT_ROW;
const { UNUSED, BIASED } = ROW_MODE;

/** The argument of `applyImpulse`, which as a parameter would be boxed. */
export const impulseToApply = new Float64Array(1);

/** v += M⁻¹ Jᵀ Δλ for one row, on the three words of a velocity from the motion's `field` on. */
export function applyImpulse(j: number, row: number, field: number): void {
  const impulse = impulseToApply[0];
  const a = (joints[j + A] | 0) + field, b = (joints[j + B] | 0) + field;
  const x = joints[row + LINEAR_X] * impulse, y = joints[row + LINEAR_Y] * impulse;
  motions[a] -= round(joints[j + INVERSE_MASS_A] * x);
  motions[a + 1] -= round(joints[j + INVERSE_MASS_A] * y);
  motions[a + 2] -= round(joints[j + INVERSE_INERTIA_A] * joints[row + ANGULAR_A] * impulse);
  motions[b] += round(joints[j + INVERSE_MASS_B] * x);
  motions[b + 1] += round(joints[j + INVERSE_MASS_B] * y);
  motions[b + 2] += round(joints[j + INVERSE_INERTIA_B] * joints[row + ANGULAR_B] * impulse);
}

/** Solves every joint once: with its errors to mend if `useBias`, or else only its velocities. */
export function solveJoints(useBias: boolean): void {
  for (let j = 0; j < workspace.jointsEnd; j += STRIDE) {
    for (let row = j + REST; row < j + STRIDE; row += ROW_STRIDE) {
      if (joints[row + MODE] !== UNUSED) solveRow(j, row, useBias);
    }
    if (joints[j + LOCK_1 + MODE] !== UNUSED) solveLockedBlock(j, useBias);
  }
}

function solveRow(j: number, row: number, useBias: boolean): void {
  computeTerms(j, row, row, useBias, 0);
  const k = terms[K_DIAGONAL], old = joints[row + IMPULSE];
  if (k === 0) return;
  const unclamped = (1 - terms[ACTIVE_IMPULSE_SCALE]) * (old - terms[VELOCITY_ERROR] / k);
  joints[row + IMPULSE] = round(
    Math.min(Math.max(unclamped, joints[row + MIN_IMPULSE]), joints[row + MAX_IMPULSE]),
  );
  impulseToApply[0] = joints[row + IMPULSE] - old;
  applyImpulse(j, row, VELOCITY_X);
}

/** The two locked rows as a 2 × 2 block, by Cramer's rule, since one at a time they would fight. */
function solveLockedBlock(j: number, useBias: boolean): void {
  const row1 = j + LOCK_1, row2 = j + LOCK_2;
  computeTerms(j, row1, row2, useBias, 0);
  computeTerms(j, row2, row1, useBias, TERMS_STRIDE);
  // Between bodies that cannot turn, a locked angle has nothing to act on.
  const k11 = terms[K_DIAGONAL], k12 = terms[K_COUPLING];
  const k22 = terms[TERMS_STRIDE + K_DIAGONAL] || 1;
  const error1 = terms[VELOCITY_ERROR],
    error2 = terms[TERMS_STRIDE + VELOCITY_ERROR],
    determinant = k11 * k22 - k12 * k12;
  if (!(determinant > 0)) return;
  for (let row = row1; row <= row2; row += ROW_STRIDE) {
    const old = joints[row + IMPULSE];
    const correction = (row === row1 ? k22 * error1 - k12 * error2 : k11 * error2 - k12 * error1) /
      determinant;
    joints[row + IMPULSE] = round(
      Math.min(
        Math.max((1 - terms[ACTIVE_IMPULSE_SCALE]) * (old - correction), -UNBOUNDED),
        UNBOUNDED,
      ),
    );
    impulseToApply[0] = joints[row + IMPULSE] - old;
    applyImpulse(j, row, VELOCITY_X);
  }
}

/** A row's terms: Ċ + bias, the impulse scale in this pass, and its two entries of K. */
const VELOCITY_ERROR = 0, ACTIVE_IMPULSE_SCALE = 1, K_DIAGONAL = 2, K_COUPLING = 3;
const TERMS_STRIDE = 4;
const terms = new Float64Array(2 * TERMS_STRIDE);

/** Writes a row's terms from `at` on. */
function computeTerms(j: number, row: number, partner: number, useBias: boolean, at: number): void {
  const a = joints[j + A] | 0, b = joints[j + B] | 0;
  const x = joints[row + LINEAR_X],
    y = joints[row + LINEAR_Y],
    angularA = joints[row + ANGULAR_A],
    angularB = joints[row + ANGULAR_B];
  const dwA = joints[j + INVERSE_INERTIA_A] * angularA,
    dwB = joints[j + INVERSE_INERTIA_B] * angularB;
  const soft = useBias || joints[row + MODE] === BIASED;
  const cdot = x * (motions[b + VELOCITY_X] - motions[a + VELOCITY_X]) +
    y * (motions[b + MOTION.VELOCITY_Y] - motions[a + MOTION.VELOCITY_Y]) +
    angularB * motions[b + MOTION.ANGULAR_VELOCITY] -
    angularA * motions[a + MOTION.ANGULAR_VELOCITY];
  terms[at + VELOCITY_ERROR] = round(cdot) + (soft ? joints[row + BIAS] : 0);
  terms[at + ACTIVE_IMPULSE_SCALE] = soft ? joints[row + IMPULSE_SCALE] : 0;
  terms[at + K_DIAGONAL] = roundQ30(x * x + y * y + dwA * angularA + dwB * angularB);
  terms[at + K_COUPLING] = roundQ30(
    x * joints[partner + LINEAR_X] + y * joints[partner + LINEAR_Y] +
      dwA * joints[partner + ANGULAR_A] +
      dwB * joints[partner + ANGULAR_B],
  );
}
