import type { Region } from "../../state/layout.ts";
import { HEADER, LEDGER, type PhysicsLayout, POOLS } from "./tables.ts";

/** Handles stay under 2^30, which every engine holds without boxing. */
const HANDLE_BITS = 30;

/**
 * A table whose rows come and go. A row's first word is its handle: its index, under a serial
 * number that no recent row has had. A free row is all zeros, and the lowest is used first, so the
 * part in use stays short.
 */
export class Pool {
  /** The bits of a handle that are its index. */
  readonly indexMask: number;
  readonly #words: Int32Array;
  readonly #region: Region;
  readonly #ledger: number;

  constructor(words: Int32Array, layout: PhysicsLayout, name: typeof POOLS[number]) {
    this.#words = words;
    this.#region = layout[name];
    this.#ledger = layout.header.base + HEADER.STRIDE + POOLS.indexOf(name) * LEDGER.STRIDE;
    this.indexMask = -1 >>> Math.clz32(Math.max(1, this.#region.capacity - 1)) | 0;
  }

  /** One more than the highest index in use. */
  get length(): number {
    return this.#words[this.#region.countAt];
  }

  /** Rows in use. */
  get live(): number {
    return this.#words[this.#ledger + LEDGER.LIVE];
  }

  /** Rows left. */
  get room(): number {
    return this.#region.capacity - this.live;
  }

  /** The address of a row. */
  at(index: number): number {
    return this.#region.base + index * this.#region.stride;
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

  /** Throws unless there is room for `rows` more. */
  require(rows: number): void {
    if (rows <= this.room) return;
    const { name, capacity } = this.#region;
    throw new RangeError(`${name} is full: its limit is ${capacity}. Raise it in the options.`);
  }

  /** Takes a row of zeros, gives it a handle, and returns its address. */
  add(): number {
    this.require(1);
    const words = this.#words, ledger = this.#ledger, length = this.length;
    let index = words[ledger + LEDGER.FIRST_FREE];
    while (index < length && words[this.at(index)] !== 0) index++;
    const row = this.at(index);
    if (index === length) {
      words[this.#region.countAt]++;
      this.#clear(row);
    }
    const indexBits = 32 - Math.clz32(this.indexMask);
    const serial = words[ledger + LEDGER.SERIAL] % ((1 << HANDLE_BITS - indexBits) - 1) + 1;
    words[ledger + LEDGER.SERIAL] = serial;
    words[ledger + LEDGER.FIRST_FREE] = index + 1;
    words[ledger + LEDGER.LIVE]++;
    words[row] = serial << indexBits | index;
    return row;
  }

  /** Frees the row at an address. */
  remove(row: number): void {
    const words = this.#words, firstFree = this.#ledger + LEDGER.FIRST_FREE;
    const index = this.indexAt(row);
    this.#clear(row);
    let length = this.length;
    while (length > 0 && words[this.at(length - 1)] === 0) length--;
    words[this.#region.countAt] = length;
    words[firstFree] = Math.min(words[firstFree], index, length);
    words[this.#ledger + LEDGER.LIVE]--;
  }

  /** The handles in use, by index. */
  *handles(): Generator<number> {
    for (let index = 0; index < this.length; index++) {
      const handle = this.#words[this.at(index)];
      if (handle !== 0) yield handle;
    }
  }

  #clear(row: number): void {
    const words = this.#words, end = row + this.#region.stride;
    for (let at = row; at < end; at++) words[at] = 0;
  }
}
