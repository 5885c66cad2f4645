import { sortStart } from "./sort.ts";

/** Flipping this bit makes signed keys sort as their unsigned halves do. */
const SIGN = 1 << 31;

/**
 * A sorted set of pairs of shapes, in one flat array. A key is the greater index over the lesser.
 * New pairs wait at the end, unsorted, so that a step's worth costs one merge.
 */
export class Candidates {
  /** The keys. Adding a pair may replace the array. */
  keys: Int32Array;
  /** How many are sorted. Whoever walks them may close up those that are no longer wanted. */
  count = 0;
  readonly #added: Float64Array;
  #addedCount = 0;

  constructor(shapes: number) {
    this.#added = new Float64Array(shapes + 64);
    this.keys = new Int32Array(2 * this.#added.length);
  }

  /** The greater index of the pair at a place. */
  static firstOf(keys: Int32Array, at: number): number {
    return keys[at] >>> 16 ^ 0x8000;
  }

  /** The lesser. */
  static secondOf(keys: Int32Array, at: number): number {
    return keys[at] & 0xffff;
  }

  /** Adds a pair, which may be there already. Returns true if `merge` must come before the next. */
  add(a: number, b: number): boolean {
    this.#added[this.#addedCount++] = (Math.max(a, b) << 16 | Math.min(a, b)) ^ SIGN;
    return this.#addedCount === this.#added.length;
  }

  /** Sorts the new pairs in, from the back. */
  merge(): void {
    const added = this.#added, count = this.#dropKnown(), total = this.count + count;
    if (total > this.keys.length) {
      // Dropping a candidate would let the cache change a result, so the array doubles instead.
      const grown = new Int32Array(2 * total);
      grown.set(this.keys);
      this.keys = grown;
    }
    const keys = this.keys;
    for (let from = this.count - 1, next = count - 1; next >= 0; next--) {
      const key = added[next] | 0;
      for (; from >= 0 && keys[from] > key; from--) keys[from + next + 1] = keys[from];
      keys[from + next + 1] = key;
    }
    this.count = total;
    this.#addedCount = 0;
  }

  /** Leaves the new pairs sorted, once each and only if they are new, and returns how many. */
  #dropKnown(): number {
    const added = this.#added, { keys, count } = this;
    let kept = 0;
    sortStart(added, this.#addedCount);
    for (let i = 0, at = 0; i < this.#addedCount; i++) {
      const key = added[i] | 0;
      while (at < count && keys[at] < key) at++;
      if (at < count && keys[at] === key || kept > 0 && added[kept - 1] === key) continue;
      added[kept++] = key;
    }
    return kept;
  }
}
