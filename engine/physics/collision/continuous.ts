/**
 * Continuous collision, for what contacts did not foresee: a fast body that the solver has sent
 * another way, or pressed into a wall. It is swept along its path, and stopped just inside the
 * first thing that it would hit. It keeps its velocity, and the next step's contact does the rest.
 *
 * @module
 */
import * as scratch from "../solver/workspace.ts";
import { LINEAR_SLOP, SPECULATIVE_DISTANCE } from "../storage/limits.ts";
import { clamp } from "../storage/numbers.ts";
import type { Scene } from "../storage/scene.ts";
import { collide, NO_POINTS } from "./collide.ts";
import { HULL, hullAt, SCRATCH_HULL, setCircle } from "./hull.ts";
import { Manifold } from "./manifold.ts";
import { isBehind, isOnTop } from "./one_sided.ts";
import { loadSweep, sweepFastProxies } from "./pairs.ts";
import * as proxyRows from "./proxy.ts";
import { NO_IMPACT, Sweep, SWEEP_END, timeOfImpact } from "./time_of_impact.ts";

// V8 reads an import anew at each use, but folds a module's own constant into the code.
const { MARK, MOTION, MOTION_IS, STATIC_MOTION, workspace } = scratch;
const { PROXY, PROXY_IS, proxyAt } = proxyRows;

const { motions, marks, active } = workspace;
const { DELTA_X, DELTA_Y, DELTA_ANGLE, CENTER_X, CENTER_Y } = MOTION;
const { TIME_OF_IMPACT, HIT_MOTION } = MARK;
const { STATIC, DYNAMIC, SENSOR, MOVING, FAST, BULLET } = PROXY_IS;
/** The bits of a proxy's flags that tell its body's type. A kinematic one has neither. */
const TYPE = STATIC | DYNAMIC, KINEMATIC = 0;
const manifold = new Manifold(), sweep = new Sweep(), targetSweep = new Sweep();

/**
 * Shortens the movement of each body that would pass through something. Returns how many words of
 * pairs there are along the paths that the bodies really take, given how many there were.
 */
export function solveContinuous(scene: Scene, pairsEnd: number): number {
  let end = sweepFastProxies(scene, pairsEnd);
  if (scene.broadPhase.fastCount === 0) return end;
  // What cannot be pushed has the last word: a paddle over a bullet, and a wall over a paddle.
  sweepPairs(scene, end, STATIC);
  let redirected = sweepPairs(scene, end, DYNAMIC);
  if (redirected) end = sweepFastProxies(scene, end);
  if (sweepPairs(scene, end, KINEMATIC)) {
    end = sweepFastProxies(scene, end);
    redirected = true;
  }
  if (redirected) sweepPairs(scene, end, STATIC);
  return end;
}

/**
 * Sweeps dynamic bodies against static ones, or else bullets against one of the other two types.
 * Returns whether that gave any body a new direction.
 */
function sweepPairs(scene: Scene, end: number, type: number): boolean {
  const { fatBoxes: { pairs }, proxies } = scene.broadPhase,
    wanted = type === STATIC ? DYNAMIC : BULLET;
  let hit = false;
  for (let i = 0; i < end; i += 2) {
    const a = pairs[i], b = pairs[i + 1];
    const flagsA = proxies[proxyAt(a) + PROXY.FLAGS], flagsB = proxies[proxyAt(b) + PROXY.FLAGS];
    if (((flagsA | flagsB) & (FAST | SENSOR | wanted)) !== (FAST | wanted)) continue;
    if (flagsA & wanted && (flagsB & TYPE) === type && sweepShape(scene, a, b)) hit = true;
    if (flagsB & wanted && (flagsA & TYPE) === type && sweepShape(scene, b, a)) hit = true;
  }
  return hit && stopAtImpacts();
}

/** Notes when the shape with one index would hit another, if that is its body's earliest impact. */
function sweepShape(scene: Scene, index: number, target: number): boolean {
  const { hulls, proxies } = scene.broadPhase, own = proxyAt(index), other = proxyAt(target);
  if (
    (proxies[own + PROXY.FLAGS] & MOVING) === 0 || isBehind(hulls, hullAt(target), hullAt(index))
  ) return false;
  const m = proxies[own + PROXY.MOTION], targetMotion = proxies[other + PROXY.MOTION];
  loadSweep(sweep, m);
  loadSweep(targetSweep, targetMotion);
  collide(manifold, hulls, hullAt(index), hullAt(target), NO_POINTS);
  const isOneWay = (proxies[other + PROXY.FLAGS] & PROXY_IS.ONE_WAY) !== 0;
  if (isOneWay && manifold.separation < -SPECULATIVE_DISTANCE) return false;
  const time = timeOfSolidImpact(hulls, hullAt(index), hullAt(target));
  if (time >= marks[m + TIME_OF_IMPACT]) return false;
  if (isOneWay && !isOnTop(manifold, scene, scene.shapes.at(target), -1)) return false;
  marks[m + TIME_OF_IMPACT] = time;
  // Two bullets both stop. Any other target goes on, and takes the bullet with it.
  marks[m + HIT_MOTION] = proxies[other + PROXY.FLAGS] & (STATIC | BULLET)
    ? STATIC_MOTION
    : targetMotion;
  return true;
}

/**
 * A shape from afar may sink in by more than one that slides over a row of tiles does. One that is
 * near already has a contact, and must be free to slide and roll: only its core is swept.
 */
function timeOfSolidImpact(hulls: Float64Array, hull: number, target: number): number {
  const radius = hulls[hull + HULL.INNER_RADIUS] >> 2;
  if (manifold.separation > SPECULATIVE_DISTANCE) {
    const depth = clamp(radius >> 1, LINEAR_SLOP, SPECULATIVE_DISTANCE / 2);
    return timeOfImpact(manifold, hulls, hull, sweep, target, targetSweep, -depth, LINEAR_SLOP / 2);
  }
  setCircle(
    hulls,
    SCRATCH_HULL.QUERY,
    hulls[hull + HULL.CENTROID_X] | 0,
    hulls[hull + HULL.CENTROID_Y] | 0,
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

/** Cuts each movement short at its impact. Returns whether a moving target carried any body on. */
function stopAtImpacts(): boolean {
  let carried = false;
  for (let i = 0; i < workspace.activeCount; i++) {
    const m = active[i], target = marks[m + HIT_MOTION];
    if (marks[m + TIME_OF_IMPACT] === NO_IMPACT) continue;
    const fraction = marks[m + TIME_OF_IMPACT] * (1 / SWEEP_END), remaining = 1 - fraction;
    const x = motions[m + DELTA_X] * fraction, y = motions[m + DELTA_Y] * fraction;
    const rx = motions[m + CENTER_X] - motions[target + CENTER_X] + x -
      motions[target + DELTA_X] * fraction;
    const ry = motions[m + CENTER_Y] - motions[target + CENTER_Y] + y -
      motions[target + DELTA_Y] * fraction;
    const angle = motions[target + DELTA_ANGLE];
    // It has not fallen for the time that it lost, and would otherwise gain energy at each bounce.
    if ((marks[m + MARK.FLAGS] & MOTION_IS.CONSTRAINED) === 0) {
      for (let axis = 0; axis < 2; axis++) {
        const mean = motions[m + DELTA_X + axis] * workspace.stepRate;
        motions[m + MOTION.VELOCITY_X + axis] -= 2 *
          (motions[m + MOTION.VELOCITY_X + axis] - mean) * remaining;
      }
    }
    motions[m + DELTA_X] = x + remaining * (motions[target + DELTA_X] - angle * ry);
    motions[m + DELTA_Y] = y + remaining * (motions[target + DELTA_Y] + angle * rx);
    motions[m + DELTA_ANGLE] *= fraction;
    marks[m + MARK.FLAGS] |= MOTION_IS.CONSTRAINED;
    marks[m + TIME_OF_IMPACT] = NO_IMPACT;
    if (target !== STATIC_MOTION) carried = true;
  }
  return carried;
}
