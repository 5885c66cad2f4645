import { bitLength, type BitReader } from "./bits.ts";
import { MIN_RECENT_BITS, RECENT_MASK } from "./format.ts";

/** Reads what a `RowWriter` wrote. */
export class RowReader {
  readonly #bits: BitReader;
  readonly #recent = new Int32Array(RECENT_MASK + 1);
  #recentCount = 0;
  /** The columns in which the last row changed. */
  readonly #columns: number[] = [];
  #columnCount = -1;

  constructor(bits: BitReader) {
    this.#bits = bits;
  }

  /** Begins a patch. */
  begin(): void {
    this.#recentCount = 0;
  }

  /** Begins a run of rows of one kind. */
  beginRun(): void {
    this.#columnCount = -1;
  }

  /** Changes the `size` words at `words[at]`. */
  read(words: Int32Array, at: number, size: number): void {
    const bits = this.#bits, columns = this.#columns;
    if (this.#columnCount < 0 || !bits.flag()) {
      this.#columnCount = bits.count(size, 1);
      for (let i = 0, next = 0; i < this.#columnCount; i++) {
        next = (columns[i] = next + bits.count(size - 1 - next)) + 1;
      }
    }
    for (let i = 0; i < this.#columnCount; i++) {
      words[at + columns[i]] += this.#difference(words[at + columns[i]]);
    }
  }

  #difference(old: number): number {
    const bits = this.#bits, count = this.#recentCount;
    if (bits.flag()) {
      if (bits.flag()) return -old;
      return this
        .#recent[count - 1 - bits.count(Math.min(count - 1, RECENT_MASK), 2) & RECENT_MASK];
    }
    const extra = bits.bits(5), size = 1 << extra | bits.bits(extra);
    const difference = bits.flag() ? -size : size;
    if (bitLength(size) >= MIN_RECENT_BITS) {
      this.#recent[this.#recentCount++ & RECENT_MASK] = difference;
    }
    return difference;
  }
}
