import { RUN_SHIFT } from "./pages.ts";
import type { RowType } from "./row.ts";

/** The fields that a region's words hold, by which a report names and reads them. */
export type Contents = Pick<RowType, "fields" | "numbers">;

/** A run of equal rows in a block. */
export interface Region {
  /** What a desync report calls it, as in `tanks[3].cooldown`. */
  readonly name: string;
  /** The name of each word in a row. */
  readonly fields: readonly string[];
  /** Words in a row. */
  readonly stride: number;
  /** The most rows that it can hold. */
  readonly capacity: number;
  /** Whether it is one record, which is always in use. A large one is cut into rows, to be paged. */
  readonly single: boolean;
  /** Whether its writers stamp the rows that they change, so that the others cost nothing. */
  readonly paged: boolean;
  /** The index of the word that counts the rows in use. They are the first ones. */
  readonly countAt: number;
  /** The index of the first row's first word. */
  readonly base: number;
  /** What a row holds, or all of a single region, where a game declared it. */
  readonly contents?: Contents;
}

/** The regions of a table, whether a game's, the players' or a part's. */
export interface TableRegions {
  /** Its size, and then the index below which no row is free. */
  readonly totals: Region;
  readonly rows: Region;
  /** The slot of its first row. */
  readonly firstSlot: number;
}

/** The most words in a block: 256 MiB. */
const MAX_WORDS = 1 << 26;

/** The schema of a block: where each region lies. Build it once, then make any number of blocks. */
export class Layout {
  /** The regions, in the order in which they lie. */
  readonly regions: Region[] = [];
  /** Words in a block. */
  size = 0;
  /** How many rows the tables so far can hold. Handles number the rows of all tables through. */
  slots = 0;
  /** The tables, in the order of their slots. */
  readonly tables: TableRegions[] = [];

  /** Adds a region of up to `capacity` rows, of which none is in use at first. */
  rows(name: string, capacity: number, fields: readonly string[], contents?: Contents): Region {
    return this.#add(name, capacity, fields, { single: false, paged: false, contents });
  }

  /** Like `rows`, for a table that mostly stands still. See `pages.ts` for what a writer owes. */
  pagedRows(name: string, capacity: number, fields: readonly string[]): Region {
    return this.#add(name, capacity, fields, { single: false, paged: true });
  }

  /** Adds a region of one row that is always in use. */
  record(name: string, fields: readonly string[], contents?: Contents): Region {
    return this.#add(name, 1, fields, { single: true, paged: false, contents });
  }

  /** Like `record`, for one field of `size` words that mostly stand still. */
  pagedRecord(name: string, size: number, contents: Contents): Region {
    const fields = Array(1 << RUN_SHIFT).fill(Object.keys(contents.fields)[0]);
    const rows = Math.ceil(size / fields.length);
    return this.#add(name, rows, fields, { single: true, paged: true, contents });
  }

  #add(
    name: string,
    capacity: number,
    fields: readonly string[],
    kind: Pick<Region, "single" | "paged" | "contents">,
  ): Region {
    const countAt = this.size;
    const stride = fields.length;
    const end = countAt + 1 + capacity * stride;
    if (!Number.isInteger(capacity) || capacity < 0 || end > MAX_WORDS) {
      throw new RangeError(
        `Cannot hold ${capacity} rows of ${name}: a capacity is a whole number, and a world has ` +
          `at most ${MAX_WORDS} words.`,
      );
    }
    const { single, paged, contents } = kind, base = countAt + 1;
    const region = { name, fields, stride, capacity, single, paged, countAt, base };
    // Hidden, so that a block can still be posted to another thread: fields have functions.
    Object.defineProperty(region, "contents", { value: contents });
    this.regions.push(region);
    this.size = end;
    return region;
  }
}
