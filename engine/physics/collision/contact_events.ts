/**
 * Writes the rows of the events' table.
 *
 * @module
 */
import { round, UNIT } from "../storage/numbers.ts";
import type { Scene } from "../storage/scene.ts";
import { CONTACT, CONTACT_IS, EVENT, EVENT_TYPE, NONE, OVERFLOW } from "../storage/tables.ts";
import type { Manifold } from "./manifold.ts";

/** Reports the end of the contact at an address in `contacts`. */
export function reportEnd(scene: Scene, contacts: Int32Array, contact: number): void {
  addEvent(scene, EVENT_TYPE.END, contacts, contact);
}

/** Reports a `begin` or a `hit` of the contact at an address, where a manifold says. */
export function reportTouch(
  scene: Scene,
  type: number,
  contact: number,
  manifold: Manifold,
  speed: number,
): void {
  const words = scene.words, row = addEvent(scene, type, words, contact);
  if (row === NONE) return;
  words[row + EVENT.POINT_X] = round(manifold.pointX);
  words[row + EVENT.POINT_Y] = round(manifold.pointY);
  words[row + EVENT.NORMAL_X] = round(manifold.normalX * UNIT);
  words[row + EVENT.NORMAL_Y] = round(manifold.normalY * UNIT);
  words[row + EVENT.SPEED] = speed;
}

/** The address of a new event, or `NONE` if the table is full. */
function addEvent(scene: Scene, type: number, contacts: Int32Array, contact: number): number {
  const { words, layout: { events } } = scene;
  if (words[events.countAt] === events.capacity) {
    scene.overflow(OVERFLOW.EVENTS);
    return NONE;
  }
  const row = events.base + words[events.countAt]++ * EVENT.STRIDE;
  words[row + EVENT.TYPE] = type;
  words[row + EVENT.SENSOR] = contacts[contact + CONTACT.FLAGS] & CONTACT_IS.SENSOR ? 1 : 0;
  writeEventShape(scene, row + EVENT.SHAPE_A, contacts[contact + CONTACT.SHAPE_A]);
  writeEventShape(scene, row + EVENT.SHAPE_B, contacts[contact + CONTACT.SHAPE_B]);
  for (let i: number = EVENT.POINT_X; i < EVENT.STRIDE; i++) words[row + i] = 0;
  return row;
}

/** Writes a shape, its body and its user word, from `at` on. */
function writeEventShape(scene: Scene, at: number, handle: number): void {
  const { words, shapes } = scene, shape = shapes.has(handle) ? shapes.find(handle) : NONE;
  words[at] = handle;
  words[at + 1] = shape === NONE ? 0 : words[scene.bodyOf(shape)];
  words[at + 2] = shape === NONE ? 0 : scene.userOf(shape);
}
