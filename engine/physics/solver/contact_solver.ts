/**
 * The contact solver: sequential impulses in Erin Catto's soft step, as in Box2D 3. In each substep
 * of h seconds, `solveContacts` acts as a stiff, heavily damped spring against overlap, the bodies
 * move, `relaxContacts` takes back the velocity that the spring added, and `solveFriction` follows.
 * Most of a busy step is spent in these loops.
 *
 * The notation is Box2D's. m and i are inverse mass and inertia, w is angular velocity, s
 * separation, λ the accumulated impulse, and rn = r × n. At a point,
 *
 *   vn = n · (vB − vA) + rnB wB − rnA wA
 *
 * and a change Δλ is applied as
 *
 *   vA −= mA Δλ n,  wA −= iA rnA Δλ,  vB += mB Δλ n,  wB += iB rnB Δλ
 *
 * Masses are scaled so that mA + mB = 1. So a first point's Δλ adds just Δλ to the linear part of
 * the second's vn, and the linear velocities are written once for both.
 *
 * Each loop's body is one long chain of arithmetic, so its speed is set by how many constraints the
 * processor can work on at once. That is why the loops are short, and why neighbours in the
 * schedule share no body. They call nothing, since a compiler that saw a loop idle
 * would not inline the calls, and `(x + |x|) / 2` is max(x, 0) with no branch to mispredict.
 *
 * @module
 */
import * as numbers from "../storage/numbers.ts";
import * as rows from "./contact_rows.ts";
import * as scratch from "./workspace.ts";

// V8 reads an import anew at each use, but folds a module's own constant into the code.
const { ADDRESS_MASK, UNIT } = numbers;
const { BIAS_RATE, CONSTRAINT, contactRows, MAX_BIAS_FACTOR, POINT, SLOT } = rows;
const { MOTION, workspace } = scratch;

const { motions } = workspace, { constraints, slots } = contactRows;
const { VELOCITY_X, VELOCITY_Y, ANGULAR_VELOCITY, DELTA_X, DELTA_Y, DELTA_ANGLE } = MOTION;
const { NORMAL_X, NORMAL_Y, INVERSE_MASS_A, INVERSE_MASS_B, INVERSE_INERTIA_A } = CONSTRAINT;
const { INVERSE_INERTIA_B, MASS_SCALE, FRICTION, SURFACE_SPEED, POINTS } = CONSTRAINT;
const { RT_A, RT_B, TANGENT_MASS, TANGENT_IMPULSE, MAX_FRICTION } = CONSTRAINT;
const { RN_A, RN_B, NORMAL_MASS, NORMAL_IMPULSE, SEPARATION, BASE_SEPARATION } = POINT;
const { STRIDE: POINT_STRIDE } = POINT;
const { A, B, START, END, STRIDE: SLOT_STRIDE } = SLOT;

/** Overlap is undone no faster than this. */
const MAX_PUSH_SPEED = 3 * UNIT;

/**
 * The biased pass. A speculative contact may close its separation and no more, and overlap is soft:
 *
 *   s > 0:  λ′ = max(0, λ − normalMass (vn + s / h))
 *   s ≤ 0:  λ′ = max(0, massScale (λ − normalMass (vn + biasRate s)))
 *
 * The second is Box2D's, with its impulseScale written as 1 − massScale.
 */
export function solveContacts(substepRate: number): void {
  const { centralEnd, slotsEnd } = contactRows;
  const biasRate = Math.min(BIAS_RATE, MAX_BIAS_FACTOR * substepRate),
    deepest = -MAX_PUSH_SPEED / biasRate;
  solveCentral(centralEnd, substepRate);
  for (let next = centralEnd; next < slotsEnd; next += SLOT_STRIDE) {
    const slot = next & ADDRESS_MASK, a = slots[slot + A] & ADDRESS_MASK;
    const b = slots[slot + B] & ADDRESS_MASK;
    const c = slots[slot + START] & ADDRESS_MASK, end = slots[slot + END];
    const nx = constraints[c + NORMAL_X],
      ny = constraints[c + NORMAL_Y],
      massScale = constraints[c + MASS_SCALE];
    const iA = constraints[c + INVERSE_INERTIA_A], iB = constraints[c + INVERSE_INERTIA_B];
    const vax = motions[a + VELOCITY_X], vay = motions[a + VELOCITY_Y];
    const vbx = motions[b + VELOCITY_X], vby = motions[b + VELOCITY_Y];
    let wA = motions[a + ANGULAR_VELOCITY], wB = motions[b + ANGULAR_VELOCITY], totalDelta = 0;
    const linearVn = nx * (vbx - vax) + ny * (vby - vay);
    for (let at = c + POINTS; at < end; at += POINT_STRIDE) {
      const point = at & ADDRESS_MASK,
        rnA = constraints[point + RN_A],
        rnB = constraints[point + RN_B];
      const s = constraints[point + SEPARATION],
        old = constraints[point + NORMAL_IMPULSE],
        normalMass = constraints[point + NORMAL_MASS];
      const vn = linearVn + totalDelta + (rnB * wB - rnA * wA);
      const unclamped = s > 0 ? old - normalMass * (vn + s * substepRate) : massScale *
        (old -
          normalMass * (vn + biasRate * (s < deepest ? deepest : s)));
      const impulse = (unclamped + Math.abs(unclamped)) * 0.5,
        delta = impulse - old;
      constraints[point + NORMAL_IMPULSE] = impulse;
      totalDelta += delta;
      wA -= iA * rnA * delta;
      wB += iB * rnB * delta;
    }
    const mA = constraints[c + INVERSE_MASS_A], mB = constraints[c + INVERSE_MASS_B];
    motions[a + VELOCITY_X] = vax - mA * nx * totalDelta;
    motions[a + VELOCITY_Y] = vay - mA * ny * totalDelta;
    motions[a + ANGULAR_VELOCITY] = wA;
    motions[b + VELOCITY_X] = vbx + mB * nx * totalDelta;
    motions[b + VELOCITY_Y] = vby + mB * ny * totalDelta;
    motions[b + ANGULAR_VELOCITY] = wB;
  }
}

/** `solveContacts` for central contacts, where rn = 0 and so normalMass = 1. */
function solveCentral(end: number, substepRate: number): void {
  const biasRate = Math.min(BIAS_RATE, MAX_BIAS_FACTOR * substepRate),
    deepest = -MAX_PUSH_SPEED / biasRate;
  for (let next = 0; next < end; next += SLOT_STRIDE) {
    const slot = next & ADDRESS_MASK, a = slots[slot + A] & ADDRESS_MASK;
    const b = slots[slot + B] & ADDRESS_MASK;
    const c = slots[slot + START] & ADDRESS_MASK;
    const nx = constraints[c + NORMAL_X], ny = constraints[c + NORMAL_Y];
    const s = constraints[c + POINTS + SEPARATION], old = constraints[c + POINTS + NORMAL_IMPULSE];
    const vax = motions[a + VELOCITY_X], vay = motions[a + VELOCITY_Y];
    const vbx = motions[b + VELOCITY_X], vby = motions[b + VELOCITY_Y];
    const vn = nx * (vbx - vax) + ny * (vby - vay);
    const unclamped = s > 0 ? old - s * substepRate - vn : constraints[c + MASS_SCALE] *
      (old - biasRate * (s < deepest ? deepest : s) - vn);
    const impulse = (unclamped + Math.abs(unclamped)) * 0.5, delta = impulse - old;
    const deltaA = constraints[c + INVERSE_MASS_A] * delta,
      deltaB = constraints[c + INVERSE_MASS_B] * delta;
    constraints[c + POINTS + NORMAL_IMPULSE] = impulse;
    motions[a + VELOCITY_X] = vax - deltaA * nx;
    motions[a + VELOCITY_Y] = vay - deltaA * ny;
    motions[b + VELOCITY_X] = vbx + deltaB * nx;
    motions[b + VELOCITY_Y] = vby + deltaB * ny;
  }
}

/**
 * Updates each separation from how far the bodies have moved, and solves rigidly, with no bias:
 *
 *   s = s₀ + n · (ΔxB − ΔxA) + rnB ΔθB − rnA ΔθA
 *   λ′ = max(0, λ − normalMass (vn + max(s, 0) / h))
 *
 * A point that has not met yet keeps its velocity, so that it has all of it to bounce with.
 */
export function relaxContacts(substepRate: number): void {
  const { centralEnd, slotsEnd } = contactRows;
  relaxCentral(centralEnd, substepRate);
  for (let next = centralEnd; next < slotsEnd; next += SLOT_STRIDE) {
    const slot = next & ADDRESS_MASK, a = slots[slot + A] & ADDRESS_MASK;
    const b = slots[slot + B] & ADDRESS_MASK, c = slots[slot + START] & ADDRESS_MASK;
    const nx = constraints[c + NORMAL_X], ny = constraints[c + NORMAL_Y];
    const iA = constraints[c + INVERSE_INERTIA_A], iB = constraints[c + INVERSE_INERTIA_B];
    const angleA = motions[a + DELTA_ANGLE], angleB = motions[b + DELTA_ANGLE];
    const linearSeparation = nx * (motions[b + DELTA_X] - motions[a + DELTA_X]) +
      ny * (motions[b + DELTA_Y] - motions[a + DELTA_Y]);
    const vax = motions[a + VELOCITY_X], vay = motions[a + VELOCITY_Y];
    const vbx = motions[b + VELOCITY_X], vby = motions[b + VELOCITY_Y];
    const linearVn = nx * (vbx - vax) + ny * (vby - vay);
    let wA = motions[a + ANGULAR_VELOCITY], wB = motions[b + ANGULAR_VELOCITY];
    let totalDelta = 0, totalImpulse = 0;
    for (let at = c + POINTS, end = slots[slot + END]; at < end; at += POINT_STRIDE) {
      const point = at & ADDRESS_MASK,
        rnA = constraints[point + RN_A],
        rnB = constraints[point + RN_B];
      const s = constraints[point + SEPARATION] = constraints[point + BASE_SEPARATION] +
        linearSeparation + rnB * angleB - rnA * angleA;
      const old = constraints[point + NORMAL_IMPULSE];
      if (old === 0 && s > 0) continue;
      const vn = linearVn + (s + Math.abs(s)) * 0.5 * substepRate + totalDelta +
        (rnB * wB - rnA * wA);
      const unclamped = old - constraints[point + NORMAL_MASS] * vn;
      const impulse = constraints[point + NORMAL_IMPULSE] = (unclamped + Math.abs(unclamped)) * 0.5;
      const delta = impulse - old;
      totalDelta += delta;
      totalImpulse += impulse;
      wA -= iA * rnA * delta;
      wB += iB * rnB * delta;
    }
    constraints[c + MAX_FRICTION] = constraints[c + FRICTION] * totalImpulse;
    const deltaA = constraints[c + INVERSE_MASS_A] * totalDelta,
      deltaB = constraints[c + INVERSE_MASS_B] * totalDelta;
    motions[a + VELOCITY_X] = vax - deltaA * nx;
    motions[a + VELOCITY_Y] = vay - deltaA * ny;
    motions[a + ANGULAR_VELOCITY] = wA;
    motions[b + VELOCITY_X] = vbx + deltaB * nx;
    motions[b + VELOCITY_Y] = vby + deltaB * ny;
    motions[b + ANGULAR_VELOCITY] = wB;
  }
}

/** `relaxContacts` and `solveFriction` for central contacts, in which neither disturbs the other. */
function relaxCentral(end: number, substepRate: number): void {
  for (let next = 0; next < end; next += SLOT_STRIDE) {
    const slot = next & ADDRESS_MASK, a = slots[slot + A] & ADDRESS_MASK;
    const b = slots[slot + B] & ADDRESS_MASK, c = slots[slot + START] & ADDRESS_MASK;
    const nx = constraints[c + NORMAL_X], ny = constraints[c + NORMAL_Y];
    const s = constraints[c + POINTS + SEPARATION] = constraints[c + POINTS + BASE_SEPARATION] +
      (nx * (motions[b + DELTA_X] - motions[a + DELTA_X]) +
        ny * (motions[b + DELTA_Y] - motions[a + DELTA_Y]));
    const old = constraints[c + POINTS + NORMAL_IMPULSE],
      oldTangent = constraints[c + TANGENT_IMPULSE];
    const isApart = old === 0 && s > 0;
    if (isApart && oldTangent === 0) continue;
    const vax = motions[a + VELOCITY_X],
      vay = motions[a + VELOCITY_Y],
      wA = motions[a + ANGULAR_VELOCITY];
    const vbx = motions[b + VELOCITY_X],
      vby = motions[b + VELOCITY_Y],
      wB = motions[b + ANGULAR_VELOCITY];
    const rtA = constraints[c + RT_A], rtB = constraints[c + RT_B], vx = vbx - vax, vy = vby - vay;
    const normal = old - (nx * vx + ny * vy) - (s + Math.abs(s)) * 0.5 * substepRate;
    const tangent = oldTangent -
      constraints[c + TANGENT_MASS] *
        (nx * vy - ny * vx + constraints[c + SURFACE_SPEED] + (rtB * wB - rtA * wA));
    const impulse = constraints[c + POINTS + NORMAL_IMPULSE] = isApart
      ? 0
      : (normal + Math.abs(normal)) * 0.5;
    const most = constraints[c + FRICTION] * impulse;
    const friction = constraints[c + TANGENT_IMPULSE] =
      (Math.abs(tangent + most) - Math.abs(tangent - most)) * 0.5;
    const push = impulse - old, slide = friction - oldTangent;
    const x = nx * push - ny * slide, y = ny * push + nx * slide;
    const mA = constraints[c + INVERSE_MASS_A], mB = constraints[c + INVERSE_MASS_B];
    motions[a + VELOCITY_X] = vax - mA * x;
    motions[a + VELOCITY_Y] = vay - mA * y;
    motions[a + ANGULAR_VELOCITY] = wA - constraints[c + INVERSE_INERTIA_A] * rtA * slide;
    motions[b + VELOCITY_X] = vbx + mB * x;
    motions[b + VELOCITY_Y] = vby + mB * y;
    motions[b + ANGULAR_VELOCITY] = wB + constraints[c + INVERSE_INERTIA_B] * rtB * slide;
  }
}

/**
 * Coulomb friction, with one tangent impulse for each contact. It waits until all are relaxed, or
 * a block that rests on two would chatter between them and creep.
 *
 *   vt = t · (vB − vA) + rtB wB − rtA wA + surfaceSpeed
 *   λt′ = clamp(λt − tangentMass vt, ±μ Σλ)
 */
export function solveFriction(): void {
  for (
    let next = contactRows.centralEnd, end = contactRows.slotsEnd;
    next < end;
    next += SLOT_STRIDE
  ) {
    const slot = next & ADDRESS_MASK, c = slots[slot + START] & ADDRESS_MASK;
    const old = constraints[c + TANGENT_IMPULSE], most = constraints[c + MAX_FRICTION];
    if (most === 0 && old === 0) continue;
    const a = slots[slot + A] & ADDRESS_MASK, b = slots[slot + B] & ADDRESS_MASK;
    const nx = constraints[c + NORMAL_X], ny = constraints[c + NORMAL_Y];
    const rtA = constraints[c + RT_A], rtB = constraints[c + RT_B];
    const vax = motions[a + VELOCITY_X],
      vay = motions[a + VELOCITY_Y],
      wA = motions[a + ANGULAR_VELOCITY];
    const vbx = motions[b + VELOCITY_X],
      vby = motions[b + VELOCITY_Y],
      wB = motions[b + ANGULAR_VELOCITY];
    const vt = nx * (vby - vay) - ny * (vbx - vax) + constraints[c + SURFACE_SPEED] +
      (rtB * wB - rtA * wA);
    const unclamped = old - constraints[c + TANGENT_MASS] * vt;
    // (|x + f| − |x − f|) / 2 clamps x to ±f with no branch.
    const impulse = constraints[c + TANGENT_IMPULSE] =
      (Math.abs(unclamped + most) - Math.abs(unclamped - most)) * 0.5;
    const delta = impulse - old;
    const deltaA = constraints[c + INVERSE_MASS_A] * delta,
      deltaB = constraints[c + INVERSE_MASS_B] * delta;
    motions[a + VELOCITY_X] = vax + deltaA * ny;
    motions[a + VELOCITY_Y] = vay - deltaA * nx;
    motions[a + ANGULAR_VELOCITY] = wA - constraints[c + INVERSE_INERTIA_A] * rtA * delta;
    motions[b + VELOCITY_X] = vbx - deltaB * ny;
    motions[b + VELOCITY_Y] = vby + deltaB * nx;
    motions[b + ANGULAR_VELOCITY] = wB + constraints[c + INVERSE_INERTIA_B] * rtB * delta;
  }
}
