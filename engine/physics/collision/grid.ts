import { GOLDEN_PRIME } from "../../math/golden.ts";
import { NONE } from "../storage/tables.ts";
import { AABB, aabbsOverlap, clearAabb } from "./aabb.ts";

const { LEFT, BOTTOM, RIGHT, TOP } = AABB;
/** After an item's box: its cell, and its links in that cell's bucket and in its level. */
const CELL = 4, NEXT_IN_BUCKET = 5, NEXT_IN_LEVEL = 6, PREVIOUS_IN_LEVEL = 7, ITEM_STRIDE = 8;
/** A level's first item, how many it has, and the greatest width and height that it has held. */
const HEAD = 0, COUNT = 1, WIDTH = 2, HEIGHT = 3, LEVEL_STRIDE = 4;
const LEVELS = 8;
/** The finest cells are 2^15 wide, half a metre, and each level's are four times the last's. */
const FINEST_SHIFT = 15;

/**
 * A hierarchical hash grid (Ericson, Real-Time Collision Detection, 7.2), which finds the boxes
 * that overlap a box. Each lies in one cell, that of its lower left corner, in the finest level
 * whose cells are as large as it is. So moving a box costs the same at any size.
 */
export class Grid {
  /** Each item's box, at `Grid.boxOf(item)`. An absent item's overlaps nothing. */
  readonly boxes: Int32Array;
  /** The items that the last query found, in no particular order. */
  readonly found: Int32Array;
  readonly #buckets: Int32Array;
  readonly #bucketShift: number;
  readonly #levels = new Int32Array(LEVELS * LEVEL_STRIDE);

  constructor(capacity: number) {
    this.boxes = new Int32Array(capacity * ITEM_STRIDE);
    this.found = new Int32Array(capacity);
    this.#bucketShift = Math.clz32(Math.max(capacity, 16)) - 1;
    this.#buckets = new Int32Array(1 << 32 - this.#bucketShift).fill(NONE);
    for (let item = 0; item < capacity; item++) this.#empty(item * ITEM_STRIDE);
    for (let level = 0; level < LEVELS; level++) this.#levels[level * LEVEL_STRIDE + HEAD] = NONE;
  }

  /** The address of an item's box. */
  static boxOf(item: number): number {
    return item * ITEM_STRIDE;
  }

  /** Adds an item, or moves it. */
  put(item: number, left: number, bottom: number, right: number, top: number): void {
    this.remove(item);
    const items = this.boxes, levels = this.#levels, at = item * ITEM_STRIDE;
    const size = Math.max(right - left, top - bottom);
    // The least depth at which size < 2^(FINEST_SHIFT + 2 depth).
    const depth = Math.min(Math.max(33 - Math.clz32(size) - FINEST_SHIFT >> 1, 0), LEVELS - 1);
    const shift = FINEST_SHIFT + 2 * depth, level = depth * LEVEL_STRIDE;
    const cell = cellKey(depth, left >> shift, bottom >> shift), bucket = this.#bucketOf(cell);
    items[at + LEFT] = left;
    items[at + BOTTOM] = bottom;
    items[at + RIGHT] = right;
    items[at + TOP] = top;
    items[at + CELL] = cell;
    items[at + NEXT_IN_BUCKET] = this.#buckets[bucket];
    this.#buckets[bucket] = at;
    const head = items[at + NEXT_IN_LEVEL] = levels[level + HEAD];
    items[at + PREVIOUS_IN_LEVEL] = NONE;
    if (head !== NONE) items[head + PREVIOUS_IN_LEVEL] = at;
    levels[level + HEAD] = at;
    levels[level + COUNT]++;
    levels[level + WIDTH] = Math.max(levels[level + WIDTH], right - left);
    levels[level + HEIGHT] = Math.max(levels[level + HEIGHT], top - bottom);
  }

  /** Takes an item out, if it is in. */
  remove(item: number): void {
    const items = this.boxes, at = item * ITEM_STRIDE, cell = items[at + CELL];
    if (cell === NONE) return;
    const bucket = this.#bucketOf(cell), level = (cell & LEVELS - 1) * LEVEL_STRIDE;
    let before = this.#buckets[bucket];
    if (before === at) this.#buckets[bucket] = items[at + NEXT_IN_BUCKET];
    else {
      while (items[before + NEXT_IN_BUCKET] !== at) before = items[before + NEXT_IN_BUCKET];
      items[before + NEXT_IN_BUCKET] = items[at + NEXT_IN_BUCKET];
    }
    const next = items[at + NEXT_IN_LEVEL], previous = items[at + PREVIOUS_IN_LEVEL];
    if (next !== NONE) items[next + PREVIOUS_IN_LEVEL] = previous;
    if (previous !== NONE) items[previous + NEXT_IN_LEVEL] = next;
    else this.#levels[level + HEAD] = next;
    this.#levels[level + COUNT]--;
    this.#empty(at);
  }

  /** Fills `found` with the items that overlap a box, and returns how many. */
  query(boxes: Int32Array, box: number): number {
    const levels = this.#levels, items = this.boxes, buckets = this.#buckets, found = this.found;
    let count = 0;
    for (let depth = 0; depth < LEVELS; depth++) {
      const level = depth * LEVEL_STRIDE, shift = FINEST_SHIFT + 2 * depth;
      if (levels[level + COUNT] === 0) continue;
      const left = boxes[box + LEFT] - levels[level + WIDTH] >> shift;
      const bottom = boxes[box + BOTTOM] - levels[level + HEIGHT] >> shift;
      const right = boxes[box + RIGHT] >> shift, top = boxes[box + TOP] >> shift;
      if (
        right - left >= CELLS_ACROSS || top - bottom >= CELLS_ACROSS ||
        (right - left + 1) * (top - bottom + 1) >= levels[level + COUNT]
      ) {
        for (let at = levels[level + HEAD]; at !== NONE; at = items[at + NEXT_IN_LEVEL]) {
          if (aabbsOverlap(boxes, box, items, at)) found[count++] = at / ITEM_STRIDE | 0;
        }
        continue;
      }
      for (let y = bottom; y <= top; y++) {
        for (let x = left; x <= right; x++) {
          const cell = cellKey(depth, x, y);
          for (
            let at = buckets[this.#bucketOf(cell)];
            at !== NONE;
            at = items[at + NEXT_IN_BUCKET]
          ) {
            if (items[at + CELL] !== cell) continue;
            if (aabbsOverlap(boxes, box, items, at)) found[count++] = at / ITEM_STRIDE | 0;
          }
        }
      }
    }
    return count;
  }

  /** Fibonacci hashing. */
  #bucketOf(cell: number): number {
    return Math.imul(cell, GOLDEN_PRIME) >>> this.#bucketShift;
  }

  #empty(at: number): void {
    clearAabb(this.boxes, at);
    this.boxes[at + CELL] = NONE;
  }
}

/** Cells' keys repeat after this many, so a wider query goes through its level's list. */
const CELLS_ACROSS = 1 << 13;

/** 13 bits of y, 13 of x, and 3 of depth. */
function cellKey(depth: number, x: number, y: number): number {
  return (y & CELLS_ACROSS - 1) << 16 | (x & CELLS_ACROSS - 1) << 3 | depth;
}
