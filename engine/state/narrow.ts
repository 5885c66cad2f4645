/**
 * Takes rows and fields out of a copy of a block. A row goes if its first word is in the set.
 *
 * @module
 */
import type { Block } from "./block.ts";
import { clearWords, RESERVED } from "./handles.ts";
import type { Region, TableRegions } from "./layout.ts";
import { SLOT_BITS } from "./table.ts";
import type { WordSet } from "./word_set.ts";

/** What `rowAt` gives for a handle that names no row. */
export const NO_ROW = -1;

/** The address of the row that a word names, if it is the handle of one in any table. */
export function rowAt({ words, layout: { tables } }: Block, handle: number): number {
  const slot = handle & (1 << SLOT_BITS) - 1, generation = handle >> SLOT_BITS;
  if (generation <= 0) return NO_ROW;
  let t = tables.length - 1;
  while (tables[t].firstSlot > slot) t--;
  const { rows, firstSlot } = tables[t], at = rows.base + (slot - firstSlot) * rows.stride;
  return slot - firstSlot < words[rows.countAt] && words[at] === generation ? at : NO_ROW;
}

/** A handle field in every row of a table. */
export interface Column {
  readonly rows: Region;
  readonly offset: number;
}

/** The handle fields called `name`, in those of `tables` that have one. */
export function columnsOf(tables: readonly TableRegions[], name: string): Column[] {
  return tables
    .filter(({ rows }) => rows.contents!.fields[name]?.type?.kind === "handle")
    .map(({ rows }) => ({ rows, offset: rows.fields.indexOf(name) }));
}

/** Empties a table's omitted rows and fields. The rows are reserved, so no spawn takes their place. */
export function narrowTable(block: Block, { rows, totals }: TableRegions, omitted: WordSet): void {
  const { words } = block, { stride } = rows;
  for (let row = rows.base, end = block.end(rows); row < end; row += stride) {
    if (words[row] <= 0) continue;
    if (omitted.has(row)) {
      words[row] = RESERVED;
      clearWords(words, row + 1, row + stride);
      words[totals.base]--;
    } else omitFields(words, row, stride, omitted);
  }
}

/** Empties the omitted fields of a region that is one record. */
export function narrowRecord(block: Block, region: Region, omitted: WordSet): void {
  const { words } = block, { base, stride } = region;
  if (!region.paged) return omitFields(words, base, stride, omitted);
  const stamps = block.stampsOf(region);
  for (let at = base, end = block.end(region); at < end; at += 32) {
    const run = omitted.run(at, end - at);
    if (run !== 0 && zeroWords(words, at, run)) {
      stamps.touchWords(at - base, Math.min(32, end - at));
    }
  }
}

/**
 * Makes a table's free rows, extent and totals follow from its rows in use alone, so that they say
 * nothing of rows that are hidden or ever were.
 */
export function settleTable(block: Block, { rows, totals }: TableRegions): void {
  const { words } = block, { base, stride, countAt } = rows;
  let size = 0, extent = 0, firstFree = 0;
  for (let index = 0, count = words[countAt]; index < count; index++) {
    const row = base + index * stride;
    if (words[row] === RESERVED) words[row] = 0;
    // A game may have written to a row after it removed it.
    else if (words[row] <= 0) clearWords(words, row, row + stride);
    else {
      if (firstFree === index) firstFree++;
      extent = index + 1;
      size++;
    }
  }
  words[countAt] = extent;
  words[totals.base] = size;
  words[totals.base + 1] = firstFree;
}

function omitFields(words: Int32Array, row: number, size: number, omitted: WordSet): void {
  for (let i = 0; i < size; i += 32) zeroWords(words, row + i, omitted.run(row + i, size - i));
}

/** Zeroes the word after `at` for each bit, and returns whether any was not zero. */
export function zeroWords(words: Int32Array, at: number, bits: number): boolean {
  let found = 0;
  for (; bits !== 0; bits &= bits - 1) {
    const word = at + 31 - Math.clz32(bits & -bits);
    found |= words[word];
    words[word] = 0;
  }
  return found !== 0;
}
