/**
 * Keeps many constraints on one light body from shaking it apart.
 *
 * Each constraint corrects its own error as if the others were not there. Where several lean on a
 * body that is lighter than what they join it to, such as a hub under its blades or a tray under
 * its load, they pass the error round and round, and the warm start winds that up. So each takes
 * the body to be lighter still, by about the number that it shares it with (Tonge's mass splitting).
 *
 * @module
 */
import * as scratch from "./workspace.ts";

// V8 reads an import anew at each use, but folds a module's own constant into the code.
const { GEOMETRY, MOTION, TOUCH, workspace } = scratch;

const { motions, touches, geometries } = workspace, { RN_A, RN_B, POINT_STRIDE } = GEOMETRY;
const { INVERSE_MASS, INVERSE_INERTIA, CENTER_X, CENTER_Y, CROWDING, JOINT_CROWDING } = MOTION;

/** A body is safe while its shares of its constraints' inverse masses sum to no more than this. */
export const SAFE_CROWDING = 2.25;
/**
 * Contacts face many ways, and let go, so between equals each counts for less than a joint. What
 * one body's share has over a half counts again, and more.
 */
const CONTACT_WEIGHT = 0.6, EXCESS_WEIGHT = 1.5;

/** Adds a touch to its bodies' crowding, which starts at −`SAFE_CROWDING`. */
export function crowdByContact(touch: number): void {
  const a = touches[touch + TOUCH.A], b = touches[touch + TOUCH.B];
  if (!areDynamic(a, b)) return;
  // Two points push as one would between them.
  const points = touches[touch + TOUCH.POINTS];
  const first = touch + (points & 1 ? 0 : POINT_STRIDE),
    last = touch + (points & 2 ? POINT_STRIDE : 0);
  const rnA = (geometries[first + RN_A] + geometries[last + RN_A]) / 2,
    rnB = (geometries[first + RN_B] + geometries[last + RN_B]) / 2;
  const own = motions[a + INVERSE_MASS] + motions[a + INVERSE_INERTIA] * rnA * rnA;
  const share = own / (own + motions[b + INVERSE_MASS] + motions[b + INVERSE_INERTIA] * rnB * rnB);
  const excess = EXCESS_WEIGHT * (share - 0.5);
  motions[a + CROWDING] += CONTACT_WEIGHT * share + (Math.abs(excess) + excess) / 2;
  motions[b + CROWDING] += CONTACT_WEIGHT * (1 - share) + (Math.abs(excess) - excess) / 2;
}

/** The same for a joint. Joints are added first, and hold back only for each other's sake. */
export function crowdByJoint(a: number, b: number, locksAngle: boolean): void {
  if (!areDynamic(a, b)) return;
  addShare(a, b, locksAngle);
  addShare(b, a, locksAngle);
}

/** A locked angle hangs the other body's whole inertia about this one's centre on it. */
function addShare(own: number, other: number, locksAngle: boolean): void {
  const m = motions[own + INVERSE_MASS], otherM = motions[other + INVERSE_MASS];
  const i = motions[own + INVERSE_INERTIA], otherI = motions[other + INVERSE_INERTIA];
  const x = motions[other + CENTER_X] - motions[own + CENTER_X],
    y = motions[other + CENTER_Y] - motions[own + CENTER_Y];
  const load = i * (1 + (locksAngle ? otherI * (x * x + y * y) / otherM : 0));
  motions[own + JOINT_CROWDING] = motions[own + CROWDING] += Math.max(
    m / (m + otherM),
    load > 0 ? load / (load + otherI) : 0,
  );
}

/** What cannot be pushed passes no error on, and a constraint with it had best be solved in full. */
function areDynamic(a: number, b: number): boolean {
  return motions[a + INVERSE_MASS] > 0 && motions[b + INVERSE_MASS] > 0;
}

/** Whether a constraint between two motions must hold back, by their crowding at `field`. */
export function isCrowded(a: number, b: number, field: number): boolean {
  return (motions[a + field] > 0 || motions[b + field] > 0) && areDynamic(a, b);
}

/** Writes the part of its effective mass that such a constraint may use. */
export function writeRelaxation(
  to: Float64Array,
  at: number,
  a: number,
  b: number,
  field: number,
): void {
  const crowding = motions[a + field] > motions[b + field]
    ? motions[a + field]
    : motions[b + field];
  to[at] = isCrowded(a, b, field) ? 1 / (1 + crowding) : 1;
}
