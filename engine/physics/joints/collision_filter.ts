/**
 * Which bodies a joint keeps from colliding. The lists are made anew for each step.
 *
 * @module
 */
import { MAX_BODIES, MAX_JOINTS } from "../storage/limits.ts";
import type { Scene } from "../storage/scene.ts";
import { JOINT, JOINT_IS, NONE } from "../storage/tables.ts";

/** For each body, the first joint in which it has the greater index. */
const firstJoint = new Int32Array(MAX_BODIES);
/** For each joint, the next in its list, and the index of its other body. */
const nextJoint = new Int32Array(MAX_JOINTS), otherBody = new Int32Array(MAX_JOINTS);
let empty = true;

/** Lists a world's joints for `jointPreventsCollision`. */
export function buildJointFilter(scene: Scene): void {
  const { words, joints } = scene;
  empty = joints.length === 0;
  if (empty) return;
  firstJoint.fill(NONE, 0, scene.bodies.length);
  for (let i = 0; i < joints.length; i++) {
    const joint = joints.at(i), a = words[joint + JOINT.BODY_A], b = words[joint + JOINT.BODY_B];
    if (words[joint + JOINT.HANDLE] === 0 || words[joint + JOINT.FLAGS] & JOINT_IS.COLLIDING) {
      continue;
    }
    nextJoint[i] = firstJoint[Math.max(a, b)];
    otherBody[i] = Math.min(a, b);
    firstJoint[Math.max(a, b)] = i;
  }
}

/** Whether a joint keeps the bodies with two indices from colliding. */
export function jointPreventsCollision(a: number, b: number): boolean {
  if (empty) return false;
  for (let i = firstJoint[Math.max(a, b)]; i !== NONE; i = nextJoint[i]) {
    if (otherBody[i] === Math.min(a, b)) return true;
  }
  return false;
}
