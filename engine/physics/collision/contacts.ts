/**
 * Ends a step by writing its contacts to the block, and the events that they make. Pairs, touches
 * and the last step's contacts are all sorted alike, so one merge finds what has begun and ended.
 *
 * @module
 */
import * as scratch from "../solver/workspace.ts";
import type { Scene } from "../storage/scene.ts";
import * as tables from "../storage/tables.ts";
import { reportEnd, reportTouch } from "./contact_events.ts";
import { Manifold } from "./manifold.ts";
import { overlaps } from "./overlaps.ts";
import * as previousContacts from "./previous.ts";
import * as proxyRows from "./proxy.ts";

// V8 reads an import anew at each use, but folds a module's own constant into the code.
const { GEOMETRY, isWaiting, TOUCH, workspace } = scratch;
const { CONTACT, CONTACT_IS, EVENT_TYPE, NONE, OVERFLOW } = tables;
const { isContactOf, seekContact } = previousContacts;
const { PROXY, PROXY_IS, proxyAt } = proxyRows;

const { previous, touches, geometries } = workspace;
const { SHAPE_A, SHAPE_B, FLAGS, STRIDE } = CONTACT;
const { NORMAL_IMPULSE_1, NORMAL_IMPULSE_2, TANGENT_IMPULSE } = CONTACT;
const { TOUCHING } = CONTACT_IS;
/** The flags of a contact whose `begin` has been reported. */
const REPORTED = TOUCHING | CONTACT_IS.REPORTING;
const { PRESENT, STATIC, DYNAMIC, SENSOR, REPORTING, MOVING, RIDING } = PROXY_IS;

const manifold = new Manifold();

/** Writes the contacts of this step's pairs, and keeps those of the pairs that it did not look at. */
export function storeContacts(scene: Scene, pairsEnd: number): void {
  const { words, layout, broadPhase: { pairs, proxies } } = scene, { touchesEnd } = workspace;
  words[layout.contacts.countAt] = 0;
  let old = 0;
  for (let i = 0, touch = 0; i < pairsEnd; i += 2) {
    const a = pairs[i], b = pairs[i + 1];
    const flags = proxies[proxyAt(a) + PROXY.FLAGS] | proxies[proxyAt(b) + PROXY.FLAGS];
    const isTouch = touch < touchesEnd && touches[touch + TOUCH.SHAPE_B] === b &&
      touches[touch + TOUCH.SHAPE_A] === a;
    if (
      !isTouch && ((flags & REPORTING) === 0 || (flags & (DYNAMIC | SENSOR | RIDING)) === DYNAMIC)
    ) {
      continue;
    }
    const known = isTouch ? touches[touch + TOUCH.OLD] : NONE;
    const next = known === NONE ? seekContact(scene, old, a, b) : known;
    if (next > old) keepOrEnd(scene, old, next);
    old = next;
    const existed = known !== NONE || isContactOf(scene, old, a, b);
    const wasTouching = existed && (previous[old + FLAGS] & TOUCHING) !== 0;
    const stored = isTouch
      ? storeTouch(scene, touch, flags, wasTouching)
      : storeOverlap(scene, a, b, flags, wasTouching);
    if (isTouch) touch += TOUCH.STRIDE;
    if (existed && stored) old += STRIDE;
  }
  keepOrEnd(scene, old, workspace.previousEnd);
}

function storeTouch(
  scene: Scene,
  touch: number,
  proxyFlags: number,
  wasTouching: boolean,
): boolean {
  const words = scene.words, touched = touches[touch + TOUCH.TOUCHED] !== 0;
  const contact = addContact(scene, touches[touch + TOUCH.SHAPE_A], touches[touch + TOUCH.SHAPE_B]);
  if (contact === NONE) return false;
  words[contact + FLAGS] = (touched ? TOUCHING : 0) |
    (proxyFlags & REPORTING ? CONTACT_IS.REPORTING : 0);
  words[contact + NORMAL_IMPULSE_1] = touches[touch + TOUCH.NORMAL_IMPULSE_1];
  words[contact + NORMAL_IMPULSE_2] = touches[touch + TOUCH.NORMAL_IMPULSE_2];
  words[contact + TANGENT_IMPULSE] = touches[touch + TOUCH.TANGENT_IMPULSE];
  if ((proxyFlags & REPORTING) === 0) return true;
  if (touched) reportSolid(scene, contact, touch, wasTouching);
  else if (wasTouching) reportEnd(scene, words, contact);
  return true;
}

function reportSolid(scene: Scene, contact: number, touch: number, wasTouching: boolean): void {
  const impact = touches[touch + TOUCH.IMPACT_SPEED];
  const approach = Math.max(touches[touch + TOUCH.SPEED_1], touches[touch + TOUCH.SPEED_2], 0);
  manifold.normalX = geometries[touch + GEOMETRY.NORMAL_X];
  manifold.normalY = geometries[touch + GEOMETRY.NORMAL_Y];
  manifold.x1 = geometries[touch + GEOMETRY.X];
  manifold.y1 = geometries[touch + GEOMETRY.Y];
  manifold.separation1 = 0;
  manifold.keepFirst();
  if (!wasTouching) reportTouch(scene, EVENT_TYPE.BEGIN, contact, manifold, impact || approach);
  if (impact > scene.layout.hitSpeed) reportTouch(scene, EVENT_TYPE.HIT, contact, manifold, impact);
}

function storeOverlap(
  scene: Scene,
  a: number,
  b: number,
  proxyFlags: number,
  wasTouching: boolean,
): boolean {
  if (!overlaps(manifold, scene, a, b, wasTouching)) return false;
  const words = scene.words, contact = addContact(scene, a, b);
  if (contact === NONE) return false;
  words[contact + FLAGS] = REPORTED |
    (proxyFlags & SENSOR ? CONTACT_IS.SENSOR : 0);
  words[contact + NORMAL_IMPULSE_1] =
    words[contact + NORMAL_IMPULSE_2] =
    words[contact + TANGENT_IMPULSE] =
      0;
  if (!wasTouching) reportTouch(scene, EVENT_TYPE.BEGIN, contact, manifold, 0);
  return true;
}

/** The address of a new contact between the shapes with two indices, or `NONE` if none is left. */
function addContact(scene: Scene, a: number, b: number): number {
  const { words, shapes, layout: { contacts } } = scene, count = words[contacts.countAt];
  if (count === contacts.capacity) {
    scene.overflow(OVERFLOW.CONTACTS);
    return NONE;
  }
  const contact = contacts.base + count * STRIDE;
  words[contacts.countAt] = count + 1;
  words[contact + SHAPE_A] = words[shapes.at(a)];
  words[contact + SHAPE_B] = words[shapes.at(b)];
  return contact;
}

/** Deals with a run of old contacts that this step has not made again. */
function keepOrEnd(scene: Scene, start: number, end: number): void {
  const { words, contactWords, shapes: { indexMask }, layout: { contacts: { countAt } } } = scene;
  const { proxies } = scene.broadPhase;
  let to = words[countAt] * STRIDE;
  for (let old = start; old < end; old += STRIDE) {
    const handleA = previous[old + SHAPE_A], handleB = previous[old + SHAPE_B];
    const a = proxyAt(handleA & indexMask), b = proxyAt(handleB & indexMask);
    const stands = ((proxies[a + PROXY.FLAGS] | proxies[b + PROXY.FLAGS]) & MOVING) === 0 ||
      isWaiting(proxies[a + PROXY.BODY]) || isWaiting(proxies[b + PROXY.BODY]);
    if (stands && to < contactWords.length) {
      // A sleeping world spends its step here, so the row is copied with no call and no loop.
      contactWords[to++] = handleA;
      contactWords[to++] = handleB;
      contactWords[to++] = previous[old + FLAGS];
      contactWords[to++] = previous[old + NORMAL_IMPULSE_1];
      contactWords[to++] = previous[old + NORMAL_IMPULSE_2];
      contactWords[to++] = previous[old + TANGENT_IMPULSE];
      continue;
    }
    if (stands) scene.overflow(OVERFLOW.CONTACTS);
    if ((previous[old + FLAGS] & REPORTED) === REPORTED) reportEnd(scene, previous, old);
  }
  words[countAt] = to / STRIDE;
}

/** Ends the contacts whose shapes an edit has destroyed, switched off, or left both static. */
export function endDeadContacts(scene: Scene): void {
  const { words, contactWords, shapes, layout: { contacts: { countAt } } } = scene;
  const { proxies } = scene.broadPhase;
  let to = 0;
  for (let at = 0, end = words[countAt] * STRIDE; at < end; at += STRIDE) {
    const handleA = contactWords[at + SHAPE_A], handleB = contactWords[at + SHAPE_B];
    const a = handleA & shapes.indexMask, b = handleB & shapes.indexMask;
    const both = proxies[proxyAt(a) + PROXY.FLAGS] & proxies[proxyAt(b) + PROXY.FLAGS];
    if (
      (both & (PRESENT | STATIC)) === PRESENT && words[shapes.at(a)] === handleA &&
      words[shapes.at(b)] === handleB
    ) {
      for (let i = 0; i < STRIDE && to < at; i++) contactWords[to + i] = contactWords[at + i];
      to += STRIDE;
    } else if ((contactWords[at + FLAGS] & REPORTED) === REPORTED) {
      reportEnd(scene, contactWords, at);
    }
  }
  words[countAt] = to / STRIDE;
}
