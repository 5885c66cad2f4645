/**
 * Settles which of the narrow phase's touches the solver gets.
 *
 * @module
 */
import * as crowding from "../solver/crowding.ts";
import { wake } from "../solver/wake.ts";
import * as scratch from "../solver/workspace.ts";
import type { Scene } from "../storage/scene.ts";
import * as proxyRows from "./proxy.ts";
import { NO_IMPACT, SWEEP_END } from "./time_of_impact.ts";

// V8 reads an import anew at each use, but folds a module's own constant into the code.
const { crowdByContact } = crowding;
const { FIRST_MOTION, MARK, MOTION, MOTION_IS, TOUCH, workspace } = scratch;
const { PROXY, PROXY_IS, proxyAt } = proxyRows;

const { motions, marks, touches, geometries } = workspace;
const { SHAPE_A, SHAPE_B, A, B, TIME, CLOSING, STRIDE } = TOUCH;
const { DYNAMIC, MOVING } = PROXY_IS;
const PER_TIME = 1 / SWEEP_END;

/**
 * Drops the touches that lie behind the first thing in a fast body's way, or a bullet would nudge
 * what stands behind a wall. If it does get that far, continuous collision stops it there.
 */
export function dropHiddenTouches(scene: Scene): void {
  const { proxies } = scene.broadPhase, end = workspace.touchesEnd;
  let blocked = false;
  for (let touch = 0; touch < end; touch += STRIDE) {
    if (touches[touch + CLOSING] === 0) continue;
    if (block(proxies, touch, SHAPE_A)) blocked = true;
    if (block(proxies, touch, SHAPE_B)) blocked = true;
  }
  if (!blocked) return;
  let kept = 0;
  for (let touch = 0; touch < end; touch += STRIDE) {
    if (
      touches[touch + TIME] > 0 &&
      (isHidden(proxies, touch, SHAPE_A) || isHidden(proxies, touch, SHAPE_B))
    ) continue;
    for (let i = 0; i < STRIDE && kept < touch; i++) {
      touches[kept + i] = touches[touch + i];
      geometries[kept + i] = geometries[touch + i];
    }
    kept += STRIDE;
  }
  workspace.touchesEnd = kept;
}

/** Whether a touch keeps one of its shapes from going half its inner radius, and is its first. */
function block(proxies: Int32Array, touch: number, side: number): boolean {
  const at = proxyAt(touches[touch + side]),
    m = proxies[at + PROXY.MOTION],
    time = touches[touch + TIME];
  const denied = Math.min(touches[touch + CLOSING], proxies[at + PROXY.TRAVEL]) *
    (1 - time * PER_TIME);
  if (
    2 * denied <= proxies[at + PROXY.INNER_RADIUS] || (proxies[at + PROXY.FLAGS] & DYNAMIC) === 0
  ) return false;
  if (time >= marks[m + MARK.BLOCK_TIME]) return false;
  marks[m + MARK.BLOCK_TIME] = time;
  motions[m + MOTION.BEND_X] = motions[m + MOTION.DELTA_X] * time * PER_TIME;
  motions[m + MOTION.BEND_Y] = motions[m + MOTION.DELTA_Y] * time * PER_TIME;
  return true;
}

function isHidden(proxies: Int32Array, touch: number, side: number): boolean {
  const at = proxyAt(touches[touch + side]),
    blockTime = marks[proxies[at + PROXY.MOTION] + MARK.BLOCK_TIME];
  return blockTime !== NO_IMPACT &&
    (touches[touch + TIME] - blockTime) * PER_TIME * proxies[at + PROXY.TRAVEL] >
      proxies[at + PROXY.INNER_RADIUS];
}

/**
 * Marks the bodies that are touched as constrained, and wakes those that sleep. Returns whether it
 * woke any, whose own touches are then still to be found.
 */
export function claimBodies(scene: Scene): boolean {
  const { proxies } = scene.broadPhase;
  let woke = false;
  for (let touch = 0; touch < workspace.touchesEnd; touch += STRIDE) {
    const a = touches[touch + A], b = touches[touch + B];
    marks[a + MARK.FLAGS] |= MOTION_IS.CONSTRAINED;
    marks[b + MARK.FLAGS] |= MOTION_IS.CONSTRAINED;
    if (a >= FIRST_MOTION && b >= FIRST_MOTION) {
      crowdByContact(touch);
      continue;
    }
    for (let side: number = SHAPE_A; side <= SHAPE_B; side++) {
      const at = proxyAt(touches[touch + side]);
      if ((proxies[at + PROXY.FLAGS] & (DYNAMIC | MOVING)) !== DYNAMIC) continue;
      wake(scene, scene.bodies.at(proxies[at + PROXY.BODY]));
      woke = true;
    }
  }
  return woke;
}
