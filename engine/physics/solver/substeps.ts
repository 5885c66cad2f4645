/**
 * How many substeps each island takes.
 *
 * A constraint can be only as stiff as its substeps are short. So a body that one of its contacts
 * or joints shows to be under strain, as a pebble is under a boulder, asks for finer ones, and its
 * island takes the finest that any of its bodies asks for.
 *
 * @module
 */
import type { Scene } from "../storage/scene.ts";
import * as tables from "../storage/tables.ts";
import { findIslands } from "./islands.ts";
import * as scratch from "./workspace.ts";

// V8 reads an import anew at each use, but folds a module's own constant into the code.
const { BODY } = tables;
const { MARK, MOTION_IS, workspace } = scratch;

const { marks, active } = workspace;
const { FLAGS, LEVEL, PARENT } = MARK;
const SOLVED = MOTION_IS.DYNAMIC | MOTION_IS.CONSTRAINED;

/**
 * The levels. At `USUAL` there are 240 substeps a second, and twice as many at each one above. A
 * long step of bodies that bear no weight and have no joints can do with `LIGHT`, which is four.
 */
const LIGHT = 0, USUAL = 1, MAX_LEVEL = 3;
const USUAL_RATE = 240, LIGHT_SUBSTEPS = 4;

/** The strain at which a constraint needs the next level. That level quarters it. */
export const STRAIN_LIMIT = 64;
/** A level is kept until half a second has passed with the strain under this. */
const LOW_STRAIN = STRAIN_LIMIT / 6;
/**
 * A few bodies on top of each other buckle long before they sink in, and finer substeps cost them
 * little. A heap braces itself, and they cost it much. So the strain that an island puts up with
 * grows with its number of bodies, from this many on.
 */
const SMALL_ISLAND = 16;
/** A body's `SUBSTEP_LEVEL` has the steps for which it is kept above these bits. */
const LEVEL_BITS = 2, LEVEL_MASK = (1 << LEVEL_BITS) - 1;

/** The substeps that a level takes in this step. */
export function substepsAt(level: number): number {
  return level === LIGHT
    ? LIGHT_SUBSTEPS
    : Math.ceil(USUAL_RATE / workspace.stepRate) << level - USUAL;
}

/** Gives each body that the solver moves its island's level, and returns a bit for each in use. */
export function chooseLevels(scene: Scene): number {
  const { words } = scene,
    { activeCount } = workspace,
    isLong = workspace.stepRate < scene.stepRate;
  let levels = 0;
  for (let i = 0; i < activeCount; i++) {
    const m = active[i], flags = marks[m + FLAGS];
    const isLight = isLong && (flags & MOTION_IS.JOINTED) === 0 && !hasWeight(scene, m);
    const level = marks[m + LEVEL] = (flags & SOLVED) !== SOLVED ? LIGHT : Math.max(
      words[marks[m + MARK.BODY] + BODY.SUBSTEP_LEVEL] & LEVEL_MASK,
      isLight ? LIGHT : USUAL,
    );
    if ((flags & SOLVED) === SOLVED) levels |= 1 << level;
  }
  if ((levels & levels - 1) === 0) return levels;
  findIslands();
  for (let i = 0; i < activeCount; i++) {
    const root = marks[active[i] + PARENT];
    marks[root + LEVEL] = Math.max(marks[root + LEVEL], marks[active[i] + LEVEL]);
  }
  levels = 0;
  for (let i = 0; i < activeCount; i++) {
    const m = active[i], level = marks[m + LEVEL] = marks[marks[m + PARENT] + LEVEL];
    if ((marks[m + FLAGS] & SOLVED) === SOLVED) levels |= 1 << level;
  }
  return levels;
}

/** Whether gravity pulls on a dynamic body's motion. */
export function hasWeight({ words, layout }: Scene, m: number): boolean {
  return (layout.gravityX | layout.gravityY) !== 0 &&
    words[marks[m + MARK.BODY] + BODY.GRAVITY_SCALE] !== 0;
}

/** The level of the constraint between two motions. What is not dynamic has the lowest. */
export function levelOf(a: number, b: number): number {
  return Math.max(marks[a + LEVEL], marks[b + LEVEL]);
}

/** Notes the strain on a constraint between two motions. */
export function noteStrain(a: number, b: number, strain: number): void {
  if (strain < LOW_STRAIN) return;
  marks[a + MARK.STRAIN] = Math.max(marks[a + MARK.STRAIN], strain);
  marks[b + MARK.STRAIN] = Math.max(marks[b + MARK.STRAIN], strain);
}

/** Decides what each body asks for in the next step. */
export function adaptLevels(scene: Scene): void {
  const { words, stepRate } = scene, elapsed = stepRate / workspace.stepRate | 0;
  let counted = false;
  for (let i = 0; i < workspace.activeCount; i++) {
    const m = active[i], at = marks[m + MARK.BODY] + BODY.SUBSTEP_LEVEL;
    let strain = marks[m + MARK.STRAIN];
    if (strain === 0 && words[at] === 0 || (marks[m + FLAGS] & MOTION_IS.DYNAMIC) === 0) continue;
    if (strain > 0) {
      if (!counted) countIslands();
      counted = true;
      const size = marks[marks[m + PARENT] + MARK.ISLAND_SIZE];
      strain = strain * SMALL_ISLAND / Math.max(size, SMALL_ISLAND) | 0;
    }
    let level = words[at] & LEVEL_MASK, steps = (words[at] >> LEVEL_BITS) - elapsed;
    if (strain >= LOW_STRAIN) {
      level = Math.min(marks[m + LEVEL] + (strain > 4 * STRAIN_LIMIT ? 2 : strain > STRAIN_LIMIT ? 1 : 0), MAX_LEVEL);
    } else if (steps <= 0) level--;
    if (strain >= LOW_STRAIN || steps <= 0) steps = stepRate >> 1;
    words[at] = level <= LIGHT ? 0 : steps << LEVEL_BITS | level;
  }
}

function countIslands(): void {
  findIslands();
  // A root comes first of its island.
  for (let i = 0; i < workspace.activeCount; i++) {
    marks[active[i] + MARK.ISLAND_SIZE] = 0;
    marks[marks[active[i] + PARENT] + MARK.ISLAND_SIZE]++;
  }
}
