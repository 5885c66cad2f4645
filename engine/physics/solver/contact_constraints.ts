/**
 * Prepares a constraint for each touch, and gives the touch its results afterwards. The notation is
 * that of `contact_solver.ts`.
 *
 * @module
 */
import * as proxyRows from "../collision/proxy.ts";
import * as limits from "../storage/limits.ts";
import * as numbers from "../storage/numbers.ts";
import type { Scene } from "../storage/scene.ts";
import * as tables from "../storage/tables.ts";
import * as rows from "./contact_rows.ts";
import * as crowding from "./crowding.ts";
import * as schedules from "./schedule.ts";
import * as substeps from "./substeps.ts";
import * as scratch from "./workspace.ts";

// V8 reads an import anew at each use, but folds a module's own constant into the code.
const { PROXY, PROXY_IS, proxyAt } = proxyRows;
const { LINEAR_SLOP, MAX_EXTENT, SPECULATIVE_DISTANCE } = limits;
const { ADDRESS_MASK, clamp, toWord, UNIT } = numbers;
const { CONTACT, MATERIAL_ONE, NONE, STORED_IMPULSE_UNIT } = tables;
const { isCrowded, writeRelaxation } = crowding;
const { BIAS_RATE, CONSTRAINT, contactRows, MAX_BIAS_FACTOR, ELASTIC, POINT, SLOT } = rows;
const { schedule } = schedules;
const { levelOf, noteStrain, STRAIN_LIMIT } = substeps;
const { GEOMETRY, keepAwake, MARK, MOTION, MOTION_IS, TOUCH, workspace } = scratch;

const { motions, marks, touches, geometries, previous } = workspace;
const { constraints, slots, elastic } = contactRows, { items, places } = schedule;
const { FREE_VELOCITY_X, FREE_VELOCITY_Y, FREE_ANGULAR_VELOCITY } = MOTION;
const { NORMAL_X, NORMAL_Y, INVERSE_MASS_A, INVERSE_MASS_B, POINTS } = CONSTRAINT;
const { INVERSE_INERTIA_A, INVERSE_INERTIA_B, RT_A, RT_B, TANGENT_MASS, TANGENT_IMPULSE } =
  CONSTRAINT;
const { RN_A, RN_B, NORMAL_IMPULSE, SEPARATION, BASE_SEPARATION, STRIDE: POINT_STRIDE } = POINT;

/** The kinds of constraint, in the order in which they are solved. */
const CENTRAL = 0, ONE_POINT = 1, TWO_POINTS = 2;
/** A touch's `POINTS` when both are near. */
const BOTH_POINTS = 0b11;

/**
 * massScale = 1 / (1 + softness), and a stiffness is the bias factor over the softness. Any stiffer,
 * and a stack rocks for ever, or a limb that is caught in another tears its joint open.
 */
const STIFFNESS = 2, JOINTED_STIFFNESS = 1.5;
/** Where contacts hold back to a fifth, an error spreads so slowly that they must be softer. */
const THRONG = 1 / 5, CROWDED_SOFTENING = 2;
/** What is fixed takes the weight of all above it, so its contacts are this much stiffer. */
const FIXED_STIFFENING = 4;
/** A contact is strained when, without it, one substep would take a body this part of its size. */
const MAX_TRAVEL = 1 / 32;
/** Faces that lie flat may be part of a tower, which buckles long before it sinks in. */
const FLAT_STRAIN = 4;
/** mA this far from 1/2, or masses of 9 to 1, is as hard to solve as a body of this radius is. */
const HIGH_MASS_RATIO = 0.4, HIGH_MASS_RATIO_RADIUS = UNIT / 8;

/** A stored impulse saturates here, so that two can be added as small integers. */
const MAX_STORED = (1 << 29) - 1;

/** What is the same for all the constraints of a level. */
const shared = new class {
  /** The impulse in a substep, for each unit that a contact stores. */
  perStored = 0.5;
  /** The softness, and that of a jointed body's contacts. */
  softness = 0.5;
  jointedSoftness = 0.5;
}();

/** The part of its effective mass that the constraint being made may use. */
const relaxed = new Float64Array(1);

/** Makes the constraints of the islands at one level. */
export function prepareContacts(scene: Scene, level: number): void {
  const { proxies } = scene.broadPhase, { substepRate, touchesEnd } = workspace;
  const biasFactor = Math.min(BIAS_RATE / substepRate, MAX_BIAS_FACTOR);
  shared.perStored = STORED_IMPULSE_UNIT / substepRate;
  shared.softness = biasFactor / STIFFNESS;
  // Finer substeps make no joint stiffer, and so they must not stiffen what pulls against one.
  const fineness = MAX_BIAS_FACTOR / biasFactor;
  shared.jointedSoftness = MAX_BIAS_FACTOR * fineness / JOINTED_STIFFNESS;
  scheduleTouches(level, touchesEnd);
  contactRows.centralEnd = schedule.endOf(CENTRAL) * SLOT.STRIDE;
  contactRows.slotsEnd = schedule.count * SLOT.STRIDE;
  contactRows.elasticEnd = 0;
  // In the order of the touches, which reads memory in a line and scatters only its writes.
  for (let i = 0, { count } = schedule, single = schedule.endOf(ONE_POINT); i < count; i++) {
    const touch = items[i], place = places[i], slot = place * SLOT.STRIDE;
    const c = place * (POINTS + POINT_STRIDE) + Math.max(place - single, 0) * POINT_STRIDE;
    touches[touch + TOUCH.SLOT] = slot;
    prepareConstraint(touch, slot, c);
    prepareSurfaces(proxies, touch, slot, c);
  }
}

function scheduleTouches(level: number, end: number): void {
  schedule.clear();
  for (let next = 0; next < end; next += TOUCH.STRIDE) {
    const touch = next & ADDRESS_MASK, a = touches[touch + TOUCH.A], b = touches[touch + TOUCH.B];
    if (levelOf(a, b) !== level) continue;
    const points = touches[touch + TOUCH.POINTS];
    const isCentral = points === 1 && geometries[touch + GEOMETRY.RN_A] === 0 &&
      geometries[touch + GEOMETRY.RN_B] === 0 && !isCrowded(a, b, MOTION.CROWDING);
    schedule.add(
      touch,
      isCentral ? CENTRAL : points === BOTH_POINTS ? TWO_POINTS : ONE_POINT,
      a,
      b,
    );
  }
  schedule.sort();
}

/**
 * Fills the constraint at `c`. The warm start takes the contact's stored impulses out of each body's
 * free velocity, and `integrateVelocities` then applies the difference.
 */
function prepareConstraint(touch: number, slot: number, c: number): void {
  touch &= ADDRESS_MASK;
  slot &= ADDRESS_MASK;
  c &= ADDRESS_MASK;
  const a = (slots[slot + SLOT.A] = touches[touch + TOUCH.A]) & ADDRESS_MASK;
  const b = (slots[slot + SLOT.B] = touches[touch + TOUCH.B]) & ADDRESS_MASK;
  const old = touches[touch + TOUCH.OLD], { perStored } = shared;
  const reducedMass = 1 / (motions[a + MOTION.INVERSE_MASS] + motions[b + MOTION.INVERSE_MASS]);
  const mA = constraints[c + INVERSE_MASS_A] = motions[a + MOTION.INVERSE_MASS] * reducedMass;
  const mB = constraints[c + INVERSE_MASS_B] = motions[b + MOTION.INVERSE_MASS] * reducedMass;
  const iA = constraints[c + INVERSE_INERTIA_A] = motions[a + MOTION.INVERSE_INERTIA] * reducedMass;
  const iB = constraints[c + INVERSE_INERTIA_B] = motions[b + MOTION.INVERSE_INERTIA] * reducedMass;
  const nx = constraints[c + NORMAL_X] = geometries[touch + GEOMETRY.NORMAL_X];
  const ny = constraints[c + NORMAL_Y] = geometries[touch + GEOMETRY.NORMAL_Y];
  relaxed[0] = 1;
  if (isCrowded(a, b, MOTION.CROWDING)) writeRelaxation(relaxed, 0, a, b, MOTION.CROWDING);
  const relaxation = relaxed[0];
  let point = c + POINTS, normalImpulse = 0, torqueA = 0, torqueB = 0;
  for (let i = 0, left = touches[touch + TOUCH.POINTS]; left !== 0; i++, left >>= 1) {
    if ((left & 1) === 0) continue;
    point &= ADDRESS_MASK;
    const from = touch + (i & 1) * GEOMETRY.POINT_STRIDE,
      separation = geometries[from + GEOMETRY.SEPARATION];
    const rnA = constraints[point + RN_A] = geometries[from + GEOMETRY.RN_A];
    const rnB = constraints[point + RN_B] = geometries[from + GEOMETRY.RN_B];
    const impulse = constraints[point + NORMAL_IMPULSE] =
      old === NONE || separation > SPECULATIVE_DISTANCE
        ? 0
        : previous[old + CONTACT.NORMAL_IMPULSE_1 + i] * perStored;
    constraints[point + POINT.NORMAL_MASS] = relaxation / (1 + iA * rnA * rnA + iB * rnB * rnB);
    constraints[point + SEPARATION] = constraints[point + BASE_SEPARATION] = separation;
    normalImpulse += impulse;
    torqueA += impulse * rnA;
    torqueB += impulse * rnB;
    point += POINT_STRIDE;
  }
  const rtA = constraints[c + RT_A] = geometries[touch + GEOMETRY.RT_A];
  const rtB = constraints[c + RT_B] = geometries[touch + GEOMETRY.RT_B];
  const tangentImpulse = constraints[c + TANGENT_IMPULSE] = normalImpulse === 0
    ? 0
    : previous[old + CONTACT.TANGENT_IMPULSE] * perStored;
  constraints[c + TANGENT_MASS] = relaxation / (1 + iA * rtA * rtA + iB * rtB * rtB);
  const x = normalImpulse * nx - tangentImpulse * ny, y = normalImpulse * ny + tangentImpulse * nx;
  motions[a + FREE_VELOCITY_X] += mA * x;
  motions[a + FREE_VELOCITY_Y] += mA * y;
  motions[a + FREE_ANGULAR_VELOCITY] += iA * (torqueA + tangentImpulse * rtA);
  motions[b + FREE_VELOCITY_X] -= mB * x;
  motions[b + FREE_VELOCITY_Y] -= mB * y;
  motions[b + FREE_ANGULAR_VELOCITY] -= iB * (torqueB + tangentImpulse * rtB);
  slots[slot + SLOT.START] = c;
  slots[slot + SLOT.END] = point;
}

/** What follows from the two shapes: softness, μ = √(μA μB), and e = max(eA, eB). */
function prepareSurfaces(proxies: Int32Array, touch: number, slot: number, c: number): void {
  touch &= ADDRESS_MASK;
  c &= ADDRESS_MASK;
  const proxyA = proxyAt(touches[touch + TOUCH.SHAPE_A]),
    proxyB = proxyAt(touches[touch + TOUCH.SHAPE_B]);
  const flagsA = proxies[proxyA + PROXY.FLAGS], flagsB = proxies[proxyB + PROXY.FLAGS];
  const a = touches[touch + TOUCH.A], b = touches[touch + TOUCH.B];
  // What is not dynamic counts as large, so that the strain is judged by the other shape.
  touches[touch + TOUCH.RADIUS] = Math.min(
    flagsA & PROXY_IS.DYNAMIC ? proxies[proxyA + PROXY.INNER_RADIUS] : MAX_EXTENT,
    flagsB & PROXY_IS.DYNAMIC ? proxies[proxyB + PROXY.INNER_RADIUS] : MAX_EXTENT,
  );
  const isJointed = ((marks[a + MARK.FLAGS] | marks[b + MARK.FLAGS]) & MOTION_IS.JOINTED) !== 0;
  const softness = isJointed
    ? shared.jointedSoftness
    : shared.softness * (relaxed[0] < THRONG ? CROWDED_SOFTENING : 1);
  constraints[c + CONSTRAINT.MASS_SCALE] = 1 /
    (1 + (flagsA & flagsB & PROXY_IS.DYNAMIC ? softness : softness * (1 / FIXED_STIFFENING)));

  const materialA = proxies[proxyA + PROXY.MATERIAL], materialB = proxies[proxyB + PROXY.MATERIAL];
  const frictionA = materialA & 0xffff, frictionB = materialB & 0xffff;
  const surfaceSpeed = proxies[proxyA + PROXY.SURFACE_SPEED] +
    proxies[proxyB + PROXY.SURFACE_SPEED];
  constraints[c + CONSTRAINT.FRICTION] =
    (frictionA === frictionB ? frictionA : Math.sqrt(frictionA * frictionB)) * (1 / MATERIAL_ONE);
  constraints[c + CONSTRAINT.SURFACE_SPEED] = surfaceSpeed;
  if (surfaceSpeed !== 0) keepAwake(a, b);
  const reports = ((flagsA | flagsB) & PROXY_IS.REPORTING) !== 0;
  touches[touch + TOUCH.TOUCHED] = 0;
  touches[touch + TOUCH.SPEED_1] = reports ? approachSpeed(slot, 0) : 0;
  touches[touch + TOUCH.SPEED_2] = reports ? approachSpeed(slot, 1) : 0;
  if ((materialA | materialB) >> 16 === 0) return;
  const at = contactRows.elasticEnd;
  elastic[at + ELASTIC.SLOT] = slot;
  elastic[at + ELASTIC.TOUCH] = touch;
  elastic[at + ELASTIC.RESTITUTION] = Math.max(materialA >> 16, materialB >> 16);
  contactRows.elasticEnd = at + ELASTIC.STRIDE;
}

/** How fast a constraint's first or second point is closing, or 0 if it has no such point. */
function approachSpeed(slot: number, index: number): number {
  const a = slots[slot + SLOT.A], b = slots[slot + SLOT.B], c = slots[slot + SLOT.START];
  const point = c + POINTS + index * POINT_STRIDE;
  if (point === slots[slot + SLOT.END]) return 0;
  return toWord(
    constraints[c + NORMAL_X] * (motions[a + MOTION.VELOCITY_X] - motions[b + MOTION.VELOCITY_X]) +
      constraints[c + NORMAL_Y] *
        (motions[a + MOTION.VELOCITY_Y] - motions[b + MOTION.VELOCITY_Y]) +
      constraints[point + RN_A] * motions[a + MOTION.ANGULAR_VELOCITY] -
      constraints[point + RN_B] * motions[b + MOTION.ANGULAR_VELOCITY],
  );
}

/** Tells each touch whether it touched, and the impulses for the next step to start from. */
export function finishContacts(level: number): void {
  const toStored = workspace.substepRate / STORED_IMPULSE_UNIT;
  const toStrain = STRAIN_LIMIT / MAX_TRAVEL / toStored / workspace.substepRate;
  for (let next = 0, end = workspace.touchesEnd; next < end; next += TOUCH.STRIDE) {
    const touch = next & ADDRESS_MASK;
    if (levelOf(touches[touch + TOUCH.A], touches[touch + TOUCH.B]) !== level) continue;
    const slot = touches[touch + TOUCH.SLOT] & ADDRESS_MASK,
      c = slots[slot + SLOT.START] & ADDRESS_MASK;
    const first = c + POINTS, last = slots[slot + SLOT.END] - POINT_STRIDE & ADDRESS_MASK;
    const points = touches[touch + TOUCH.POINTS], old = touches[touch + TOUCH.OLD];
    const impulse1 = points & 1
      ? clamp(constraints[first + NORMAL_IMPULSE] * toStored, 0, MAX_STORED) | 0
      : 0;
    const impulse2 = points & 2
      ? clamp(constraints[last + NORMAL_IMPULSE] * toStored, 0, MAX_STORED) | 0
      : 0;
    touches[touch + TOUCH.NORMAL_IMPULSE_1] = impulse1;
    touches[touch + TOUCH.NORMAL_IMPULSE_2] = impulse2;
    touches[touch + TOUCH.TANGENT_IMPULSE] = clamp(
      constraints[c + TANGENT_IMPULSE] * toStored,
      -MAX_STORED,
      MAX_STORED,
    );
    if (
      constraints[first + SEPARATION] <= LINEAR_SLOP ||
      constraints[last + SEPARATION] <= LINEAR_SLOP ||
      constraints[first + BASE_SEPARATION] <= LINEAR_SLOP ||
      constraints[last + BASE_SEPARATION] <= LINEAR_SLOP
    ) touches[touch + TOUCH.TOUCHED] = 1;
    const isClosing = (touches[touch + TOUCH.SPEED_1] | touches[touch + TOUCH.SPEED_2]) !== 0;
    touches[touch + TOUCH.IMPACT_SPEED] = isClosing ? impactSpeed(touch, slot) : 0;

    const mA = constraints[c + INVERSE_MASS_A];
    if (old === NONE || mA === 0 || constraints[c + INVERSE_MASS_B] === 0) continue;
    // A load lasts from one step to the next. A blow is over before finer substeps could come.
    const load = Math.min(
      impulse1 + impulse2,
      previous[old + CONTACT.NORMAL_IMPULSE_1] + previous[old + CONTACT.NORMAL_IMPULSE_2],
    );
    const radius = Math.min(
      touches[touch + TOUCH.RADIUS],
      Math.abs(mA - 0.5) > HIGH_MASS_RATIO ? HIGH_MASS_RATIO_RADIUS : MAX_EXTENT,
    );
    noteStrain(
      slots[slot + SLOT.A],
      slots[slot + SLOT.B],
      clamp(load * (points === BOTH_POINTS ? FLAT_STRAIN : 1) * toStrain / radius, 0, MAX_STORED) |
        0,
    );
  }
}

/** The greatest approach speed of which this step took more than half, so an impact counts once. */
function impactSpeed(touch: number, slot: number): number {
  let fastest = 0;
  for (let i = 0; i < 2; i++) {
    const speed = touches[touch + TOUCH.SPEED_1 + i];
    if (speed > fastest && approachSpeed(slot, i) < speed >> 1) fastest = speed;
  }
  return fastest;
}
