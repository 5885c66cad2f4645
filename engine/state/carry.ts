// What it takes to move a table between the blocks of two layouts.
import type { Block } from "./block.ts";
import type { TableRegions } from "./layout.ts";
import { SLOT_BITS } from "./table.ts";

/** A world cannot go on under edited rules. The message says why, as a phrase. */
export class CarryError extends Error {}

/** The error for a field or a table whose old values would mean something else now. */
export function changedType(name: string): CarryError {
  return new CarryError(`${name} has another type`);
}

/** A table in some block. */
export interface PlacedTable {
  readonly block: Block;
  readonly layout: TableRegions;
}

/** Gives `to` the rows and generations of `from`, with every field zero. Those in use must fit. */
export function copyRows(from: PlacedTable, to: PlacedTable): void {
  const source = from.layout.rows, target = to.layout.rows, words = to.block.words;
  const extent = Math.min(from.block.words[source.countAt], target.capacity);
  words[target.countAt] = extent;
  words.fill(0, target.base, to.block.end(target));
  for (let i = 0; i < extent; i++) {
    words[target.base + i * target.stride] = from.block.words[source.base + i * source.stride];
  }
  words.set([from.block.words[from.layout.totals.base], 0], to.layout.totals.base);
}

/** The handle in `to` of a row of `from`: 0 if it has no place there; `undefined` if it is none. */
export function moveHandle(
  handle: number,
  from: TableRegions,
  to: TableRegions | undefined,
): number | undefined {
  const index = handle % (1 << SLOT_BITS) - from.firstSlot;
  if (handle >> SLOT_BITS <= 0 || index < 0 || index >= from.rows.capacity) return undefined;
  return to && index < to.rows.capacity ? handle - from.firstSlot + to.firstSlot : 0;
}
