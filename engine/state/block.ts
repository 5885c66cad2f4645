import { GOLDEN_PRIME } from "../math/golden.ts";
import { invariant, invariants } from "./invariant.ts";
import type { Layout, Region } from "./layout.ts";

/** Below this many words a plain loop beats the call to `set`. */
const SHORT_COPY = 48;
// V8 reads an import anew at each use, but folds a module's own constant into the code.
const MULTIPLIER = GOLDEN_PRIME;

/**
 * All of a world's state, in one `Int32Array`.
 *
 * Only the rows in use are state. What lies beyond them is left over from other ticks and is never
 * copied or hashed, so whoever raises a region's count must write every word of the new rows.
 */
export class Block {
  /** Where everything lies. */
  readonly layout: Layout;
  /** Every region's rows, at the places that the layout gives. */
  readonly words: Int32Array;
  /** Rises whenever the words are replaced from outside, which tells a cache that it is stale. */
  restores = 0;
  /** For each region, a view of about the part in use, kept so that a copy allocates nothing. */
  readonly #views: Int32Array[];

  /** A block of zeros, with no rows in use but the single ones. */
  constructor(layout: Layout) {
    this.layout = layout;
    this.words = new Int32Array(layout.size);
    this.#views = layout.regions.map(() => this.words.subarray(0, 0));
    for (const region of layout.regions) if (region.single) this.words[region.countAt] = 1;
  }

  /** The index after the last word in use in `region`. */
  end(region: Region): number {
    return region.base + this.words[region.countAt] * region.stride;
  }

  /** Becomes equal to `source`, which has the same layout. This is both save and restore. */
  copyFrom(source: Block): void {
    if (invariants.enabled) assertCopyable(this, source);
    const to = this.words, from = source.words, regions = this.layout.regions;
    for (let r = 0; r < regions.length; r++) {
      const start = regions[r].countAt, end = source.end(regions[r]);
      if (end - start < SHORT_COPY) {
        for (let i = start; i < end; i++) to[i] = from[i];
      } else to.set(source.#view(r, end - start), start);
    }
    this.restores++;
  }

  /** A 32-bit hash of the words in use, in four lanes. A change to any one word changes it. */
  hash(): number {
    const words = this.words, regions = this.layout.regions;
    // Any four unlike seeds would do. These are words 1, 3, 4 and 6 of the fraction of π.
    let a = 0x243f6a88, b = 0x13198a2e, c = 0x03707344, d = 0x299f31d0;
    for (let r = 0; r < regions.length; r++) {
      const end = this.end(regions[r]);
      let i = regions[r].countAt;
      for (; i + 3 < end; i += 4) {
        a = mix(a, words[i]);
        b = mix(b, words[i + 1]);
        c = mix(c, words[i + 2]);
        d = mix(d, words[i + 3]);
      }
      for (; i < end; i++) a = mix(a, words[i]);
    }
    return mix(mix(mix(mix(mix(0, a), b), c), d), 0);
  }

  #view(r: number, length: number): Int32Array {
    const view = this.#views[r];
    if (view.length >= length && view.length <= 2 * length) return view;
    const { countAt, base, capacity, stride } = this.layout.regions[r];
    // An eighth to spare, so that a table that grows does not need a new view on every tick.
    const end = Math.min(countAt + length + (length >> 3), base + capacity * stride);
    return this.#views[r] = this.words.subarray(countAt, end);
  }
}

/** A count out of range would copy, and hash, part of the next region or none of its own. */
function assertCopyable(to: Block, from: Block): void {
  invariant(to.words.length === from.words.length, "a block is copied to one of its own layout");
  const regions = from.layout.regions;
  for (let r = 0; r < regions.length; r++) {
    const { name, countAt, capacity, single } = regions[r], count = from.words[countAt];
    invariant(count >= (single ? 1 : 0) && count <= capacity, "the rows fit the capacity", name);
  }
}

/**
 * One round of the hash: xor, multiply, rotate. It is one-to-one in the word for a given lane, and
 * the other way round.
 */
export function mix(lane: number, word: number): number {
  const product = Math.imul(lane ^ word, MULTIPLIER);
  return (product << 13) | (product >>> 19);
}
