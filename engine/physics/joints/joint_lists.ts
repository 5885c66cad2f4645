/**
 * A step's lists of the joints: those of each body, and those that it solves.
 *
 * @module
 */
import { crowdByJoint } from "../solver/crowding.ts";
import { wake } from "../solver/wake.ts";
import * as scratch from "../solver/workspace.ts";
import { MAX_BODIES, MAX_JOINTS } from "../storage/limits.ts";
import type { Scene } from "../storage/scene.ts";
import * as tables from "../storage/tables.ts";

// V8 reads an import anew at each use, but folds a module's own constant into the code.
const { FIRST_MOTION, isWaiting, MARK, MOTION_IS, motionAt, staticMotionAt, workspace } = scratch;
const { BODY, BODY_IS, JOINT, JOINT_IS, NONE } = tables;

const { marks } = workspace;

/** The flags of a body that decide whether its joints are solved. */
const IN_PLAY = BODY_IS.AWAKE | BODY_IS.DYNAMIC | BODY_IS.DISABLED;

/** A joint as one of its bodies sees it: that body's index, the other's, and its next link. */
const OWN = 0, OTHER = 1, NEXT = 2, COLLIDING = 3, LINK_STRIDE = 4;
const links = new Int32Array(2 * MAX_JOINTS * LINK_STRIDE);
/**
 * Each body's first link. It is never cleared, which would cost a step as much as a level is large:
 * an entry counts only if it leads to a link in use that is the body's own.
 */
const heads = new Int32Array(MAX_BODIES);

/** A joint that this step solves: the address of its row, and its two motions. */
export const ACTIVE_JOINT = { JOINT: 0, A: 1, B: 2, STRIDE: 3 } as const;

/** Rows of `ACTIVE_JOINT`. */
export const activeJoints = new class {
  readonly rows = new Int32Array(MAX_JOINTS * ACTIVE_JOINT.STRIDE);
  end = 0;
  linksEnd = 0;
}();
const lists = activeJoints;

/** Lists each body's joints. */
export function linkJoints(scene: Scene): void {
  const { words, joints } = scene;
  lists.linksEnd = 0;
  for (let pass = 0; pass < 2; pass++) {
    for (let i = 0, length = joints.length; i < length; i++) {
      const joint = joints.at(i), a = words[joint + JOINT.BODY_A], b = words[joint + JOINT.BODY_B];
      const flags = words[joint + JOINT.FLAGS];
      if (words[joint + JOINT.HANDLE] === 0 || flags & JOINT_IS.BROKEN) continue;
      if (pass === 0) heads[a] = heads[b] = NONE;
      else {
        addLink(a, b, flags & JOINT_IS.COLLIDING);
        addLink(b, a, flags & JOINT_IS.COLLIDING);
      }
    }
  }
}

function addLink(own: number, other: number, colliding: number): void {
  const link = lists.linksEnd;
  links[link + OWN] = own;
  links[link + OTHER] = other;
  links[link + NEXT] = heads[own];
  links[link + COLLIDING] = colliding;
  heads[own] = link;
  lists.linksEnd = link + LINK_STRIDE;
}

/** The first link of the body with an index, or `NONE`. */
export function firstLink(index: number): number {
  const link = heads[index] & -LINK_STRIDE;
  return link >= 0 && link < lists.linksEnd && links[link + OWN] === index ? link : NONE;
}

/** The same body's next link, or `NONE`. */
export function nextLink(link: number): number {
  return links[link + NEXT];
}

/** The index of the body at the far end of a link. */
export function linkedBody(link: number): number {
  return links[link + OTHER];
}

/** Whether a joint keeps the bodies with two indices from colliding. */
export function jointPreventsCollision(a: number, b: number): boolean {
  if (lists.linksEnd === 0) return false;
  // Ground that many things are hinged to is usually made before them.
  for (let link = firstLink(Math.max(a, b)); link !== NONE; link = links[link + NEXT]) {
    if (links[link + OTHER] === Math.min(a, b) && links[link + COLLIDING] === 0) return true;
  }
  return false;
}

/**
 * Lists the joints that this step solves, and marks their bodies. Returns whether it had to wake a
 * body that is joined to one in motion, in which case the motions are to be loaded again.
 */
export function claimJoints(scene: Scene): boolean {
  const { words, joints, bodies } = scene, rows = lists.rows;
  let end = 0, woke = false;
  for (let i = 0, length = joints.length; i < length; i++) {
    const joint = joints.at(i),
      indexA = words[joint + JOINT.BODY_A],
      indexB = words[joint + JOINT.BODY_B];
    if (words[joint + JOINT.HANDLE] === 0 || words[joint + JOINT.FLAGS] & JOINT_IS.BROKEN) continue;
    const flagsA = words[bodies.at(indexA) + BODY.FLAGS],
      flagsB = words[bodies.at(indexB) + BODY.FLAGS];
    if (((flagsA | flagsB) & IN_PLAY) !== (BODY_IS.AWAKE | BODY_IS.DYNAMIC)) continue;
    if (isWaiting(indexA) || isWaiting(indexB)) continue;
    const sleeper = (flagsA & IN_PLAY) === BODY_IS.DYNAMIC
      ? indexA
      : (flagsB & IN_PLAY) === BODY_IS.DYNAMIC
      ? indexB
      : NONE;
    if (sleeper !== NONE) {
      wake(scene, bodies.at(sleeper));
      woke = true;
    }
    rows[end + ACTIVE_JOINT.JOINT] = joint;
    rows[end + ACTIVE_JOINT.A] = claim(indexA, flagsA);
    rows[end + ACTIVE_JOINT.B] = claim(indexB, flagsB);
    crowdByJoint(
      rows[end + ACTIVE_JOINT.A],
      rows[end + ACTIVE_JOINT.B],
      (words[joint + JOINT.FLAGS] & JOINT_IS.ANGLE_LOCKED) !== 0,
    );
    end += ACTIVE_JOINT.STRIDE;
  }
  lists.end = end;
  return woke;
}

function claim(index: number, bodyFlags: number): number {
  const m = bodyFlags & BODY_IS.AWAKE ? motionAt(index) : staticMotionAt(index);
  if (m >= FIRST_MOTION) marks[m + MARK.FLAGS] |= MOTION_IS.CONSTRAINED | MOTION_IS.JOINTED;
  return m;
}
