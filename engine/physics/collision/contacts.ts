/**
 * Makes this step's contacts from the broad phase's pairs. Both they and the last step's contacts
 * are sorted, so one merge carries the impulses over and finds what has ended.
 *
 * @module
 */
import { invariants } from "../../state/invariant.ts";
import { jointPreventsCollision } from "../joints/collision_filter.ts";
import { addCircleConstraint, addConstraint, setMaterial } from "../solver/contact_constraints.ts";
import { wake } from "../solver/wake.ts";
import { MOTION, MOTION_STATUS, motionAt, motionOf, workspace } from "../solver/workspace.ts";
import { MAX_EXTENT } from "../storage/limits.ts";
import type { Scene } from "../storage/scene.ts";
import * as tables from "../storage/tables.ts";
import { queueContactEvent, reportEnd } from "./contact_events.ts";
import { shouldCollide } from "./filter.ts";
import { HULL, hullAt } from "./hull.ts";
import { assertPairs } from "./invariants.ts";
import { collideCircles, collideSolids, manifold, sensorOverlaps } from "./narrow_phase.ts";
import { isSupported } from "./one_sided.ts";
import { PROXY, PROXY_IS } from "./proxy.ts";

// V8 reads an import anew at each use, but folds a module's own constant into the code.
const { BODY, BODY_IS, CONTACT, CONTACT_IS, HEADER, isAsleep, NONE, OVERFLOW, SHAPE } = tables;
const { SHAPE_IS } = tables;

const { motions, previous } = workspace;
const { SHAPE_A, SHAPE_B, FLAGS, STRIDE } = CONTACT;
const { NORMAL_IMPULSE_1, NORMAL_IMPULSE_2, TANGENT_IMPULSE } = CONTACT;
const { FLAGS: PROXY_FLAGS, MARGIN, STRIDE: PROXY_STRIDE } = PROXY,
  { INACTIVE, SIMPLE_CIRCLE } = PROXY_IS;
const { INNER_RADIUS } = HULL;

/** What became of a pair. */
const APART = 0, ADDED = 1, WOKE = 2;

/** Sets the last step's contacts aside, so that this step's can be written in their place. */
export function savePreviousContacts(scene: Scene): void {
  const { words, layout, contactWords } = scene;
  const end = workspace.previousEnd = words[layout.contacts.countAt] * STRIDE;
  // One call copies the whole table in the time that a loop takes for a sixteenth of it.
  if (16 * end > contactWords.length) previous.set(contactWords);
  else for (let i = 0; i < end; i++) previous[i] = contactWords[i];
}

/**
 * Writes this step's contacts, with a constraint in the solver for each solid one that is awake.
 * Pairs that are asleep keep what they had, and are looked at only if `staticChanged`. Returns
 * false if it woke a body, whose own contacts it may have passed: it must then be run again.
 */
export function findContacts(scene: Scene, staticChanged: boolean): boolean {
  const { words, layout, broadPhase } = scene, { previousEnd } = workspace;
  const end = broadPhase.findPairs(staticChanged), { pairs, proxies } = broadPhase;
  if (invariants.enabled) assertPairs(scene, end, staticChanged);
  const shapes = layout.shapes.base, mask = scene.shapes.indexMask;
  words[layout.contacts.countAt] = 0;
  workspace.clearConstraints();
  let old = 0, complete = true;
  for (let i = 0; i < end; i += 2) {
    const a = pairs[i], b = pairs[i + 1];
    const shapeA = shapes + a * SHAPE.STRIDE, shapeB = shapes + b * SHAPE.STRIDE;
    if (!shouldCollide(words, shapeA, shapeB)) continue;
    const passed = old;
    let match = NONE;
    for (; old < previousEnd; old += STRIDE) {
      const handleA = previous[old + SHAPE_A], handleB = previous[old + SHAPE_B];
      if (handleA === words[shapeA] && handleB === words[shapeB]) match = old;
      if (match !== NONE || ((handleA & mask) - a || (handleB & mask) - b) > 0) break;
    }
    if (old > passed) carryOverOrEnd(scene, passed, old);
    const proxyA = a * PROXY_STRIDE, proxyB = b * PROXY_STRIDE;
    const margin = proxies[proxyA + MARGIN] + proxies[proxyB + MARGIN];
    const outcome = proxies[proxyA + PROXY_FLAGS] & proxies[proxyB + PROXY_FLAGS] & SIMPLE_CIRCLE
      ? updateCircles(scene, shapeA, shapeB, margin, match)
      : updatePair(scene, a, b, margin, match);
    if (outcome === WOKE) complete = false;
    if (outcome === ADDED && match !== NONE) old += STRIDE;
  }
  carryOverOrEnd(scene, old, previousEnd);
  return complete;
}

/** Deals with a run of old contacts that this step has not made again. */
function carryOverOrEnd(scene: Scene, start: number, end: number): void {
  const { words, contactWords, layout, shapes: { length, indexMask } } = scene;
  const { proxies } = scene.broadPhase, shapes = layout.shapes.base, { countAt } = layout.contacts;
  let to = words[countAt] * STRIDE;
  for (let old = start; old < end; old += STRIDE) {
    const handleA = previous[old + SHAPE_A], handleB = previous[old + SHAPE_B];
    const a = handleA & indexMask, b = handleB & indexMask;
    const asleep = a < length && words[shapes + a * SHAPE.STRIDE] === handleA &&
      words[shapes + b * SHAPE.STRIDE] === handleB &&
      (proxies[a * PROXY_STRIDE + PROXY_FLAGS] & proxies[b * PROXY_STRIDE + PROXY_FLAGS] &
          INACTIVE) !== 0;
    if (asleep && to < contactWords.length) {
      // A sleeping world spends its step here, so the row is copied with no call and no loop.
      contactWords[to++] = handleA;
      contactWords[to++] = handleB;
      contactWords[to++] = previous[old + FLAGS];
      contactWords[to++] = previous[old + NORMAL_IMPULSE_1];
      contactWords[to++] = previous[old + NORMAL_IMPULSE_2];
      contactWords[to++] = previous[old + TANGENT_IMPULSE];
      continue;
    }
    if (asleep) words[layout.header.base + HEADER.OVERFLOW] |= OVERFLOW.CONTACTS;
    if (previous[old + FLAGS] & CONTACT_IS.TOUCHING) reportEnd(scene, previous, old);
  }
  words[countAt] = to / STRIDE;
}

/** The address of a new contact with the impulses of `old`, or `NONE` if the table is full. */
function addContact(scene: Scene, handleA: number, handleB: number, old: number): number {
  const { words, layout: { contacts, header } } = scene, count = words[contacts.countAt];
  if (count === contacts.capacity) {
    words[header.base + HEADER.OVERFLOW] |= OVERFLOW.CONTACTS;
    return NONE;
  }
  const contact = contacts.base + count * STRIDE, warm = old !== NONE;
  words[contacts.countAt] = count + 1;
  words[contact + SHAPE_A] = handleA;
  words[contact + SHAPE_B] = handleB;
  words[contact + FLAGS] = 0;
  words[contact + NORMAL_IMPULSE_1] = warm ? previous[old + NORMAL_IMPULSE_1] : 0;
  words[contact + NORMAL_IMPULSE_2] = warm ? previous[old + NORMAL_IMPULSE_2] : 0;
  words[contact + TANGENT_IMPULSE] = warm ? previous[old + TANGENT_IMPULSE] : 0;
  return contact;
}

/** `updatePair` for the commonest pair, two simple circles, given their addresses. */
function updateCircles(scene: Scene, a: number, b: number, margin: number, old: number): number {
  const words = scene.words, indexA = words[a + SHAPE.BODY], indexB = words[b + SHAPE.BODY];
  const motionA = motionAt(indexA), motionB = motionAt(indexB);
  const radiusA = words[a + SHAPE.RADIUS], radiusB = words[b + SHAPE.RADIUS];
  if (!collideCircles(motionA, motionB, radiusA + radiusB, margin, scene.stepRate)) return APART;
  if (jointPreventsCollision(indexA, indexB)) return APART;
  const contact = addContact(scene, words[a], words[b], old);
  if (contact === NONE) return APART;
  const info = addCircleConstraint(words, contact, motionA, motionB, radiusA, radiusB);
  setMaterial(info, words[a + SHAPE.MATERIAL], words[b + SHAPE.MATERIAL]);
  return ADDED;
}

/** Makes the contact between the shapes with two indices, if they have one. */
function updatePair(scene: Scene, a: number, b: number, margin: number, old: number): number {
  const { words, layout: { shapes, bodies }, broadPhase: { hulls } } = scene;
  const shapeA = shapes.base + a * SHAPE.STRIDE, shapeB = shapes.base + b * SHAPE.STRIDE;
  const indexA = words[shapeA + SHAPE.BODY], indexB = words[shapeB + SHAPE.BODY];
  const bodyA = bodies.base + indexA * BODY.STRIDE, bodyB = bodies.base + indexB * BODY.STRIDE;
  const flagsA = words[bodyA + BODY.FLAGS], flagsB = words[bodyB + BODY.FLAGS];
  const shapeFlags = words[shapeA + SHAPE.FLAGS] | words[shapeB + SHAPE.FLAGS];
  const sensor = (shapeFlags & SHAPE_IS.SENSOR) !== 0;
  const awake = ((flagsA | flagsB) & BODY_IS.AWAKE) !== 0;
  if (!sensor && ((flagsA | flagsB) & BODY_IS.DYNAMIC) === 0) return APART;
  if (!awake && old !== NONE || jointPreventsCollision(indexA, indexB)) return APART;

  const hullA = hullAt(a), hullB = hullAt(b);
  const motionA = motionOf(words, indexA, bodyA), motionB = motionOf(words, indexB, bodyB);
  if (sensor) {
    if (!sensorOverlaps(hulls, hullA, hullB, old !== NONE)) return APART;
  } else {
    if (!collideSolids(hulls, hullA, hullB, motionA, motionB, margin, scene.stepRate)) return APART;
    if (
      shapeFlags & SHAPE_IS.ONE_WAY && !isSupported(manifold, scene, shapeA, shapeB, old !== NONE)
    ) {
      return APART;
    }
  }
  if ((!sensor || !awake) && (isAsleep(flagsA) || isAsleep(flagsB))) {
    wake(scene, bodyA);
    wake(scene, bodyB);
    return WOKE;
  }

  const contact = addContact(scene, words[shapeA], words[shapeB], old);
  if (contact === NONE) {
    // With no contact to hold them, only the sweep keeps them out of fixed geometry.
    if (!sensor) {
      motions[motionA + MOTION.STATUS] = motions[motionB + MOTION.STATUS] = MOTION_STATUS
        .MUST_SWEEP;
    }
    return APART;
  }
  let info = NONE;
  if (!sensor) {
    // What is not dynamic counts as large, so that the other shape sets the softness.
    const innerRadiusA = flagsA & BODY_IS.DYNAMIC ? hulls[hullA + INNER_RADIUS] | 0 : MAX_EXTENT;
    const innerRadiusB = flagsB & BODY_IS.DYNAMIC ? hulls[hullB + INNER_RADIUS] | 0 : MAX_EXTENT;
    info = addConstraint(
      words,
      contact,
      motionA,
      motionB,
      Math.min(innerRadiusA, innerRadiusB),
    );
    setMaterial(info, words[shapeA + SHAPE.MATERIAL], words[shapeB + SHAPE.MATERIAL]);
  }
  if (shapeFlags & SHAPE_IS.REPORTING) {
    words[contact + FLAGS] = sensor ? CONTACT_IS.SENSOR : 0;
    queueContactEvent(
      contact,
      info,
      old !== NONE && (previous[old + FLAGS] & CONTACT_IS.TOUCHING) !== 0,
    );
  }
  return ADDED;
}
