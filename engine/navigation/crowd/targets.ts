/**
 * Searches for targets. A filter may itself search, so nothing here is kept in shared scratch.
 *
 * @module
 */
import { type BlockTable, SLOT_BITS } from "../../state/table.ts";
import { type AgentGrid, ENTRY } from "./agent_grid.ts";

const { X, Y, RADIUS, INDEX, STRIDE } = ENTRY;
const SLOT_MASK = (1 << SLOT_BITS) - 1;

/** A finished search is kept for the next, up to this many: one for each loop within a loop. */
const MAX_IDLE = 8;

/** The agents in range of a disc, as an iterator that is its own result and is reused. */
export class InRange<A> implements IterableIterator<A> {
  done = true;
  value: A | undefined = undefined;
  /** From the point to each edge, in Q16. Those before `#count` are a binary heap. */
  readonly #gaps: Float64Array;
  readonly #handles: Int32Array;
  #count = 0;
  readonly #table: BlockTable;
  readonly #idle: InRange<A>[];
  /** Whether an agent counts, and what that is told of the seeker. */
  filter: ((agent: A, seeker: never) => unknown) | undefined;
  seeker: unknown;

  constructor(table: BlockTable, idle: InRange<A>[]) {
    this.#table = table;
    this.#idle = idle;
    this.#gaps = new Float64Array(table.capacity);
    this.#handles = new Int32Array(table.capacity);
  }

  /** Collects those whose edge is within `reach` of a point, but for the index `except`. */
  collect(grid: AgentGrid, x: number, y: number, reach: number, except: number): void {
    const { entries, starts } = grid, span = reach + grid.maxRadius;
    const left = grid.firstLine(x, span), right = grid.lastLine(x, span);
    let count = 0;
    for (let line = grid.firstLine(y, span), top = grid.lastLine(y, span); line <= top; line++) {
      for (let column = left; column <= right; column++) {
        const cell = grid.cellAt(column, line), end = starts[cell + 1] * STRIDE;
        for (let at = starts[cell] * STRIDE; at < end; at += STRIDE) {
          const dx = entries[at + X] - x, dy = entries[at + Y] - y;
          const gap = Math.sqrt(dx * dx + dy * dy) - entries[at + RADIUS];
          if (gap > reach || entries[at + INDEX] === except) continue;
          this.#gaps[count] = gap;
          this.#handles[count++] = this.#table.at(entries[at + INDEX])!.handle;
        }
      }
    }
    this.#count = count;
    this.done = false;
  }

  /** Readies what was collected to be looped over. */
  sorted(): this {
    for (let i = (this.#count >> 1) - 1; i >= 0; i--) this.#sink(i);
    return this;
  }

  /** Ends the search with what a loop would give first, and sorts nothing. */
  nearest(): A | undefined {
    let nearest: A | undefined;
    for (let i = 0, best = -1; i < this.#count; i++) {
      if (best >= 0 && !this.#precedes(i, best)) continue;
      const agent = this.#passing(this.#handles[i]);
      if (agent === undefined) continue;
      nearest = agent;
      best = i;
    }
    this.return();
    return nearest;
  }

  [Symbol.iterator](): this {
    return this;
  }

  next(): IteratorResult<A> {
    while (!this.done && this.#count > 0) {
      const handle = this.#handles[0];
      this.#swap(0, --this.#count);
      this.#sink(0);
      this.value = this.#passing(handle);
      if (this.value !== undefined) return this as IteratorResult<A>;
    }
    return this.return();
  }

  return(): IteratorResult<A> {
    if (!this.done && this.#idle.length < MAX_IDLE) this.#idle.push(this);
    this.done = true;
    this.value = this.filter = this.seeker = undefined;
    return this as IteratorResult<A>;
  }

  /** The agent of a handle, unless it has been removed meanwhile or fails the filter. */
  #passing(handle: number): A | undefined {
    const agent = this.#table.get(handle) as A | undefined, { filter } = this;
    return agent && filter && !filter(agent, this.seeker as never) ? undefined : agent;
  }

  #sink(parent: number): void {
    for (let child = 2 * parent + 1; child < this.#count; child = 2 * parent + 1) {
      if (child + 1 < this.#count && this.#precedes(child + 1, child)) child++;
      if (!this.#precedes(child, parent)) return;
      this.#swap(parent, child);
      parent = child;
    }
  }

  /** By gap, and then by index. */
  #precedes(a: number, b: number): boolean {
    const gaps = this.#gaps, handles = this.#handles;
    if (gaps[a] !== gaps[b]) return gaps[a] < gaps[b];
    return (handles[a] & SLOT_MASK) < (handles[b] & SLOT_MASK);
  }

  #swap(a: number, b: number): void {
    const gaps = this.#gaps, handles = this.#handles, gap = gaps[a], handle = handles[a];
    gaps[a] = gaps[b];
    handles[a] = handles[b];
    gaps[b] = gap;
    handles[b] = handle;
  }
}
