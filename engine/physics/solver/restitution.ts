/**
 * Restitution. In each substep, before the solver can slow them, elastic contacts that are about
 * to close fast enough bounce. Each body's earliest impact goes first, and impacts that come
 * together are solved together. That keeps momentum, and with a restitution of 1 energy too.
 *
 * An impact comes partway through its substep, at time t, while the substep moves a body with one
 * velocity. So the body is also moved back by t Δv, and ends where the two legs would take it.
 *
 * @module
 */
import { SWEEP_END } from "../collision/time_of_impact.ts";
import { LINEAR_SLOP, MAX_CONTACTS } from "../storage/limits.ts";
import { MATERIAL_ONE } from "../storage/tables.ts";
import * as rows from "./contact_rows.ts";
import * as scratch from "./workspace.ts";

// V8 reads an import anew at each use, but folds a module's own constant into the code.
const { CONSTRAINT, contactRows, ELASTIC, POINT, SLOT } = rows;
const { MARK, MOTION, MOTION_IS, TOUCH, workspace } = scratch;

const { motions, marks, touches } = workspace, { constraints, slots, elastic } = contactRows;
const { VELOCITY_X, VELOCITY_Y, ANGULAR_VELOCITY, DELTA_X, DELTA_Y, DELTA_ANGLE } = MOTION;
const { FREE_VELOCITY_X, KICK_X } = MOTION;
const { NORMAL_X, NORMAL_Y, POINTS } = CONSTRAINT;
const { RN_A, RN_B, SEPARATION, STRIDE: POINT_STRIDE } = POINT;
const { A, B, START, END } = SLOT;

/** One impact can cause another. The solver takes what is left after this many rounds. */
const MAX_ROUNDS = 8;
/** Impacts that come together are iterated at most this often. */
const MAX_ITERATIONS = 16;
/** Points that are no more than this apart in closing hit together: 0.5 mm. */
const TOGETHER = LINEAR_SLOP / 4;

/** A point that is about to hit. */
const IMPACT = {
  /** The address of its `ELASTIC`, and of its `POINT`. */
  ELASTIC: 0,
  POINT: 1,
  /** When, as a part of the substep. */
  TIME: 2,
  /** What its normal velocity gains in the rest of the substep, which is no part of the impact. */
  LATE_SPEED: 3,
  IMPULSE: 4,
  STRIDE: 5,
} as const;

const impacts = new Float64Array(2 * MAX_CONTACTS * IMPACT.STRIDE);
/** What `push` takes and `measure` gives, which as an argument or a result would be boxed. */
const exchange = new class {
  normal = 0.5;
  tangent = 0.5;
}();

/** Bounces every elastic contact that would close in this substep at over `threshold`. */
export function applyRestitution(threshold: number): void {
  let round = 0;
  for (; round < MAX_ROUNDS; round++) {
    const end = keepEarliest(findImpacts(threshold));
    if (end === 0) break;
    for (let i = 0; i < MAX_ITERATIONS && compress(end); i++);
    for (let at = 0; at < end; at += IMPACT.STRIDE) rebound(at);
    for (let at = 0; at < contactRows.elasticEnd; at += ELASTIC.STRIDE) {
      updateSeparations(elastic[at + ELASTIC.SLOT]);
    }
  }
  for (let slot = 0; round > 0 && slot < contactRows.slotsEnd; slot += SLOT.STRIDE) {
    updateSeparations(slot);
  }
}

/** Lists the points that are about to hit, and gives each body the time of its first. */
function findImpacts(threshold: number): number {
  const rate = workspace.substepRate;
  let end = 0;
  for (let at = 0; at < contactRows.elasticEnd; at += ELASTIC.STRIDE) {
    const slot = elastic[at + ELASTIC.SLOT], a = slots[slot + A], b = slots[slot + B];
    for (
      let point = slots[slot + START] + POINTS;
      point < slots[slot + END];
      point += POINT_STRIDE
    ) {
      measure(slot, point, VELOCITY_X);
      const vn = exchange.normal, s = constraints[point + SEPARATION];
      if (vn >= -1 || s * rate + vn > 0) continue;
      // The substep began by adding the kick, and the warm start that lies above the free velocity.
      measure(slot, point, KICK_X);
      const kick = exchange.normal, time = s > 0 ? s * rate / -vn : 0;
      measure(slot, point, FREE_VELOCITY_X);
      const late = (kick + vn - exchange.normal) * (1 - time);
      if (vn - late >= -threshold - 1) continue;
      impacts[end + IMPACT.ELASTIC] = at;
      impacts[end + IMPACT.POINT] = point;
      impacts[end + IMPACT.TIME] = time;
      impacts[end + IMPACT.LATE_SPEED] = late;
      impacts[end + IMPACT.IMPULSE] = 0;
      marks[a + MARK.BOUNCE_TIME] = marks[b + MARK.BOUNCE_TIME] = SWEEP_END;
      end += IMPACT.STRIDE;
    }
  }
  for (let at = 0; at < end; at += IMPACT.STRIDE) {
    const slot = slotOf(at), time = impacts[at + IMPACT.TIME] * SWEEP_END | 0;
    for (let side: number = A; side <= B; side++) {
      const m = slots[slot + side];
      if (marks[m + MARK.FLAGS] & MOTION_IS.DYNAMIC) {
        marks[m + MARK.BOUNCE_TIME] = Math.min(marks[m + MARK.BOUNCE_TIME], time);
      }
    }
  }
  return end;
}

/** Drops the impacts before which one of their bodies has another. */
function keepEarliest(end: number): number {
  let kept = 0;
  for (let at = 0; at < end; at += IMPACT.STRIDE) {
    const slot = slotOf(at), time = impacts[at + IMPACT.TIME];
    const first = Math.min(
      marks[slots[slot + A] + MARK.BOUNCE_TIME],
      marks[slots[slot + B] + MARK.BOUNCE_TIME],
    ) / SWEEP_END;
    if (
      (time - first) * constraints[(impacts[at + IMPACT.POINT] | 0) + SEPARATION] > TOGETHER * time
    ) continue;
    for (let i = 0; i < IMPACT.STRIDE; i++) impacts[kept + i] = impacts[at + i];
    kept += IMPACT.STRIDE;
  }
  return kept;
}

function slotOf(impact: number): number {
  return elastic[(impacts[impact + IMPACT.ELASTIC] | 0) + ELASTIC.SLOT];
}

/** One iteration toward the impulses that stop all the impacts. Returns whether any changed. */
function compress(end: number): boolean {
  let changed = false;
  for (let at = 0; at < end; at += IMPACT.STRIDE) {
    const point = impacts[at + IMPACT.POINT] | 0, old = impacts[at + IMPACT.IMPULSE];
    measure(slotOf(at), point, VELOCITY_X);
    const vn = exchange.normal - impacts[at + IMPACT.LATE_SPEED];
    const impulse = Math.max(old - constraints[point + POINT.NORMAL_MASS] * vn, 0);
    // An island that has converged must stay as it is while others go on.
    if (Math.abs(impulse - old) < 1 / 16) continue;
    impacts[at + IMPACT.IMPULSE] = impulse;
    exchange.normal = impulse - old;
    exchange.tangent = 0;
    push(at);
    changed = true;
  }
  return changed;
}

/**
 * Poisson's law, which gives back e times the impulse λ that stopped a point, and then the friction
 * that both allow:
 *
 *   λt = clamp(−tangentMass vt, ±μ (1 + e) λ)
 */
function rebound(at: number): void {
  const entry = impacts[at + IMPACT.ELASTIC] | 0, slot = slotOf(at), c = slots[slot + START];
  const impulse = impacts[at + IMPACT.IMPULSE],
    restitution = elastic[entry + ELASTIC.RESTITUTION] / MATERIAL_ONE;
  exchange.normal = restitution * impulse;
  exchange.tangent = 0;
  push(at);
  measure(slot, impacts[at + IMPACT.POINT] | 0, VELOCITY_X);
  const maxFriction = constraints[c + CONSTRAINT.FRICTION] * (1 + restitution) * impulse;
  const sticking = -constraints[c + CONSTRAINT.TANGENT_MASS] *
    (exchange.tangent + constraints[c + CONSTRAINT.SURFACE_SPEED]);
  exchange.normal = 0;
  exchange.tangent = Math.min(Math.max(sticking, -maxFriction), maxFriction);
  push(at);
  touches[elastic[entry + ELASTIC.TOUCH] + TOUCH.TOUCHED] = 1;
}

/** Gives B's velocity against A's at a point, from the three words of a motion at `field`. */
function measure(slot: number, point: number, field: number): void {
  const a = slots[slot + A] + field, b = slots[slot + B] + field, c = slots[slot + START];
  const nx = constraints[c + NORMAL_X], ny = constraints[c + NORMAL_Y];
  const x = motions[b + VELOCITY_X] - motions[a + VELOCITY_X],
    y = motions[b + VELOCITY_Y] - motions[a + VELOCITY_Y];
  const wA = motions[a + ANGULAR_VELOCITY], wB = motions[b + ANGULAR_VELOCITY];
  exchange.normal = nx * x + ny * y + constraints[point + RN_B] * wB -
    constraints[point + RN_A] * wA;
  exchange.tangent = nx * y - ny * x + constraints[c + CONSTRAINT.RT_B] * wB -
    constraints[c + CONSTRAINT.RT_A] * wA;
}

/** Applies an impulse at an impact. The free velocity changes too, or the warm start would repeat it. */
function push(at: number): void {
  const slot = slotOf(at), c = slots[slot + START], point = impacts[at + IMPACT.POINT] | 0;
  const { normal, tangent } = exchange, time = impacts[at + IMPACT.TIME] / workspace.substepRate;
  const nx = constraints[c + NORMAL_X], ny = constraints[c + NORMAL_Y];
  for (let side = 0, sign = -1; side < 2; side++, sign = 1) {
    const m = slots[slot + A + side],
      inverseMass = sign * constraints[c + CONSTRAINT.INVERSE_MASS_A + side];
    const dx = inverseMass * (normal * nx - tangent * ny),
      dy = inverseMass * (normal * ny + tangent * nx);
    const dw = sign * constraints[c + CONSTRAINT.INVERSE_INERTIA_A + side] *
      (constraints[point + RN_A + side] * normal +
        constraints[c + CONSTRAINT.RT_A + side] * tangent);
    for (let v = m + VELOCITY_X; v <= m + FREE_VELOCITY_X; v += FREE_VELOCITY_X - VELOCITY_X) {
      motions[v] += dx;
      motions[v + 1] += dy;
      motions[v + 2] += dw;
    }
    motions[m + DELTA_X] -= time * dx;
    motions[m + DELTA_Y] -= time * dy;
    motions[m + DELTA_ANGLE] -= time * dw;
  }
}

/** To the bit as `relaxContacts` does, so that an island in which nothing bounced is not changed. */
function updateSeparations(slot: number): void {
  const a = slots[slot + A], b = slots[slot + B], c = slots[slot + START];
  const linear = constraints[c + NORMAL_X] * (motions[b + DELTA_X] - motions[a + DELTA_X]) +
    constraints[c + NORMAL_Y] * (motions[b + DELTA_Y] - motions[a + DELTA_Y]);
  for (let point = c + POINTS; point < slots[slot + END]; point += POINT_STRIDE) {
    constraints[point + SEPARATION] = constraints[point + POINT.BASE_SEPARATION] + linear +
      constraints[point + RN_B] * motions[b + DELTA_ANGLE] -
      constraints[point + RN_A] * motions[a + DELTA_ANGLE];
  }
}
