/**
 * The last step's contacts. They are sorted as this step's pairs are, so one walk matches the two.
 *
 * @module
 */
import * as scratch from "../solver/workspace.ts";
import type { Scene } from "../storage/scene.ts";
import { CONTACT } from "../storage/tables.ts";

const { workspace } = scratch, { previous } = workspace;
const { SHAPE_A, SHAPE_B, STRIDE } = CONTACT;

/** Sets the last step's contacts aside, so that this step's can be written in their place. */
export function savePreviousContacts(scene: Scene): void {
  const { words, layout, contactWords } = scene;
  const end = workspace.previousEnd = words[layout.contacts.countAt] * STRIDE;
  // One call copies the whole table in the time that a loop takes for a sixteenth of it.
  if (16 * end > contactWords.length) previous.set(contactWords);
  else for (let i = 0; i < end; i++) previous[i] = contactWords[i];
}

/**
 * The first contact from `old` on that does not come before the shapes with two indices. `mask` is
 * the bits of a handle that are its index.
 */
export function seekContact(old: number, mask: number, a: number, b: number): number {
  const end = workspace.previousEnd;
  while (
    old < end && ((previous[old + SHAPE_A] & mask) - a || (previous[old + SHAPE_B] & mask) - b) < 0
  ) old += STRIDE;
  return old;
}

/** Whether what `seekContact` found is theirs. No contact outlasts its shapes, so indices tell. */
export function isContactOf(old: number, mask: number, a: number, b: number): boolean {
  return old < workspace.previousEnd && (previous[old + SHAPE_A] & mask) === a &&
    (previous[old + SHAPE_B] & mask) === b;
}
