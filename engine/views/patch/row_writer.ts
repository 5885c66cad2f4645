import { GOLDEN_PRIME } from "../../math/golden.ts";
import { bitLength, type BitWriter, countBits } from "./bits.ts";
import { MIN_RECENT_BITS, RECENT_MASK } from "./format.ts";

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
export class RowWriter {
  /** Told of the bits that each column takes. */
  onColumn: ((column: number, bits: number) => void) | undefined;
  readonly #bits: BitWriter;
  readonly #recent = new Int32Array(RECENT_MASK + 1);
  /** By a difference's hash, the count at which it was last kept. */
  readonly #places = new Int32Array(1 << HASH_BITS);
  #recentCount = 0;
  readonly #columns: number[] = [];
  #columnCount = -1;

  constructor(bits: BitWriter) {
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

  write({ from, fromAt, to, toAt, size }: RowPair): void {
    const bits = this.#bits, columns = this.#columns;
    let count = 0, isAsBefore = true;
    for (let column = 0; column < size; column++) {
      if (from[fromAt + column] === to[toAt + column]) continue;
      if (columns[count] !== column) isAsBefore = false;
      columns[count++] = column;
    }
    if (this.#columnCount < 0 || !bits.flag(isAsBefore && count === this.#columnCount)) {
      bits.count(this.#columnCount = count, 1);
      for (let i = 0, next = 0; i < count; next = columns[i++] + 1) bits.count(columns[i] - next);
    }
    for (let i = 0; i < count; i++) {
      const start = bits.length;
      this.#writeWord(from[fromAt + columns[i]], to[toAt + columns[i]]);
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

  #writeWord(old: number, word: number): void {
    const bits = this.#bits, difference = word - old | 0, size = Math.abs(difference);
    const length = bitLength(size), age = this.#ageOf(difference);
    if (bits.flag(word === 0 || age >= 0 && countBits(age, 2) < 4 + length)) {
      if (!bits.flag(word === 0)) bits.count(age, 2);
      return;
    }
    bits.bits(length - 1, 5);
    bits.bits(size, length - 1);
    bits.flag(difference < 0);
    if (length < MIN_RECENT_BITS) return;
    this.#places[hashOf(difference)] = this.#recentCount;
    this.#recent[this.#recentCount++ & RECENT_MASK] = difference;
  }

  /** How many differences were kept after an equal one, or -1 if there is none. */
  #ageOf(difference: number): number {
    const place = this.#places[hashOf(difference)], age = this.#recentCount - 1 - place;
    return age >>> 0 <= RECENT_MASK && this.#recent[place & RECENT_MASK] === difference ? age : -1;
  }
}

function hashOf(difference: number): number {
  return Math.imul(difference, GOLDEN_PRIME) >>> 32 - HASH_BITS;
}
