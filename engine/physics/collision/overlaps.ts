/**
 * The pairs that report and do not push: those with a sensor, and solids of which neither is
 * dynamic, such as a character and a wall, or a character and the raft that it rides.
 *
 * @module
 */
import { MARK, MOTION, workspace } from "../solver/workspace.ts";
import { FAR, LINEAR_SLOP } from "../storage/limits.ts";
import type { Scene } from "../storage/scene.ts";
import { collide, NO_POINTS } from "./collide.ts";
import { hullAt, SCRATCH_HULL } from "./hull.ts";
import type { Manifold } from "./manifold.ts";
import { isBehind, isSupported } from "./one_sided.ts";
import { loadSweep } from "./pairs.ts";
import { PROXY, PROXY_IS, proxyAt } from "./proxy.ts";
import { collideAt, NO_IMPACT, Sweep, SWEEP_END, timeOfImpact } from "./time_of_impact.ts";

const { motions, marks } = workspace;
const sweepA = new Sweep(), sweepB = new Sweep();

/**
 * Whether the shapes with two indices overlap in this step. If so, `out` says how. Once they do
 * they must part by `LINEAR_SLOP` more, so that they cannot flicker.
 */
export function overlaps(
  out: Manifold,
  scene: Scene,
  a: number,
  b: number,
  overlapped: boolean,
): boolean {
  const { hulls, proxies } = scene.broadPhase, hullA = hullAt(a), hullB = hullAt(b);
  const flags = proxies[proxyAt(a) + PROXY.FLAGS] | proxies[proxyAt(b) + PROXY.FLAGS];
  const isSensor = (flags & PROXY_IS.SENSOR) !== 0;
  const distance = (isSensor ? 0 : LINEAR_SLOP) + (overlapped ? LINEAR_SLOP : 0);
  collide(out, hulls, hullA, hullB, distance);
  if (!overlapped && (isBehind(hulls, hullA, hullB) || isBehind(hulls, hullB, hullA))) return false;
  if (out.count === 0) {
    return isSensor && !overlapped && (flags & PROXY_IS.FAST) !== 0 && crosses(out, scene, a, b);
  }
  return isSensor || (flags & PROXY_IS.ONE_WAY) === 0 ||
    isSupported(out, scene, scene.shapes.at(a), scene.shapes.at(b), overlapped);
}

/** Whether two shapes meet on their way. A path that bends at an impact is taken in its two legs. */
function crosses(out: Manifold, scene: Scene, indexA: number, indexB: number): boolean {
  const { hulls, proxies } = scene.broadPhase;
  const a = proxies[proxyAt(indexA) + PROXY.MOTION], b = proxies[proxyAt(indexB) + PROXY.MOTION];
  const bend = Math.min(marks[a + MARK.BLOCK_TIME], marks[b + MARK.BLOCK_TIME], SWEEP_END);
  loadFirstLeg(sweepA, a, bend);
  loadFirstLeg(sweepB, b, bend);
  if (meet(out, hulls, hullAt(indexA), hullAt(indexB))) return true;
  if (bend === SWEEP_END) return false;
  const hullA = sweepA.hullAtTime(hulls, hullAt(indexA), SWEEP_END, SCRATCH_HULL.QUERY);
  const hullB = sweepB.hullAtTime(hulls, hullAt(indexB), SWEEP_END, SCRATCH_HULL.PROBE);
  takeSecondLeg(sweepA, a);
  takeSecondLeg(sweepB, b);
  return meet(out, hulls, hullA, hullB);
}

function loadFirstLeg(out: Sweep, m: number, bend: number): void {
  const own = marks[m + MARK.BLOCK_TIME], fraction = bend / SWEEP_END;
  loadSweep(out, m);
  out.angle *= fraction;
  out.dx = own === NO_IMPACT || own === 0
    ? out.dx * fraction
    : motions[m + MOTION.BEND_X] * bend / own;
  out.dy = own === NO_IMPACT || own === 0
    ? out.dy * fraction
    : motions[m + MOTION.BEND_Y] * bend / own;
}

function takeSecondLeg(sweep: Sweep, m: number): void {
  sweep.pivotX += sweep.dx;
  sweep.pivotY += sweep.dy;
  sweep.dx = motions[m + MOTION.DELTA_X] - sweep.dx;
  sweep.dy = motions[m + MOTION.DELTA_Y] - sweep.dy;
  sweep.angle = motions[m + MOTION.DELTA_ANGLE] - sweep.angle;
}

function meet(out: Manifold, hulls: Float64Array, a: number, b: number): boolean {
  collide(out, hulls, a, b, NO_POINTS);
  const time = timeOfImpact(out, hulls, a, sweepA, b, sweepB, 0, LINEAR_SLOP / 8);
  if (time === NO_IMPACT) return false;
  collideAt(out, hulls, a, sweepA, b, sweepB, time, FAR);
  return out.separation <= LINEAR_SLOP;
}
