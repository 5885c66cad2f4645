/**
 * Continuous collision. Once the solver has said where everything is going, a body that moves far
 * for its size is swept along its path, and stopped just inside the first thing that it would hit.
 * It keeps its velocity, and the next step's contact does the rest.
 *
 * @module
 */
import { invariants } from "../../state/invariant.ts";
import { jointPreventsCollision } from "../joints/collision_filter.ts";
import {
  MOTION,
  MOTION_STATUS,
  motionAt,
  motionOf,
  STATIC_MOTION,
  workspace,
} from "../solver/workspace.ts";
import { LINEAR_SLOP, SPECULATIVE_DISTANCE } from "../storage/limits.ts";
import { lengthBound, Q16_TO_Q24, Q24, round, toQ16 } from "../storage/numbers.ts";
import type { Scene } from "../storage/scene.ts";
import { BODY, BODY_IS, SHAPE, SHAPE_IS } from "../storage/tables.ts";
import { computeAabb, extendAabb } from "./aabb.ts";
import type { BroadPhase } from "./broad_phase.ts";
import { collide, NO_POINTS } from "./collide.ts";
import { shouldCollide } from "./filter.ts";
import { HULL, hullAt, SCRATCH_HULL, setCircle } from "./hull.ts";
import { assertPairs } from "./invariants.ts";
import { Manifold } from "./manifold.ts";
import { isBehind, isOneWay, isOnTop } from "./one_sided.ts";
import { PROXY, PROXY_IS } from "./proxy.ts";
import { collideAt, NO_IMPACT, Sweep, SWEEP_END, timeOfImpact } from "./time_of_impact.ts";

const { motions } = workspace;
const { DELTA_X, DELTA_Y, DELTA_ANGLE, CENTER_X, CENTER_Y, TIME_OF_IMPACT, HIT_MOTION } = MOTION;
const { FAST } = PROXY_IS;
const manifold = new Manifold();
const sweep = new Sweep(), targetSweep = new Sweep();

/** Shortens the movement of each body that would pass through something. */
export function solveContinuous(scene: Scene): void {
  const broadPhase = scene.broadPhase;
  if (!markFastShapes(scene, broadPhase)) return;
  let end = findSweptPairs(scene, broadPhase);
  sweepPairs(scene, broadPhase, end, false);
  if (!sweepPairs(scene, broadPhase, end, true)) return;
  // A bullet that was carried off by its target has a new path, which may lead into a wall.
  markFastShapes(scene, broadPhase);
  end = findSweptPairs(scene, broadPhase);
  sweepPairs(scene, broadPhase, end, false);
}

function loadSweep(out: Sweep, m: number): Sweep {
  out.dx = toQ16(motions[m + DELTA_X]) | 0;
  out.dy = toQ16(motions[m + DELTA_Y]) | 0;
  out.angle = motions[m + DELTA_ANGLE] / Q24;
  out.pivotX = motions[m + CENTER_X] | 0;
  out.pivotY = motions[m + CENTER_Y] | 0;
  return out;
}

/** Marks the shapes that contacts alone might not stop, and returns whether there are any. */
function markFastShapes(scene: Scene, broadPhase: BroadPhase): boolean {
  const { words, layout } = scene, { hulls, proxies, awake, awakeCount } = broadPhase;
  let any = false;
  for (let i = 0; i < awakeCount; i++) {
    const shape = layout.shapes.base + awake[i] * SHAPE.STRIDE, hull = hullAt(awake[i]);
    const m = motionAt(words[shape + SHAPE.BODY]);
    let travel = lengthBound(toQ16(motions[m + DELTA_X]) | 0, toQ16(motions[m + DELTA_Y]) | 0);
    if ((proxies[awake[i] * PROXY.STRIDE + PROXY.FLAGS] & PROXY_IS.SIMPLE_CIRCLE) === 0) {
      travel += loadSweep(sweep, m).angularTravel(hulls, hull);
    }
    if (
      2 * travel > hulls[hull + HULL.INNER_RADIUS] ||
      motions[m + MOTION.STATUS] === MOTION_STATUS.MUST_SWEEP
    ) {
      proxies[awake[i] * PROXY.STRIDE + PROXY.FLAGS] |= FAST;
      any = true;
    }
  }
  return any;
}

/** Makes each awake shape's AABB hold its whole path, and finds the pairs of those. */
function findSweptPairs(scene: Scene, broadPhase: BroadPhase): number {
  const { words, layout } = scene, { hulls, proxies, awake, awakeCount } = broadPhase;
  for (let i = 0; i < awakeCount; i++) {
    const hull = hullAt(awake[i]), box = awake[i] * PROXY.STRIDE;
    const m = motionAt(words[layout.shapes.base + awake[i] * SHAPE.STRIDE + SHAPE.BODY]);
    loadSweep(sweep, m);
    computeAabb(proxies, box, hulls, hull, sweep.angularTravel(hulls, hull));
    extendAabb(proxies, box, sweep.dx, sweep.dy);
    broadPhase.updateFatAabb(awake[i], sweep.dx, sweep.dy);
  }
  const end = broadPhase.findPairs(false);
  if (invariants.enabled) assertPairs(scene, end, false);
  return end;
}

/**
 * Sweeps dynamic bodies against static ones, or else bullets against all that can move. Returns
 * whether that gave any body a new direction.
 */
function sweepPairs(scene: Scene, broadPhase: BroadPhase, end: number, bullets: boolean): boolean {
  const { pairs, proxies } = broadPhase;
  let hit = false;
  for (let i = 0; i < end; i += 2) {
    const a = pairs[i], b = pairs[i + 1];
    const flagsA = proxies[a * PROXY.STRIDE + PROXY.FLAGS];
    const flagsB = proxies[b * PROXY.STRIDE + PROXY.FLAGS];
    if (
      ((flagsA | flagsB) & FAST) === 0 || bullets === (((flagsA | flagsB) & PROXY_IS.STATIC) !== 0)
    ) continue;
    if ((flagsA & PROXY_IS.INACTIVE) === 0 && sweepShape(scene, broadPhase.hulls, a, b)) hit = true;
    if ((flagsB & PROXY_IS.INACTIVE) === 0 && sweepShape(scene, broadPhase.hulls, b, a)) hit = true;
  }
  return hit && stopAtImpacts(scene);
}

/** Notes when the shape with one index would hit another, if that is its body's earliest impact. */
function sweepShape(
  scene: Scene,
  hulls: Float64Array,
  index: number,
  targetIndex: number,
): boolean {
  const { words, layout } = scene;
  const shape = layout.shapes.base + index * SHAPE.STRIDE;
  const target = layout.shapes.base + targetIndex * SHAPE.STRIDE;
  const flags = words[scene.bodyOf(shape) + BODY.FLAGS], targetBody = scene.bodyOf(target);
  const targetFlags = words[targetBody + BODY.FLAGS];
  const sensor =
    ((words[shape + SHAPE.FLAGS] | words[target + SHAPE.FLAGS]) & SHAPE_IS.SENSOR) !== 0;
  const requiredFlags = sensor || targetFlags & BODY_IS.MOVABLE ? BODY_IS.BULLET : BODY_IS.DYNAMIC;
  if ((flags & requiredFlags) === 0 || !shouldCollide(words, shape, target)) return false;
  const hull = hullAt(index), targetHull = hullAt(targetIndex);
  if (
    isBehind(hulls, targetHull, hull) ||
    jointPreventsCollision(words[shape + SHAPE.BODY], words[target + SHAPE.BODY])
  ) return false;

  const m = motionAt(words[shape + SHAPE.BODY]);
  const targetMotion = motionOf(words, words[target + SHAPE.BODY], targetBody);
  loadSweep(sweep, m);
  loadSweep(targetSweep, targetMotion);
  collide(manifold, hulls, hull, targetHull, NO_POINTS);
  const time = sensor
    ? timeOfSensorCrossing(hulls, hull, targetHull)
    : isOneWay(words, target)
    ? timeOfOneWayImpact(scene, hulls, hull, targetHull, target)
    : timeOfSolidImpact(hulls, hull, targetHull);
  if (time >= motions[m + TIME_OF_IMPACT]) return false;
  motions[m + TIME_OF_IMPACT] = time;
  // Two bullets both stop. Any other target goes on, and takes the bullet with it.
  motions[m + HIT_MOTION] = targetFlags & BODY_IS.BULLET ? STATIC_MOTION : targetMotion;
  return true;
}

function timeOfEntry(hulls: Float64Array, hull: number, target: number): number {
  return timeOfImpact(
    manifold,
    hulls,
    hull,
    sweep,
    target,
    targetSweep,
    -LINEAR_SLOP,
    LINEAR_SLOP / 2,
  );
}

/**
 * A shape that is near already has a contact, and must be free to slide: only its core is swept.
 */
function timeOfSolidImpact(hulls: Float64Array, hull: number, target: number): number {
  if (manifold.separation > SPECULATIVE_DISTANCE) return timeOfEntry(hulls, hull, target);
  const radius = hulls[hull + HULL.INNER_RADIUS] >> 2;
  setCircle(
    hulls,
    SCRATCH_HULL.QUERY,
    hulls[hull + HULL.CENTROID_X],
    hulls[hull + HULL.CENTROID_Y],
    radius,
  );
  collide(manifold, hulls, SCRATCH_HULL.QUERY, target, NO_POINTS);
  if (manifold.separation < -radius) return NO_IMPACT;
  return timeOfImpact(
    manifold,
    hulls,
    SCRATCH_HULL.QUERY,
    sweep,
    target,
    targetSweep,
    0,
    LINEAR_SLOP / 2,
  );
}

function timeOfOneWayImpact(
  scene: Scene,
  hulls: Float64Array,
  hull: number,
  target: number,
  platform: number,
): number {
  if (manifold.separation < -SPECULATIVE_DISTANCE) return NO_IMPACT;
  const time = timeOfSolidImpact(hulls, hull, target);
  return time !== NO_IMPACT && isOnTop(manifold, scene, platform, -1) ? time : NO_IMPACT;
}

/** A bullet that would jump clean over a sensor pauses in it, so that the sensor sees it. */
function timeOfSensorCrossing(hulls: Float64Array, hull: number, target: number): number {
  const time = manifold.separation > 0 ? timeOfEntry(hulls, hull, target) : NO_IMPACT;
  if (time === NO_IMPACT) return NO_IMPACT;
  collideAt(manifold, hulls, hull, sweep, target, targetSweep, SWEEP_END, NO_POINTS);
  return manifold.separation > -LINEAR_SLOP / 2 || hulls[target + HULL.ONE_SIDED] !== 0
    ? time
    : NO_IMPACT;
}

/** Cuts each movement short at its impact. Returns whether a moving target carried any body on. */
function stopAtImpacts(scene: Scene): boolean {
  const { awake, awakeCount } = workspace;
  let carried = false;
  for (let i = 0; i < awakeCount; i++) {
    const m = motionAt(awake[i]);
    if (motions[m + TIME_OF_IMPACT] === NO_IMPACT) continue;
    const fraction = motions[m + TIME_OF_IMPACT] * (1 / SWEEP_END), remaining = 1 - fraction;
    const target = motions[m + HIT_MOTION] | 0;
    const x = motions[m + DELTA_X] * fraction, y = motions[m + DELTA_Y] * fraction;
    const rx = (motions[m + CENTER_X] - motions[target + CENTER_X]) * Q16_TO_Q24 + x -
      motions[target + DELTA_X] * fraction;
    const ry = (motions[m + CENTER_Y] - motions[target + CENTER_Y]) * Q16_TO_Q24 + y -
      motions[target + DELTA_Y] * fraction;
    const angle = motions[target + DELTA_ANGLE] * (1 / Q24);
    motions[m + DELTA_X] = round(x + remaining * (motions[target + DELTA_X] - angle * ry));
    motions[m + DELTA_Y] = round(y + remaining * (motions[target + DELTA_Y] + angle * rx));
    motions[m + DELTA_ANGLE] = round(motions[m + DELTA_ANGLE] * fraction);
    motions[m + TIME_OF_IMPACT] = NO_IMPACT;
    if (target !== STATIC_MOTION) carried = true;
    if (motions[m + MOTION.STATUS] !== MOTION_STATUS.FREE) continue;
    // It has not fallen for the time that it lost, and would otherwise gain energy at each bounce.
    motions[m + MOTION.VELOCITY_X] -= round(
      motions[m + MOTION.EXTERNAL_DV_X] * scene.substeps * remaining,
    );
    motions[m + MOTION.VELOCITY_Y] -= round(
      motions[m + MOTION.EXTERNAL_DV_Y] * scene.substeps * remaining,
    );
  }
  return carried;
}
