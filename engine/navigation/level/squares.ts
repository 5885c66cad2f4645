import type { Bounds } from "./polygon.ts";

/** A level cut into equal squares, numbered by rows. What lies outside counts to the nearest. */
export class Squares {
  readonly bounds: Bounds;
  /** Metres a side. */
  readonly size: number;
  readonly columns: number;
  readonly rows: number;
  readonly #perMetre: number;

  constructor(bounds: Bounds, size: number) {
    this.bounds = bounds;
    this.size = size;
    this.columns = Math.ceil((bounds.maxX - bounds.minX) / size);
    this.rows = Math.ceil((bounds.maxY - bounds.minY) / size);
    this.#perMetre = 1 / size;
  }

  get count(): number {
    return this.columns * this.rows;
  }

  columnOf(x: number): number {
    return Math.max(0, Math.min(this.columns - 1, (x - this.bounds.minX) * this.#perMetre | 0));
  }

  rowOf(y: number): number {
    return Math.max(0, Math.min(this.rows - 1, (y - this.bounds.minY) * this.#perMetre | 0));
  }

  at(x: number, y: number): number {
    return this.rowOf(y) * this.columns + this.columnOf(x);
  }

  isOnBorder(x: number, y: number): boolean {
    const column = (x - this.bounds.minX) * this.#perMetre,
      row = (y - this.bounds.minY) * this.#perMetre;
    return column === Math.floor(column) || row === Math.floor(row);
  }

  boundsOf(square: number): Bounds {
    const minX = this.bounds.minX + square % this.columns * this.size;
    const minY = this.bounds.minY + Math.floor(square / this.columns) * this.size;
    return { minX, minY, maxX: minX + this.size, maxY: minY + this.size };
  }

  /** Visits each square that comes within `margin` of a rectangle. */
  visit({ minX, minY, maxX, maxY }: Bounds, margin: number, visit: (square: number) => void): void {
    const left = this.columnOf(minX - margin), right = this.columnOf(maxX + margin);
    for (let row = this.rowOf(minY - margin), top = this.rowOf(maxY + margin); row <= top; row++) {
      for (let column = left; column <= right; column++) visit(row * this.columns + column);
    }
  }

  /** Lists for each square the indices of the rectangles that come within `margin` of it. */
  index(items: readonly Bounds[], margin = 0): Lists {
    const pairs: number[] = [];
    let item = 0;
    const add = (square: number): void => void pairs.push(square, item);
    for (; item < items.length; item++) this.visit(items[item], margin, add);
    return new Lists(this.count, pairs);
  }
}

/** Many lists of integers, end to end. List `i` runs from `starts[i]` up to `starts[i + 1]`. */
export class Lists {
  readonly starts: Int32Array;
  readonly items: Int32Array;

  /** `pairs` is a list, an item of it, a list, an item of it, and so on. */
  constructor(count: number, pairs: readonly number[]) {
    const starts = this.starts = new Int32Array(count + 2);
    const items = this.items = new Int32Array(pairs.length / 2);
    for (let at = 0; at < pairs.length; at += 2) starts[pairs[at] + 2]++;
    for (let i = 2; i < starts.length; i++) starts[i] += starts[i - 1];
    for (let at = 0; at < pairs.length; at += 2) items[starts[pairs[at] + 1]++] = pairs[at + 1];
  }
}
