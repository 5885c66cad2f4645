/**
 * How many substeps a step takes.
 *
 * An impulse times a substep is how far a body would go in that substep without it. Where that is
 * a fair part of the body's size, as for a pebble under a boulder, the solver cannot keep up. So a
 * step that sees such strain makes the next one's substeps two or four times finer.
 *
 * @module
 */
import type { Scene } from "./scene.ts";
import { HEADER, IMPULSE_SCALE } from "./tables.ts";
import { workspace } from "./workspace.ts";

const MAX_DOUBLINGS = 2;
/** Substeps are doubled when one of them would take a body this part of its size. */
const TOO_FAR = 1 / 16;
/** A doubling quarters that part. They are halved again after half a second well clear of it. */
const AT_EASE = TOO_FAR / 6;

/** Sets this step's substeps. */
export function chooseSubsteps(scene: Scene): void {
  workspace.refinement = 1 << scene.words[scene.layout.header.base + HEADER.DOUBLINGS];
  workspace.impulseScale = IMPULSE_SCALE / workspace.refinement | 0;
  workspace.strain = 0;
  scene.substeps = scene.usualSubsteps * workspace.refinement;
}

/** Decides the next step's, from the strain that this one saw. */
export function weighStrain(scene: Scene): void {
  const { words, stepRate } = scene, header = scene.layout.header.base;
  const doublings = header + HEADER.DOUBLINGS, ease = header + HEADER.STEPS_AT_EASE;
  const part = workspace.strain / (stepRate * scene.substeps);
  words[ease] = part < AT_EASE && words[doublings] > 0 ? words[ease] + 1 : 0;
  if (part > TOO_FAR && words[doublings] < MAX_DOUBLINGS) words[doublings]++;
  if (2 * words[ease] < stepRate) return;
  words[doublings]--;
  words[ease] = 0;
}
