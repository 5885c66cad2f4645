import type { Block } from "../../state/block.ts";
import { type BitReader, PatchError } from "./bits.ts";
import { gapOrder, insertRows, removeRows, resize, type Sheet } from "./format.ts";
import type { RowReader } from "./row_reader.ts";

/** Reads what a `RegionWriter` wrote, into a block. */
export class RegionReader {
  readonly #block: Block;
  readonly #bits: BitReader;
  readonly #rows: RowReader;
  readonly #indices: Int32Array;

  constructor(block: Block, bits: BitReader, rows: RowReader) {
    this.#block = block;
    this.#bits = bits;
    this.#rows = rows;
    this.#indices = new Int32Array(Math.max(...block.layout.regions.map((it) => it.capacity)));
  }

  /** Reads the changes to those of `sheets` that have any. */
  read(sheets: readonly Sheet[]): void {
    for (let next = 0; this.#bits.flag();) {
      next += this.#bits.count(sheets.length - 1 - next);
      this.#readSheet(sheets[next++]);
    }
  }

  #readSheet(sheet: Sheet): void {
    const block = this.#block, { words } = block, indices = this.#indices;
    const { region, kind, stamps } = sheet, { base, stride, countAt, capacity } = region;
    if (kind === "list") {
      removeRows(block, region, indices, this.#readIndices(words[countAt], words[countAt]));
      const count = this.#readIndices(words[countAt], capacity);
      const length = words[countAt] + count;
      if (length > capacity || count > 0 && indices[count - 1] >= length) {
        throw new PatchError("It puts a row past the end of a list.");
      }
      insertRows(block, region, indices, count);
    } else if (kind === "rows") resize(block, sheet, this.#bits.count(capacity));
    this.#readRows(sheet);
    if (kind !== "slots") return;
    for (let i = this.#readIndices(words[countAt], words[countAt]) - 1; i >= 0; i--) {
      words.fill(0, base + indices[i] * stride, base + (indices[i] + 1) * stride);
      stamps?.touch(indices[i]);
    }
  }

  #readRows(sheet: Sheet): void {
    const { words } = this.#block, bits = this.#bits, indices = this.#indices;
    const { region: { base, stride, countAt, capacity }, kind, stamps } = sheet;
    const count = this.#readIndices(words[countAt], kind === "slots" ? capacity : words[countAt]);
    if (count > 0 && indices[count - 1] >= words[countAt]) {
      resize(this.#block, sheet, indices[count - 1] + 1);
    }
    this.#rows.beginRun();
    for (let i = 0; i < count; i++) {
      const index = indices[i], row = base + index * stride;
      // First, since bad bytes may leave the row half written.
      stamps?.touch(index);
      if (kind !== "record" && bits.flag()) {
        const model = bits.flag()
          ? index + 1 + bits.count(words[countAt] - index - 2, 1)
          : index - 1 - bits.count(index - 1, 1);
        words.copyWithin(row, base + model * stride, base + (model + 1) * stride);
      }
      this.#rows.read(words, row, stride);
    }
  }

  /** Reads rising indices under `limit`, and returns how many. */
  #readIndices(extent: number, limit: number): number {
    const bits = this.#bits, count = bits.count(limit), order = gapOrder(extent, count);
    for (let i = 0, next = 0; i < count; i++) {
      next = (this.#indices[i] = next + bits.count(limit - 1 - next, order)) + 1;
    }
    return count;
  }
}
