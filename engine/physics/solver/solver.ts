/**
 * Erin Catto's soft step. The islands that take the same number of substeps are solved together.
 *
 * @module
 */
import { solveAxes, updateAxes } from "../joints/axis.ts";
import { prepareJoints } from "../joints/constraints.ts";
import { solvePins, updatePins } from "../joints/pin.ts";
import { finishJoints } from "../joints/results.ts";
import type { Scene } from "../storage/scene.ts";
import { finishContacts, prepareContacts } from "./contact_constraints.ts";
import { contactRows } from "./contact_rows.ts";
import { relaxContacts, solveContacts, solveFriction } from "./contact_solver.ts";
import {
  beginSubsteps,
  integratePositions,
  integrateVelocities,
  turnJointedBodies,
} from "./integrator.ts";
import { finishMotions } from "./motions.ts";
import { applyRestitution } from "./restitution.ts";
import { chooseLevels, substepsAt } from "./substeps.ts";
import { workspace } from "./workspace.ts";

/** Takes the motions to the end of the step. */
export function solve(scene: Scene): void {
  for (let level = 0, left = chooseLevels(scene); left !== 0; level++, left >>= 1) {
    if (left & 1) solveLevel(scene, level);
  }
  finishMotions();
}

function solveLevel(scene: Scene, level: number): void {
  const substeps = substepsAt(level), rate = workspace.substepRate = workspace.stepRate * substeps;
  beginSubsteps(scene.words, level);
  prepareContacts(scene, level);
  const hasJoints = prepareJoints(scene, level);
  for (let i = 0; i < substeps; i++) {
    integrateVelocities();
    if (contactRows.elasticEnd > 0) applyRestitution(scene.layout.bounceSpeed);
    if (hasJoints) {
      solveAxes(true);
      solvePins(true);
    }
    solveContacts(rate);
    integratePositions();
    if (hasJoints) {
      turnJointedBodies();
      updateAxes();
      updatePins();
      solveAxes(false);
      solvePins(false);
    }
    relaxContacts(rate);
    solveFriction();
  }
  finishContacts(level);
  if (hasJoints) finishJoints(scene);
}
