import { GOLDEN_PRIME } from "../../math/golden.ts";
import * as tables from "../storage/tables.ts";
import { AABB, clearAabb } from "./aabb.ts";
import type { Path } from "./path.ts";

// V8 reads an import anew at each use, but folds a module's own constant into the code.
const { NONE } = tables, ROW_HASH = GOLDEN_PRIME | 0;

const { LEFT, BOTTOM, RIGHT, TOP } = AABB;
/** After an item's box: its `rowKey`, and its links in its bucket and in its level. */
const ROW = 4, NEXT_IN_BUCKET = 5, NEXT_IN_LEVEL = 6, PREVIOUS_IN_LEVEL = 7;
const ITEM_SHIFT = 3, ITEM_STRIDE = 1 << ITEM_SHIFT;
/**
 * A level's first item and how many it has. Then, since it was last empty, the greatest width and
 * height that it has held, and its lowest and highest rows.
 */
const HEAD = 0, COUNT = 1, WIDTH = 2, HEIGHT = 3, LOWEST = 4, HIGHEST = 5, LEVEL_STRIDE = 6;
/** The low bits of a `rowKey`. No level is this deep, so it is also the key of an absent item. */
const DEPTH = 15, ABSENT = DEPTH;
/** The finest rows are 2^15 tall, half a metre, and each level's are four times the last's. */
const FINEST_SHIFT = 15;
/** The width and height of a short path sum to under 2 m. */
const SHORT_PATH = 2 << 16;

const bounds = new Int32Array(AABB.STRIDE);

/**
 * A hierarchical hash grid (Ericson, Real-Time Collision Detection, 7.2), which finds the boxes
 * that overlap a box or lie along a path. Each lies in one cell, that of its lower left corner, in
 * the finest level whose rows are as tall as it is large. So moving a box costs the same at any size.
 *
 * Only rows are hashed. The cells of one take successive bits of a sparse bitmap, which says where
 * there may be items, so 32 empty cells are passed in one read. That makes columns cheap, and a cell
 * is half as wide as it is tall. A cell's bucket is the low bits of its place in the bitmap.
 */
export class Grid {
  /** Each item's box, at `Grid.boxOf(item)`. An absent item's overlaps nothing. */
  readonly boxes: Int32Array;
  /** The items that the last query found, in no particular order. */
  readonly found: Int32Array;
  readonly #near: Int32Array;
  readonly #buckets: Int32Array;
  readonly #occupied: Int32Array;
  readonly #hashShift: number;
  readonly #levels = new Int32Array(DEPTH * LEVEL_STRIDE);
  /** A bit for each level that has items. */
  #depths = 0;

  constructor(capacity: number) {
    this.boxes = new Int32Array(capacity * ITEM_STRIDE);
    this.found = new Int32Array(capacity);
    this.#near = new Int32Array(capacity);
    // For each item, 4 buckets and 128 bits or more.
    this.#hashShift = Math.clz32(Math.max(capacity, 128) - 1) - 7;
    this.#occupied = new Int32Array(1 << 32 - this.#hashShift - 5);
    this.#buckets = new Int32Array(this.#occupied.length).fill(NONE);
    for (let item = 0; item < capacity; item++) this.#empty(item * ITEM_STRIDE);
  }

  /** The address of an item's box. */
  static boxOf(item: number): number {
    return (item & 0xffff) * ITEM_STRIDE;
  }

  /** Adds an item, or moves it. */
  put(item: number, left: number, bottom: number, right: number, top: number): void {
    const items = this.boxes, levels = this.#levels, at = item * ITEM_STRIDE;
    const size = Math.max(right - left, top - bottom);
    // The least depth at which size < 2^(FINEST_SHIFT + 2 depth).
    const depth = Math.max(33 - Math.clz32(size) - FINEST_SHIFT >> 1, 0);
    const shift = FINEST_SHIFT + 2 * depth, level = depth * LEVEL_STRIDE, y = bottom >> shift;
    const row = rowKey(depth, y), oldRow = items[at + ROW];
    if (row !== oldRow || left >> shift - 1 !== items[at + LEFT] >> shift - 1) {
      if (oldRow !== ABSENT) this.#leaveBucket(at);
      if ((oldRow & DEPTH) !== depth) {
        if (oldRow !== ABSENT) this.#leaveLevel(at);
        this.#joinLevel(at, depth, y);
      }
      const bit = this.#bitOf(row, left >> shift - 1), bucket = bit & this.#buckets.length - 1;
      items[at + ROW] = row;
      items[at + NEXT_IN_BUCKET] = this.#buckets[bucket];
      this.#buckets[bucket] = at;
      this.#occupied[bit >> 5] |= 1 << bit;
      if (y < levels[level + LOWEST]) levels[level + LOWEST] = y;
      if (y > levels[level + HIGHEST]) levels[level + HIGHEST] = y;
    }
    items[at + LEFT] = left;
    items[at + BOTTOM] = bottom;
    items[at + RIGHT] = right;
    items[at + TOP] = top;
    if (right - left > levels[level + WIDTH]) levels[level + WIDTH] = right - left;
    if (top - bottom > levels[level + HEIGHT]) levels[level + HEIGHT] = top - bottom;
  }

  /** Takes an item out, if it is in. */
  remove(item: number): void {
    const at = item * ITEM_STRIDE;
    if (this.boxes[at + ROW] === ABSENT) return;
    this.#leaveBucket(at);
    this.#leaveLevel(at);
    this.#empty(at);
  }

  /** Fills `found` with the items that overlap a box, and returns how many. */
  query(boxes: Int32Array, box: number, found = this.found): number {
    const levels = this.#levels, items = this.boxes, buckets = this.#buckets;
    // There are as many buckets as words of the bitmap.
    const occupied = this.#occupied, wrap = occupied.length - 1;
    const left = boxes[box + LEFT], bottom = boxes[box + BOTTOM];
    const right = boxes[box + RIGHT], top = boxes[box + TOP];
    let count = 0;
    for (let depths = this.#depths; depths !== 0; depths &= depths - 1) {
      const depth = lowestBit(depths), level = depth * LEVEL_STRIDE;
      const shift = FINEST_SHIFT + 2 * depth, first = left - levels[level + WIDTH] >> shift - 1;
      const low = Math.max(bottom - levels[level + HEIGHT] >> shift, levels[level + LOWEST]);
      const high = Math.min(top >> shift, levels[level + HIGHEST]);
      const columns = (right >> shift - 1) - first, words = (columns >> 5) + 2;
      // A row that wraps round the buckets would find its items twice.
      if (columns >= wrap || (high - low + 1) * words >= levels[level + COUNT]) {
        for (let at = levels[level + HEAD]; at !== NONE; at = items[at + NEXT_IN_LEVEL]) {
          // Negative if they are apart. Writing the item anyway saves a branch.
          const apart = items[at + RIGHT] - left | right - items[at + LEFT] |
            items[at + TOP] - bottom | top - items[at + BOTTOM];
          found[count] = at >> ITEM_SHIFT;
          count += ~apart >>> 31;
        }
        continue;
      }
      for (let y = low; y <= high; y++) {
        const row = rowKey(depth, y), from = this.#bitOf(row, first), to = from + columns;
        for (let word = from >> 5, mask = -1 << from; word <= to >> 5; word++, mask = -1) {
          if (word === to >> 5) mask &= ~(-2 << to);
          for (let bits = occupied[word & wrap] & mask; bits !== 0; bits &= bits - 1) {
            const bucket = (word << 5 | lowestBit(bits)) & wrap;
            for (let at = buckets[bucket]; at !== NONE; at = items[at + NEXT_IN_BUCKET]) {
              if (items[at + ROW] !== row) continue;
              const apart = items[at + RIGHT] - left | right - items[at + LEFT] |
                items[at + TOP] - bottom | top - items[at + BOTTOM];
              found[count] = at >> ITEM_SHIFT;
              count += ~apart >>> 31;
            }
          }
        }
      }
    }
    return count;
  }

  /**
   * Shows a path each item whose box it crosses, once. Large items come first, and those of one
   * size roughly from near to far, so a path that is shortened at a hit sees little beyond it.
   * It does not use `found`, and the path may make queries as it goes.
   */
  walk(path: Path): void {
    if (path.right - path.left + path.top - path.bottom < SHORT_PATH) return this.#walkBounds(path);
    const levels = this.#levels, items = this.boxes;
    for (let depths = this.#depths; depths !== 0;) {
      const depth = 31 - Math.clz32(depths), level = depth * LEVEL_STRIDE;
      const shift = FINEST_SHIFT + 2 * depth, height = levels[level + HEIGHT];
      depths ^= 1 << depth;
      const low = Math.max(path.bottom - height >> shift, levels[level + LOWEST]);
      const high = Math.min(path.top >> shift, levels[level + HIGHEST]);
      if (high - low + 3 >= levels[level + COUNT]) {
        for (let at = levels[level + HEAD]; at !== NONE; at = items[at + NEXT_IN_LEVEL]) {
          if (path.crosses(items, at)) path.visit(at >> ITEM_SHIFT);
        }
      } else if (low <= high) this.#walkRows(path, depth, low, high);
    }
  }

  /** A short path fills most of its bounds, which are quicker to search than it is to follow. */
  #walkBounds(path: Path): void {
    const near = this.#near;
    bounds[LEFT] = path.left;
    bounds[BOTTOM] = path.bottom;
    bounds[RIGHT] = path.right;
    bounds[TOP] = path.top;
    for (let i = this.query(bounds, 0, near) - 1; i >= 0; i--) {
      if (path.crosses(this.boxes, near[i] * ITEM_STRIDE)) path.visit(near[i]);
    }
  }

  /** Most rows are empty where a path crosses them, and this loop is all that those cost. */
  #walkRows(path: Path, depth: number, low: number, high: number): void {
    const occupied = this.#occupied, level = depth * LEVEL_STRIDE, shift = FINEST_SHIFT + 2 * depth;
    const width = this.#levels[level + WIDTH], height = this.#levels[level + HEIGHT];
    const step = path.dy >= 0 ? 1 : -1, perColumn = 1 / (1 << shift - 1);
    const slope = path.dx / (path.dy || 1) * perColumn, rowHeight = 2 / perColumn;
    // The columns in which an item of row y can meet the path are from `left` to `left + span`,
    // where left = leftAtZero + y × perRow.
    const across = slope * (rowHeight + height + 2 * path.halfHeight), perRow = slope * rowHeight;
    const leftAtZero = (path.x - path.halfWidth - width) * perColumn -
      slope * (path.y + path.halfHeight) + Math.min(across, 0);
    const span = Math.abs(across) + (width + 2 * path.halfWidth) * perColumn;
    let least = path.left - width >> shift - 1, most = path.right >> shift - 1;
    for (let y = step > 0 ? low : high; y >= low && y <= high; y += step) {
      const left = leftAtZero + y * perRow, right = left + span;
      if (left >= most + 1 || right < least) continue;
      const first = left > least ? least + (left - least | 0) : least;
      const last = right < most ? least + (right - least | 0) : most;
      const bit = this.#bitOf(rowKey(depth, y), first), columns = last - first;
      const next = occupied[(bit >> 5) + 1 & occupied.length - 1];
      const ahead = occupied[bit >> 5] >>> bit | next << 1 << ~bit;
      if (columns < 32 && ahead << ~columns === 0) continue;
      this.#walkCells(path, rowKey(depth, y), first, last);
      least = path.left - width >> shift - 1;
      most = path.right >> shift - 1;
      low = Math.max(low, path.bottom - height >> shift);
      high = Math.min(high, path.top >> shift);
    }
  }

  #walkCells(path: Path, row: number, first: number, last: number): void {
    const items = this.boxes, buckets = this.#buckets, occupied = this.#occupied;
    const shift = FINEST_SHIFT + 2 * (row & DEPTH) - 1, forward = path.dx >= 0;
    const width = this.#levels[(row & DEPTH) * LEVEL_STRIDE + WIDTH];
    while (first <= last) {
      const bit = this.#bitOf(row, forward ? first : last), word = occupied[bit >> 5];
      const ahead = forward ? word >> bit : word << ~bit;
      // How many cells are empty, up to the next item or the end of the word.
      const empty = forward
        ? ahead === 0 ? 31 - (bit & 31) : lowestBit(ahead)
        : ahead === 0
        ? bit & 31
        : Math.clz32(ahead);
      const column = forward ? first + empty : last - empty;
      if (column < first || column > last) return;
      let at = ahead === 0
        ? NONE
        : buckets[(forward ? bit + empty : bit - empty) & buckets.length - 1];
      for (; at !== NONE; at = items[at + NEXT_IN_BUCKET]) {
        if (items[at + ROW] !== row || items[at + LEFT] >> shift !== column) continue;
        if (path.crosses(items, at)) path.visit(at >> ITEM_SHIFT);
      }
      first = Math.max(forward ? column + 1 : first, path.left - width >> shift);
      last = Math.min(forward ? last : column - 1, path.right >> shift);
    }
  }

  /** A cell's place in the bitmap. Fibonacci hashing finds its row's. */
  #bitOf(row: number, column: number): number {
    return (Math.imul(row, ROW_HASH) >>> this.#hashShift) + column & -1 >>> this.#hashShift;
  }

  #bitOfItem(at: number): number {
    const row = this.boxes[at + ROW];
    return this.#bitOf(row, this.boxes[at + LEFT] >> FINEST_SHIFT + 2 * (row & DEPTH) - 1);
  }

  #leaveBucket(at: number): void {
    const items = this.boxes, buckets = this.#buckets;
    const bit = this.#bitOfItem(at), bucket = bit & buckets.length - 1;
    let before = buckets[bucket];
    if (before === at) buckets[bucket] = items[at + NEXT_IN_BUCKET];
    else {
      while (items[before + NEXT_IN_BUCKET] !== at) before = items[before + NEXT_IN_BUCKET];
      items[before + NEXT_IN_BUCKET] = items[at + NEXT_IN_BUCKET];
    }
    for (let other = buckets[bucket]; other !== NONE; other = items[other + NEXT_IN_BUCKET]) {
      if (this.#bitOfItem(other) === bit) return;
    }
    this.#occupied[bit >> 5] &= ~(1 << bit);
  }

  #joinLevel(at: number, depth: number, y: number): void {
    const items = this.boxes, levels = this.#levels, level = depth * LEVEL_STRIDE;
    if (levels[level + COUNT]++ === 0) {
      this.#depths |= 1 << depth;
      levels[level + HEAD] = NONE;
      levels[level + WIDTH] = levels[level + HEIGHT] = 0;
      levels[level + LOWEST] = levels[level + HIGHEST] = y;
    }
    const head = items[at + NEXT_IN_LEVEL] = levels[level + HEAD];
    items[at + PREVIOUS_IN_LEVEL] = NONE;
    if (head !== NONE) items[head + PREVIOUS_IN_LEVEL] = at;
    levels[level + HEAD] = at;
  }

  #leaveLevel(at: number): void {
    const items = this.boxes, levels = this.#levels;
    const depth = items[at + ROW] & DEPTH, level = depth * LEVEL_STRIDE;
    const next = items[at + NEXT_IN_LEVEL], previous = items[at + PREVIOUS_IN_LEVEL];
    if (next !== NONE) items[next + PREVIOUS_IN_LEVEL] = previous;
    if (previous !== NONE) items[previous + NEXT_IN_LEVEL] = next;
    else levels[level + HEAD] = next;
    if (--levels[level + COUNT] === 0) this.#depths &= ~(1 << depth);
  }

  #empty(at: number): void {
    clearAabb(this.boxes, at);
    this.boxes[at + ROW] = ABSENT;
  }
}

function rowKey(depth: number, y: number): number {
  return y << 4 | depth;
}

function lowestBit(bits: number): number {
  return 31 - Math.clz32(bits & -bits);
}
