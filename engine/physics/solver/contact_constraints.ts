/**
 * Prepares a constraint for each solid contact, and stores its impulses afterwards. The notation is
 * that of `contact_solver.ts`.
 *
 * A constraint measures mass in units of the pair's reduced mass, so that mA + mB = 1. Its impulses
 * are then changes of velocity, and have the same precision for a pebble as for a ship.
 *
 * @module
 */
import { integerRoot } from "../../math/fixed.ts";
import * as manifolds from "../collision/narrow_phase.ts";
import { SMALL_RADIUS, SPECULATIVE_DISTANCE } from "../storage/limits.ts";
import * as numbers from "../storage/numbers.ts";
import { unpack } from "../storage/packed_float.ts";
import type { Scene } from "../storage/scene.ts";
import { BODY, CONTACT, MATERIAL_ONE } from "../storage/tables.ts";
import * as scratch from "./workspace.ts";

// V8 reads an import anew at each use, but folds a module's own constant into the code.
const { manifold } = manifolds;
const { Q16_TO_Q24, round, roundQ30, toWord, UNIT } = numbers;
const { CONSTRAINT, CONSTRAINT_INFO, ELASTIC, MOTION, MOTION_STATUS, POINT } = scratch;
const { STATIC_MOTION, workspace } = scratch;

const { motions, constraints, infos, elastic } = workspace;
const {
  FREE_VELOCITY_X,
  FREE_VELOCITY_Y,
  FREE_ANGULAR_VELOCITY,
  INVERSE_MASS,
  INVERSE_INERTIA,
  CENTER_X,
  CENTER_Y,
} = MOTION;
const {
  NORMAL_X,
  NORMAL_Y,
  INVERSE_MASS_A,
  INVERSE_MASS_B,
  INVERSE_INERTIA_A,
  INVERSE_INERTIA_B,
  MASS_SCALE,
  POINTS,
} = CONSTRAINT;
const { RT_A, RT_B, TANGENT_MASS, TANGENT_IMPULSE } = CONSTRAINT;
const {
  RN_A,
  RN_B,
  NORMAL_MASS,
  NORMAL_IMPULSE,
  SEPARATION,
  BASE_SEPARATION,
  STRIDE: POINT_STRIDE,
} = POINT;

/**
 * massScale = 1 / (1 + softness). Softness grows with the inner radius, to 1/16 at half a metre.
 */
const SOFTEST_RADIUS = UNIT / 2, SOFTNESS = 1 / 16 / SOFTEST_RADIUS;
/** What is static takes the weight of all above it, so its contacts are this much stiffer. */
const STATIC_STIFFENING = 4;
/** mA this far from 1/2, or masses of 9 to 1, is as hard to solve as a small body is. */
const HIGH_MASS_RATIO = 0.4;

/**
 * Adds a constraint for the manifold between two motions, and returns the address of its info.
 * `innerRadius` is the lesser of the dynamic shapes'.
 *
 * The warm start takes the contact's stored impulses out of each body's free velocity, and
 * `integrateVelocities` then applies the difference.
 */
export function addConstraint(
  words: Int32Array,
  contact: number,
  a: number,
  b: number,
  innerRadius: number,
): number {
  const info = workspace.infosEnd,
    c = beginConstraint(contact, a, b, innerRadius, manifold.count);
  const nx = manifold.normalX, ny = manifold.normalY, scale = workspace.impulseUnit;
  const iA = constraints[c + INVERSE_INERTIA_A], iB = constraints[c + INVERSE_INERTIA_B];
  const ax = motions[a + CENTER_X], ay = motions[a + CENTER_Y];
  const bx = motions[b + CENTER_X], by = motions[b + CENTER_Y];
  let normalImpulse = 0, angularImpulseA = 0, angularImpulseB = 0;
  for (let i = 0, point = c + POINTS; i < manifold.count; i++, point += POINT_STRIDE) {
    const x = i === 0 ? manifold.x1 : manifold.x2, y = i === 0 ? manifold.y1 : manifold.y2;
    const separation = i === 0 ? manifold.separation1 : manifold.separation2;
    const crossA = (x - ax) * ny - (y - ay) * nx, crossB = (x - bx) * ny - (y - by) * nx;
    // A circle's r × n is 0, though the rounding of its point leaves a little.
    const rnA = a === STATIC_MOTION || Math.abs(crossA) < 1 ? 0 : toMetres(crossA);
    const rnB = b === STATIC_MOTION || Math.abs(crossB) < 1 ? 0 : toMetres(crossB);
    const impulse = separation > SPECULATIVE_DISTANCE
      ? 0
      : words[contact + CONTACT.NORMAL_IMPULSE_1 + i] * scale;
    constraints[point + RN_A] = rnA;
    constraints[point + RN_B] = rnB;
    constraints[point + NORMAL_MASS] = roundQ30(1 / (1 + iA * rnA * rnA + iB * rnB * rnB));
    constraints[point + NORMAL_IMPULSE] = impulse;
    constraints[point + SEPARATION] = constraints[point + BASE_SEPARATION] = separation *
      Q16_TO_Q24;
    normalImpulse += impulse;
    angularImpulseA += impulse * rnA;
    angularImpulseB += impulse * rnB;
    if (manifold.count === 1 && rnA === 0 && rnB === 0) markCentral(info);
  }

  const first = manifold.count === 1 || manifold.separation1 < manifold.separation2;
  const x = first ? manifold.x1 : manifold.x2, y = first ? manifold.y1 : manifold.y2;
  const rtA = toMetres((x - ax) * nx + (y - ay) * ny),
    rtB = toMetres((x - bx) * nx + (y - by) * ny);
  const tangentImpulse = normalImpulse === 0 ? 0 : words[contact + CONTACT.TANGENT_IMPULSE] * scale;
  constraints[c + RT_A] = rtA;
  constraints[c + RT_B] = rtB;
  constraints[c + TANGENT_MASS] = roundQ30(1 / (1 + iA * rtA * rtA + iB * rtB * rtB));
  constraints[c + TANGENT_IMPULSE] = tangentImpulse;

  const impulseX = normalImpulse * nx - tangentImpulse * ny,
    impulseY = normalImpulse * ny + tangentImpulse * nx;
  const mA = constraints[c + INVERSE_MASS_A], mB = constraints[c + INVERSE_MASS_B];
  motions[a + FREE_VELOCITY_X] += round(mA * impulseX);
  motions[a + FREE_VELOCITY_Y] += round(mA * impulseY);
  motions[a + FREE_ANGULAR_VELOCITY] += round(iA * (angularImpulseA + tangentImpulse * rtA));
  motions[b + FREE_VELOCITY_X] -= round(mB * impulseX);
  motions[b + FREE_VELOCITY_Y] -= round(mB * impulseY);
  motions[b + FREE_ANGULAR_VELOCITY] -= round(iB * (angularImpulseB + tangentImpulse * rtB));
  // A quarter of its inner radius deep in something static, it might be pressed through.
  if ((a === STATIC_MOTION || b === STATIC_MOTION) && 4 * manifold.separation < -innerRadius) {
    motions[a + MOTION.STATUS] = motions[b + MOTION.STATUS] = MOTION_STATUS.MUST_SWEEP;
  }
  return info;
}

/** `addConstraint` for two circles about their centres of mass, which needs no manifold points. */
export function addCircleConstraint(
  words: Int32Array,
  contact: number,
  a: number,
  b: number,
  radiusA: number,
  radiusB: number,
): number {
  const info = workspace.infosEnd,
    c = beginConstraint(contact, a, b, Math.min(radiusA, radiusB), 1);
  const { normalX: nx, normalY: ny, separation } = manifold, scale = workspace.impulseUnit;
  const normalImpulse = separation > SPECULATIVE_DISTANCE
    ? 0
    : words[contact + CONTACT.NORMAL_IMPULSE_1] * scale;
  const tangentImpulse = normalImpulse === 0 ? 0 : words[contact + CONTACT.TANGENT_IMPULSE] * scale;
  const rtA = radiusA * (1 / UNIT), rtB = radiusB * (-1 / UNIT);
  const dwA = constraints[c + INVERSE_INERTIA_A] * rtA,
    dwB = constraints[c + INVERSE_INERTIA_B] * rtB;
  markCentral(info);
  constraints[c + POINTS + RN_A] = constraints[c + POINTS + RN_B] = 0;
  constraints[c + POINTS + NORMAL_IMPULSE] = normalImpulse;
  constraints[c + POINTS + SEPARATION] = constraints[c + POINTS + BASE_SEPARATION] = separation *
    Q16_TO_Q24;
  constraints[c + RT_A] = rtA;
  constraints[c + RT_B] = rtB;
  constraints[c + TANGENT_MASS] = roundQ30(1 / (1 + dwA * rtA + dwB * rtB));
  constraints[c + TANGENT_IMPULSE] = tangentImpulse;

  const impulseX = normalImpulse * nx - tangentImpulse * ny,
    impulseY = normalImpulse * ny + tangentImpulse * nx;
  const mA = constraints[c + INVERSE_MASS_A], mB = constraints[c + INVERSE_MASS_B];
  motions[a + FREE_VELOCITY_X] += round(mA * impulseX);
  motions[a + FREE_VELOCITY_Y] += round(mA * impulseY);
  motions[a + FREE_ANGULAR_VELOCITY] += round(dwA * tangentImpulse);
  motions[b + FREE_VELOCITY_X] -= round(mB * impulseX);
  motions[b + FREE_VELOCITY_Y] -= round(mB * impulseY);
  motions[b + FREE_ANGULAR_VELOCITY] -= round(dwB * tangentImpulse);
  return info;
}

/**
 * Takes a constraint and its info, fills in what does not depend on the points, and returns the
 * constraint's address.
 */
function beginConstraint(
  contact: number,
  a: number,
  b: number,
  innerRadius: number,
  points: number,
): number {
  const { constraintsEnd: c, infosEnd: info } = workspace;
  const inverseMassA = motions[a + INVERSE_MASS], inverseMassB = motions[b + INVERSE_MASS];
  const reducedMass = 1 / (inverseMassA + inverseMassB), mA = roundQ30(inverseMassA * reducedMass);
  const softness = Math.min(innerRadius, SOFTEST_RADIUS) *
    (a === STATIC_MOTION || b === STATIC_MOTION ? SOFTNESS / STATIC_STIFFENING : SOFTNESS);
  workspace.infosEnd = info + CONSTRAINT_INFO.STRIDE;
  infos[info + CONSTRAINT_INFO.A] = a;
  infos[info + CONSTRAINT_INFO.B] = b;
  infos[info + CONSTRAINT_INFO.START] = c;
  infos[info + CONSTRAINT_INFO.END] = workspace.constraintsEnd = c + POINTS +
    points * POINT_STRIDE;
  infos[info + CONSTRAINT_INFO.CONTACT] = contact;
  infos[info + CONSTRAINT_INFO.CENTRAL] = infos[info + CONSTRAINT_INFO.BOUNCED] = 0;
  const highMassRatio = Math.abs(mA - 0.5) > HIGH_MASS_RATIO;
  const loadRadius = highMassRatio ? Math.min(innerRadius, SMALL_RADIUS >> 1) : innerRadius;
  infos[info + CONSTRAINT_INFO.LOAD_RADIUS] =
    loadRadius < SMALL_RADIUS && inverseMassA > 0 && inverseMassB > 0 ? loadRadius : 0;
  constraints[c + NORMAL_X] = manifold.normalX;
  constraints[c + NORMAL_Y] = manifold.normalY;
  constraints[c + INVERSE_MASS_A] = mA;
  constraints[c + INVERSE_MASS_B] = 1 - mA;
  constraints[c + INVERSE_INERTIA_A] = roundQ30(motions[a + INVERSE_INERTIA] * reducedMass);
  constraints[c + INVERSE_INERTIA_B] = roundQ30(motions[b + INVERSE_INERTIA] * reducedMass);
  constraints[c + MASS_SCALE] = roundQ30(1 / (1 + softness));
  if (motions[a + MOTION.STATUS] === MOTION_STATUS.FREE) {
    motions[a + MOTION.STATUS] = MOTION_STATUS.CONSTRAINED;
  }
  if (motions[b + MOTION.STATUS] === MOTION_STATUS.FREE) {
    motions[b + MOTION.STATUS] = MOTION_STATUS.CONSTRAINED;
  }
  return c;
}

function markCentral(info: number): void {
  infos[info + CONSTRAINT_INFO.CENTRAL] = 1;
  workspace.centralCount++;
}

/** A Q16 length as a coefficient. */
function toMetres(length: number): number {
  return round(length) / UNIT;
}

/** The force along a contact's normal in the last step, in Q16 newtons. */
export function contactForce(scene: Scene, contact: number): number {
  const { words, shapes } = scene;
  const a = scene.bodyOf(shapes.find(words[contact + CONTACT.SHAPE_A]));
  const b = scene.bodyOf(shapes.find(words[contact + CONTACT.SHAPE_B]));
  const inverseMass = unpack(words[a + BODY.INVERSE_MASS]) + unpack(words[b + BODY.INVERSE_MASS]);
  const stored = words[contact + CONTACT.NORMAL_IMPULSE_1] +
    words[contact + CONTACT.NORMAL_IMPULSE_2];
  return stored === 0 ? 0 : toWord(stored / 16 * scene.stepRate * scene.baseSubsteps / inverseMass);
}

/** Mixes two shapes' materials for a constraint: μ = √(μA μB), and e = max(eA, eB). */
export function setMaterial(info: number, materialA: number, materialB: number): void {
  const a = materialA & 0xffff, b = materialB & 0xffff;
  const friction = a === b ? a : integerRoot(a * b) | 0;
  constraints[infos[info + CONSTRAINT_INFO.START] + CONSTRAINT.FRICTION] = friction *
    (1 / MATERIAL_ONE);
  if ((materialA | materialB) >> 16 === 0) return;
  elastic[workspace.elasticEnd + ELASTIC.INFO] = info;
  elastic[workspace.elasticEnd + ELASTIC.RESTITUTION] = Math.max(materialA >> 16, materialB >> 16);
  workspace.elasticEnd += ELASTIC.STRIDE;
}

/** Keeps each constraint's impulses in its contact, for the next step to start from. */
export function storeImpulses(words: Int32Array): void {
  const { infosEnd } = workspace, scale = 1 / workspace.impulseUnit;
  let peakLoad = workspace.peakLoad;
  for (let info = 0; info < infosEnd; info += CONSTRAINT_INFO.STRIDE) {
    const c = infos[info + CONSTRAINT_INFO.START],
      contact = infos[info + CONSTRAINT_INFO.CONTACT];
    const second = c + POINTS + POINT_STRIDE,
      loadRadius = infos[info + CONSTRAINT_INFO.LOAD_RADIUS] * Q16_TO_Q24;
    const impulse = second < infos[info + CONSTRAINT_INFO.END]
      ? constraints[second + NORMAL_IMPULSE]
      : 0;
    words[contact + CONTACT.NORMAL_IMPULSE_1] = toWord(
      constraints[c + POINTS + NORMAL_IMPULSE] * scale,
    );
    words[contact + CONTACT.NORMAL_IMPULSE_2] = toWord(impulse * scale);
    words[contact + CONTACT.TANGENT_IMPULSE] = toWord(constraints[c + TANGENT_IMPULSE] * scale);
    if (
      loadRadius > 0 &&
      constraints[c + CONSTRAINT.TOTAL_NORMAL_IMPULSE] > (peakLoad + 1) * loadRadius
    ) {
      peakLoad = toWord(constraints[c + CONSTRAINT.TOTAL_NORMAL_IMPULSE] / loadRadius);
    }
  }
  workspace.peakLoad = peakLoad;
}
