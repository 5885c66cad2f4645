/**
 * The narrow phase: which solid pairs touch, or will within this step, and how.
 *
 * A contact is speculative. It is made before the shapes meet, and lets them close their separation
 * and no more. But the solver takes it for an endless plane, which would also stop what is only
 * going past a corner. So where shapes would cross that plane at a slant, they are swept: if they
 * miss there is no contact, and if they hit it is the one that they will have then.
 *
 * @module
 */
import * as scratch from "../solver/workspace.ts";
import * as limits from "../storage/limits.ts";
import * as numbers from "../storage/numbers.ts";
import type { Scene } from "../storage/scene.ts";
import * as tables from "../storage/tables.ts";
import { AABB } from "./aabb.ts";
import { collide } from "./collide.ts";
import * as hullRows from "./hull.ts";
import { Manifold } from "./manifold.ts";
import { collideChainEdge, isSupported } from "./one_sided.ts";
import { listNeighbours, loadNeighbours, loadSweep } from "./pairs.ts";
import * as previousContacts from "./previous.ts";
import * as proxyRows from "./proxy.ts";
import { Neighbours, smoothSeam } from "./seams.ts";
import * as sweeps from "./time_of_impact.ts";

// V8 reads an import anew at each use, but folds a module's own constant into the code.
const { FIRST_MOTION, GEOMETRY, MARK, MOTION, MOTION_IS, TOUCH, workspace } = scratch;
const { FAR, LINEAR_SLOP, SPECULATIVE_DISTANCE } = limits;
const { ADDRESS_MASK, lengthBound } = numbers;
const { NONE, OVERFLOW } = tables;
const { areFarApart, HULL, hullAt, SCRATCH_HULL } = hullRows;
const { isContactOf, seekContact } = previousContacts;
const { PROXY, PROXY_IS, proxyAt } = proxyRows;
const { NO_IMPACT, Sweep, SWEEP_END, timeOfImpact } = sweeps;

const { motions, marks, touches, geometries } = workspace;
const { DELTA_X, DELTA_Y, DELTA_ANGLE, CENTER_X, CENTER_Y } = MOTION;
const { NORMAL_X, NORMAL_Y, RT_A, RT_B, RN_A, RN_B, SEPARATION, POINT_STRIDE } = GEOMETRY;
const { FLAGS, ANGULAR_TRAVEL } = PROXY;
const { DYNAMIC, SENSOR, ONE_WAY, DISC, MOVING } = PROXY_IS;

/** With less movement than this along a plane, it is as good as the shapes themselves. */
const MIN_SLANT = 2 * LINEAR_SLOP;
/** Shapes hit if they would sink this far into each other. Less is a graze. */
const IMPACT_DEPTH = LINEAR_SLOP / 4;
/** The shapes make a fair contact wherever the sweep gives up, so it need not try for long. */
const SWEEP_ITERATIONS = 24;

const manifold = new Manifold(), neighbours = new Neighbours();
const sweepA = new Sweep(), sweepB = new Sweep();

/** Fills the workspace's touches from the pairs. */
export function findTouches(scene: Scene, pairsEnd: number): void {
  const { fatBoxes: { pairs }, proxies } = scene.broadPhase;
  const { indexMask } = scene.shapes;
  listNeighbours(scene, pairsEnd);
  let touch = 0;
  for (let i = 0, old = 0; i < pairsEnd; i += 2) {
    const a = pairs[i], b = pairs[i + 1], proxyA = proxyAt(a), proxyB = proxyAt(b);
    const either = proxies[proxyA + FLAGS] | proxies[proxyB + FLAGS];
    if ((either & (DYNAMIC | SENSOR)) !== DYNAMIC) continue;
    if ((touch &= ADDRESS_MASK) === touches.length) {
      scene.overflow(OVERFLOW.CONTACTS);
      mustSweep(proxies[proxyA + PROXY.MOTION], proxies[proxyB + PROXY.MOTION]);
      continue;
    }
    touches[touch + TOUCH.SHAPE_A] = a;
    touches[touch + TOUCH.SHAPE_B] = b;
    touches[touch + TOUCH.A] = proxies[proxyA + PROXY.MOTION];
    touches[touch + TOUCH.B] = proxies[proxyB + PROXY.MOTION];
    old = seekContact(old, indexMask, a, b);
    touches[touch + TOUCH.OLD] = isContactOf(old, indexMask, a, b) ? old : NONE;
    const both = proxies[proxyA + FLAGS] & proxies[proxyB + FLAGS];
    const areDiscs = (both & (DISC | MOVING)) === (DISC | MOVING) && (either & ONE_WAY) === 0;
    if (areDiscs ? touchDiscs(proxies, touch) : touchHulls(scene, touch)) touch += TOUCH.STRIDE;
  }
  workspace.touchesEnd = touch;
}

function mustSweep(a: number, b: number): void {
  marks[a + MARK.FLAGS] |= MOTION_IS.MUST_SWEEP;
  marks[b + MARK.FLAGS] |= MOTION_IS.MUST_SWEEP;
}

/** `touchHulls` for the commonest pair, for which the sweep is a quadratic: |d + t Δ| = r. */
function touchDiscs(proxies: Int32Array, touch: number): boolean {
  touch &= ADDRESS_MASK;
  const a = touches[touch + TOUCH.A] & ADDRESS_MASK, b = touches[touch + TOUCH.B] & ADDRESS_MASK;
  const radiusA = proxies[proxyAt(touches[touch + TOUCH.SHAPE_A]) + PROXY.INNER_RADIUS];
  const radiusB = proxies[proxyAt(touches[touch + TOUCH.SHAPE_B]) + PROXY.INNER_RADIUS];
  const radii = radiusA + radiusB, near = radii + SPECULATIVE_DISTANCE;
  const x = motions[b + CENTER_X] - motions[a + CENTER_X],
    y = motions[b + CENTER_Y] - motions[a + CENTER_Y];
  const dx = motions[b + DELTA_X] - motions[a + DELTA_X],
    dy = motions[b + DELTA_Y] - motions[a + DELTA_Y];
  const square = x * x + y * y, along = x * dx + y * dy;
  // To first order, the square of the distance falls by 2 d · Δ.
  if (square + (along - Math.abs(along)) > near * near) return false;
  const distance = Math.sqrt(square), scale = 1 / distance;
  let nx = distance > 0 ? x * scale : 0, ny = distance > 0 ? y * scale : 1;
  let separation = distance - radii, closing = 0 - (nx * dx + ny * dy), time = 0;
  if (separation > LINEAR_SLOP && closing > separation) {
    const speedSquared = dx * dx + dy * dy;
    const discriminant = along * along - speedSquared * (square - radii * radii);
    if (discriminant <= 0) return false;
    time = (0 - along - Math.sqrt(discriminant)) / speedSquared;
    nx = (x + time * dx) / radii;
    ny = (y + time * dy) / radii;
    closing = 0 - (nx * dx + ny * dy);
    separation = time * closing;
  }
  touches[touch + TOUCH.POINTS] = 1;
  touches[touch + TOUCH.TIME] = (time < 1 ? time : 1) * SWEEP_END;
  touches[touch + TOUCH.CLOSING] = closing > separation ? closing : 0;
  geometries[touch + NORMAL_X] = nx;
  geometries[touch + NORMAL_Y] = ny;
  geometries[touch + RT_A] = radiusA;
  geometries[touch + RT_B] = 0 - radiusB;
  geometries[touch + RN_A] = geometries[touch + RN_B] = 0;
  geometries[touch + SEPARATION] = separation;
  geometries[touch + GEOMETRY.X] = motions[a + CENTER_X] + time * motions[a + DELTA_X] +
    nx * radiusA;
  geometries[touch + GEOMETRY.Y] = motions[a + CENTER_Y] + time * motions[a + DELTA_Y] +
    ny * radiusA;
  return true;
}

/** Fills in a touch whose shapes and motions are set, or returns false if they need no contact. */
function touchHulls(scene: Scene, touch: number): boolean {
  touch &= ADDRESS_MASK;
  const { hulls, proxies } = scene.broadPhase;
  const indexA = touches[touch + TOUCH.SHAPE_A], indexB = touches[touch + TOUCH.SHAPE_B];
  const a = touches[touch + TOUCH.A] & ADDRESS_MASK, b = touches[touch + TOUCH.B] & ADDRESS_MASK;
  let hullA = hullAt(indexA), hullB = hullAt(indexB), time = 0;
  const dx = motions[a + DELTA_X] - motions[b + DELTA_X],
    dy = motions[a + DELTA_Y] - motions[b + DELTA_Y];
  const turn = proxies[proxyAt(indexA) + ANGULAR_TRAVEL] +
    proxies[proxyAt(indexB) + ANGULAR_TRAVEL];
  const margin = SPECULATIVE_DISTANCE + lengthBound(dx | 0, dy | 0) + turn;
  if (areFarApart(hulls, hullA, hullB, margin)) return false;
  collide(manifold, hulls, hullA, hullB, margin);
  if (manifold.count === 0) return false;
  const gap = manifold.separation | 0;
  measure(proxies, touch, 0);
  // A fast turn takes a shape well off the straight line that `measure` follows.
  const crosses = touches[touch + TOUCH.CLOSING] > 0 ||
    turn > SPECULATIVE_DISTANCE && turn + manifold.normalX * dx + manifold.normalY * dy > gap;
  if (
    gap > LINEAR_SLOP && crosses &&
    Math.abs(manifold.normalX * dy - manifold.normalY * dx) + turn > MIN_SLANT
  ) {
    loadSweep(sweepA, a);
    loadSweep(sweepB, b);
    time = timeOfImpact(
      manifold,
      hulls,
      hullA,
      sweepA,
      hullB,
      sweepB,
      -IMPACT_DEPTH,
      IMPACT_DEPTH / 2,
      SWEEP_ITERATIONS,
    );
    if (time === NO_IMPACT) return false;
    hullA = sweepA.hullAtTime(hulls, hullA, time, SCRATCH_HULL.SWEPT_A);
    hullB = sweepB.hullAtTime(hulls, hullB, time, SCRATCH_HULL.SWEPT_B);
    collide(manifold, hulls, hullA, hullB, FAR);
    measure(proxies, touch, time);
  }
  if (touches[touch + TOUCH.POINTS] === 0) return false;
  const flagsA = proxies[proxyAt(indexA) + FLAGS], flagsB = proxies[proxyAt(indexB) + FLAGS];
  if ((flagsA & flagsB & DYNAMIC) === 0) {
    const isFixedA = (flagsA & DYNAMIC) === 0, fixed = isFixedA ? hullA : hullB;
    const own = isFixedA ? indexB : indexA;
    if (!isFixedA) manifold.flip();
    const changed = keepToOutline(scene, fixed, hullA + hullB - fixed, own, margin);
    if (!isFixedA) manifold.flip();
    if (manifold.count === 0) return false;
    if (
      (flagsA | flagsB) & PROXY_IS.RIDING &&
      isRidden(scene, indexA + indexB - own, hullA + hullB - fixed, isFixedA)
    ) return false;
    if (changed) measure(proxies, touch, time);
    // A sweep that ran on under the surface may find the underside of a tile.
    if (changed && time > 0 && touches[touch + TOUCH.CLOSING] === 0) return false;
    // A quarter of its inner radius deep in something fixed, it might be pressed through.
    if (4 * manifold.separation < -proxies[proxyAt(own) + PROXY.INNER_RADIUS]) mustSweep(a, b);
  }
  if (((flagsA | flagsB) & ONE_WAY) === 0) return touches[touch + TOUCH.POINTS] !== 0;
  return touches[touch + TOUCH.POINTS] !== 0 &&
    isSupported(
      manifold,
      scene,
      scene.shapes.at(indexA),
      scene.shapes.at(indexB),
      touches[touch + TOUCH.OLD] !== NONE,
    );
}

/**
 * Whether a hull is under the character with an index, which is A in the manifold or else B. A rider
 * follows what it stands on, which its infinite mass would otherwise hold down.
 */
function isRidden(scene: Scene, rider: number, hull: number, isRiderA: boolean): boolean {
  const { hulls, proxies } = scene.broadPhase, at = proxyAt(rider);
  return (isRiderA ? -manifold.normalY : manifold.normalY) > 0.5 ||
    hulls[hull + HULL.CENTROID_Y] < proxies[at + PROXY.BOUNDS + AABB.BOTTOM];
}

/**
 * Rids the manifold of ghost collisions with the joins of a chain or of tiles, and returns whether
 * it may have changed. `other` is the hull, perhaps moved, of the shape with the index `own`.
 */
function keepToOutline(
  scene: Scene,
  fixed: number,
  other: number,
  own: number,
  margin: number,
): boolean {
  const { hulls, proxies } = scene.broadPhase;
  if (hulls[fixed + HULL.ONE_SIDED] !== 0) {
    collideChainEdge(manifold, hulls, fixed, other, margin);
    return true;
  }
  loadNeighbours(neighbours, proxies, own);
  return smoothSeam(manifold, hulls, fixed, other, margin, neighbours);
}

/**
 * Gives a touch the manifold, which is that of its shapes at `time`, and finds which points will
 * close. Each separation is taken back to the step's start along the solver's own straight line:
 *
 *   closing = n · (ΔxA − ΔxB) + rnA ΔθA − rnB ΔθB,  s₀ = s + time × closing
 */
function measure(proxies: Int32Array, touch: number, time: number): void {
  touch &= ADDRESS_MASK;
  const a = touches[touch + TOUCH.A] & ADDRESS_MASK,
    b = touches[touch + TOUCH.B] & ADDRESS_MASK,
    t = time * (1 / SWEEP_END);
  const { normalX: nx, normalY: ny, x1, y1, x2, y2 } = manifold;
  const dxA = motions[a + DELTA_X], dyA = motions[a + DELTA_Y], angleA = motions[a + DELTA_ANGLE];
  const dxB = motions[b + DELTA_X], dyB = motions[b + DELTA_Y], angleB = motions[b + DELTA_ANGLE];
  const ax = motions[a + CENTER_X] + t * dxA, ay = motions[a + CENTER_Y] + t * dyA;
  const bx = motions[b + CENTER_X] + t * dxB, by = motions[b + CENTER_Y] + t * dyB;
  // An arm is of no use to what cannot turn, and a disc's is along the normal but for rounding.
  const turnsA = a >= FIRST_MOTION &&
    (proxies[proxyAt(touches[touch + TOUCH.SHAPE_A]) + FLAGS] & DISC) === 0;
  const turnsB = b >= FIRST_MOTION &&
    (proxies[proxyAt(touches[touch + TOUCH.SHAPE_B]) + FLAGS] & DISC) === 0;
  const rnA1 = turnsA ? (x1 - ax) * ny - (y1 - ay) * nx : 0,
    rnA2 = turnsA ? (x2 - ax) * ny - (y2 - ay) * nx : 0;
  const rnB1 = turnsB ? (x1 - bx) * ny - (y1 - by) * nx : 0,
    rnB2 = turnsB ? (x2 - bx) * ny - (y2 - by) * nx : 0;
  const linear = nx * (dxA - dxB) + ny * (dyA - dyB);
  const closing1 = linear + rnA1 * angleA - rnB1 * angleB,
    closing2 = linear + rnA2 * angleA - rnB2 * angleB;
  const back1 = manifold.separation1 + t * closing1, back2 = manifold.separation2 + t * closing2;
  // By that line a point that is swinging away would start in an overlap which was never there.
  const s1 = time > 0 && back1 < 0 ? 0 : back1, s2 = time > 0 && back2 < 0 ? 0 : back2;
  const first = s1 - closing1 <= s2 - closing2,
    s = first ? s1 : s2,
    closing = first ? closing1 : closing2;
  // An impact on one point throws the other down, perhaps twice as fast.
  const reach = SPECULATIVE_DISTANCE + closing + Math.abs(closing),
    closes = closing + 2 * LINEAR_SLOP > s && closing > 0;
  const isNear = s <= SPECULATIVE_DISTANCE + (closing > 0 ? closing : 0) ||
    manifold.separation <= SPECULATIVE_DISTANCE;
  touches[touch + TOUCH.POINTS] = isNear
    ? (s1 <= reach ? 1 : 0) | (s2 <= reach && manifold.count === 2 ? 2 : 0)
    : 0;
  touches[touch + TOUCH.TIME] = closes && s > 0 ? (s < closing ? s / closing : 1) * SWEEP_END : 0;
  touches[touch + TOUCH.CLOSING] = closes ? closing + 1 : 0;
  const x = geometries[touch + GEOMETRY.X] = manifold.pointX,
    y = geometries[touch + GEOMETRY.Y] = manifold.pointY;
  geometries[touch + NORMAL_X] = nx;
  geometries[touch + NORMAL_Y] = ny;
  geometries[touch + RT_A] = (x - ax) * nx + (y - ay) * ny;
  geometries[touch + RT_B] = (x - bx) * nx + (y - by) * ny;
  geometries[touch + RN_A] = rnA1;
  geometries[touch + RN_B] = rnB1;
  geometries[touch + SEPARATION] = s1;
  geometries[touch + POINT_STRIDE + RN_A] = rnA2;
  geometries[touch + POINT_STRIDE + RN_B] = rnB2;
  geometries[touch + POINT_STRIDE + SEPARATION] = s2;
}
