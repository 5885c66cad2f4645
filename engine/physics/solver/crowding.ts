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
const { MOTION, workspace } = scratch;

const { motions } = workspace;
const { INVERSE_MASS, INVERSE_INERTIA, CENTER_X, CENTER_Y, CROWDING } = MOTION;

/** A body is safe while its shares of its constraints' inverse masses sum to no more than this. */
export const SAFE_CROWDING = 2.25;
/** Contacts face many ways, and let go, so each counts for less than a joint. */
const CONTACT_WEIGHT = 0.6;

/** Adds a contact between two motions to their crowding, which starts at −`SAFE_CROWDING`. */
export function crowdByContact(a: number, b: number): void {
  if (!areDynamic(a, b)) return;
  const share = CONTACT_WEIGHT * motions[a + INVERSE_MASS] /
    (motions[a + INVERSE_MASS] + motions[b + INVERSE_MASS]);
  motions[a + CROWDING] += share;
  motions[b + CROWDING] += CONTACT_WEIGHT - share;
}

/** The same for a joint. */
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
  motions[own + CROWDING] += Math.max(m / (m + otherM), load > 0 ? load / (load + otherI) : 0);
}

/** What cannot be pushed passes no error on, and a constraint with it had best be solved in full. */
function areDynamic(a: number, b: number): boolean {
  return motions[a + INVERSE_MASS] > 0 && motions[b + INVERSE_MASS] > 0;
}

/** Whether a constraint between two motions must hold back. */
export function isCrowded(a: number, b: number): boolean {
  return (motions[a + CROWDING] > 0 || motions[b + CROWDING] > 0) && areDynamic(a, b);
}

/** Writes the part of its effective mass that a constraint between two motions may use. */
export function writeRelaxation(to: Float64Array, at: number, a: number, b: number): void {
  to[at] = isCrowded(a, b) ? 1 / (1 + Math.max(motions[a + CROWDING], motions[b + CROWDING])) : 1;
}
