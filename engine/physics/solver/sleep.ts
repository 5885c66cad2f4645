/**
 * Sleep. Bodies that are joined by contacts and joints form an island, which sleeps once all of it
 * has rested for half a second, and wakes as one. A sleeping island is a ring through its bodies'
 * rows, so it is part of the state.
 *
 * @module
 */
import { FINE, UNIT } from "../storage/numbers.ts";
import type { Scene } from "../storage/scene.ts";
import { BODY, BODY_IS, CONTACT, JOINT, MOVING, REARRANGED } from "../storage/tables.ts";
import { bodyIndexOf, GROUND, LINK, MOTION, motionAt, workspace } from "./workspace.ts";

const { motions, links } = workspace;

/** A body is resting while its edges move slower than this: 5 cm/s. */
const REST_SPEED = 0.05 * UNIT * FINE;

/** Wakes the body at an address with its island, or starts its rest anew. */
export function wake(scene: Scene, body: number): void {
  const words = scene.words;
  if ((words[body + BODY.FLAGS] & BODY_IS.MOVABLE) === 0) return;
  scene.stir(MOVING);
  let row = body;
  while ((words[row + BODY.FLAGS] & BODY_IS.AWAKE) === 0) {
    const next = words[row + BODY.REST];
    words[row + BODY.FLAGS] |= BODY_IS.AWAKE;
    words[row + BODY.REST] = 0;
    row = scene.bodies.at(next);
  }
  words[body + BODY.REST] = 0;
}

/** Wakes whatever a change to the body at an address could set moving. */
export function disturb(scene: Scene, body: number): void {
  const { words, shapes, joints, bodies, layout: { contacts } } = scene;
  if (words[body + BODY.FLAGS] & BODY_IS.MOVABLE) return wake(scene, body);
  // A static body is in no island, so what leans on it must be looked for.
  scene.stir(REARRANGED);
  for (let at = contacts.base, end = scene.block.end(contacts); at < end; at += CONTACT.STRIDE) {
    const a = words[at + CONTACT.SHAPE_A], b = words[at + CONTACT.SHAPE_B];
    if (!shapes.has(a) || !shapes.has(b)) continue;
    wakeOther(scene, body, scene.bodyOf(shapes.find(a)), scene.bodyOf(shapes.find(b)));
  }
  for (let i = 0; i < joints.length; i++) {
    const joint = joints.at(i);
    if (words[joint + JOINT.HANDLE] === 0) continue;
    wakeOther(
      scene,
      body,
      bodies.at(words[joint + JOINT.BODY_A]),
      bodies.at(words[joint + JOINT.BODY_B]),
    );
  }
}

function wakeOther(scene: Scene, body: number, a: number, b: number): void {
  if (a === body) wake(scene, b);
  else if (b === body) wake(scene, a);
}

/** Counts each waking body's rest, and puts to sleep the islands that have all had enough. */
export function updateSleep(scene: Scene): void {
  const { words, layout } = scene, { awake, awakeCount } = workspace, enough = scene.stepRate >> 1;
  let drowsy = false;
  for (let i = 0; i < awakeCount; i++) {
    const body = layout.bodies.base + awake[i] * BODY.STRIDE;
    const resting = isResting(words[body + BODY.FLAGS], motionAt(awake[i]), scene.stepRate);
    const rest = words[body + BODY.REST] = resting
      ? Math.min(words[body + BODY.REST] + 1, enough)
      : 0;
    if (rest === enough) drowsy = true;
  }
  if (!drowsy) return;
  findIslands(scene, enough);
  for (let i = 0; i < awakeCount; i++) {
    const leader = leaderOf(awake[i]);
    if (workspace.marks[leader] === DROWSY) putToSleep(scene, awake[i], leader);
  }
}

/** It looks at movement as well as velocity, since a body being pushed out of another has none. */
function isResting(flags: number, m: number, stepRate: number): boolean {
  if (flags & BODY_IS.SLEEPLESS) return false;
  const vx = Math.abs(motions[m + MOTION.VELOCITY_X]) +
    Math.abs(motions[m + MOTION.MOVED_X]) * stepRate;
  const vy = Math.abs(motions[m + MOTION.VELOCITY_Y]) +
    Math.abs(motions[m + MOTION.MOVED_Y]) * stepRate;
  const spin = Math.abs(motions[m + MOTION.SPIN]) + Math.abs(motions[m + MOTION.TURNED]) * stepRate;
  if (flags & BODY_IS.KINEMATIC) return vx + vy + spin === 0;
  // The square of a box's half diagonal is three times its inertia over its mass.
  const reach = spin === 0
    ? 0
    : 3 * motions[m + MOTION.INVERSE_MASS] / motions[m + MOTION.INVERSE_INERTIA];
  return vx * vx + vy * vy + spin * spin * reach < 4 * REST_SPEED * REST_SPEED;
}

/** A body's mark is the index of another in its island, or one of these if it leads the island. */
const DROWSY = -1, RESTLESS = -2;

function findIslands(scene: Scene, enough: number): void {
  const { words, bodies, joints } = scene,
    { awake, awakeCount, linksEnd, marks } = workspace;
  for (let i = 0; i < awakeCount; i++) {
    marks[awake[i]] = words[bodies.at(awake[i]) + BODY.REST] === enough ? DROWSY : RESTLESS;
  }
  for (let link = 0; link < linksEnd; link += LINK.STRIDE) {
    const a = links[link + LINK.A], b = links[link + LINK.B];
    if (a !== GROUND && b !== GROUND) unite(bodyIndexOf(a), bodyIndexOf(b));
  }
  for (let i = 0; i < joints.length; i++) {
    const joint = joints.at(i), a = words[joint + JOINT.BODY_A], b = words[joint + JOINT.BODY_B];
    const flags = words[bodies.at(a) + BODY.FLAGS] & words[bodies.at(b) + BODY.FLAGS];
    if (words[joint + JOINT.HANDLE] !== 0 && flags & BODY_IS.AWAKE) unite(a, b);
  }
}

function leaderOf(index: number): number {
  const marks = workspace.marks;
  let leader = index;
  while (marks[leader] >= 0) leader = marks[leader];
  for (let at = index; at !== leader;) {
    const next = marks[at];
    marks[at] = leader;
    at = next;
  }
  return leader;
}

/** The lowest index leads, so a leader is put to sleep before the rest of its island. */
function unite(a: number, b: number): void {
  const marks = workspace.marks, leaderA = leaderOf(a), leaderB = leaderOf(b);
  if (leaderA === leaderB) return;
  const low = Math.min(leaderA, leaderB), high = Math.max(leaderA, leaderB);
  if (marks[high] === RESTLESS) marks[low] = RESTLESS;
  marks[high] = low;
}

function putToSleep(scene: Scene, index: number, leader: number): void {
  const words = scene.words,
    body = scene.bodies.at(index),
    ring = scene.bodies.at(leader) + BODY.REST;
  words[body + BODY.FLAGS] &= ~BODY_IS.AWAKE;
  words[body + BODY.VELOCITY_X] = words[body + BODY.VELOCITY_Y] = words[body + BODY.SPIN] = 0;
  words[body + BODY.REST] = words[ring];
  words[ring] = index;
}
