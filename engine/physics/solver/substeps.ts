/**
 * How many substeps a step takes.
 *
 * An impulse times a substep is how far a body would go in that substep without it. Where that is
 * a fair part of the body's size, as for a pebble under a boulder, the solver cannot keep up. So a
 * step that sees such strain makes the next one's substeps two or four times finer, which also makes
 * its contacts that much stiffer.
 *
 * @module
 */
import type { Scene } from "../storage/scene.ts";
import { HEADER, IMPULSE_SCALE } from "../storage/tables.ts";
import { workspace } from "./workspace.ts";

const MAX_DOUBLINGS = 2;
/** Substeps are doubled when one of them would take a body this part of its size. */
const TOO_FAR = 1 / 32;
/** A doubling quarters that part. They are halved again after half a second well clear of it. */
const AT_EASE = TOO_FAR / 6;

/** Sets this step's substeps. */
export function chooseSubsteps(scene: Scene): void {
  const doublings = scene.words[scene.layout.header.base + HEADER.DOUBLINGS];
  scene.substeps = scene.usualSubsteps << doublings;
  workspace.impulseScale = IMPULSE_SCALE >> doublings;
  workspace.strain = 0;
}

/** Decides the next step's, from the strain that this one saw. */
export function weighStrain(scene: Scene): void {
  const { words, stepRate } = scene, header = scene.layout.header.base;
  const doublings = header + HEADER.DOUBLINGS, ease = header + HEADER.STEPS_AT_EASE;
  const part = workspace.strain / (stepRate * scene.substeps);
  words[ease] = part < AT_EASE && words[doublings] > 0 ? words[ease] + 1 : 0;
  const more = part > 4 * TOO_FAR ? 2 : part > TOO_FAR ? 1 : 0;
  words[doublings] = Math.min(words[doublings] + more, MAX_DOUBLINGS);
  if (2 * words[ease] < stepRate) return;
  words[doublings]--;
  words[ease] = 0;
}
