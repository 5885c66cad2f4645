import { GOLDEN_PRIME } from "../../math/golden.ts";
import { bitLength, type BitWriter, countBits } from "./bits.ts";
import { FAR_BITS, NEAR_BITS, RECENT_MASK, RowModel } from "./row_model.ts";

/** Two rows of `size` words: one as the reader has it, and one as it is to be. */
export interface RowPair {
  from: Int32Array;
  fromAt: number;
  to: Int32Array;
  toAt: number;
  size: number;
}

const HASH_BITS = 11;

/**
 * Codes a row as its differences from another: the columns that differ, unless they are those of the
 * row before, and then a difference for each. That is its length and its bits, or "to zero", or a
 * reference to an equal one. A row, its body and its shape tend to be off by the same amounts.
 */
export class RowWriter extends RowModel {
  /** Told of the bits that each column takes. */
  onColumn: ((column: number, bits: number) => void) | undefined;
  readonly #bits: BitWriter;
  /** By a difference's hash, the count at which it was last kept. */
  readonly #places = new Int32Array(1 << HASH_BITS);

  constructor(bits: BitWriter) {
    super();
    this.#bits = bits;
  }

  write({ from, fromAt, to, toAt, size }: RowPair): void {
    const bits = this.#bits, { columns } = this;
    let count = 0, isAsBefore = true;
    for (let column = 0; column < size; column++) {
      if (from[fromAt + column] === to[toAt + column]) continue;
      if (columns[count] !== column) isAsBefore = false;
      columns[count++] = column;
    }
    if (this.columnCount < 0 || !bits.flag(isAsBefore && count === this.columnCount)) {
      this.#writeColumns(this.columnCount = count, size);
    }
    for (let i = 0; i < count; i++) {
      const start = bits.length;
      this.#writeWord(columns[i], from[fromAt + columns[i]], to[toAt + columns[i]]);
      this.onColumn?.(columns[i], bits.length - start);
    }
  }

  /** About how many bits `write` would take. It stops counting at `limit`. */
  estimate({ from, fromAt, to, toAt, size }: RowPair, limit: number): number {
    let bits = 0;
    for (let column = 0; column < size && bits < limit; column++) {
      const word = to[toAt + column], difference = word - from[fromAt + column] | 0;
      if (difference === 0) continue;
      const age = this.#ageOf(difference);
      bits += 4 +
        (word === 0 ? 0 : age < 0 ? 4 + bitLength(Math.abs(difference)) : countBits(age, 2));
    }
    return bits;
  }

  /** As a flag for each column, or as the gaps between them, whichever is shorter. */
  #writeColumns(count: number, size: number): void {
    const bits = this.#bits, { columns } = this;
    let gapBits = countBits(count, 1);
    for (let i = 0, next = 0; i < count; next = columns[i++] + 1) {
      gapBits += countBits(columns[i] - next, 0);
    }
    if (bits.flag(size < gapBits)) {
      for (let column = 0, i = 0; column < size; column++) {
        if (bits.flag(i < count && columns[i] === column)) i++;
      }
      return;
    }
    bits.count(count, 1);
    for (let i = 0, next = 0; i < count; next = columns[i++] + 1) bits.count(columns[i] - next);
  }

  #writeWord(column: number, old: number, word: number): void {
    const bits = this.#bits, difference = word - old | 0, size = Math.abs(difference);
    const length = bitLength(size), near = length - this.nearLength(column);
    const age = this.#ageOf(difference), isNear = near >>> NEAR_BITS === 0;
    const isKnown = word === 0 || age >= 0 && countBits(age, 2) < length + (isNear ? 0 : 4);
    if (!bits.flag(isKnown || !isNear)) bits.bits(near, NEAR_BITS);
    else if (!bits.flag(isKnown)) bits.bits(length - 1, FAR_BITS);
    else if (!bits.flag(word === 0)) bits.count(age, 2);
    if (isKnown) return;
    bits.bits(size, length - 1);
    bits.flag(difference < 0);
    if (this.note(column, difference, length)) {
      this.#places[hashOf(difference)] = this.recentCount - 1;
    }
  }

  /** How many differences were kept after an equal one, or -1 if there is none. */
  #ageOf(difference: number): number {
    const place = this.#places[hashOf(difference)], age = this.recentCount - 1 - place;
    return age >>> 0 <= RECENT_MASK && this.recent[place & RECENT_MASK] === difference ? age : -1;
  }
}

function hashOf(difference: number): number {
  return Math.imul(difference, GOLDEN_PRIME) >>> 32 - HASH_BITS;
}
