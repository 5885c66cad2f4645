/**
 * What both ends of a patch do alike. A patch is bits, and those past its end are zeros, so a tick
 * that the view worked out whole is no bytes. In order:
 *
 * 1. A flag that the view is not to be stepped. The patch then makes the whole tick.
 * 2. A flag, and then how many draws the truth took from the public chance.
 * 3. The changes to tables and pools. Their counts and free lists are not sent, but settled.
 * 4. The changes to all other regions.
 * 5. A flag, and then the tick's events, by reference to the view's own where it had them.
 *
 * @module
 */
import { MAX_EVENTS, maxEventWords } from "../../game/events.ts";
import type { Rules } from "../../game/rules.ts";
import type { Simulation } from "../../game/simulation.ts";
import { RANDOM_WORDS } from "../../math/random.ts";
import { sceneOf } from "../../physics/physics.ts";
import { settleScene } from "../../physics/settle.ts";
import { POOLS } from "../../physics/storage/layout.ts";
import type { Block } from "../../state/block.ts";
import type { Region } from "../../state/layout.ts";
import { settleTable } from "../../state/narrow.ts";
import type { Stamps } from "../../state/pages.ts";
import { drawVeils, veiledRegionsOf } from "../veils.ts";

/** More draws than this in a tick are sent as the generator's words. */
export const MAX_DRAWS = 1 << 16;

/** The most bytes in one patch of a game. No word takes over 48 bits, nor a row's own head 128. */
export function maxPatchBytes({ layout, events }: Rules): number {
  const rows = layout.regions.reduce((sum, { capacity }) => sum + capacity + 1, 0);
  return 6 * (layout.size + MAX_EVENTS * maxEventWords(events)) + 16 * (rows + MAX_EVENTS);
}

/** A region of one block, and how its rows come and go. */
export interface Sheet {
  readonly region: Region;
  /**
   * A `record` always has all its rows. In `slots` a row is in use while its first word is positive.
   * The rows of a `list` shift as others come and go. Of `rows` the first so many are in use.
   */
  readonly kind: "record" | "slots" | "list" | "rows";
  readonly stamps: Stamps | undefined;
}

/** The steps of mending a view that need no bits. */
export class Mending {
  readonly slotted: readonly Sheet[];
  readonly others: readonly Sheet[];
  readonly #world: Simulation;
  readonly #veiled: readonly Region[];
  /** The public generator, as it was before the tick. */
  readonly #random = new Int32Array(RANDOM_WORDS);

  constructor(world: Simulation) {
    const { block, match: { rules } } = world, { layout, schema } = rules;
    const physics = schema.physics && sceneOf(world.physics).layout;
    const slots = [...layout.tables.map(({ rows }) => rows), ...POOLS.map((it) => physics?.[it])];
    const sheets = layout.regions.map((region): Sheet => ({
      region,
      kind: region.single
        ? "record"
        : slots.includes(region)
        ? "slots"
        : region === physics?.contacts
        ? "list"
        : "rows",
      stamps: block.stampsOf(region),
    }));
    this.slotted = sheets.filter(({ kind }) => kind === "slots");
    this.others = sheets.filter(({ kind }) => kind !== "slots");
    this.#world = world;
    this.#veiled = veiledRegionsOf(rules);
  }

  /** Call it before the view steps. */
  begin(): void {
    const { block: { words }, match: { rules: { random } } } = this.#world;
    for (let i = 0; i < RANDOM_WORDS; i++) this.#random[i] = words[random.base + i];
  }

  /** Takes back what the view's step wrote where nothing may be known. */
  hideAgain(): void {
    const { block, match: { rules } } = this.#world, { secret } = rules.views!;
    for (let i = 0; i < this.#veiled.length; i++) drawVeils(block, this.#veiled[i]);
    block.words.fill(0, secret.base, block.end(secret));
  }

  /** How many draws `target`'s generator is ahead of this one before the tick. Its last word counts. */
  drawsTo(target: Simulation): number {
    const last = RANDOM_WORDS - 1;
    return target.block.words[target.match.rules.random.base + last] - this.#random[last] >>> 0;
  }

  /** Puts the public generator so many draws after where it was before the tick. */
  redraw(draws: number): void {
    const { block, random, match: { rules } } = this.#world;
    block.words.set(this.#random, rules.random.base);
    for (let i = 0; i < draws; i++) random.bits();
  }

  /** Does to the counts and free lists what narrowing does. */
  settle(): void {
    const world = this.#world, { layout: { tables }, schema } = world.match.rules;
    for (let i = 0; i < tables.length; i++) settleTable(world.block, tables[i]);
    if (schema.physics) settleScene(sceneOf(world.physics), true);
    // No part looks at the block again before the patch has ended.
    world.block.rewrites++;
  }
}

/** The order of the Exp-Golomb code for the gaps between `count` indices among `extent` rows. */
export function gapOrder(extent: number, count: number): number {
  return 31 - Math.clz32(extent / (count + 1) | 1);
}

/** Brings a region's count of rows to `count`. New rows are zeros. */
export function resize(block: Block, { region, stamps }: Sheet, count: number): void {
  const { words } = block, before = words[region.countAt];
  if (count > before) words.fill(0, block.end(region), region.base + count * region.stride);
  for (let i = Math.min(before, count); i < Math.max(before, count); i++) stamps?.touch(i);
  words[region.countAt] = count;
}

/** Takes the rows at the first `count` of some rising indices out of a list. */
export function removeRows(block: Block, list: Region, indices: Int32Array, count: number): void {
  const { words } = block, { base, stride, countAt } = list;
  for (let i = 0; i < count; i++) {
    const from = indices[i] + 1, end = i + 1 < count ? indices[i + 1] : words[countAt];
    words.copyWithin(base + (from - i - 1) * stride, base + from * stride, base + end * stride);
  }
  words[countAt] -= count;
}

/** Puts rows of zeros into a list, so that they come to lie at those indices. */
export function insertRows(block: Block, list: Region, indices: Int32Array, count: number): void {
  const { words } = block, { base, stride, countAt } = list;
  words[countAt] += count;
  for (let i = count - 1, end = words[countAt]; i >= 0; end = indices[i--]) {
    const row = base + indices[i] * stride;
    words.copyWithin(row + stride, row - i * stride, base + (end - i - 1) * stride);
    words.fill(0, row, row + stride);
  }
}
