/**
 * The order in which the solver takes its rows.
 *
 * Rows are made in the order of their shapes, so each tends to share a body with the one before,
 * and must wait for its result. The schedule takes rows in turn from several parts of that list,
 * which lets the processor overlap them.
 *
 * @module
 */
import { LINK, TURN, workspace } from "./workspace.ts";

const { links, schedule } = workspace;
const { A, B, START, END, HEAD_ON, STRIDE: NEXT_LINK } = LINK;
const NEXT_TURN = TURN.STRIDE;

const PARTS = 4;
/** A short list stays whole: a stack settles soonest when it is solved from one end. */
const SHORTEST_PART = 16;

/** Fills the schedule with the rows that are head on, and then the rest. */
export function scheduleRows(): void {
  const { linksEnd, headOnCount } = workspace, count = linksEnd / NEXT_LINK | 0;
  const part = NEXT_LINK * (count < PARTS * SHORTEST_PART ? 1 : Math.ceil(count / PARTS));
  let headOn = 0, other = workspace.headOnEnd = headOnCount * NEXT_TURN;
  for (let first = 0; first < part; first += NEXT_LINK) {
    for (let link = first; link < linksEnd; link += part) {
      const turn = (links[link + HEAD_ON] ? headOn += NEXT_TURN : other += NEXT_TURN) - NEXT_TURN;
      schedule[turn + A] = links[link + A];
      schedule[turn + B] = links[link + B];
      schedule[turn + START] = links[link + START];
      schedule[turn + END] = links[link + END];
    }
  }
  workspace.scheduleEnd = other;
}
