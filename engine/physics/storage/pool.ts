import type { Block } from "../../state/block.ts";
import { assertAllocator, clearWords, firstFreeRow, nextGeneration } from "../../state/handles.ts";
import { invariant } from "../../state/invariant.ts";
import type { Region } from "../../state/layout.ts";
import type { Stamps } from "../../state/pages.ts";
import { type PhysicsLayout, POOLS } from "./layout.ts";
import * as numbers from "./numbers.ts";
import { HEADER, POOL_HEADER } from "./tables.ts";

// V8 reads an import anew at each use, but folds a module's own constant into the code.
const { ADDRESS_MASK } = numbers;

/**
 * A table whose rows come and go. A row's first word is its handle: its index, under a generation
 * that no recent row has had. A free row is all zeros, and the lowest is used first, so the part in
 * use stays short. `state/handles.ts` says why a game's tables are not pools.
 */
export class Pool {
  /** The bits of a handle that are its index. */
  readonly indexMask: number;
  /** When its rows last changed, if it is paged. */
  readonly stamps: Stamps | undefined;
  readonly #words: Int32Array;
  readonly #region: Region;
  readonly #base: number;
  readonly #stride: number;
  readonly #headerAt: number;

  constructor(block: Block, layout: PhysicsLayout, name: typeof POOLS[number]) {
    this.#words = block.words;
    this.stamps = block.stampsOf(layout[name]);
    this.#region = layout[name];
    this.#base = layout[name].base;
    this.#stride = layout[name].stride;
    this.#headerAt = layout.header.base + HEADER.STRIDE + POOLS.indexOf(name) * POOL_HEADER.STRIDE;
    this.indexMask = -1 >>> Math.clz32(Math.max(1, this.#region.capacity - 1)) | 0;
  }

  /** One more than the highest index in use. */
  get length(): number {
    return this.#words[this.#region.countAt];
  }

  /** Rows in use. */
  get live(): number {
    return this.#words[this.#headerAt + POOL_HEADER.LIVE];
  }

  /** Rows left. */
  get room(): number {
    return this.#region.capacity - this.live;
  }

  /** The address of a row. */
  at(index: number): number {
    return this.#base + index * this.#stride & ADDRESS_MASK;
  }

  /** The index of the row at an address. */
  indexAt(row: number): number {
    return this.#words[row] & this.indexMask;
  }

  /** Whether a handle's row is still there. */
  has(handle: number): boolean {
    const index = handle & this.indexMask;
    return handle !== 0 && index < this.length && this.#words[this.at(index)] === handle;
  }

  /** The address of a handle's row. Throws if it is gone. */
  find(handle: number): number {
    if (!this.has(handle)) {
      throw new RangeError(
        `${this.#region.name} has no handle ${handle}: it was destroyed, or never made. ` +
          `Ask exists() first.`,
      );
    }
    return this.at(handle & this.indexMask);
  }

  /** The address of a handle's row, which the caller is about to write. Throws if it is gone. */
  edit(handle: number): number {
    const row = this.find(handle);
    this.touch(row);
    return row;
  }

  /**
   * Notes a write to the row at an address. Without it, copies, hashes and the broad phase would
   * go on with the row as it was. It may come before the write or after, with none of those between.
   */
  touch(row: number): void {
    this.stamps?.touch(this.indexAt(row));
  }

  /** Throws unless there is room for `rows` more. */
  require(rows: number): void {
    if (rows <= this.room) return;
    const { name, capacity } = this.#region;
    throw new RangeError(`${name} is full: its limit is ${capacity}. Raise it in the options.`);
  }

  /** Takes a row of zeros, gives it a handle, and returns its address. */
  add(): number {
    this.require(1);
    const words = this.#words, headerAt = this.#headerAt, length = this.length;
    const index = firstFreeRow(words, this.#region, words[headerAt + POOL_HEADER.FIRST_FREE]);
    const row = this.at(index);
    if (index === length) {
      words[this.#region.countAt]++;
      clearWords(words, row, row + this.#region.stride);
    }
    const indexBits = 32 - Math.clz32(this.indexMask);
    const generation = nextGeneration(words[headerAt + POOL_HEADER.GENERATION], indexBits);
    words[headerAt + POOL_HEADER.GENERATION] = generation;
    words[headerAt + POOL_HEADER.FIRST_FREE] = index + 1;
    words[headerAt + POOL_HEADER.LIVE]++;
    words[row] = generation << indexBits | index;
    this.touch(row);
    return row;
  }

  /** Frees the row at an address. */
  remove(row: number): void {
    const words = this.#words, firstFree = this.#headerAt + POOL_HEADER.FIRST_FREE;
    const index = this.indexAt(row);
    this.touch(row);
    clearWords(words, row, row + this.#region.stride);
    let length = this.length;
    for (; length > 0 && words[this.at(length - 1)] === 0; length--) this.stamps?.touch(length - 1);
    words[this.#region.countAt] = length;
    words[firstFree] = Math.min(words[firstFree], index, length);
    words[this.#headerAt + POOL_HEADER.LIVE]--;
  }

  /** Zeroes the row at an address, and leaves the counts to `recount`. */
  erase(row: number): void {
    this.touch(row);
    clearWords(this.#words, row, row + this.#stride);
  }

  /** Makes its counts follow from its rows. So does its generation, if it is to `forget` the rest. */
  recount(forget: boolean): void {
    const words = this.#words, headerAt = this.#headerAt, before = this.length;
    let live = 0, length = 0, firstFree = 0, newest = 0;
    for (let index = 0; index < before; index++) {
      const handle = words[this.at(index)];
      if (handle === 0) continue;
      if (firstFree === index) firstFree++;
      if (handle > newest) newest = handle;
      length = index + 1;
      live++;
    }
    for (let index = length; index < before; index++) this.stamps?.touch(index);
    words[this.#region.countAt] = length;
    words[headerAt + POOL_HEADER.LIVE] = live;
    words[headerAt + POOL_HEADER.FIRST_FREE] = firstFree;
    if (forget) {
      words[headerAt + POOL_HEADER.GENERATION] = newest >> 32 - Math.clz32(this.indexMask);
    }
  }

  /** The handles in use, by index. */
  *handles(): Generator<number> {
    for (let index = 0; index < this.length; index++) {
      const handle = this.#words[this.at(index)];
      if (handle !== 0) yield handle;
    }
  }

  /** Asserts that its counts, handles and free rows are as `add` and `remove` leave them. */
  assertConsistent(): void {
    const words = this.#words, { name, stride } = this.#region, { length } = this;
    assertAllocator(words, this.#region, this.live, words[this.#headerAt + POOL_HEADER.FIRST_FREE]);
    invariant(length === 0 || words[this.at(length - 1)] !== 0, "the last row is in use", name);
    for (let index = 0; index < length; index++) {
      const row = this.at(index);
      if (words[row] !== 0) {
        invariant(this.indexAt(row) === index, "a handle names its own row", name);
        continue;
      }
      for (let i = 1; i < stride; i++) invariant(words[row + i] === 0, "a free row is zeros", name);
    }
  }
}
