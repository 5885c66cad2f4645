/**
 * Whether two shapes need a contact in this step. Each test leaves the manifold.
 *
 * @module
 */
import { HULL } from "./hull.ts";
import { NEAR, SLOP } from "../storage/limits.ts";
import { collide } from "./manifold.ts";
import * as collision from "./manifold.ts";
import { FINE, UNIT, whole } from "../storage/numbers.ts";
import * as numbers from "../storage/numbers.ts";
import { collideEdge, isBehind } from "./one_sided.ts";
import { GROUND, MOTION, workspace } from "../solver/workspace.ts";

// V8 reads an import anew at each use, but folds a module's own constant into the code.
const manifold = collision.manifold, span = numbers.span;

const { motions } = workspace;
const { VELOCITY_X, VELOCITY_Y, SPIN, CENTER_X, CENTER_Y } = MOTION, { SIDED } = HULL;

/** Whether a sensor's pair overlaps. Once it does, it must part by `SLOP`, so it cannot flicker. */
export function overlaps(hulls: Float64Array, a: number, b: number, did: boolean): boolean {
  collide(hulls, a, b, SLOP);
  if (did) return manifold.gap <= SLOP;
  return manifold.gap <= 0 && !isBehind(hulls, a, b) && !isBehind(hulls, b, a);
}

/** Whether two hulls, with their motions, touch or are about to. */
export function solidsMeet(
  hulls: Float64Array,
  a: number,
  b: number,
  motionA: number,
  motionB: number,
  margin: number,
  stepRate: number,
): boolean {
  if (hulls[a + SIDED] !== 0) collideEdge(hulls, a, b, margin);
  else if (hulls[b + SIDED] !== 0) {
    collideEdge(hulls, b, a, margin);
    manifold.flip();
  } else collide(hulls, a, b, margin);
  return manifold.count > 0 && (manifold.gap <= 0 || mayClose(motionA, motionB, stepRate));
}

/** The same for discs about two motions' centres. It leaves no points, since they have no arms. */
export function discsMeet(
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
  span.measure(dx | 0, dy | 0);
  manifold.normalX = span.x;
  manifold.normalY = span.y;
  manifold.gap = span.length - radii;
  manifold.curve = radii;
  manifold.count = 0;
  return square <= radii * radii || mayClose(a, b, stepRate);
}

/** Whether the manifold's gap is small, or the two motions may close it in this step. */
function mayClose(a: number, b: number, stepRate: number): boolean {
  const { normalX: nx, normalY: ny, gap, curve } = manifold, scale = 1 / (stepRate * FINE);
  const dx = whole((motions[a + VELOCITY_X] - motions[b + VELOCITY_X]) * scale);
  const dy = whole((motions[a + VELOCITY_Y] - motions[b + VELOCITY_Y]) * scale);
  const across = nx * dy - ny * dx;
  // The solver takes a corner for a wall, which would trip what is only going past it.
  if (curve > 0 && Math.abs(across) > NEAR) {
    const passing = (curve + gap) * across, touching = curve - SLOP;
    if (passing * passing > touching * touching * (dx * dx + dy * dy)) return false;
  }
  if (gap <= NEAR) return true;
  const swing = manifold.count === 0 ? 0 : swingOf(a) + swingOf(b);
  return gap <= NEAR + nx * dx + ny * dy + swing / stepRate;
}

/** How fast a motion's spin can carry a point of the manifold along the normal. */
function swingOf(m: number): number {
  const { normalX: nx, normalY: ny } = manifold;
  if (m === GROUND) return 0;
  const x = motions[m + CENTER_X], y = motions[m + CENTER_Y];
  let arm = Math.abs((manifold.x1 - x) * ny - (manifold.y1 - y) * nx);
  if (manifold.count === 2) {
    arm = Math.max(arm, Math.abs((manifold.x2 - x) * ny - (manifold.y2 - y) * nx));
  }
  return Math.min(arm * Math.abs(motions[m + SPIN]) * (1 / (UNIT * FINE)), 0x1fffffff) | 0;
}
