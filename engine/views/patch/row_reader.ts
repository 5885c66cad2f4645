import type { BitReader } from "./bits.ts";
import { FAR_BITS, NEAR_BITS, RECENT_MASK, RowModel } from "./row_model.ts";

/** Reads what a `RowWriter` wrote. */
export class RowReader extends RowModel {
  readonly #bits: BitReader;

  constructor(bits: BitReader) {
    super();
    this.#bits = bits;
  }

  /** Changes the `size` words at `words[at]`. */
  read(words: Int32Array, at: number, size: number): void {
    const { columns } = this;
    if (this.columnCount < 0 || !this.#bits.flag()) this.#readColumns(size);
    for (let i = 0; i < this.columnCount; i++) {
      words[at + columns[i]] += this.#readDifference(columns[i], words[at + columns[i]]);
    }
  }

  #readColumns(size: number): void {
    const bits = this.#bits, { columns } = this;
    if (bits.flag()) {
      this.columnCount = 0;
      for (let column = 0; column < size; column++) {
        if (bits.flag()) columns[this.columnCount++] = column;
      }
      return;
    }
    this.columnCount = bits.count(size, 1);
    for (let i = 0, next = 0; i < this.columnCount; i++) {
      next = (columns[i] = next + bits.count(size - 1 - next)) + 1;
    }
  }

  #readDifference(column: number, old: number): number {
    const bits = this.#bits, newest = this.recentCount - 1;
    const isNear = !bits.flag(), isSpelt = isNear || !bits.flag();
    if (!isSpelt) {
      if (bits.flag()) return -old;
      return this.recent[newest - bits.count(Math.min(newest, RECENT_MASK), 2) & RECENT_MASK];
    }
    const length = isNear
      ? this.nearLength(column) + bits.bits(NEAR_BITS)
      : 1 + bits.bits(FAR_BITS);
    const size = 1 << length - 1 | bits.bits(length - 1), difference = bits.flag() ? -size : size;
    this.note(column, difference, length);
    return difference;
  }
}
