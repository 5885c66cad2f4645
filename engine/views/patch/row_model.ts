/** A difference can be sent as a reference to one of the last 2^10 in its patch. */
export const RECENT_MASK = (1 << 10) - 1;
/** One of fewer bits than this costs no more to spell out, and is not kept. */
const MIN_RECENT_BITS = 5;
/** A length that is near the one expected takes 2 bits, and any other 5. */
export const NEAR_BITS = 2, FAR_BITS = 5;

/** What the writer and the reader of rows both remember, within one patch, to foresee the next. */
export class RowModel {
  /** The differences that were spelt out. */
  readonly recent: Int32Array = new Int32Array(RECENT_MASK + 1);
  recentCount = 0;
  /** The columns in which the last row changed, or a count of -1 before the first. */
  readonly columns: number[] = [];
  columnCount = -1;
  /** The length of the last difference in each of the first 32 columns, and in any. */
  readonly #lengths = new Uint8Array(32);
  #lastLength = 0;

  /** Begins a patch. */
  begin(): void {
    this.recentCount = this.#lastLength = 0;
  }

  /** Begins a run of rows of one kind. */
  beginRun(): void {
    this.columnCount = -1;
    this.#lengths.fill(0);
  }

  /** The least of the lengths that count as near, for the next difference in a column. */
  nearLength(column: number): number {
    return Math.min(Math.max((this.#lengths[column & 31] || this.#lastLength) - 2, 1), 29);
  }

  /** Notes a difference of `length` bits that was spelt out. Returns whether it is kept. */
  note(column: number, difference: number, length: number): boolean {
    this.#lengths[column & 31] = this.#lastLength = length;
    if (length >= MIN_RECENT_BITS) this.recent[this.recentCount++ & RECENT_MASK] = difference;
    return length >= MIN_RECENT_BITS;
  }
}
