// A grid's cells lie row by row.
import { Cells, readItems, writeItems } from "./cells.ts";
import { checkSource, type Codec, refuse, store } from "./codec.ts";
import { expose, PlaceView, viewOf } from "./view.ts";

/** Cells by column `x` and row `y`, each counted from 0. */
export interface Grid<T> {
  /** How many columns it has. */
  readonly width: number;
  /** How many rows it has. */
  readonly height: number;
  /** A frozen copy of every cell, as `rows[y][x]`. Assign to it to load a whole map. */
  rows: readonly (readonly T[])[];
  /** A cell, or `undefined` outside the grid. Throws unless `x` and `y` are whole numbers. */
  get(x: number, y: number): T | undefined;
  /** Copies `value` into a cell. Throws outside the grid. */
  set(x: number, y: number, value: T): void;
  /** Copies `value` into every cell, or into those of `area` that are inside the grid. */
  fill(value: T, area?: { x: number; y: number; width: number; height: number }): void;
}

type Size = Pick<Grid<unknown>, "width" | "height">;

/** The codec of the grid called `name`. */
export function gridCodec<T>(
  { width, height }: Size,
  item: Codec<T>,
  name: string,
): Codec<Grid<T>> {
  const rows = runOf(height, runOf(width, item)), parts = { width, height, item, rows };
  return {
    size: rows.size,
    // A copy has `get` too, so it is a view of words of its own.
    read: (words, at) => new GridView([words.slice(at, at + rows.size), 0, name, undefined], parts),
    write: (words, at, value) =>
      checkSource(value, "a grid") ?? rows.write(words, at, value.rows as T[][]),
    view: (...place) => new GridView(place, parts),
  };
}

/** An array that is only ever copied, never viewed. */
function runOf<T>(length: number, item: Codec<T>): Codec<readonly T[]> {
  const bounds = { least: length, most: length };
  return {
    size: length * item.size,
    read: (words, at) => readItems(item, words, at, length),
    write: (words, at, values) => writeItems(item, words, at, values, bounds),
  };
}

/** Frozen throughout, so that a write such as `grid.rows[y][x].hp = 0` throws and is not lost. */
function frozen<T>(value: T): T {
  if (typeof value !== "object" || viewOf(value)) return value;
  for (const part of Array.isArray(value) ? value : Object.values(value!)) frozen(part);
  return Object.freeze(value);
}

interface Parts<T> extends Size {
  readonly item: Codec<T>;
  readonly rows: Codec<Grid<T>["rows"]>;
}

class GridView<T> extends PlaceView implements Grid<T> {
  declare readonly width: number;
  declare readonly height: number;
  declare rows: Grid<T>["rows"];
  readonly #parts: Parts<T>;
  readonly #cells: Cells<T>;

  static readonly #rows: PropertyDescriptor & ThisType<GridView<unknown>> = {
    get() {
      return frozen(this.#parts.rows.read(this.$words, this.$at));
    },
    set(rows) {
      const codec = gridCodec(this, this.#parts.item, this.$name);
      const complaint = store(codec, this, this.$at, { rows } as Grid<unknown>, undefined);
      if (complaint !== undefined) refuse(this, "rows", complaint);
      for (const view of this.$views) view?.$outdate();
    },
  };

  constructor(place: ConstructorParameters<typeof PlaceView>, parts: Parts<T>) {
    super(...place);
    const { width, height, item } = this.#parts = parts;
    const label = (cell: number): string => `[${Math.floor(cell / width)}][${cell % width}]`;
    this.#cells = new Cells(this, item, this.$at, label);
    expose(this, { width: { value: width }, height: { value: height }, rows: GridView.#rows });
    Object.preventExtensions(this);
  }

  get(x: number, y: number): T | undefined {
    return this.#has(x, y) ? this.#cells.get(y * this.width + x) : undefined;
  }

  set(x: number, y: number, value: T): void {
    if (this.#has(x, y)) return this.#cells.set(y * this.width + x, value);
    const { $name, width, height } = this;
    throw new RangeError(`${$name} is ${width} by ${height}, so it has no cell (${x}, ${y}).`);
  }

  fill(value: T, area = { x: 0, y: 0, width: this.width, height: this.height }): void {
    const { x, y, width, height } = area;
    if (![x, y, width, height].every(Number.isInteger)) {
      throw new RangeError(
        `${this.$name} fills an area of whole numbers, not ` +
          `{ x: ${x}, y: ${y}, width: ${width}, height: ${height} }.`,
      );
    }
    const left = Math.max(x, 0), right = Math.min(x + width, this.width), top = Math.max(y, 0);
    const draft = this.#cells.draft([value], top * this.width + left);
    for (let row = top; row < Math.min(y + height, this.height); row++) {
      this.#cells.repeat(draft, row * this.width + left, row * this.width + right);
    }
  }

  toJSON(): object {
    return { ...this };
  }

  override $copy(): object {
    return gridCodec(this, this.#parts.item, this.$name).read(this.$words, this.$at);
  }

  #has(x: number, y: number): boolean {
    if (Number.isInteger(x) && Number.isInteger(y)) {
      return x >= 0 && x < this.width && y >= 0 && y < this.height;
    }
    throw new RangeError(`${this.$name} counts its cells in whole numbers, not (${x}, ${y}).`);
  }
}
