/**
 * What the two allocators of rows share: a game's tables, and the physics' pools.
 *
 * In both, a handle is a generation above an index, a row is in use while its first word is
 * positive, and a new row takes the lowest free index. They are not one class because they keep
 * generations differently, and those words are hashed, sent and recorded:
 *
 * - A table keeps one in each row, negated while the row is free. Its index runs through all of a
 *   game's tables, so that one table refuses another's handles. That leaves 13 bits, enough only
 *   when counted by row, and so a table's extent can never shrink.
 * - A pool keeps one for all its rows, and stores the whole handle in the row. A free row is then
 *   all zeros and the extent does shrink, which every step, copy and hash gains from.
 *
 * @module
 */
import { invariant } from "./invariant.ts";
import type { Region } from "./layout.ts";

/** Handles stay under 2^30, which every engine holds without boxing. */
export const HANDLE_BITS = 30;

/** The first word of a row that a prediction leaves out. It is neither in use nor free. */
export const RESERVED = -0x80000000;

/** The generation after `last`, in the bits that an index leaves. It wraps to 1: no handle is 0. */
export function nextGeneration(last: number, indexBits: number): number {
  return last % ((1 << HANDLE_BITS - indexBits) - 1) + 1;
}

/** The lowest free index from `index` on. It is the region's extent if all are in use. */
export function firstFreeRow(words: Int32Array, region: Region, index: number): number {
  const { base, stride } = region, extent = words[region.countAt];
  for (; index < extent; index++) {
    const first = words[base + index * stride];
    if (first <= 0 && first !== RESERVED) break;
  }
  return index;
}

/** Zeroes the words from `start` up to `end`. For one row, a loop beats the call to `fill`. */
export function clearWords(words: Int32Array, start: number, end: number): void {
  for (let at = start; at < end; at++) words[at] = 0;
}

/** Asserts that an allocator's count of rows, and where it looks for a free one, fit its rows. */
export function assertAllocator(
  words: Int32Array,
  region: Region,
  size: number,
  firstFree: number,
): void {
  const { name, base, stride } = region, extent = words[region.countAt];
  let inUse = 0;
  for (let i = 0; i < extent; i++) if (words[base + i * stride] > 0) inUse++;
  invariant(inUse === size, "the size is the number of rows in use", name);
  invariant(firstFree <= firstFreeRow(words, region, 0), "no row below firstFree is free", name);
}
