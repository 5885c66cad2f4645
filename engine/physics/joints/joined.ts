/**
 * Which bodies a joint keeps from colliding. The lists are made anew for each step.
 *
 * @module
 */
import { MAX_BODIES, MAX_JOINTS } from "../limits.ts";
import type { Scene } from "../scene.ts";
import { JOINT, JOINT_IS, NONE } from "../tables.ts";

class Lists {
  /** Whether there is anything in them. */
  any = false;
  /** For each body, the first joint in which it has the greater index. */
  readonly first = new Int32Array(MAX_BODIES);
  /** For each joint, the next in its list, and the index of its other body. */
  readonly next = new Int32Array(MAX_JOINTS);
  readonly other = new Int32Array(MAX_JOINTS);
}

const lists = new Lists();

/** Lists a world's joints for `areJoined`. */
export function listJoined(scene: Scene): void {
  const { words, joints } = scene;
  lists.any = joints.length > 0;
  if (!lists.any) return;
  const { first, next, other } = lists;
  first.fill(NONE, 0, scene.bodies.length);
  for (let i = 0; i < joints.length; i++) {
    const joint = joints.at(i), a = words[joint + JOINT.BODY_A], b = words[joint + JOINT.BODY_B];
    if (words[joint + JOINT.HANDLE] === 0 || words[joint + JOINT.FLAGS] & JOINT_IS.COLLIDING) {
      continue;
    }
    next[i] = first[Math.max(a, b)];
    other[i] = Math.min(a, b);
    first[Math.max(a, b)] = i;
  }
}

/** Whether a joint keeps the bodies with two indices from colliding. */
export function areJoined(a: number, b: number): boolean {
  if (!lists.any) return false;
  for (let i = lists.first[Math.max(a, b)]; i !== NONE; i = lists.next[i]) {
    if (lists.other[i] === Math.min(a, b)) return true;
  }
  return false;
}
