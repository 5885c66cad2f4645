/**
 * What must hold of the block between ticks, whatever a game or a restore has done to it.
 *
 * @module
 */
import { mix } from "../../state/block.ts";
import { invariant } from "../../state/invariant.ts";
import type { Pool } from "./pool.ts";
import type { Scene } from "./scene.ts";
import { kindOf } from "./shape_rows.ts";
import { BODY, CONTACT, isAsleep, JOINT, NONE, SHAPE, SHAPE_KIND } from "./tables.ts";

/** Asserts that the tables agree with themselves and with each other. */
export function assertTables(scene: Scene): void {
  scene.bodies.assertConsistent();
  scene.shapes.assertConsistent();
  scene.polygons.assertConsistent();
  scene.joints.assertConsistent();
  assertShapeLists(scene);
  assertSleep(scene);
  assertJoints(scene);
  assertContactOrder(scene);
}

function isInUse(scene: Scene, pool: Pool, index: number): boolean {
  return index >= 0 && index < pool.length && scene.words[pool.at(index)] !== 0;
}

function assertShapeLists(scene: Scene): void {
  const { words, bodies, shapes } = scene;
  let listed = 0, polygons = 0;
  for (let body = 0; body < bodies.length; body++) {
    if (!isInUse(scene, bodies, body)) continue;
    let i = words[bodies.at(body) + BODY.FIRST_SHAPE];
    for (; i !== NONE; i = words[shapes.at(i) + SHAPE.NEXT]) {
      const own = isInUse(scene, shapes, i) && words[shapes.at(i) + SHAPE.BODY] === body;
      invariant(own && ++listed <= shapes.live, "a body lists its own shapes, once each");
      if (kindOf(words, shapes.at(i)) === SHAPE_KIND.POLYGON) polygons++;
    }
  }
  invariant(listed === shapes.live, "every shape is on a body");
  invariant(polygons === scene.polygons.live, "every polygon's row belongs to one shape");
}

/** A broken ring would wake part of an island. */
function assertSleep(scene: Scene): void {
  const { words, bodies } = scene;
  let balance = 0;
  for (let i = 0; i < bodies.length; i++) {
    const flags = words[bodies.at(i) + BODY.FLAGS];
    if (!isAsleep(flags)) continue;
    const next = words[bodies.at(i) + BODY.NEXT_IN_ISLAND];
    const sleeps = isInUse(scene, bodies, next) && isAsleep(words[bodies.at(next) + BODY.FLAGS]);
    invariant(sleeps, "a sleeping island holds only sleeping bodies");
    balance = balance + mix(0, i) - mix(0, next) | 0;
  }
  // In rings each body is pointed to once, so the two sums are of the same terms.
  invariant(balance === 0, "every sleeping island is a ring");
}

function assertJoints(scene: Scene): void {
  const { words, bodies, joints } = scene;
  for (let i = 0; i < joints.length; i++) {
    if (!isInUse(scene, joints, i)) continue;
    const a = words[joints.at(i) + JOINT.BODY_A], b = words[joints.at(i) + JOINT.BODY_B];
    invariant(isInUse(scene, bodies, a) && isInUse(scene, bodies, b), "a joint's bodies exist");
  }
}

/** The merge with the next step's pairs would lose the warm start of a contact out of order. */
function assertContactOrder(scene: Scene): void {
  const { words, shapes: { indexMask }, layout: { contacts } } = scene;
  let lastA = NONE, lastB = NONE;
  for (let at = contacts.base, end = scene.block.end(contacts); at < end; at += CONTACT.STRIDE) {
    const a = words[at + CONTACT.SHAPE_A] & indexMask, b = words[at + CONTACT.SHAPE_B] & indexMask;
    invariant(a > b && (a - lastA || b - lastB) > 0, "contacts are sorted, with no pair twice");
    lastA = a;
    lastB = b;
  }
}
