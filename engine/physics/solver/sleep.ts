/**
 * Sleep. Bodies that are joined by contacts and joints form an island, which sleeps once all of it
 * has rested for half a second, and wakes as one. Islands are found by union-find when a body is
 * ready to sleep. A sleeping one is a ring through its bodies' rows, so it is part of the state.
 *
 * @module
 */
import { Q24 } from "../storage/numbers.ts";
import type { Scene } from "../storage/scene.ts";
import { BODY, BODY_IS, JOINT } from "../storage/tables.ts";
import {
  bodyIndexOf,
  CONSTRAINT_INFO,
  MOTION,
  motionAt,
  STATIC_MOTION,
  workspace,
} from "./workspace.ts";

const { motions, infos } = workspace;

/** A body is resting while its edges move slower than this: 5 cm/s. */
const SLEEP_SPEED = 0.05 * Q24;

/** Counts each awake body's rest, and puts to sleep the islands that have all had enough. */
export function updateSleep(scene: Scene): void {
  const { words, layout } = scene, { awake, awakeCount } = workspace;
  const stepsToSleep = scene.stepRate >> 1;
  let anySleepy = false;
  for (let i = 0; i < awakeCount; i++) {
    const body = layout.bodies.base + awake[i] * BODY.STRIDE;
    const resting = isResting(words[body + BODY.FLAGS], motionAt(awake[i]), scene.stepRate);
    const steps = words[body + BODY.SLEEP_STEPS] = resting
      ? Math.min(words[body + BODY.SLEEP_STEPS] + 1, stepsToSleep)
      : 0;
    if (steps === stepsToSleep) anySleepy = true;
  }
  if (!anySleepy) return;
  findIslands(scene, stepsToSleep);
  for (let i = 0; i < awakeCount; i++) {
    const root = findRoot(awake[i]);
    if (workspace.parents[root] === SLEEPY) putToSleep(scene, awake[i], root);
  }
}

/** It looks at movement as well as velocity, since a body being pushed out of another has none. */
function isResting(flags: number, m: number, stepRate: number): boolean {
  if (flags & BODY_IS.NEVER_SLEEPS) return false;
  const vx = Math.abs(motions[m + MOTION.VELOCITY_X]) +
    Math.abs(motions[m + MOTION.DELTA_X]) * stepRate;
  const vy = Math.abs(motions[m + MOTION.VELOCITY_Y]) +
    Math.abs(motions[m + MOTION.DELTA_Y]) * stepRate;
  const w = Math.abs(motions[m + MOTION.ANGULAR_VELOCITY]) +
    Math.abs(motions[m + MOTION.DELTA_ANGLE]) * stepRate;
  if (flags & BODY_IS.KINEMATIC) return vx + vy + w === 0;
  // The square of a box's half diagonal is three times its inertia over its mass.
  const extentSquared = w === 0
    ? 0
    : 3 * motions[m + MOTION.INVERSE_MASS] / motions[m + MOTION.INVERSE_INERTIA];
  // Each speed above is a sum of two, so the limit is doubled.
  return vx * vx + vy * vy + w * w * extentSquared < 4 * SLEEP_SPEED * SLEEP_SPEED;
}

/** A body's parent is the index of another in its island, or one of these if it is the root. */
const SLEEPY = -1, ACTIVE = -2;

function findIslands(scene: Scene, stepsToSleep: number): void {
  const { words, bodies, joints } = scene, { awake, awakeCount, infosEnd, parents } = workspace;
  for (let i = 0; i < awakeCount; i++) {
    parents[awake[i]] = words[bodies.at(awake[i]) + BODY.SLEEP_STEPS] === stepsToSleep
      ? SLEEPY
      : ACTIVE;
  }
  for (let info = 0; info < infosEnd; info += CONSTRAINT_INFO.STRIDE) {
    const a = infos[info + CONSTRAINT_INFO.A], b = infos[info + CONSTRAINT_INFO.B];
    if (a !== STATIC_MOTION && b !== STATIC_MOTION) union(bodyIndexOf(a), bodyIndexOf(b));
  }
  for (let i = 0; i < joints.length; i++) {
    const joint = joints.at(i), a = words[joint + JOINT.BODY_A], b = words[joint + JOINT.BODY_B];
    const flags = words[bodies.at(a) + BODY.FLAGS] & words[bodies.at(b) + BODY.FLAGS];
    if (words[joint + JOINT.HANDLE] !== 0 && flags & BODY_IS.AWAKE) union(a, b);
  }
}

function findRoot(index: number): number {
  const parents = workspace.parents;
  let root = index;
  while (parents[root] >= 0) root = parents[root];
  for (let at = index; at !== root;) {
    const next = parents[at];
    parents[at] = root;
    at = next;
  }
  return root;
}

/** The lowest index is the root, so a root is put to sleep before the rest of its island. */
function union(a: number, b: number): void {
  const parents = workspace.parents, rootA = findRoot(a), rootB = findRoot(b);
  if (rootA === rootB) return;
  const low = Math.min(rootA, rootB), high = Math.max(rootA, rootB);
  if (parents[high] === ACTIVE) parents[low] = ACTIVE;
  parents[high] = low;
}

function putToSleep(scene: Scene, index: number, root: number): void {
  const words = scene.words, body = scene.bodies.at(index);
  const ring = scene.bodies.at(root) + BODY.NEXT_IN_ISLAND;
  words[body + BODY.FLAGS] &= ~BODY_IS.AWAKE;
  words[body + BODY.VELOCITY_X] =
    words[body + BODY.VELOCITY_Y] =
    words[body + BODY.ANGULAR_VELOCITY] =
      0;
  words[body + BODY.NEXT_IN_ISLAND] = words[ring];
  words[ring] = index;
}
