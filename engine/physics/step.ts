/**
 * A tick, from top to bottom.
 *
 * @module
 */
import { invariants } from "../state/invariant.ts";
import { endDeadContacts, storeContacts } from "./collision/contacts.ts";
import { solveContinuous } from "./collision/continuous.ts";
import { assertProxies } from "./collision/invariants.ts";
import { findTouches } from "./collision/narrow_phase.ts";
import { findPairs, sweepProxies } from "./collision/pairs.ts";
import { savePreviousContacts } from "./collision/previous.ts";
import { claimBodies, dropHiddenTouches } from "./collision/touches.ts";
import { claimJoints, linkJoints } from "./joints/joint_lists.ts";
import { removeBrokenJoints } from "./joints/joint_rows.ts";
import { assertWorkspace } from "./solver/invariants.ts";
import { loadMotions, storeMotions } from "./solver/motions.ts";
import { findHasty, swapWaiting } from "./solver/pace.ts";
import { updateSleep } from "./solver/sleep.ts";
import { solve } from "./solver/solver.ts";
import { storeStrains } from "./solver/substeps.ts";
import { workspace } from "./solver/workspace.ts";
import { assertTables } from "./storage/invariants.ts";
import type { Scene } from "./storage/scene.ts";
import { HEADER } from "./storage/tables.ts";

/** Advances a world by one tick. */
export function tick(scene: Scene): void {
  const { words, broadPhase, layout: { header, events } } = scene;
  if (invariants.enabled) assertTables(scene);
  words[events.countAt] = 0;
  words[header.base + HEADER.OVERFLOW] = 0;
  removeBrokenJoints(scene);
  broadPhase.refresh();
  if (words[header.base + HEADER.EDITED] !== 0) endDeadContacts(scene);
  words[header.base + HEADER.EDITED] = 0;
  if (!broadPhase.anyAwake()) return;
  workspace.anyWaiting = false;
  if (scene.stepsPerTick === 1) step(scene, scene.tickRate, true);
  else takeLongTick(scene);
}

/** The hasty take a tick under 50 Hz in several steps, and then the calm take it in one. */
function takeLongTick(scene: Scene): void {
  workspace.stepRate = scene.tickRate;
  loadMotions(scene);
  linkJoints(scene);
  const hasty = findHasty(scene), calm = workspace.activeCount - hasty;
  if (hasty > 0) {
    workspace.anyWaiting = calm > 0;
    for (let left = scene.stepsPerTick; left > 0; left--) step(scene, scene.stepRate, left === 1);
    if (calm === 0) return;
    scene.broadPhase.refresh();
    swapWaiting(scene);
  }
  step(scene, scene.tickRate, true);
}

/** Moves the bodies that are awake, and not waiting, for 1 / `rate` of a second. */
function step(scene: Scene, rate: number, endOfTick: boolean): void {
  workspace.stepRate = rate;
  linkJoints(scene);
  savePreviousContacts(scene);
  const pairsEnd = collide(scene);
  solve(scene);
  storeContacts(scene, solveContinuous(scene, pairsEnd));
  if (invariants.enabled) assertWorkspace();
  storeMotions(scene, endOfTick);
  storeStrains(scene.words);
  if (scene.layout.sleeping) updateSleep(scene);
}

/** Finds the constraints, and starts again while they wake more bodies. Returns the pairs' end. */
function collide(scene: Scene): number {
  for (;;) {
    scene.broadPhase.refresh();
    if (invariants.enabled) assertProxies(scene);
    loadMotions(scene);
    if (claimJoints(scene)) continue;
    sweepProxies(scene);
    const pairsEnd = findPairs(scene);
    findTouches(scene, pairsEnd);
    dropHiddenTouches(scene);
    if (!claimBodies(scene)) return pairsEnd;
  }
}
