/**
 * A tick, from top to bottom.
 *
 * @module
 */
import { invariants } from "../state/invariant.ts";
import { reportContacts } from "./collision/contact_events.ts";
import { findContacts, savePreviousContacts } from "./collision/contacts.ts";
import { solveContinuous } from "./collision/continuous.ts";
import { buildJointFilter } from "./joints/collision_filter.ts";
import { loadJoints, storeJoints } from "./joints/constraints.ts";
import { prepareJoints } from "./joints/prepare.ts";
import { solveJoints } from "./joints/solver.ts";
import { storeImpulses } from "./solver/contact_constraints.ts";
import { relaxContacts, solveContacts, solveFriction } from "./solver/contact_solver.ts";
import {
  clampDeltas,
  integrateFreeBodies,
  integratePositions,
  integrateVelocities,
  loadMotions,
  storeMotions,
} from "./solver/integrator.ts";
import { assertWorkspace } from "./solver/invariants.ts";
import { applyRestitution } from "./solver/restitution.ts";
import { scheduleConstraints } from "./solver/schedule.ts";
import { updateSleep } from "./solver/sleep.ts";
import { adaptSubsteps, chooseSubsteps } from "./solver/substeps.ts";
import { workspace } from "./solver/workspace.ts";
import { assertTables } from "./storage/invariants.ts";
import type { Scene } from "./storage/scene.ts";
import { ACTIVITY, HEADER } from "./storage/tables.ts";

/** Advances a world by one tick. */
export function tick(scene: Scene): void {
  const { words, layout: { header, events } } = scene;
  if (invariants.enabled) assertTables(scene);
  words[events.countAt] = 0;
  words[header.base + HEADER.OVERFLOW] = 0;
  for (let left = scene.stepsPerTick; left > 0; left--) {
    if (words[header.base + HEADER.ACTIVITY] === ACTIVITY.ASLEEP) return;
    step(scene, left === 1);
    words[header.base + HEADER.ACTIVITY] = workspace.awakeCount > 0
      ? ACTIVITY.AWAKE
      : ACTIVITY.ASLEEP;
  }
}

function step(scene: Scene, endOfTick: boolean): void {
  chooseSubsteps(scene);
  buildJointFilter(scene);
  collide(scene);
  loadJoints(scene);
  integrateFreeBodies(scene);
  if (workspace.constrainedCount > 0) solve(scene);
  adaptSubsteps(scene);
  reportContacts(scene);
  solveContinuous(scene);
  if (invariants.enabled) assertWorkspace();
  storeMotions(scene, endOfTick);
  if (scene.layout.sleeping) updateSleep(scene);
}

/** Finds the contacts, and starts again for as long as finding them wakes more bodies. */
function collide(scene: Scene): void {
  const { words, layout: { header, events } } = scene;
  const staticChanged = words[header.base + HEADER.ACTIVITY] === ACTIVITY.STATIC_CHANGED;
  const earlierEvents = words[events.countAt];
  savePreviousContacts(scene);
  do {
    words[events.countAt] = earlierEvents;
    scene.broadPhase.refresh();
    loadMotions(scene);
  } while (!findContacts(scene, staticChanged));
}

function solve(scene: Scene): void {
  const substepRate = scene.stepRate * scene.substeps;
  scheduleConstraints();
  for (let i = 0; i < scene.substeps; i++) {
    applyRestitution(substepRate, scene.layout.bounceSpeed);
    prepareJoints(scene);
    integrateVelocities();
    solveJoints(true);
    solveContacts(substepRate);
    integratePositions(substepRate);
    solveJoints(false);
    relaxContacts(substepRate);
    solveFriction();
  }
  clampDeltas(scene);
  storeImpulses(scene.words);
  storeJoints(scene.words);
}
