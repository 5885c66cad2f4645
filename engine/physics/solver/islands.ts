/**
 * Islands: the dynamic bodies that contacts and joints link. Each takes its own substeps and falls
 * asleep as one, and nothing that it computes depends on another. They are found by union-find, in
 * a step that needs them.
 *
 * @module
 */
import { ACTIVE_JOINT, activeJoints } from "../joints/joint_lists.ts";
import * as scratch from "./workspace.ts";

// V8 reads an import anew at each use, but folds a module's own constant into the code.
const { MARK, MOTION_IS, TOUCH, workspace } = scratch;

const { marks, active, touches } = workspace;
const { FLAGS, PARENT } = MARK;

/** Makes each active motion's `PARENT` its island's root, which is the lowest of its motions. */
export function findIslands(): void {
  const { activeCount, touchesEnd } = workspace, { rows, end } = activeJoints;
  if (workspace.hasIslands) return;
  workspace.hasIslands = true;
  for (let i = 0; i < activeCount; i++) marks[active[i] + PARENT] = active[i];
  for (let at = 0; at < touchesEnd; at += TOUCH.STRIDE) {
    union(touches[at + TOUCH.A], touches[at + TOUCH.B]);
  }
  for (let at = 0; at < end; at += ACTIVE_JOINT.STRIDE) {
    union(rows[at + ACTIVE_JOINT.A], rows[at + ACTIVE_JOINT.B]);
  }
  // A parent comes before its children, so it has its root by the time that they ask.
  for (let i = 0; i < activeCount; i++) {
    marks[active[i] + PARENT] = marks[marks[active[i] + PARENT] + PARENT];
  }
}

function union(a: number, b: number): void {
  if ((marks[a + FLAGS] & marks[b + FLAGS] & MOTION_IS.DYNAMIC) === 0) return;
  const rootA = findRoot(a), rootB = findRoot(b);
  marks[Math.max(rootA, rootB) + PARENT] = Math.min(rootA, rootB);
}

/** It halves the path as it goes. */
function findRoot(m: number): number {
  while (marks[m + PARENT] !== m) m = marks[m + PARENT] = marks[marks[m + PARENT] + PARENT];
  return m;
}
