/**
 * How many substeps a step takes.
 *
 * An impulse times a substep is how far a body would go in that substep without it. Where that is a
 * fair part of the body's size, as for a pebble under a boulder, the solver cannot keep up. So a
 * step that sees such a load makes the next one's substeps two or four times finer, which also
 * makes its contacts that much stiffer.
 *
 * @module
 */
import type { Scene } from "../storage/scene.ts";
import { HEADER, STORED_IMPULSE_UNIT } from "../storage/tables.ts";
import { workspace } from "./workspace.ts";

/** A step under the heaviest load costs at most four times the usual. */
const MAX_DOUBLINGS = 2;
/** Substeps are doubled when one of them would take a body this part of its size. */
const MAX_TRAVEL = 1 / 32;
/** A doubling quarters that travel. They are halved again after half a second well clear of it. */
const LOW_TRAVEL = MAX_TRAVEL / 6;

/** Sets this step's substeps. */
export function chooseSubsteps(scene: Scene): void {
  const doublings = scene.words[scene.layout.header.base + HEADER.SUBSTEP_DOUBLINGS];
  scene.substeps = scene.baseSubsteps << doublings;
  workspace.impulseUnit = STORED_IMPULSE_UNIT >> doublings;
  workspace.peakLoad = 0;
}

/** Decides the next step's, from the peak load that this one saw. */
export function adaptSubsteps(scene: Scene): void {
  const { words, stepRate } = scene, header = scene.layout.header.base;
  const doublings = header + HEADER.SUBSTEP_DOUBLINGS;
  const lowLoadSteps = header + HEADER.LOW_LOAD_STEPS;
  const travel = workspace.peakLoad / (stepRate * scene.substeps);
  words[lowLoadSteps] = travel < LOW_TRAVEL && words[doublings] > 0 ? words[lowLoadSteps] + 1 : 0;
  const extra = travel > 4 * MAX_TRAVEL ? 2 : travel > MAX_TRAVEL ? 1 : 0;
  words[doublings] = Math.min(words[doublings] + extra, MAX_DOUBLINGS);
  if (2 * words[lowLoadSteps] < stepRate) return;
  words[doublings]--;
  words[lowLoadSteps] = 0;
}
