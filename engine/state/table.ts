import type { Fixed } from "../math/fixed.ts";
import type { Numbers } from "../math/numbers.ts";
import type { Block } from "./block.ts";
import { assertAllocator, clearWords, firstFreeRow, nextGeneration, RESERVED } from "./handles.ts";
import { invariants } from "./invariant.ts";
import type { Layout, Region } from "./layout.ts";
import { type Field, type Fields, RowType, type Values } from "./row.ts";
import { RowIterator } from "./row_iterator.ts";
import { wordNamesOf } from "./veil.ts";
import { type Address, detach, expose, LiveView } from "./view.ts";

// A handle is a row's generation, then its slot: its place among the rows of all tables.
export const SLOT_BITS = 17;
const MAX_SLOTS = 1 << SLOT_BITS;
const MAX_ROWS = 1 << 16;

/** Names one row of one table, and goes stale when the row is removed. Zero is none. */
export type RowHandle = number & { readonly __row: true };

/** A live view of one row. */
export type Row<F extends Fields, N extends number = Fixed> = Values<F, N> & {
  /** Its place in the table. A later row may have the same one. */
  readonly index: number;
  /** Its handle, to keep in a field or in a body. */
  readonly handle: RowHandle;
};

/** Rows that can be looked up, and visited in the order of their indices. */
export interface ReadonlyTable<R> extends Iterable<R> {
  /** The most rows that it can hold, as declared. */
  readonly capacity: number;
  /** How many rows are in use now. */
  readonly size: number;
  /** The row at `index`, if there is one. */
  at(index: number): R | undefined;
}

/** Rows that come and go, also while they are being visited. Nothing here allocates. */
export interface Table<R> extends ReadonlyTable<R> {
  /** A row of zeros at `index`, or the lowest free one; `undefined` if that is taken or all are. */
  spawn(index?: number): R | undefined;
  /** The row that `handle` names, unless it has been removed or is of another table. */
  get(handle: number): R | undefined;
  /** Removes a row. Removing it again does nothing. */
  remove(row: R): void;
}

/** What {@linkcode table} declares. */
export interface TableSpec<F extends Fields = Fields> {
  /** The most rows that it holds. */
  readonly capacity: number;
  /** The members of a row. */
  readonly fields: F;
}

/**
 * Declares a table of up to `capacity` rows, at most 65,536.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { defineGame, field, input, OfflineMatch, table } from "@tickwire/tickwire";
 *
 * const game = defineGame({
 *   name: "example",
 *   version: 1,
 *   maxPlayers: 1,
 *   input: { act: input.button() },
 *   state: { sparks: table(3, { age: field.int }) },
 *   step({ state: { sparks } }) {
 *     for (const spark of sparks) if (++spark.age === 10) sparks.remove(spark);
 *     sparks.spawn(); // Gives undefined while the table is full.
 *   },
 * });
 * const match = new OfflineMatch(game);
 * match.step(5);
 * assertEquals([...match.world.state.sparks].map(({ age }) => age), [4, 3, 2]);
 * ```
 */
export function table<F extends Fields>(capacity: number, fields: F): TableSpec<F> {
  if (!Number.isInteger(capacity) || capacity < 1 || capacity > MAX_ROWS) {
    throw new RangeError(`A table holds 1 to ${MAX_ROWS} rows, not ${capacity}.`);
  }
  const taken = ["index", "handle"].find((key) => key in fields);
  if (taken) throw new TypeError(`Every row has "${taken}" already. Give the field another name.`);
  return { capacity, fields };
}

/** A table's place in a layout. A row's first word is its generation, negated while it is free. */
export class TableLayout<F extends Fields = Fields> {
  readonly type: RowType;
  readonly totals: Region;
  readonly rows: Region;
  readonly firstSlot: number;

  constructor(
    layout: Layout,
    name: string,
    spec: TableSpec<F>,
    numbers: Numbers = "fixed",
    isVeiled = false,
  ) {
    const firstSlot = this.firstSlot = layout.slots;
    if ((layout.slots += spec.capacity) > MAX_SLOTS) {
      throw new RangeError(
        `All tables together hold ${MAX_SLOTS} rows, and ${name} brings them to ${layout.slots}.`,
      );
    }
    const indexOf = (row: Address): number => ((row.$at - this.rows.base) / this.rows.stride) | 0;
    const handle: Field<number> = {
      suffixes: [""],
      access: () => ({
        get() {
          return Math.max(this.$words[this.$at], 0) << SLOT_BITS | firstSlot + indexOf(this);
        },
      }),
    };
    const index: Field<number> = {
      suffixes: [],
      access: () => ({
        get() {
          return indexOf(this);
        },
      }),
    };
    this.type = new RowType(name, { handle, index, ...spec.fields }, numbers);
    this.totals = layout.record(name, ["size", "firstFree"]);
    this.rows = layout.rows(name, spec.capacity, wordNamesOf(this.type, isVeiled), this.type);
    layout.tables.push({ totals: this.totals, rows: this.rows, firstSlot });
  }
}

/** What a spread or `structuredClone` finds in a table, beside its capacity. */
const ROWS = {
  rows: {
    get(this: BlockTable): object[] {
      return this.toJSON();
    },
  },
};

/** A table in one block. `handles.ts` says how it differs from a pool of the physics. */
export class BlockTable<F extends Fields = Fields> extends LiveView implements Table<Row<F>> {
  readonly capacity: number;
  readonly #words: Int32Array;
  readonly #type: RowType;
  readonly #region: Region;
  readonly #firstSlot: number;
  readonly #sizeAt: number;
  readonly #firstFreeAt: number;
  readonly #views: (Row<F> | undefined)[] = [];
  readonly #idleIterators: RowIterator<Row<F>>[] = [];

  constructor(block: Block, layout: TableLayout<F>) {
    super();
    this.capacity = layout.rows.capacity;
    this.#words = block.words;
    this.#type = layout.type;
    this.#region = layout.rows;
    this.#firstSlot = layout.firstSlot;
    this.#sizeAt = layout.totals.base;
    this.#firstFreeAt = layout.totals.base + 1;
    expose(this, ROWS);
  }

  get size(): number {
    return this.#words[this.#sizeAt];
  }

  /** One more than the highest index that has ever held a row. */
  get extent(): number {
    return this.#words[this.#region.countAt];
  }

  /** Whether `index` holds a row. */
  has(index: number): boolean {
    return index >>> 0 === index && index < this.extent && this.#words[this.start(index)] > 0;
  }

  /** The index in the block of the row's first word. */
  start(index: number): number {
    return this.#region.base + index * this.#region.stride;
  }

  at(index: number): Row<F> | undefined {
    if (!this.has(index)) return undefined;
    return this.#views[index] ??= this.#view(index);
  }

  skipGap(index: number): number {
    const words = this.#words, { stride } = this.#region, { extent } = this;
    for (let at = this.start(index); index < extent && words[at] <= 0; at += stride) index++;
    return index;
  }

  get(handle: number): Row<F> | undefined {
    const row = this.at((handle & MAX_SLOTS - 1) - this.#firstSlot);
    return row?.handle === handle ? row : undefined;
  }

  spawn(index: number = this.#firstFree()): Row<F> | undefined {
    if ((index | 0) !== index || index < 0 || index >= this.capacity) return undefined;
    if (this.has(index)) return undefined;
    const words = this.#words, at = this.start(index);
    if (index < this.extent && words[at] === RESERVED) return undefined;
    if (index >= this.extent) {
      words.fill(0, this.start(this.extent), at + 1);
      words[this.#region.countAt] = index + 1;
    }
    clearWords(words, at + 1, at + this.#region.stride);
    words[at] = nextGeneration(0 - words[at], SLOT_BITS);
    words[this.#sizeAt]++;
    return this.at(index);
  }

  remove(row: Row<F>): void {
    const index = row.index;
    if (this.at(index) !== row) return;
    const words = this.#words, at = this.start(index);
    // Free rows are zero so that they cost a State nothing.
    clearWords(words, at + 1, at + this.#region.stride);
    words[at] = -words[at];
    words[this.#sizeAt]--;
    words[this.#firstFreeAt] = Math.min(words[this.#firstFreeAt], index);
  }

  [Symbol.iterator](): Iterator<Row<F>> {
    // A loop visits every row anyway, so this is where counting them costs least.
    if (invariants.enabled) {
      assertAllocator(this.#words, this.#region, this.size, this.#words[this.#firstFreeAt]);
    }
    const iterator = this.#idleIterators.pop() ?? new RowIterator(this, this.#idleIterators);
    iterator.done = false;
    return iterator;
  }

  toJSON(): Row<F>[] {
    return Array.from(this, detach);
  }

  /** Sealed, so that a misspelt field throws and does not become state outside the block. */
  #view(index: number): Row<F> {
    const view = this.#type.view(this.#words, this.start(index), `${this.#type.name}[${index}]`);
    return Object.preventExtensions(view) as Row<F>;
  }

  #firstFree(): number {
    const words = this.#words, at = this.#firstFreeAt;
    return words[at] = firstFreeRow(words, this.#region, words[at]);
  }
}
