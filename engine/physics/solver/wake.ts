/**
 * Wakes sleeping islands.
 *
 * @module
 */
import type { Scene } from "../storage/scene.ts";
import { ACTIVITY, BODY, BODY_IS, CONTACT, JOINT } from "../storage/tables.ts";

/** Wakes the body at an address with its island, or restarts its count toward sleep. */
export function wake(scene: Scene, body: number): void {
  const words = scene.words;
  const flags = words[body + BODY.FLAGS];
  if ((flags & BODY_IS.MOVABLE) === 0 || flags & BODY_IS.DISABLED) return;
  scene.bodies.touch(body);
  scene.raiseActivity(ACTIVITY.AWAKE);
  let row = body;
  while ((words[row + BODY.FLAGS] & BODY_IS.AWAKE) === 0) {
    const next = words[row + BODY.NEXT_IN_ISLAND];
    scene.bodies.touch(row);
    words[row + BODY.FLAGS] |= BODY_IS.AWAKE;
    words[row + BODY.SLEEP_STEPS] = 0;
    row = scene.bodies.at(next);
  }
  words[body + BODY.SLEEP_STEPS] = 0;
}

/** Wakes whatever a change to the body at an address could set moving. */
export function wakeAffected(scene: Scene, body: number): void {
  const { words, shapes, joints, bodies, layout: { contacts } } = scene;
  if (words[body + BODY.FLAGS] & BODY_IS.MOVABLE) return wake(scene, body);
  // A static body is in no island, so what leans on it must be looked for.
  scene.raiseActivity(ACTIVITY.STATIC_CHANGED);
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
