/**
 * What must hold of the workspace before a step's results go into the block.
 *
 * @module
 */
import { invariant } from "../../state/invariant.ts";
import { MOTION, motionAt, STATIC_MOTION, workspace } from "./workspace.ts";

const { motions } = workspace;
/** The words of a motion that the solver changes all come before this one. */
const SOLVED = MOTION.EXTERNAL_DV_X;

/**
 * Asserts that the solver gave numbers. A word of the block would take NaN as 0 with no complaint,
 * and whatever is left in the static motion would reach the next world that takes a step.
 */
export function assertWorkspace(): void {
  const { awake, awakeCount } = workspace;
  for (let at = 0; at < SOLVED; at++) {
    invariant(motions[STATIC_MOTION + at] === 0, "the static motion is at rest");
  }
  for (let i = 0; i < awakeCount; i++) {
    for (let at = motionAt(awake[i]), end = at + SOLVED; at < end; at++) {
      invariant(Number.isFinite(motions[at]), "a motion is finite");
    }
  }
}
