/**
 * The pairs of shapes that a step looks at: those that the broad phase finds along the bodies'
 * paths, less those that filters and joints keep apart.
 *
 * @module
 */
import { invariants } from "../../state/invariant.ts";
import * as jointLists from "../joints/joint_lists.ts";
import * as scratch from "../solver/workspace.ts";
import * as numbers from "../storage/numbers.ts";
import type { Scene } from "../storage/scene.ts";
import * as tables from "../storage/tables.ts";
import { AABB } from "./aabb.ts";
import * as filters from "./filter.ts";
import { hullAt } from "./hull.ts";
import { assertPairs } from "./invariants.ts";
import { isAbove } from "./one_sided.ts";
import * as proxyRows from "./proxy.ts";
import type { Neighbours } from "./seams.ts";
import type { Sweep } from "./time_of_impact.ts";
import { MAX_CONTACTS } from "../storage/limits.ts";

// V8 reads an import anew at each use, but folds a module's own constant into the code.
const { jointPreventsCollision } = jointLists;
const { isWaiting, MARK, MOTION, MOTION_IS, workspace } = scratch;
const { lengthBound } = numbers;
const { BODY, BODY_IS, NONE, SHAPE } = tables;
const { shouldCollide } = filters;
const { PROXY, PROXY_IS, proxyAt } = proxyRows;

const { motions, marks, active } = workspace;
const { DELTA_X, DELTA_Y, DELTA_ANGLE, CENTER_X, CENTER_Y } = MOTION;
const { BOUNDS, FLAGS, TRAVEL, ANGULAR_TRAVEL, NEIGHBOURS } = PROXY;
const { DYNAMIC, SENSOR, DISC, MOVING, FAST } = PROXY_IS;
const { LEFT, BOTTOM, RIGHT, TOP } = AABB;

/** For each dynamic shape, a list of the solids near it that are not: a shape's index, and a link. */
const neighbourNodes = new Int32Array(2 * MAX_CONTACTS);

/** Makes the shapes of the active bodies reach as far as those would go if left alone. */
export function sweepProxies(scene: Scene): void {
  const { words, shapes, broadPhase } = scene, { proxies } = broadPhase;
  broadPhase.stopAll();
  for (let i = 0; i < workspace.activeCount; i++) {
    const m = active[i], first = words[marks[m + MARK.BODY] + BODY.FIRST_SHAPE];
    for (let index = first; index !== NONE; index = words[shapes.at(index) + SHAPE.NEXT]) {
      if (proxies[proxyAt(index) + FLAGS] === 0) continue;
      broadPhase.startMoving(index, m);
      if (words[marks[m + MARK.BODY] + BODY.FLAGS] & BODY_IS.RIDING) {
        proxies[proxyAt(index) + FLAGS] |= PROXY_IS.RIDING;
      }
      measureTravel(proxies, proxyAt(index), m);
      widen(scene, index);
    }
  }
}

/**
 * Once the solver has moved them, marks the shapes that are fast, and makes those reach along the
 * paths that they really take. Returns how many words of pairs there are then, given how many were.
 */
export function sweepFastProxies(scene: Scene, pairsEnd: number): number {
  const { proxies, moving, movingCount } = scene.broadPhase;
  let strayed = false;
  for (let i = 0; i < movingCount; i++) {
    const at = proxyAt(moving[i]), m = proxies[at + PROXY.MOTION], flags = marks[m + MARK.FLAGS];
    if (flags & MOTION_IS.CONSTRAINED) measureTravel(proxies, at, m);
    const bends = (motions[m + MOTION.BEND_X] !== 0) || (motions[m + MOTION.BEND_Y] !== 0);
    if (
      2 * proxies[at + TRAVEL] <= proxies[at + PROXY.INNER_RADIUS] && !bends &&
      (flags & MOTION_IS.MUST_SWEEP) === 0
    ) continue;
    proxies[at + FLAGS] |= FAST;
    scene.broadPhase.fastCount++;
    if (widen(scene, moving[i])) strayed = true;
  }
  return strayed ? findPairs(scene) : pairsEnd;
}

/** Sets a proxy's `TRAVEL` and `ANGULAR_TRAVEL` from a motion's deltas. */
export function measureTravel(proxies: Int32Array, at: number, m: number): void {
  let angular = 0;
  if ((proxies[at + FLAGS] & DISC) === 0 && motions[m + DELTA_ANGLE] !== 0) {
    const x = motions[m + CENTER_X] | 0, y = motions[m + CENTER_Y] | 0, box = at + BOUNDS;
    const radius = lengthBound(
      Math.max(x - proxies[box + LEFT], proxies[box + RIGHT] - x),
      Math.max(y - proxies[box + BOTTOM], proxies[box + TOP] - y),
    );
    // No chord is longer than the diameter, and no path matters beyond the world's edge.
    angular = Math.min(Math.min(Math.abs(motions[m + DELTA_ANGLE]), 2) * radius, 1 << 27) | 0;
  }
  proxies[at + ANGULAR_TRAVEL] = angular;
  proxies[at + TRAVEL] = lengthBound(motions[m + DELTA_X] | 0, motions[m + DELTA_Y] | 0) + angular;
}

function widen(scene: Scene, index: number): boolean {
  const { broadPhase } = scene, { proxies } = broadPhase, at = proxyAt(index);
  const m = proxies[at + PROXY.MOTION];
  return broadPhase.widen(
    index,
    motions[m + DELTA_X] | 0,
    motions[m + DELTA_Y] | 0,
    proxies[at + ANGULAR_TRAVEL],
  );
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
  const { words, shapes, broadPhase } = scene, found = broadPhase.findPairs();
  const { pairs, proxies } = broadPhase;
  if (invariants.enabled) assertPairs(scene, found);
  let end = 0;
  for (let i = 0; i < found; i += 2) {
    const a = pairs[i], b = pairs[i + 1];
    const bodyA = proxies[proxyAt(a) + PROXY.BODY], bodyB = proxies[proxyAt(b) + PROXY.BODY];
    if (!shouldCollide(words, shapes.at(a), shapes.at(b))) continue;
    if (jointPreventsCollision(bodyA, bodyB) || isWaiting(bodyA) || isWaiting(bodyB)) continue;
    pairs[end++] = a;
    pairs[end++] = b;
  }
  return end;
}

/** Lists, for each dynamic shape that is moving, the solids in its pairs that it cannot push. */
export function listNeighbours(scene: Scene, pairsEnd: number): void {
  const { pairs, proxies, moving, movingCount, hulls } = scene.broadPhase;
  for (let i = 0; i < movingCount; i++) proxies[proxyAt(moving[i]) + NEIGHBOURS] = NONE;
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
