/**
 * The narrow phase: makes this step's contacts from the broad phase's pairs. Both they and the last
 * step's contacts are sorted, so one merge carries the impulses over and finds what has ended.
 *
 * @module
 */
import { PROXY, PROXY_IS } from "./broad_phase.ts";
import { addDiscRow, addRow, setSurface } from "../solver/contact_constraints.ts";
import { noteContact, reportEnd } from "../events.ts";
import { HULL, hullAt } from "./hull.ts";
import { areJoined } from "../joints/collision_filter.ts";
import { discsMeet, overlaps, solidsMeet } from "./narrow_phase.ts";
import { UNIT } from "../storage/numbers.ts";
import { isHeldUp } from "./one_sided.ts";
import type { Scene } from "../storage/scene.ts";
import { shapesMeet } from "../shapes.ts";
import { wake } from "../solver/sleep.ts";
import { CONTACT, CONTACTS_FULL, HEADER, SENSING, SHAPE_IS, TOUCHING } from "../storage/tables.ts";
import * as tables from "../storage/tables.ts";
import { HOLD, MOTION, motionAt, motionOf, workspace } from "../solver/workspace.ts";

// V8 reads an import anew at each use, but folds a module's own constant into the code.
const BODY = tables.BODY, BODY_IS = tables.BODY_IS, NONE = tables.NONE, SHAPE = tables.SHAPE;

const { motions, previous } = workspace;
const { SHAPE_A, SHAPE_B, FLAGS, IMPULSE_1, IMPULSE_2, FRICTION_IMPULSE, STRIDE } = CONTACT;
const { FLAGS: PROXY_FLAGS, MARGIN, STRIDE: NEXT_PROXY } = PROXY, { STILL, PLAIN_DISC } = PROXY_IS;
const { INNER } = HULL;

/** What became of a pair. */
const APART = 0, ADDED = 1, WOKE = 2;

/** Sets the last step's contacts aside, so that this step's can be written in their place. */
export function setContactsAside(scene: Scene): void {
  const { words, layout, contactWords } = scene;
  const end = workspace.previousEnd = words[layout.contacts.countAt] * STRIDE;
  // One call copies the whole table in the time that a loop takes for a sixteenth of it.
  if (16 * end > contactWords.length) previous.set(contactWords);
  else for (let i = 0; i < end; i++) previous[i] = contactWords[i];
}

/**
 * Writes this step's contacts, with a row in the solver for each solid one that is awake. Pairs
 * that are asleep keep what they had, and are looked at only if `rearranged`. Returns false if it
 * woke a body, whose own contacts it may have passed: it must then be run again.
 */
export function findContacts(scene: Scene, rearranged: boolean): boolean {
  const { words, layout, broadPhase } = scene, { previousEnd } = workspace;
  const end = broadPhase.findPairs(rearranged), { pairs, proxies } = broadPhase;
  const shapes = layout.shapes.base, mask = scene.shapes.indexMask;
  words[layout.contacts.countAt] = 0;
  workspace.clearRows();
  let old = 0, complete = true;
  for (let i = 0; i < end; i += 2) {
    const a = pairs[i], b = pairs[i + 1];
    const shapeA = shapes + a * SHAPE.STRIDE, shapeB = shapes + b * SHAPE.STRIDE;
    if (!shapesMeet(words, shapeA, shapeB)) continue;
    const passed = old;
    let match = NONE;
    for (; old < previousEnd; old += STRIDE) {
      const handleA = previous[old + SHAPE_A], handleB = previous[old + SHAPE_B];
      if (handleA === words[shapeA] && handleB === words[shapeB]) match = old;
      if (match !== NONE || ((handleA & mask) - a || (handleB & mask) - b) > 0) break;
    }
    if (old > passed) keepOrEnd(scene, passed, old);
    const proxyA = a * NEXT_PROXY, proxyB = b * NEXT_PROXY;
    const margin = proxies[proxyA + MARGIN] + proxies[proxyB + MARGIN];
    const outcome = proxies[proxyA + PROXY_FLAGS] & proxies[proxyB + PROXY_FLAGS] & PLAIN_DISC
      ? updateDiscs(scene, shapeA, shapeB, margin, match)
      : updatePair(scene, a, b, margin, match);
    if (outcome === WOKE) complete = false;
    if (outcome === ADDED && match !== NONE) old += STRIDE;
  }
  keepOrEnd(scene, old, previousEnd);
  return complete;
}

/** Deals with a run of old contacts that this step has not made again. */
function keepOrEnd(scene: Scene, start: number, end: number): void {
  const { words, contactWords, layout, shapes: { length, indexMask } } = scene;
  const { proxies } = scene.broadPhase, shapes = layout.shapes.base, { countAt } = layout.contacts;
  let to = words[countAt] * STRIDE;
  for (let old = start; old < end; old += STRIDE) {
    const handleA = previous[old + SHAPE_A], handleB = previous[old + SHAPE_B];
    const a = handleA & indexMask, b = handleB & indexMask;
    const dormant = a < length && words[shapes + a * SHAPE.STRIDE] === handleA &&
      words[shapes + b * SHAPE.STRIDE] === handleB &&
      (proxies[a * NEXT_PROXY + PROXY_FLAGS] & proxies[b * NEXT_PROXY + PROXY_FLAGS] & STILL) !== 0;
    if (dormant && to < contactWords.length) {
      // A sleeping world spends its step here, so the row is copied with no call and no loop.
      contactWords[to++] = handleA;
      contactWords[to++] = handleB;
      contactWords[to++] = previous[old + FLAGS];
      contactWords[to++] = previous[old + IMPULSE_1];
      contactWords[to++] = previous[old + IMPULSE_2];
      contactWords[to++] = previous[old + FRICTION_IMPULSE];
      continue;
    }
    if (dormant) words[layout.header.base + HEADER.OVERFLOW] |= CONTACTS_FULL;
    if (previous[old + FLAGS] & TOUCHING) reportEnd(scene, previous, old);
  }
  words[countAt] = to / STRIDE;
}

/** The address of a new contact with the impulses of `old`, or `NONE` if the table is full. */
function addContact(scene: Scene, handleA: number, handleB: number, old: number): number {
  const { words, layout: { contacts, header } } = scene, count = words[contacts.countAt];
  if (count === contacts.capacity) {
    words[header.base + HEADER.OVERFLOW] |= CONTACTS_FULL;
    return NONE;
  }
  const contact = contacts.base + count * STRIDE, warm = old !== NONE;
  words[contacts.countAt] = count + 1;
  words[contact + SHAPE_A] = handleA;
  words[contact + SHAPE_B] = handleB;
  words[contact + FLAGS] = 0;
  words[contact + IMPULSE_1] = warm ? previous[old + IMPULSE_1] : 0;
  words[contact + IMPULSE_2] = warm ? previous[old + IMPULSE_2] : 0;
  words[contact + FRICTION_IMPULSE] = warm ? previous[old + FRICTION_IMPULSE] : 0;
  return contact;
}

/** `updatePair` for the commonest pair, two plain discs, given their addresses. */
function updateDiscs(scene: Scene, a: number, b: number, margin: number, old: number): number {
  const words = scene.words, indexA = words[a + SHAPE.BODY], indexB = words[b + SHAPE.BODY];
  const motionA = motionAt(indexA), motionB = motionAt(indexB);
  const radiusA = words[a + SHAPE.RADIUS], radiusB = words[b + SHAPE.RADIUS];
  if (!discsMeet(motionA, motionB, radiusA + radiusB, margin, scene.stepRate)) return APART;
  if (areJoined(indexA, indexB)) return APART;
  const contact = addContact(scene, words[a], words[b], old);
  if (contact === NONE) return APART;
  const link = addDiscRow(words, contact, motionA, motionB, radiusA, radiusB);
  setSurface(link, words[a + SHAPE.SURFACE], words[b + SHAPE.SURFACE]);
  return ADDED;
}

/** Makes the contact between the shapes with two indices, if they have one. */
function updatePair(scene: Scene, a: number, b: number, margin: number, old: number): number {
  const { words, layout: { shapes, bodies }, broadPhase: { hulls } } = scene;
  const shapeA = shapes.base + a * SHAPE.STRIDE, shapeB = shapes.base + b * SHAPE.STRIDE;
  const indexA = words[shapeA + SHAPE.BODY], indexB = words[shapeB + SHAPE.BODY];
  const bodyA = bodies.base + indexA * BODY.STRIDE, bodyB = bodies.base + indexB * BODY.STRIDE;
  const flagsA = words[bodyA + BODY.FLAGS], flagsB = words[bodyB + BODY.FLAGS];
  const traits = words[shapeA + SHAPE.FLAGS] | words[shapeB + SHAPE.FLAGS];
  const sensor = (traits & SHAPE_IS.SENSOR) !== 0;
  const awake = ((flagsA | flagsB) & BODY_IS.AWAKE) !== 0;
  if (!sensor && ((flagsA | flagsB) & BODY_IS.DYNAMIC) === 0) return APART;
  if (!awake && old !== NONE || areJoined(indexA, indexB)) return APART;

  const hullA = hullAt(a), hullB = hullAt(b);
  const motionA = motionOf(words, indexA, bodyA), motionB = motionOf(words, indexB, bodyB);
  if (sensor) {
    if (!overlaps(hulls, hullA, hullB, old !== NONE)) return APART;
  } else {
    if (!solidsMeet(hulls, hullA, hullB, motionA, motionB, margin, scene.stepRate)) return APART;
    if (traits & SHAPE_IS.ONE_WAY && !isHeldUp(scene, shapeA, shapeB, old !== NONE)) return APART;
  }
  if ((!sensor || !awake) && (isAsleep(flagsA) || isAsleep(flagsB))) {
    wake(scene, bodyA);
    wake(scene, bodyB);
    return WOKE;
  }

  const contact = addContact(scene, words[shapeA], words[shapeB], old);
  if (contact === NONE) {
    // With no contact to hold them, only the sweep keeps them out of fixed geometry.
    if (!sensor) motions[motionA + MOTION.HOLD] = motions[motionB + MOTION.HOLD] = HOLD.CRUSHED;
    return APART;
  }
  let link = NONE;
  if (!sensor) {
    const innerA = flagsA & BODY_IS.DYNAMIC ? hulls[hullA + INNER] | 0 : 64 * UNIT;
    const innerB = flagsB & BODY_IS.DYNAMIC ? hulls[hullB + INNER] | 0 : 64 * UNIT;
    link = addRow(words, contact, motionA, motionB, Math.min(innerA, innerB));
    setSurface(link, words[shapeA + SHAPE.SURFACE], words[shapeB + SHAPE.SURFACE]);
  }
  if (traits & SHAPE_IS.REPORTING) {
    words[contact + FLAGS] = sensor ? SENSING : 0;
    noteContact(contact, link, old !== NONE && (previous[old + FLAGS] & TOUCHING) !== 0);
  }
  return ADDED;
}

function isAsleep(bodyFlags: number): boolean {
  return (bodyFlags & BODY_IS.MOVABLE) !== 0 && (bodyFlags & BODY_IS.AWAKE) === 0;
}
