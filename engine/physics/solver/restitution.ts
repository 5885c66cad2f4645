/**
 * Restitution. Before each substep, a contact that is about to close fast enough is reflected by
 * one impulse, one pair at a time. Each such impact keeps momentum, and with a restitution of 1
 * energy too, however many come together.
 *
 * @module
 */
import { Q16_TO_Q24, round } from "../storage/numbers.ts";
import { MATERIAL_ONE } from "../storage/tables.ts";
import { CONSTRAINT, CONSTRAINT_INFO, ELASTIC, MOTION, POINT, workspace } from "./workspace.ts";

const { motions, constraints, infos, elastic } = workspace;
const { VELOCITY_X, VELOCITY_Y, ANGULAR_VELOCITY, FREE_VELOCITY_X } = MOTION;
const { NORMAL_X, NORMAL_Y, INVERSE_MASS_A, INVERSE_MASS_B, INVERSE_INERTIA_A } = CONSTRAINT;
const { INVERSE_INERTIA_B, POINTS } = CONSTRAINT;
const { RN_A, RN_B, SEPARATION, STRIDE: POINT_STRIDE } = POINT;
const { A, B, START, END } = CONSTRAINT_INFO;

/** One impact can cause another. The solver takes what is left after this many iterations. */
const MAX_ITERATIONS = 8;

/** Reflects every elastic contact that would close in the next substep at over `threshold`. */
export function applyRestitution(substepRate: number, threshold: number): void {
  const { elasticEnd } = workspace;
  for (let iteration = 0, again = true; again && iteration < MAX_ITERATIONS; iteration++) {
    again = false;
    for (let at = 0; at < elasticEnd; at += ELASTIC.STRIDE) {
      const info = elastic[at + ELASTIC.INFO];
      const points = approachingPoints(info, substepRate, threshold);
      if (points === 0) continue;
      applyImpact(info, points, elastic[at + ELASTIC.RESTITUTION]);
      again = true;
    }
  }
}

/** A bit for each point of a constraint that is about to close fast enough to bounce. */
function approachingPoints(info: number, substepRate: number, threshold: number): number {
  const a = infos[info + A], b = infos[info + B], c = infos[info + START], end = infos[info + END];
  const linearVn = constraints[c + NORMAL_X] * (motions[b + VELOCITY_X] - motions[a + VELOCITY_X]) +
    constraints[c + NORMAL_Y] * (motions[b + VELOCITY_Y] - motions[a + VELOCITY_Y]);
  let points = 0;
  for (let point = c + POINTS, bit = 1; point < end; point += POINT_STRIDE, bit++) {
    const vn = linearVn + constraints[point + RN_B] * motions[b + ANGULAR_VELOCITY] -
      constraints[point + RN_A] * motions[a + ANGULAR_VELOCITY];
    if (
      vn < -(threshold + 1) * Q16_TO_Q24 && constraints[point + SEPARATION] * substepRate + vn <= 0
    ) {
      points |= bit;
    }
  }
  return points;
}

/**
 * Newton's impact law, midway between the points given, with the friction that it allows:
 *
 *   λ = −(1 + e) vn / (mA + mB + iA rnA² + iB rnB²)
 *   λt = clamp(−tangentMass vt, ±μ λ)
 */
function applyImpact(info: number, points: number, restitution: number): void {
  const a = infos[info + A], b = infos[info + B], c = infos[info + START];
  const first = c + POINTS + (points & 1 ? 0 : POINT_STRIDE);
  const last = c + POINTS + (points & 2 ? POINT_STRIDE : 0);
  const rnA = (constraints[first + RN_A] + constraints[last + RN_A]) / 2;
  const rnB = (constraints[first + RN_B] + constraints[last + RN_B]) / 2;
  const nx = constraints[c + NORMAL_X], ny = constraints[c + NORMAL_Y];
  const vx = motions[b + VELOCITY_X] - motions[a + VELOCITY_X];
  const vy = motions[b + VELOCITY_Y] - motions[a + VELOCITY_Y];
  const wA = motions[a + ANGULAR_VELOCITY], wB = motions[b + ANGULAR_VELOCITY];
  const iA = constraints[c + INVERSE_INERTIA_A], iB = constraints[c + INVERSE_INERTIA_B];
  const vn = nx * vx + ny * vy + rnB * wB - rnA * wA;
  const normalImpulse = round(
    -(1 + restitution / MATERIAL_ONE) * vn / (1 + iA * rnA * rnA + iB * rnB * rnB),
  );
  const rtA = constraints[c + CONSTRAINT.RT_A], rtB = constraints[c + CONSTRAINT.RT_B];
  const vt = nx * vy - ny * vx + rtB * (wB + iB * rnB * normalImpulse) -
    rtA * (wA - iA * rnA * normalImpulse);
  const maxFriction = constraints[c + CONSTRAINT.FRICTION] * normalImpulse;
  const tangentImpulse = round(
    Math.min(Math.max(-constraints[c + CONSTRAINT.TANGENT_MASS] * vt, -maxFriction), maxFriction),
  );
  const x = normalImpulse * nx - tangentImpulse * ny, y = normalImpulse * ny + tangentImpulse * nx;
  // The free velocity changes too, or the warm start would repeat the impact.
  for (let at = VELOCITY_X; at <= FREE_VELOCITY_X; at += FREE_VELOCITY_X - VELOCITY_X) {
    motions[a + at] -= round(constraints[c + INVERSE_MASS_A] * x);
    motions[a + at + 1] -= round(constraints[c + INVERSE_MASS_A] * y);
    motions[a + at + 2] -= round(iA * (rnA * normalImpulse + rtA * tangentImpulse));
    motions[b + at] += round(constraints[c + INVERSE_MASS_B] * x);
    motions[b + at + 1] += round(constraints[c + INVERSE_MASS_B] * y);
    motions[b + at + 2] += round(iB * (rnB * normalImpulse + rtB * tangentImpulse));
  }
  infos[info + CONSTRAINT_INFO.BOUNCED] = 1;
}
