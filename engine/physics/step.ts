/**
 * A tick, from top to bottom.
 *
 * @module
 */
import { bounce } from "./solver/restitution.ts";
import { storeImpulses } from "./solver/contact_constraints.ts";
import { pushApart, relax, rub } from "./solver/contact_solver.ts";
import { findContacts, setContactsAside } from "./collision/contacts.ts";
import { sweep } from "./collision/continuous.ts";
import { reportContacts } from "./events.ts";
import { listJoined } from "./joints/collision_filter.ts";
import { aimJoints, loadJoints, solveJoints, storeJoints } from "./joints/solver.ts";
import {
  accelerate,
  advance,
  capMovement,
  loadMotions,
  moveFreeBodies,
  storeMotions,
} from "./solver/integrator.ts";
import type { Scene } from "./storage/scene.ts";
import { scheduleRows } from "./solver/schedule.ts";
import { updateSleep } from "./solver/sleep.ts";
import { chooseSubsteps, weighStrain } from "./solver/substeps.ts";
import { HEADER, MOVING, REARRANGED, SETTLED } from "./storage/tables.ts";
import { workspace } from "./solver/workspace.ts";

/** Advances a world by one tick. */
export function tick(scene: Scene): void {
  const { words, layout: { header, events } } = scene;
  words[events.countAt] = 0;
  words[header.base + HEADER.OVERFLOW] = 0;
  for (let left = scene.stepsPerTick; left > 0; left--) {
    if (words[header.base + HEADER.ACTIVITY] === SETTLED) return;
    step(scene, left === 1);
    words[header.base + HEADER.ACTIVITY] = workspace.awakeCount > 0 ? MOVING : SETTLED;
  }
}

function step(scene: Scene, endOfTick: boolean): void {
  chooseSubsteps(scene);
  listJoined(scene);
  collide(scene);
  loadJoints(scene);
  moveFreeBodies(scene);
  if (workspace.constrainedCount > 0) solve(scene);
  weighStrain(scene);
  reportContacts(scene);
  sweep(scene);
  storeMotions(scene, endOfTick);
  scene.broadPhase.bodiesMoved();
  if (scene.layout.sleeping) updateSleep(scene);
}

/** Finds the contacts, and starts again for as long as finding them wakes more bodies. */
function collide(scene: Scene): void {
  const { words, layout: { header, events } } = scene;
  const rearranged = words[header.base + HEADER.ACTIVITY] === REARRANGED;
  const earlierEvents = words[events.countAt];
  setContactsAside(scene);
  do {
    words[events.countAt] = earlierEvents;
    scene.broadPhase.refresh();
    loadMotions(scene);
  } while (!findContacts(scene, rearranged));
}

function solve(scene: Scene): void {
  const rate = scene.stepRate * scene.substeps;
  scheduleRows();
  for (let i = 0; i < scene.substeps; i++) {
    bounce(rate, scene.layout.bounceSpeed);
    aimJoints(scene);
    accelerate();
    solveJoints(true);
    pushApart(rate);
    advance(rate);
    solveJoints(false);
    relax(rate);
    rub();
  }
  capMovement(scene);
  storeImpulses(scene.words);
  storeJoints(scene.words);
}
