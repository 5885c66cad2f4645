/**
 * The order in which the solver takes its constraints.
 *
 * Constraints are made in the order of their shapes, so each tends to share a body with the one
 * before, and must wait for its result. The schedule takes constraints in turn from several parts
 * of that list, which lets the processor overlap them.
 *
 * @module
 */
import { CONSTRAINT_INFO, SLOT, workspace } from "./workspace.ts";

const { infos, schedule } = workspace;
const { A, B, START, END, CENTRAL, STRIDE: INFO_STRIDE } = CONSTRAINT_INFO;
const SLOT_STRIDE = SLOT.STRIDE;

/** Enough independent chains of arithmetic to keep a processor's pipeline full. */
const PARTS = 4;
/** A short list stays whole: a stack settles soonest when it is solved from one end. */
const SHORTEST_PART = 16;

/** Fills the schedule with the constraints that are central, and then the rest. */
export function scheduleConstraints(): void {
  const { infosEnd, centralCount } = workspace, count = infosEnd / INFO_STRIDE | 0;
  const part = INFO_STRIDE * (count < PARTS * SHORTEST_PART ? 1 : Math.ceil(count / PARTS));
  let central = 0, other = workspace.centralEnd = centralCount * SLOT_STRIDE;
  for (let first = 0; first < part; first += INFO_STRIDE) {
    for (let info = first; info < infosEnd; info += part) {
      const slot = (infos[info + CENTRAL] ? central += SLOT_STRIDE : other += SLOT_STRIDE) -
        SLOT_STRIDE;
      schedule[slot + A] = infos[info + A];
      schedule[slot + B] = infos[info + B];
      schedule[slot + START] = infos[info + START];
      schedule[slot + END] = infos[info + END];
    }
  }
  workspace.scheduleEnd = other;
}
