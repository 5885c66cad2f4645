import { GOLDEN_PRIME } from "../math/golden.ts";
import { invariant, invariants } from "./invariant.ts";
import type { Layout, Region } from "./layout.ts";
import { PAGE_SHIFT, Stamps } from "./pages.ts";

/** Below this many words a plain loop beats the call to `set`. */
const SHORT_COPY = 48;
/** `set` copies about this many words in the time that a loop takes for one. */
const LOOP_COST = 12;
// V8 reads an import anew at each use, but folds a module's own constant into the code.
const MULTIPLIER = GOLDEN_PRIME;
/** Any four unlike seeds would do. These are words 1, 3, 4 and 6 of the fraction of π. */
const SEED_A = 0x243f6a88, SEED_B = 0x13198a2e, SEED_C = 0x03707344, SEED_D = 0x299f31d0;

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
  /**
   * Rises whenever the words are written from outside the world: by a copy, a State, a patch or a
   * narrowing. It is not state. A cache of rows that have no stamps is good while it stands still.
   */
  rewrites = 0;
  /** For each region that is paged, when its rows last changed. */
  readonly #stamps: (Stamps | undefined)[];
  /** For each of those, its pages' hashes. They are made on first use. */
  readonly #pageHashes: (PageHashes | undefined)[];
  /** For each region, views of the sizes that it has had, kept so that a copy allocates nothing. */
  readonly #views: (Int32Array | undefined)[][];

  /** A block of zeros, with no rows in use but the single ones. */
  constructor(layout: Layout) {
    this.layout = layout;
    this.words = new Int32Array(layout.size);
    this.#stamps = layout.regions.map(({ paged, capacity }) =>
      paged ? new Stamps(capacity) : undefined
    );
    this.#pageHashes = layout.regions.map(() => undefined);
    this.#views = layout.regions.map(() => []);
    layout.regions.forEach(({ single, countAt, capacity }, r) => {
      if (!single) return;
      this.words[countAt] = capacity;
      this.#stamps[r]?.touchAll();
    });
  }

  /** The index after the last word in use in `region`. */
  end(region: Region): number {
    return region.base + this.words[region.countAt] * region.stride;
  }

  /** Copies a region's count to the start of `to`, and after it its rows in use and perhaps more. */
  copyRegion(region: Region, to: Int32Array): void {
    const words = this.words, start = region.countAt, length = this.end(region) - start;
    if (length >= SHORT_COPY) to.set(this.#view(this.layout.regions.indexOf(region), length));
    else for (let i = 0; i < length; i++) to[i] = words[start + i];
  }

  /** The stamps of a paged region, which whoever writes one of its rows must touch. */
  stampsOf(region: Region): Stamps {
    return this.#stamps[this.layout.regions.indexOf(region)]!;
  }

  /** Notes that `words` were written from outside, with no regard for stamps. */
  touchAll(): void {
    this.rewrites++;
    for (const stamps of this.#stamps) stamps?.touchAll();
  }

  /** Becomes equal to `source`, which has the same layout. This is both save and restore. */
  copyFrom(source: Block): void {
    if (invariants.enabled) assertCopyable(this, source);
    this.rewrites++;
    const to = this.words, from = source.words, regions = this.layout.regions;
    for (let r = 0; r < regions.length; r++) {
      if (regions[r].paged && this.#copyFewPages(source, r)) continue;
      const start = regions[r].countAt, end = source.end(regions[r]);
      if (end - start < SHORT_COPY) {
        for (let i = start; i < end; i++) to[i] = from[i];
      } else to.set(source.#view(r, end - start), start);
    }
  }

  /** A 32-bit hash of the words in use, in four lanes. A change to any one word changes it. */
  hash(): number {
    const words = this.words, regions = this.layout.regions;
    let a = SEED_A, b = SEED_B, c = SEED_C, d = SEED_D;
    for (let r = 0; r < regions.length; r++) {
      let i = regions[r].countAt;
      if (regions[r].paged) {
        const hashes = this.#pageHashes[r] ??= new PageHashes(this, regions[r]);
        a = mix(mix(a, words[i]), hashes.sum());
        continue;
      }
      const end = this.end(regions[r]);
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

  /** Takes a region's stamps, and the pages that differ unless one call would copy all sooner. */
  #copyFewPages(source: Block, r: number): boolean {
    const to = this.words, from = source.words, region = this.layout.regions[r];
    const stamps = this.#stamps[r]!, count = stamps.catchUp(source.#stamps[r]!);
    const end = source.end(region), size = region.stride << PAGE_SHIFT;
    if (count * size * LOOP_COST > end - region.base) return false;
    to[region.countAt] = from[region.countAt];
    for (let i = 0; i < count; i++) {
      const start = region.base + stamps.changed[i] * size;
      for (let at = start; at < Math.min(start + size, end); at++) to[at] = from[at];
    }
    if (invariants.enabled) assertSameRows(this, source, region);
    return true;
  }

  /** A view from a region's count on, of at least `length` words and at most a quarter more. */
  #view(r: number, length: number): Int32Array {
    const { countAt, base, capacity, stride } = this.layout.regions[r];
    const shift = 29 - Math.clz32(length), top = (length >> shift) + 1;
    const end = Math.min(countAt + (top << shift), base + capacity * stride);
    return this.#views[r][4 * shift + top] ??= this.words.subarray(countAt, end);
  }
}

/** The hash of each page of a region, kept until its stamp changes. */
class PageHashes {
  readonly #block: Block;
  readonly #region: Region;
  readonly #written: Stamps;
  readonly #hashed: Stamps;
  /** One for each page, and last their sum. */
  readonly #hashes: Int32Array;

  constructor(block: Block, region: Region) {
    this.#block = block;
    this.#region = region;
    this.#written = block.stampsOf(region);
    this.#hashed = new Stamps(region.capacity);
    this.#hashes = new Int32Array(this.#hashed.changed.length + 1);
  }

  /** The sum of the hashes of the pages in use. */
  sum(): number {
    const hashes = this.#hashes, pages = hashes.length - 1;
    for (let i = this.#hashed.catchUp(this.#written) - 1; i >= 0; i--) {
      const page = this.#hashed.changed[i];
      hashes[pages] -= hashes[page];
      this.#hashPage(page);
      hashes[pages] += hashes[page];
    }
    if (invariants.enabled) this.#assertCurrent();
    return hashes[pages];
  }

  #hashPage(page: number): void {
    const { words } = this.#block, size = this.#region.stride << PAGE_SHIFT;
    const start = this.#region.base + page * size;
    const end = Math.min(start + size, this.#block.end(this.#region));
    let a = SEED_A ^ page, b = SEED_B, c = SEED_C, d = SEED_D, i = start;
    for (; i + 3 < end; i += 4) {
      a = mix(a, words[i]);
      b = mix(b, words[i + 1]);
      c = mix(c, words[i + 2]);
      d = mix(d, words[i + 3]);
    }
    for (; i < end; i++) a = mix(a, words[i]);
    this.#hashes[page] = start < end ? mix(mix(mix(mix(mix(0, a), b), c), d), 0) : 0;
  }

  #assertCurrent(): void {
    for (let page = 0; page < this.#hashes.length - 1; page++) {
      const kept = this.#hashes[page];
      this.#hashPage(page);
      invariant(kept === this.#hashes[page], STAMPED, this.#region.name);
    }
  }
}

const STAMPED = "a row that changes is stamped";

function assertSameRows(to: Block, from: Block, region: Region): void {
  for (let at = region.base, end = from.end(region); at < end; at++) {
    invariant(to.words[at] === from.words[at], STAMPED, region.name);
  }
}

/** A count out of range would copy, and hash, part of the next region or none of its own. */
function assertCopyable(to: Block, from: Block): void {
  invariant(to.words.length === from.words.length, "a block is copied to one of its own layout");
  const regions = from.layout.regions;
  for (let r = 0; r < regions.length; r++) {
    const { name, countAt, capacity, single } = regions[r], count = from.words[countAt];
    invariant(
      count >= (single ? capacity : 0) && count <= capacity,
      "the rows fit the capacity",
      name,
    );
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
