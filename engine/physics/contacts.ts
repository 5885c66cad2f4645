/**
 * The narrow phase: makes this step's contacts from the broad phase's pairs. Both they and the last
 * step's contacts are sorted, so one merge carries the impulses over and finds what has ended.
 *
 * @module
 */
import { type BroadPhase, PROXY } from "./broad_phase.ts";
import { addRow, setSurface } from "./contact_rows.ts";
import { noteContact, reportEnd } from "./events.ts";
import { HULL, hullAt } from "./hull.ts";
import { areJoined } from "./joints/joined.ts";
import { NEAR, SLOP } from "./limits.ts";
import { collide, manifold } from "./manifold.ts";
import { FINE, UNIT, whole } from "./numbers.ts";
import { collideEdge, isBehind, isOneWay, landsOn } from "./one_sided.ts";
import type { Scene } from "./scene.ts";
import { shapesMeet } from "./shapes.ts";
import { wake } from "./sleep.ts";
import {
  BODY,
  BODY_IS,
  CONTACT,
  CONTACT_IS,
  HEADER,
  NONE,
  OVERFLOW,
  SHAPE,
  SHAPE_IS,
} from "./tables.ts";
import { GROUND, MOTION, motionOf, workspace } from "./workspace.ts";

const { SHAPE_A, SHAPE_B, FLAGS, IMPULSE_1, IMPULSE_2, FRICTION_IMPULSE, STRIDE } = CONTACT;
const { VELOCITY_X, VELOCITY_Y, SPIN, CENTER_X, CENTER_Y } = MOTION;

/** What became of a pair. */
const APART = 0, ADDED = 1, WOKE = 2;

/** Sets the last step's contacts aside, so that this step's can be written in their place. */
export function setContactsAside(scene: Scene): void {
  const { words, layout: { contacts } } = scene,
    previous = workspace.previous,
    base = contacts.base;
  const end = workspace.previousEnd = words[contacts.countAt] * STRIDE;
  for (let i = 0; i < end; i++) previous[i] = words[base + i];
}

/**
 * Writes this step's contacts, with a row in the solver for each solid one that is awake. Pairs
 * that are asleep keep what they had, and are looked at only if `rearranged`. Returns false if it
 * woke a body, whose own contacts it may have passed: it must then be run again.
 */
export function findContacts(scene: Scene, rearranged: boolean): boolean {
  const { words, layout, broadPhase } = scene, { previous, previousEnd } = workspace;
  const end = broadPhase.findPairs(rearranged),
    pairs = broadPhase.pairs,
    mask = scene.shapes.indexMask;
  words[layout.contacts.countAt] = 0;
  workspace.rowsEnd =
    workspace.linksEnd =
    workspace.bouncyEnd =
    workspace.notesEnd =
      0;
  let old = 0, complete = true;
  for (let i = 0; i < end; i += 2) {
    const a = pairs[i], b = pairs[i + 1];
    const shapeA = layout.shapes.base + a * SHAPE.STRIDE,
      shapeB = layout.shapes.base + b * SHAPE.STRIDE;
    if (!shapesMeet(words, shapeA, shapeB)) continue;
    let match = NONE;
    for (; old < previousEnd; old += STRIDE) {
      const handleA = previous[old + SHAPE_A], handleB = previous[old + SHAPE_B];
      if (handleA === words[shapeA] && handleB === words[shapeB]) match = old;
      if (match !== NONE || ((handleA & mask) - a || (handleB & mask) - b) > 0) break;
      keepOrEnd(scene, old);
    }
    const outcome = updatePair(scene, broadPhase, a, b, match);
    if (outcome === WOKE) complete = false;
    if (outcome === ADDED && match !== NONE) old += STRIDE;
  }
  for (; old < previousEnd; old += STRIDE) keepOrEnd(scene, old);
  return complete;
}

/** Deals with an old contact that this step has not made again. */
function keepOrEnd(scene: Scene, old: number): void {
  const words = scene.words, previous = workspace.previous;
  const dormant = isDormant(scene, previous[old + SHAPE_A]) &&
    isDormant(scene, previous[old + SHAPE_B]);
  const contact = dormant ? addContact(scene) : NONE;
  if (contact !== NONE) { for (let i = 0; i < STRIDE; i++) words[contact + i] = previous[old + i]; }
  else if (previous[old + FLAGS] & CONTACT_IS.TOUCHING) reportEnd(scene, previous, old);
}

/** Whether a shape still exists, and is static or asleep. */
function isDormant(scene: Scene, handle: number): boolean {
  const { words, shapes } = scene;
  if (!shapes.has(handle)) return false;
  return (words[scene.bodyOf(shapes.at(handle & shapes.indexMask)) + BODY.FLAGS] &
    BODY_IS.AWAKE) === 0;
}

/** The address of a new contact, or `NONE` if the table is full. */
function addContact(scene: Scene): number {
  const { words, layout: { contacts, header } } = scene, count = words[contacts.countAt];
  if (count === contacts.capacity) {
    words[header.base + HEADER.OVERFLOW] |= OVERFLOW.CONTACTS;
    return NONE;
  }
  words[contacts.countAt] = count + 1;
  return contacts.base + count * STRIDE;
}

/** Makes the contact between the shapes with two indices, if they have one. */
function updatePair(
  scene: Scene,
  broadPhase: BroadPhase,
  a: number,
  b: number,
  old: number,
): number {
  const { words, layout } = scene, { hulls, proxies } = broadPhase;
  const shapeA = layout.shapes.base + a * SHAPE.STRIDE,
    shapeB = layout.shapes.base + b * SHAPE.STRIDE;
  const indexA = words[shapeA + SHAPE.BODY], indexB = words[shapeB + SHAPE.BODY];
  const bodyA = layout.bodies.base + indexA * BODY.STRIDE,
    bodyB = layout.bodies.base + indexB * BODY.STRIDE;
  const flagsA = words[bodyA + BODY.FLAGS], flagsB = words[bodyB + BODY.FLAGS];
  const traits = words[shapeA + SHAPE.FLAGS] | words[shapeB + SHAPE.FLAGS];
  const sensor = (traits & SHAPE_IS.SENSOR) !== 0,
    awake = ((flagsA | flagsB) & BODY_IS.AWAKE) !== 0;
  if (!sensor && ((flagsA | flagsB) & BODY_IS.DYNAMIC) === 0) return APART;
  if (!awake && old !== NONE || areJoined(indexA, indexB)) return APART;

  const hullA = hullAt(a), hullB = hullAt(b);
  const motionA = motionOf(words, indexA, bodyA), motionB = motionOf(words, indexB, bodyB);
  if (sensor) {
    if (!overlaps(hulls, hullA, hullB, old !== NONE)) return APART;
  } else {
    collideSolids(
      hulls,
      hullA,
      hullB,
      proxies[a * PROXY.STRIDE + PROXY.MARGIN] + proxies[b * PROXY.STRIDE + PROXY.MARGIN],
    );
    if (manifold.count === 0 || manifold.gap > 0 && !mayClose(scene.stepRate, motionA, motionB)) {
      return APART;
    }
    if (traits & SHAPE_IS.ONE_WAY && !isHeldUp(scene, shapeA, shapeB, old !== NONE)) return APART;
  }
  if ((!sensor || !awake) && (isAsleep(flagsA) || isAsleep(flagsB))) {
    wake(scene, bodyA);
    wake(scene, bodyB);
    return WOKE;
  }

  const contact = addContact(scene);
  if (contact === NONE) return APART;
  writeContact(words, contact, shapeA, shapeB, old);
  let link = NONE;
  if (!sensor) {
    const innerA = flagsA & BODY_IS.DYNAMIC ? hulls[hullA + HULL.INNER] | 0 : 64 * UNIT;
    const innerB = flagsB & BODY_IS.DYNAMIC ? hulls[hullB + HULL.INNER] | 0 : 64 * UNIT;
    link = addRow(words, contact, motionA, motionB, Math.min(innerA, innerB));
    setSurface(link, words[shapeA + SHAPE.SURFACE], words[shapeB + SHAPE.SURFACE]);
  }
  if (traits & SHAPE_IS.REPORTING) {
    words[contact + FLAGS] = sensor ? CONTACT_IS.SENSOR : 0;
    const wasTouching = old !== NONE &&
      (workspace.previous[old + FLAGS] & CONTACT_IS.TOUCHING) !== 0;
    noteContact(scene, contact, link, wasTouching);
  }
  return ADDED;
}

function isAsleep(bodyFlags: number): boolean {
  return (bodyFlags & BODY_IS.MOVABLE) !== 0 && (bodyFlags & BODY_IS.AWAKE) === 0;
}

function writeContact(
  words: Int32Array,
  contact: number,
  shapeA: number,
  shapeB: number,
  old: number,
): void {
  const previous = workspace.previous, warm = old !== NONE;
  words[contact + SHAPE_A] = words[shapeA + SHAPE.HANDLE];
  words[contact + SHAPE_B] = words[shapeB + SHAPE.HANDLE];
  words[contact + FLAGS] = 0;
  words[contact + IMPULSE_1] = warm ? previous[old + IMPULSE_1] : 0;
  words[contact + IMPULSE_2] = warm ? previous[old + IMPULSE_2] : 0;
  words[contact + FRICTION_IMPULSE] = warm ? previous[old + FRICTION_IMPULSE] : 0;
}

/** Whether a sensor's pair overlaps. Once it does, it must part by `SLOP`, so it cannot flicker. */
function overlaps(hulls: Float64Array, a: number, b: number, did: boolean): boolean {
  collide(hulls, a, b, SLOP);
  if (did) return manifold.gap <= SLOP;
  return manifold.gap <= 0 && !isBehind(hulls, a, b) && !isBehind(hulls, b, a);
}

function collideSolids(hulls: Float64Array, a: number, b: number, margin: number): void {
  if (hulls[a + HULL.SIDED] !== 0) collideEdge(hulls, a, b, margin);
  else if (hulls[b + HULL.SIDED] !== 0) {
    collideEdge(hulls, b, a, margin);
    manifold.flip();
  } else collide(hulls, a, b, margin);
}

/** Whether a one-way platform holds the other shape: from above, and not from partway through. */
function isHeldUp(scene: Scene, shapeA: number, shapeB: number, wasHeld: boolean): boolean {
  if (!wasHeld && manifold.gap < -NEAR) return false;
  return (!isOneWay(scene.words, shapeA) || landsOn(scene, shapeA, 1)) &&
    (!isOneWay(scene.words, shapeB) || landsOn(scene, shapeB, -1));
}

/** Whether the manifold's gap is small, or the two motions may close it in this step. */
function mayClose(stepRate: number, a: number, b: number): boolean {
  const motions = workspace.motions, { normalX: nx, normalY: ny, gap, curve } = manifold;
  const scale = 1 / (stepRate * FINE);
  const dx = whole((motions[a + VELOCITY_X] - motions[b + VELOCITY_X]) * scale);
  const dy = whole((motions[a + VELOCITY_Y] - motions[b + VELOCITY_Y]) * scale);
  const across = nx * dy - ny * dx;
  // The solver takes a corner for a wall, which would trip what is only going past it.
  if (curve > 0 && Math.abs(across) > NEAR) {
    const passing = (curve + gap) * across, touching = curve - SLOP;
    if (passing * passing > touching * touching * (dx * dx + dy * dy)) return false;
  }
  if (gap <= NEAR) return true;
  const swing = swingOf(a) + swingOf(b);
  return gap <= NEAR + nx * dx + ny * dy + swing / stepRate;
}

/** How fast a motion's spin can carry a point of the manifold along the normal. */
function swingOf(m: number): number {
  const motions = workspace.motions, { normalX: nx, normalY: ny } = manifold;
  if (m === GROUND) return 0;
  const x = motions[m + CENTER_X], y = motions[m + CENTER_Y];
  let arm = Math.abs((manifold.x1 - x) * ny - (manifold.y1 - y) * nx);
  if (manifold.count === 2) {
    arm = Math.max(arm, Math.abs((manifold.x2 - x) * ny - (manifold.y2 - y) * nx));
  }
  return Math.min(arm * Math.abs(motions[m + SPIN]) * (1 / (UNIT * FINE)), 0x3fffffff) | 0;
}
