/**
 * Tells which rows of a large table have changed, so that those which stand still, such as a
 * level's tiles, are not copied, hashed or indexed again.
 *
 * Rows lie in pages, and pages in chapters. A write gives its page, its chapter and the whole table
 * a stamp that nothing has had before, and a copy takes the stamps along. So wherever two stamps
 * are equal, the rows in use under them are too. Stamps are not state: they differ from machine to
 * machine, and only ever save work.
 *
 * @module
 */

/** A row of a region that is one large field has 2^3 words. */
export const RUN_SHIFT = 3;

/** A page is 2^3 rows, and a chapter 2^5 pages. */
export const PAGE_SHIFT = 3;
const CHAPTER_SHIFT = 5;

/** The last stamp given in this thread. A double, so that it never wraps. */
const clock = new Float64Array(1);

/** A stamp for a table, for each of its chapters, and for each of its pages. */
export class Stamps {
  /** The pages that the last `catchUp` found changed, in rising order. */
  readonly changed: Int32Array;
  readonly #stamps: Float64Array;
  /** The pages' stamps come first, then the chapters', and last the table's. */
  readonly #chaptersAt: number;
  readonly #tableAt: number;

  /** The stamps of a table that has never had a row. */
  constructor(capacity: number) {
    const pages = this.#chaptersAt = Math.ceil(capacity / (1 << PAGE_SHIFT));
    this.changed = new Int32Array(pages);
    this.#tableAt = pages + Math.ceil(pages / (1 << CHAPTER_SHIFT));
    this.#stamps = new Float64Array(this.#tableAt + 1);
  }

  /** Notes that a row has been written, or has come into use or gone out of it. */
  touch(row: number): void {
    const stamps = this.#stamps, page = row >> PAGE_SHIFT;
    stamps[page] =
      stamps[this.#chaptersAt + (page >> CHAPTER_SHIFT)] =
      stamps[this.#tableAt] =
        ++clock[0];
  }

  /** The same for `count` words of a region that is one large field, `from` its first on. */
  touchWords(from: number, count: number): void {
    const shift = RUN_SHIFT + PAGE_SHIFT;
    for (let page = from >> shift; page << shift < from + count; page++) {
      this.touch(page << PAGE_SHIFT);
    }
  }

  /** Notes that any row may have been written. */
  touchAll(): void {
    this.#stamps.fill(++clock[0]);
  }

  /** Whether `catchUp` would have nothing to do. */
  equals(source: Stamps): boolean {
    return this.#stamps[this.#tableAt] === source.#stamps[this.#tableAt];
  }

  /** Becomes equal to `source`, and returns how many pages that changed. */
  catchUp(source: Stamps): number {
    const own = this.#stamps, other = source.#stamps, pages = this.#chaptersAt;
    const table = this.#tableAt;
    if (this.equals(source)) return 0;
    own[table] = other[table];
    let count = 0;
    for (let chapter = pages; chapter < table; chapter++) {
      if (own[chapter] === other[chapter]) continue;
      own[chapter] = other[chapter];
      const first = chapter - pages << CHAPTER_SHIFT;
      for (let page = first; page < Math.min(first + (1 << CHAPTER_SHIFT), pages); page++) {
        if (own[page] === other[page]) continue;
        own[page] = other[page];
        this.changed[count++] = page;
      }
    }
    return count;
  }
}

/** The stamps of a region that is one large field, for writers that know words and not rows. */
export class PagedWords {
  readonly #stamps: Stamps;
  readonly #base: number;

  constructor(stamps: Stamps, base: number) {
    this.#stamps = stamps;
    this.#base = base;
  }

  /** Notes that `count` words have been written, from `at` in the block. */
  touch(at: number, count: number): void {
    this.#stamps.touchWords(at - this.#base, count);
  }
}
