/**
 * Ends a step by writing its contacts to the block, and the events that they make. Pairs, touches
 * and the last step's contacts are all sorted alike, so one merge finds what has begun and ended.
 *
 * @module
 */
import * as scratch from "../solver/workspace.ts";
import * as numbers from "../storage/numbers.ts";
import type { Scene } from "../storage/scene.ts";
import * as tables from "../storage/tables.ts";
import { reportEnd, reportTouch } from "./contact_events.ts";
import { Manifold } from "./manifold.ts";
import { overlaps } from "./overlaps.ts";
import * as previousContacts from "./previous.ts";
import * as proxyRows from "./proxy.ts";

// V8 reads an import anew at each use, but folds a module's own constant into the code.
const { ADDRESS_MASK } = numbers;
const { GEOMETRY, isWaiting, TOUCH, workspace } = scratch;
const { CONTACT, CONTACT_IS, EVENT_TYPE, OVERFLOW } = tables;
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
  const { words, contactWords, layout, shapes: { indexMask } } = scene, { touchesEnd } = workspace;
  const { fatBoxes: { pairs }, proxies } = scene.broadPhase;
  let old = 0, to = 0;
  for (let i = 0, next = 0; i < pairsEnd; i += 2) {
    const a = pairs[i], b = pairs[i + 1], touch = next & ADDRESS_MASK;
    const isTouch = touch < touchesEnd && touches[touch + TOUCH.SHAPE_B] === b &&
      touches[touch + TOUCH.SHAPE_A] === a;
    const flags = proxies[proxyAt(a) + PROXY.FLAGS] | proxies[proxyAt(b) + PROXY.FLAGS];
    if (isTouch) next += TOUCH.STRIDE;
    else if ((flags & REPORTING) === 0 || (flags & (DYNAMIC | SENSOR | RIDING)) === DYNAMIC) {
      continue;
    }
    let existed = isTouch && touches[touch + TOUCH.OLD] === old;
    if (!existed) {
      const passed = old;
      old = seekContact(old, indexMask, a, b);
      existed = isContactOf(old, indexMask, a, b);
      if (old > passed) to = keepOrEnd(scene, passed, old, to);
    }
    const wasTouching = existed && (previous[old + FLAGS] & TOUCHING) !== 0;
    if (!isTouch && !overlaps(manifold, scene, a, b, wasTouching)) continue;
    if (to === contactWords.length) {
      scene.overflow(OVERFLOW.CONTACTS);
      continue;
    }
    to &= ADDRESS_MASK;
    contactWords[to + SHAPE_A] = proxies[proxyAt(a) + PROXY.HANDLE];
    contactWords[to + SHAPE_B] = proxies[proxyAt(b) + PROXY.HANDLE];
    contactWords[to + FLAGS] = (!isTouch || touches[touch + TOUCH.TOUCHED] !== 0 ? TOUCHING : 0) |
      (flags & REPORTING ? CONTACT_IS.REPORTING : 0) | (flags & SENSOR ? CONTACT_IS.SENSOR : 0);
    contactWords[to + NORMAL_IMPULSE_1] = isTouch ? touches[touch + TOUCH.NORMAL_IMPULSE_1] : 0;
    contactWords[to + NORMAL_IMPULSE_2] = isTouch ? touches[touch + TOUCH.NORMAL_IMPULSE_2] : 0;
    contactWords[to + TANGENT_IMPULSE] = isTouch ? touches[touch + TOUCH.TANGENT_IMPULSE] : 0;
    if (flags & REPORTING) {
      if (isTouch) reportSolid(scene, layout.contacts.base + to, touch, wasTouching);
      else if (!wasTouching) {
        reportTouch(scene, EVENT_TYPE.BEGIN, layout.contacts.base + to, manifold, 0);
      }
    }
    to += STRIDE;
    if (existed) old += STRIDE;
  }
  words[layout.contacts.countAt] = keepOrEnd(scene, old, workspace.previousEnd, to) / STRIDE;
}

function reportSolid(scene: Scene, contact: number, touch: number, wasTouching: boolean): void {
  if (touches[touch + TOUCH.TOUCHED] === 0) {
    if (wasTouching) reportEnd(scene, scene.words, contact);
    return;
  }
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

/** Deals with a run of old contacts that this step has not made again, and returns the new `to`. */
function keepOrEnd(scene: Scene, start: number, end: number, to: number): number {
  const { contactWords, shapes: { indexMask }, broadPhase: { proxies } } = scene;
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
  return to;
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
      (both & (PRESENT | STATIC)) === PRESENT && proxies[proxyAt(a) + PROXY.HANDLE] === handleA &&
      proxies[proxyAt(b) + PROXY.HANDLE] === handleB
    ) {
      for (let i = 0; i < STRIDE && to < at; i++) contactWords[to + i] = contactWords[at + i];
      to += STRIDE;
    } else if ((contactWords[at + FLAGS] & REPORTED) === REPORTED) {
      reportEnd(scene, contactWords, at);
    }
  }
  words[countAt] = to / STRIDE;
}
