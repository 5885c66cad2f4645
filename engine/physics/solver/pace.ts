/**
 * Who needs short steps. A tick under 50 Hz is too long for a body that goes farther than its own
 * inner radius in it, or turns much. Such a body is hasty, and takes the tick in several steps,
 * together with all that it could disturb. The others are calm, and take it in one.
 *
 * @module
 */
import { AABB, computeAabb } from "../collision/aabb.ts";
import { hullAt } from "../collision/hull.ts";
import { measureTravel } from "../collision/pairs.ts";
import { PROXY, PROXY_IS, proxyAt } from "../collision/proxy.ts";
import { firstLink, linkedBody, nextLink } from "../joints/joint_lists.ts";
import { MAX_BODIES, SPECULATIVE_DISTANCE } from "../storage/limits.ts";
import { UNIT } from "../storage/numbers.ts";
import type { Scene } from "../storage/scene.ts";
import { BODY, NONE, SHAPE } from "../storage/tables.ts";
import { MARK, MOTION, motionAt, workspace } from "./workspace.ts";

const { motions, marks, active, waiting } = workspace;

/** A calm body goes no farther than this in a tick, and turns no more than this many radians. */
const MAX_TRAVEL = UNIT / 2, MAX_ANGLE = 0.125;

/** The indices of the hasty bodies, in the order in which they were found. */
const hasty = new Int32Array(MAX_BODIES), box = new Int32Array(AABB.STRIDE);

/** How many of the awake bodies are hasty, given their motions for a whole tick. The rest then wait. */
export function findHasty(scene: Scene): number {
  const { bodies, broadPhase: { awake } } = scene;
  let count = 0;
  for (let word = 0; word < awake.length; word++) waiting[word] = awake[word];
  for (let i = 0; i < workspace.activeCount; i++) {
    if (isHasty(scene, active[i])) {
      count = hurry(bodies.indexAt(marks[active[i] + MARK.BODY]), count);
    }
  }
  for (let i = 0; i < count && count < workspace.activeCount; i++) {
    count = hurryNeighbours(scene, hasty[i], count);
  }
  return count;
}

/** Once the hasty have had their steps, makes them wait in place of the calm. */
export function swapWaiting(scene: Scene): void {
  const { awake } = scene.broadPhase;
  for (let word = 0; word < awake.length; word++) waiting[word] = awake[word] & ~waiting[word];
}

/** It measures the travel of all the body's shapes on the way. */
function isHasty(scene: Scene, m: number): boolean {
  const { words, shapes, broadPhase: { proxies } } = scene;
  const turns = Math.abs(motions[m + MOTION.DELTA_ANGLE]) > MAX_ANGLE;
  let result = false;
  for (
    let i = words[marks[m + MARK.BODY] + BODY.FIRST_SHAPE];
    i !== NONE;
    i = words[shapes.at(i) + SHAPE.NEXT]
  ) {
    const at = proxyAt(i), flags = proxies[at + PROXY.FLAGS];
    if (flags === 0) continue;
    measureTravel(proxies, at, m);
    if (proxies[at + PROXY.TRAVEL] > Math.min(proxies[at + PROXY.INNER_RADIUS], MAX_TRAVEL)) {
      result = true;
    }
    if (turns && (flags & PROXY_IS.DISC) === 0) result = true;
  }
  return result;
}

/** Lists the body with an index if it was waiting, and returns the new length of the list. */
function hurry(index: number, count: number): number {
  if ((waiting[index >> 5] >> index & 1) === 0) return count;
  waiting[index >> 5] &= ~(1 << index);
  hasty[count] = index;
  return count + 1;
}

/** A bounce may send a body any way, so it could disturb whatever is within its travel. */
function hurryNeighbours(scene: Scene, index: number, count: number): number {
  const { words, shapes, broadPhase } = scene, { hulls, proxies, grid } = broadPhase;
  for (let link = firstLink(index); link !== NONE; link = nextLink(link)) {
    count = hurry(linkedBody(link), count);
  }
  for (
    let i = words[marks[motionAt(index) + MARK.BODY] + BODY.FIRST_SHAPE];
    i !== NONE;
    i = words[shapes.at(i) + SHAPE.NEXT]
  ) {
    if (proxies[proxyAt(i) + PROXY.FLAGS] === 0) continue;
    const reach = proxies[proxyAt(i) + PROXY.TRAVEL] + 2 * SPECULATIVE_DISTANCE;
    computeAabb(box, 0, hulls, hullAt(i), reach + MAX_TRAVEL);
    for (let j = broadPhase.query(box) - 1; j >= 0; j--) {
      const other = proxyAt(grid.found[j]), bounds = other + PROXY.BOUNDS;
      const overlap = Math.min(
        Math.min(
          box[AABB.RIGHT] - proxies[bounds + AABB.LEFT],
          proxies[bounds + AABB.RIGHT] - box[AABB.LEFT],
        ),
        Math.min(
          box[AABB.TOP] - proxies[bounds + AABB.BOTTOM],
          proxies[bounds + AABB.TOP] - box[AABB.BOTTOM],
        ),
      );
      if (overlap + proxies[other + PROXY.TRAVEL] >= MAX_TRAVEL) {
        count = hurry(proxies[other + PROXY.BODY], count);
      }
    }
  }
  return count;
}
