// Moves a part's table between the blocks of two layouts. Its rows have the same fields in both.
import type { Block } from "./block.ts";
import { CarryError, copyRows, type PlacedTable } from "./carry.ts";
import type { Region, TableRegions } from "./layout.ts";

/** Gives `to` the rows of `from`, with each handle in them moved. */
export function copyPartRows(
  from: PlacedTable,
  to: PlacedTable,
  move: (handle: number) => number,
): void {
  const { name, base, stride } = from.layout.rows, target = to.layout.rows;
  const source = from.block.words, words = to.block.words, handles = handlesIn(target);
  copyRows(from, to);
  for (let at = base, index = 0; at < from.block.end(from.layout.rows); at += stride, index++) {
    if (source[at] <= 0) continue;
    if (index >= target.capacity) {
      throw new CarryError(`${name} has rows beyond the ${target.capacity} that it now holds`);
    }
    const row = target.base + index * target.stride;
    words.set(source.subarray(at, at + stride), row);
    for (const offset of handles) words[row + offset] = move(words[row + offset]);
  }
}

/** A table's rows as text, but for their handles, which an edit elsewhere may change. */
export function setUpRows(block: Block, { rows }: TableRegions): string {
  const handles = handlesIn(rows);
  return block.words.subarray(rows.base, block.end(rows))
    .filter((_, i) => !handles.includes(i % rows.stride)).join();
}

function handlesIn({ fields, contents }: Region): number[] {
  return fields.flatMap((name, i) => contents!.fields[name]?.type?.kind === "handle" ? [i] : []);
}
