/**
 * The narrow phase: whether two shapes need a contact in this step. Each test leaves the manifold.
 *
 * @module
 */
import { MOTION, STATIC_MOTION, workspace } from "../solver/workspace.ts";
import { FAR, LINEAR_SLOP, SPECULATIVE_DISTANCE } from "../storage/limits.ts";
import * as numbers from "../storage/numbers.ts";
import { collide } from "./collide.ts";
import { HULL } from "./hull.ts";
import { Manifold } from "./manifold.ts";
import { collideChainEdge, isBehind } from "./one_sided.ts";

// V8 reads an import anew at each use, but folds a module's own constant into the code.
const { normalized, Q16_TO_Q24, Q24, round } = numbers;
export const manifold = new Manifold();

const { motions } = workspace;
const { VELOCITY_X, VELOCITY_Y, ANGULAR_VELOCITY, CENTER_X, CENTER_Y } = MOTION;
const { ONE_SIDED } = HULL;

/**
 * Whether a sensor's pair overlaps. Once it does, it must part by `LINEAR_SLOP`, so it cannot
 * flicker.
 */
export function sensorOverlaps(
  hulls: Float64Array,
  a: number,
  b: number,
  overlapped: boolean,
): boolean {
  collide(manifold, hulls, a, b, LINEAR_SLOP);
  if (overlapped) return manifold.separation <= LINEAR_SLOP;
  return manifold.separation <= 0 && !isBehind(hulls, a, b) && !isBehind(hulls, b, a);
}

/** Whether two hulls, with their motions, touch or are about to. */
export function collideSolids(
  hulls: Float64Array,
  a: number,
  b: number,
  motionA: number,
  motionB: number,
  margin: number,
  stepRate: number,
): boolean {
  if (hulls[a + ONE_SIDED] !== 0) collideChainEdge(manifold, hulls, a, b, margin);
  else if (hulls[b + ONE_SIDED] !== 0) {
    collideChainEdge(manifold, hulls, b, a, margin);
    manifold.flip();
  } else collide(manifold, hulls, a, b, margin);
  return manifold.count > 0 && (manifold.separation <= 0 || mayTouch(motionA, motionB, stepRate));
}

/** The same for circles about two motions' centres. It leaves no points, since r × n is 0. */
export function collideCircles(
  a: number,
  b: number,
  radii: number,
  margin: number,
  stepRate: number,
): boolean {
  const dx = motions[b + CENTER_X] - motions[a + CENTER_X];
  const dy = motions[b + CENTER_Y] - motions[a + CENTER_Y];
  const square = dx * dx + dy * dy;
  if (square > (radii + margin) * (radii + margin)) return false;
  normalized.set(dx | 0, dy | 0);
  manifold.normalX = normalized.x;
  manifold.normalY = normalized.y;
  manifold.separation = normalized.length - radii;
  manifold.count = 0;
  return square <= radii * radii || mayTouch(a, b, stepRate);
}

/**
 * Whether a speculative contact is worth making: s ≤ `SPECULATIVE_DISTANCE` + approach speed × dt.
 */
function mayTouch(a: number, b: number, stepRate: number): boolean {
  const { normalX: nx, normalY: ny, separation } = manifold;
  const scale = 1 / (stepRate * Q16_TO_Q24);
  const dx = round((motions[a + VELOCITY_X] - motions[b + VELOCITY_X]) * scale);
  const dy = round((motions[a + VELOCITY_Y] - motions[b + VELOCITY_Y]) * scale);
  if (separation <= SPECULATIVE_DISTANCE) return true;
  const angularSpeed = manifold.count === 0 ? 0 : angularApproach(a) + angularApproach(b);
  return separation <= SPECULATIVE_DISTANCE + nx * dx + ny * dy + angularSpeed / stepRate;
}

/** |ω| max |r × n|: how fast rotation can carry a point of the manifold along the normal. */
function angularApproach(m: number): number {
  const { normalX: nx, normalY: ny } = manifold;
  if (m === STATIC_MOTION) return 0;
  const x = motions[m + CENTER_X], y = motions[m + CENTER_Y];
  let rn = Math.abs((manifold.x1 - x) * ny - (manifold.y1 - y) * nx);
  if (manifold.count === 2) {
    rn = Math.max(rn, Math.abs((manifold.x2 - x) * ny - (manifold.y2 - y) * nx));
  }
  return Math.min(rn * Math.abs(motions[m + ANGULAR_VELOCITY]) * (1 / Q24), FAR >> 1) | 0;
}
