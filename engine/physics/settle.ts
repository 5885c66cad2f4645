/**
 * Makes all that a world's physics keeps about its bodies, shapes and joints follow from those
 * alone, once some of their rows have been emptied or written from outside.
 *
 * @module
 */
import type { Region } from "../state/layout.ts";
import type { Scene } from "./storage/scene.ts";
import { BODY, BODY_IS, CONTACT, EVENT, HEADER, isAsleep } from "./storage/tables.ts";
import { JOINT, JOINT_IS, SHAPE, SHAPE_IS } from "./storage/tables.ts";

/** Recounts the pools, and drops the contacts and events of shapes that are not there. */
export function settleScene(scene: Scene, isSecret: boolean): void {
  const { words, layout: { header, contacts, events } } = scene;
  scene.bodies.recount(isSecret);
  scene.shapes.recount(isSecret);
  scene.polygons.recount(isSecret);
  scene.joints.recount(isSecret);
  keepPairs(scene, contacts, CONTACT.SHAPE_A, CONTACT.SHAPE_B);
  keepPairs(scene, events, EVENT.SHAPE_A, EVENT.SHAPE_B);
  words[header.base + HEADER.BROKEN_JOINTS] = countBrokenJoints(scene);
  if (!isSecret) return;
  words[header.base + HEADER.EDITED] = hasDeadContact(scene) ? 1 : 0;
  words[header.base + HEADER.HAS_SLEPT] = hasSleeper(scene) ? 1 : 0;
  words[header.base + HEADER.OVERFLOW] = 0;
}

/** Keeps the rows of a list whose words at `a` and `b` both name a shape. */
function keepPairs({ block, words, shapes }: Scene, list: Region, a: number, b: number): void {
  const { base, stride } = list;
  let to = base;
  for (let at = base, end = block.end(list); at < end; at += stride) {
    if (!shapes.has(words[at + a]) || !shapes.has(words[at + b])) continue;
    for (let i = 0; i < stride && to < at; i++) words[to + i] = words[at + i];
    to += stride;
  }
  words[list.countAt] = (to - base) / stride;
}

function countBrokenJoints({ words, joints }: Scene): number {
  let broken = 0;
  for (let i = 0, count = joints.length; i < count; i++) {
    if (words[joints.at(i) + JOINT.FLAGS] & JOINT_IS.BROKEN) broken++;
  }
  return broken;
}

/** Whether an edit has switched off a shape in a contact, or left both static. */
function hasDeadContact(scene: Scene): boolean {
  const { words, shapes, layout: { contacts } } = scene;
  for (let at = contacts.base, end = scene.block.end(contacts); at < end; at += CONTACT.STRIDE) {
    const a = shapes.at(words[at + CONTACT.SHAPE_A] & shapes.indexMask);
    const b = shapes.at(words[at + CONTACT.SHAPE_B] & shapes.indexMask);
    const flags = words[scene.bodyOf(a) + BODY.FLAGS] | words[scene.bodyOf(b) + BODY.FLAGS];
    if ((flags & BODY_IS.MOVABLE) === 0 || flags & BODY_IS.DISABLED) return true;
    if ((words[a + SHAPE.FLAGS] | words[b + SHAPE.FLAGS]) & SHAPE_IS.DISABLED) return true;
  }
  return false;
}

function hasSleeper({ words, bodies }: Scene): boolean {
  for (let i = 0, count = bodies.length; i < count; i++) {
    if (isAsleep(words[bodies.at(i) + BODY.FLAGS])) return true;
  }
  return false;
}
