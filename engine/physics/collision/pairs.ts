/**
 * The pairs of shapes that a step looks at: those that the broad phase finds along the bodies'
 * paths, less those that filters and joints keep apart.
 *
 * @module
 */
import { invariants } from "../../state/invariant.ts";
import * as jointLists from "../joints/joint_lists.ts";
import * as scratch from "../solver/workspace.ts";
import { MAX_CONTACTS } from "../storage/limits.ts";
import * as numbers from "../storage/numbers.ts";
import type { Scene } from "../storage/scene.ts";
import * as tables from "../storage/tables.ts";
import * as filters from "./filter.ts";
import { hullAt } from "./hull.ts";
import { assertPairs } from "./invariants.ts";
import { isAbove } from "./one_sided.ts";
import * as proxyRows from "./proxy.ts";
import type { Neighbours } from "./seams.ts";
import { NO_IMPACT, type Sweep } from "./time_of_impact.ts";

// V8 reads an import anew at each use, but folds a module's own constant into the code.
const { jointPreventsCollision } = jointLists;
const { isWaiting, MARK, MOTION, MOTION_IS, workspace } = scratch;
const { ADDRESS_MASK, lengthBound } = numbers;
const { BODY, BODY_IS, NONE, SHAPE } = tables;
const { masksMeet, shareGroup } = filters;
const { PROXY, PROXY_IS, proxyAt } = proxyRows;

const { motions, marks, active } = workspace;
const { DELTA_X, DELTA_Y, DELTA_ANGLE, CENTER_X, CENTER_Y } = MOTION;
const { FLAGS, FILTER, TRAVEL, ANGULAR_TRAVEL, NEIGHBOURS } = PROXY;
const { DYNAMIC, SENSOR, MOVING, FAST } = PROXY_IS;
const NEVER = NO_IMPACT;

/** For each dynamic shape, a list of the solids near it that are not: a shape's index, and a link. */
const neighbourNodes = new Int32Array(2 * MAX_CONTACTS);

/** Makes the shapes of the active bodies reach as far as those would go if left alone. */
export function sweepProxies(scene: Scene): void {
  const { words, layout, broadPhase } = scene, { proxies } = broadPhase;
  const nextShapes = layout.shapes.base + SHAPE.NEXT;
  broadPhase.stopAll();
  for (let i = 0, count = workspace.activeCount; i < count; i++) {
    const m = active[i] & ADDRESS_MASK, body = marks[m + MARK.BODY];
    const dx = motions[m + DELTA_X] | 0, dy = motions[m + DELTA_Y] | 0;
    const flags = words[body + BODY.FLAGS] & BODY_IS.RIDING ? PROXY_IS.RIDING : 0;
    for (
      let index = words[body + BODY.FIRST_SHAPE];
      index !== NONE;
      index = words[nextShapes + index * SHAPE.STRIDE]
    ) {
      const at = proxyAt(index);
      if (proxies[at + FLAGS] === 0) continue;
      broadPhase.startMoving(index, m, flags);
      measureTravel(proxies, at, m);
      broadPhase.widen(index, dx, dy, proxies[at + ANGULAR_TRAVEL]);
    }
  }
}

/**
 * Once the solver has moved them, marks the shapes that are fast, and makes those reach along the
 * paths that they really take. Returns how many words of pairs there are then, given how many were.
 */
export function sweepFastProxies(scene: Scene, pairsEnd: number): number {
  const { broadPhase } = scene, { proxies, moving, movingCount } = broadPhase;
  let strayed = false;
  for (let i = 0; i < movingCount; i++) {
    const at = proxyAt(moving[i]), m = proxies[at + PROXY.MOTION] & ADDRESS_MASK;
    measureTravel(proxies, at, m);
    const isSlow = 2 * proxies[at + TRAVEL] <= proxies[at + PROXY.INNER_RADIUS];
    // What has bounced may have gone far, and come back.
    if (
      isSlow && marks[m + MARK.BLOCK_TIME] === NEVER &&
      (marks[m + MARK.FLAGS] & MOTION_IS.MUST_SWEEP) === 0
    ) continue;
    proxies[at + FLAGS] |= FAST;
    broadPhase.fastCount++;
    if (
      broadPhase.widen(
        moving[i],
        motions[m + DELTA_X] | 0,
        motions[m + DELTA_Y] | 0,
        proxies[at + ANGULAR_TRAVEL],
      )
    ) strayed = true;
  }
  return strayed ? findPairs(scene) : pairsEnd;
}

/** Sets a proxy's `TRAVEL` and `ANGULAR_TRAVEL` from a motion's deltas. */
export function measureTravel(proxies: Int32Array, at: number, m: number): void {
  // No chord is longer than the diameter.
  const angle = Math.abs(motions[m + DELTA_ANGLE]);
  const angular = proxies[at + ANGULAR_TRAVEL] =
    (angle < 2 ? angle : 2) * proxies[at + PROXY.EXTENT] | 0;
  proxies[at + TRAVEL] = lengthBound(motions[m + DELTA_X] | 0, motions[m + DELTA_Y] | 0) + angular;
}

/** Makes `out` the movement of a motion over this step. */
export function loadSweep(out: Sweep, m: number): void {
  out.dx = motions[m + DELTA_X];
  out.dy = motions[m + DELTA_Y];
  out.angle = motions[m + DELTA_ANGLE];
  out.pivotX = motions[m + CENTER_X];
  out.pivotY = motions[m + CENTER_Y];
}

/** Leaves the pairs that may meet in the broad phase's `pairs`, and returns how many words. */
export function findPairs(scene: Scene): number {
  const { fatBoxes, proxies } = scene.broadPhase,
    found = fatBoxes.findPairs(),
    { pairs } = fatBoxes;
  if (invariants.enabled) assertPairs(scene, found);
  let end = 0;
  for (let i = 0; i < found; i += 2) {
    const a = pairs[i], b = pairs[i + 1], own = proxyAt(a), other = proxyAt(b);
    const bodyA = proxies[own + PROXY.BODY], bodyB = proxies[other + PROXY.BODY];
    if (bodyA === bodyB || !masksMeet(proxies[own + FILTER], proxies[other + FILTER])) continue;
    if (shareGroup(proxies[own + FLAGS], proxies[other + FLAGS])) continue;
    if (jointPreventsCollision(bodyA, bodyB) || isWaiting(bodyA) || isWaiting(bodyB)) continue;
    pairs[end++] = a;
    pairs[end++] = b;
  }
  return end;
}

/** Lists, for each dynamic shape that is moving, the solids in its pairs that it cannot push. */
export function listNeighbours(scene: Scene, pairsEnd: number): void {
  const { fatBoxes: { pairs }, proxies, hulls } = scene.broadPhase;
  for (let i = 0, node = 0; i < pairsEnd && node < neighbourNodes.length; i += 2) {
    const flagsA = proxies[proxyAt(pairs[i]) + FLAGS],
      flagsB = proxies[proxyAt(pairs[i + 1]) + FLAGS];
    if (((flagsA ^ flagsB) & DYNAMIC) === 0 || (flagsA | flagsB) & SENSOR) continue;
    const own = pairs[flagsA & DYNAMIC ? i : i + 1], other = pairs[i] + pairs[i + 1] - own;
    const at = proxyAt(own);
    if ((proxies[at + FLAGS] & MOVING) === 0) continue;
    const isOneWay = (proxies[proxyAt(other) + FLAGS] & PROXY_IS.ONE_WAY) !== 0;
    if (isOneWay && !isAbove(scene, hulls, hullAt(own), other)) continue;
    neighbourNodes[node] = other;
    neighbourNodes[node + 1] = proxies[at + NEIGHBOURS];
    proxies[at + NEIGHBOURS] = node;
    node += 2;
  }
}

/** Makes `out` the list of the shape with an index. */
export function loadNeighbours(out: Neighbours, proxies: Int32Array, index: number): void {
  const at = proxyAt(index);
  out.count = 0;
  if ((proxies[at + FLAGS] & MOVING) === 0) return;
  for (let node = proxies[at + NEIGHBOURS]; node !== NONE; node = neighbourNodes[node + 1]) {
    out.add(hullAt(neighbourNodes[node]));
  }
}
