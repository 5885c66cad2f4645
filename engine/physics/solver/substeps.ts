/**
 * How many substeps each island takes.
 *
 * A constraint can be only as stiff as its substeps are short. So each body remembers the strain
 * that its contacts and joints have lately shown, as a pebble's do under a boulder, and its island
 * takes substeps fine enough for the worst.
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
const { FLAGS, LEVEL, PARENT, STRAIN, ISLAND_SIZE } = MARK;
const SOLVED = MOTION_IS.DYNAMIC | MOTION_IS.CONSTRAINED;

/**
 * The levels. At `USUAL` there are 240 substeps a second, and twice as many at each one above. A
 * long step of bodies that bear no weight and have no joints can do with `LIGHT`, which is four.
 */
const LIGHT = 0, USUAL = 1, MAX_LEVEL = 3;
const USUAL_RATE = 240, LIGHT_SUBSTEPS = 4;

/** The strain at which a constraint needs the next level. */
export const STRAIN_LIMIT = 1024;
/** A jam shows a strain that no level relieves, so none counts for more than this at `USUAL`. */
const MAX_STRAIN = 32 * STRAIN_LIMIT;
/**
 * A few bodies on top of each other buckle long before they sink in, and finer substeps cost them
 * little. A heap braces itself, and they cost it much. So the strain that an island puts up with
 * grows with its number of bodies to the power of 1.5, from this many on.
 */
const SMALL_ISLAND = 14;
/** A body forgets its strain at this rate, in 1/s. */
const FORGETTING = 4;

/** For each level, what its strain counts for at `USUAL`, in 1/256ths. */
const weights = new Int32Array(MAX_LEVEL + 1);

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
  weighLevels();
  let levels = 0;
  for (let i = 0; i < activeCount; i++) {
    const m = active[i], flags = marks[m + FLAGS];
    marks[m + LEVEL] = LIGHT;
    if ((flags & SOLVED) !== SOLVED) continue;
    const isLight = isLong && (flags & MOTION_IS.JOINTED) === 0 && !hasWeight(scene, m);
    marks[m + LEVEL] = isLight ? LIGHT : USUAL;
    levels |= 1 << marks[m + LEVEL] |
      1 << levelFor(words[marks[m + MARK.BODY] + BODY.STRAIN], marks[m + LEVEL]);
  }
  return (levels & levels - 1) === 0 ? levels : chooseByIsland(words);
}

/**
 * Strain goes as the square of a substep's length. Each level counts it half as much again, so that
 * an island at the edge of one does not go back and forth.
 */
function weighLevels(): void {
  const lightness = LIGHT_SUBSTEPS / substepsAt(USUAL);
  weights[LIGHT] = lightness * lightness * (256 / 1.5);
  for (let level = USUAL, weight = 256; level <= MAX_LEVEL; level++, weight *= 6) {
    weights[level] = weight;
  }
}

/** The lowest level from `level` on that is fine enough for a strain. */
function levelFor(strain: number, level: number): number {
  while (level < MAX_LEVEL && strain > weights[level] * (STRAIN_LIMIT / 256)) level++;
  return level;
}

function chooseByIsland(words: Int32Array): number {
  const { activeCount } = workspace;
  findIslands();
  // A root comes first of its island.
  for (let i = 0; i < activeCount; i++) {
    const m = active[i], root = marks[m + PARENT];
    marks[m + ISLAND_SIZE] = 0;
    marks[root + ISLAND_SIZE]++;
    marks[root + LEVEL] = Math.max(marks[root + LEVEL], marks[m + LEVEL]);
    marks[root + STRAIN] = Math.max(
      marks[root + STRAIN],
      words[marks[m + MARK.BODY] + BODY.STRAIN],
    );
  }
  let levels = 0;
  for (let i = 0; i < activeCount; i++) {
    const m = active[i], root = marks[m + PARENT];
    if (m === root && (marks[m + FLAGS] & SOLVED) === SOLVED) {
      const size = Math.max(marks[m + ISLAND_SIZE], SMALL_ISLAND) / SMALL_ISLAND;
      const strain = marks[m + STRAIN] / (size * Math.sqrt(size)) | 0;
      levels |= 1 << (marks[m + LEVEL] = levelFor(strain, marks[m + LEVEL]));
    }
    marks[m + LEVEL] = marks[root + LEVEL];
    marks[m + STRAIN] = 0;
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

/** Notes the strain on a constraint between two dynamic bodies' motions. */
export function noteStrain(a: number, b: number, strain: number): void {
  marks[a + STRAIN] = Math.max(marks[a + STRAIN], strain);
  marks[b + STRAIN] = Math.max(marks[b + STRAIN], strain);
}

/** Gives each body this step's strain, unless it remembers a worse. */
export function storeStrains(words: Int32Array): void {
  const kept = 1 - FORGETTING / workspace.stepRate;
  for (let i = 0; i < workspace.activeCount; i++) {
    const m = active[i], at = marks[m + MARK.BODY] + BODY.STRAIN;
    const strain = marks[m + STRAIN] * (weights[marks[m + LEVEL]] * (1 / 256));
    words[at] = Math.max(strain < MAX_STRAIN ? strain | 0 : MAX_STRAIN, words[at] * kept | 0);
  }
}
