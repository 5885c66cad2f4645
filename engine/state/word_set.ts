/** Some of a block's words: a bit for each. */
export class WordSet {
  readonly #bits: Int32Array;

  constructor(blockSize: number) {
    // One more, so that `run` can read past the last.
    this.#bits = new Int32Array((blockSize >> 5) + 2);
  }

  has(at: number): boolean {
    return (this.#bits[at >> 5] >> at & 1) !== 0;
  }

  /** The bits of `size` words from `at`, of which it gives at most 32. */
  run(at: number, size: number): number {
    const bits = this.#bits, run = bits[at >> 5] >>> at | bits[(at >> 5) + 1] << 1 << ~at;
    return size < 32 ? run & ~(-1 << size) : run;
  }

  add(at: number, size: number): void {
    for (const end = at + size; at < end; at = (at | 31) + 1) {
      this.#bits[at >> 5] |= maskOf(at, end);
    }
  }

  delete(at: number, size: number): void {
    for (const end = at + size; at < end; at = (at | 31) + 1) {
      this.#bits[at >> 5] &= ~maskOf(at, end);
    }
  }

  clear(): void {
    this.#bits.fill(0);
  }

  /** Keeps only the words that `other` has too. */
  intersect(other: WordSet): void {
    const own = this.#bits, others = other.#bits;
    for (let i = 0; i < own.length; i++) own[i] &= others[i];
  }
}

/** The bits from `at` up to `end`, as far as they lie with the first. */
function maskOf(at: number, end: number): number {
  return end > (at | 31) ? -1 << at : -1 << at & ~(-1 << end);
}
