/**
 * Finds the agents near a point. It is a cache of the table, made again after any change.
 *
 * @module
 */
import type { BlockTable } from "../../state/table.ts";
import { AGENT } from "./agent.ts";

const { POSITION, RADIUS } = AGENT;

/** An agent as the grid holds it, in Q16. */
export const ENTRY = { X: 0, Y: 1, RADIUS: 2, INDEX: 3, STRIDE: 4 } as const;

const MIN_SIDE_BITS = 3;

/**
 * Agents, sorted by cell. The grid wraps round at its edges, so its size follows their number and
 * not the level's, and a cell may also hold agents that are far away.
 */
export class AgentGrid {
  count = 0;
  readonly entries: Int32Array;
  /** Which entry each agent has, in the order of their indices. */
  readonly slots: Int32Array;
  /** For each cell its first entry, and then the end of the last. */
  readonly starts: Int32Array;
  /** A cell is 2^`cellBits` wide in Q16, and the grid 2^`sideBits` cells. */
  cellBits = 0;
  sideBits = 0;
  maxRadius = 0;
  readonly #unsorted: Int32Array;
  readonly #table: BlockTable;
  readonly #words: Int32Array;

  constructor(table: BlockTable, words: Int32Array) {
    this.#table = table;
    this.#words = words;
    this.entries = new Int32Array(table.capacity * ENTRY.STRIDE);
    this.#unsorted = new Int32Array(this.entries.length);
    this.slots = new Int32Array(table.capacity);
    this.starts = new Int32Array((1 << 2 * sideBitsFor(table.capacity)) + 1);
  }

  /** A counting sort. */
  rebuild(): void {
    const unsorted = this.#unsorted, { entries, starts, slots } = this;
    this.#gather();
    const cells = 1 << 2 * this.sideBits, { count, cellBits } = this;
    starts.fill(0, 0, cells + 1);
    for (let i = 0, at = 0; i < count; i++, at += ENTRY.STRIDE) {
      slots[i] = this.cellAt(
        unsorted[at + ENTRY.X] >> cellBits,
        unsorted[at + ENTRY.Y] >> cellBits,
      );
      starts[slots[i]]++;
    }
    for (let cell = 1; cell <= cells; cell++) starts[cell] += starts[cell - 1];
    for (let i = count - 1; i >= 0; i--) {
      const to = (slots[i] = --starts[slots[i]]) * ENTRY.STRIDE, from = i * ENTRY.STRIDE;
      for (let word = 0; word < ENTRY.STRIDE; word++) entries[to + word] = unsorted[from + word];
    }
  }

  /** The index of the agent that is `i`th in the order of indices. */
  indexOf(i: number): number {
    return this.#unsorted[i * ENTRY.STRIDE + ENTRY.INDEX];
  }

  /** Whether any agent's edge is within `reach` of a point. */
  hasAnyWithin(x: number, y: number, reach: number): boolean {
    const { entries, starts } = this, span = reach + this.maxRadius;
    const left = this.firstLine(x, span), right = this.lastLine(x, span);
    for (let line = this.firstLine(y, span), top = this.lastLine(y, span); line <= top; line++) {
      for (let column = left; column <= right; column++) {
        const cell = this.cellAt(column, line), end = starts[cell + 1] * ENTRY.STRIDE;
        for (let at = starts[cell] * ENTRY.STRIDE; at < end; at += ENTRY.STRIDE) {
          const dx = entries[at + ENTRY.X] - x, dy = entries[at + ENTRY.Y] - y;
          if (Math.sqrt(dx * dx + dy * dy) <= reach + entries[at + ENTRY.RADIUS]) return true;
        }
      }
    }
    return false;
  }

  /** The first column or row of those within `reach` of a coordinate. */
  firstLine(centre: number, reach: number): number {
    return centre - reach >> this.cellBits;
  }

  /** The last of them, short of coming round to the first again. */
  lastLine(centre: number, reach: number): number {
    const first = this.firstLine(centre, reach);
    return Math.min(centre + reach >> this.cellBits, first + (1 << this.sideBits) - 1);
  }

  cellAt(column: number, line: number): number {
    const mask = (1 << this.sideBits) - 1;
    return (line & mask) << this.sideBits | column & mask;
  }

  /** Reads the table, and makes a cell two to four of the mean agent wide. */
  #gather(): void {
    const table = this.#table, words = this.#words, unsorted = this.#unsorted;
    let count = 0, sum = 0, maxRadius = 0;
    for (let index = 0, extent = table.extent; index < extent; index++) {
      const row = table.start(index);
      if (words[row] <= 0) continue;
      const at = count++ * ENTRY.STRIDE, radius = unsorted[at + ENTRY.RADIUS] = words[row + RADIUS];
      unsorted[at + ENTRY.X] = words[row + POSITION];
      unsorted[at + ENTRY.Y] = words[row + POSITION + 1];
      unsorted[at + ENTRY.INDEX] = index;
      sum += radius;
      maxRadius = Math.max(maxRadius, radius);
    }
    this.count = count;
    this.maxRadius = maxRadius;
    this.cellBits = 32 - Math.clz32(Math.max(4 * sum / Math.max(count, 1) - 1, 0));
    this.sideBits = sideBitsFor(count);
  }
}

/** Enough for two cells to each agent. */
function sideBitsFor(count: number): number {
  return Math.max(MIN_SIDE_BITS, 33 - Math.clz32(2 * count) >> 1);
}
