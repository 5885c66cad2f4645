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
  scene.block.copyRegion(scene.layout.contacts, workspace.previousRegion);
  workspace.previousEnd = workspace.previousRegion[0] * STRIDE;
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
