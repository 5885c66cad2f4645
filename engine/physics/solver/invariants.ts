/**
 * What must hold of the workspace before a step's results go into the block.
 *
 * @module
 */
import { invariant } from "../../state/invariant.ts";
import { FIRST_MOTION, MOTION, workspace } from "./workspace.ts";

const { motions, active } = workspace;
/** The words of a motion that go into the block all come before this one. */
const SOLVED = MOTION.FREE_VELOCITY_X;

/** Asserts that the solver gave numbers. A word of the block would take NaN as 0 with no complaint. */
export function assertWorkspace(): void {
  for (let i = 0; i < workspace.activeCount; i++) {
    for (let at = active[i]; at < active[i] + SOLVED; at++) {
      invariant(Number.isFinite(motions[at]), "a motion is finite");
    }
  }
  for (let m = 0; m < FIRST_MOTION; m += MOTION.STRIDE) {
    for (let at = m; at < m + SOLVED; at++) {
      invariant(motions[at] === 0, "what is static stays at rest");
    }
  }
}
