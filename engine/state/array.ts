// Arrays and lists. A list's first word is its length, and the words past its last item are zero.
import { arrayFace } from "./array_face.ts";
import { Cells, readItems, writeItems } from "./cells.ts";
import type { Codec } from "./codec.ts";
import type { FieldType } from "./row.ts";
import { RowIterator } from "./row_iterator.ts";
import { PlaceView } from "./view.ts";

type ArrayType = Extract<FieldType, { kind: "array" | "list" }>;

/** The codec of an array or a list of `item`. */
export function arrayCodec<T>(type: ArrayType, item: Codec<T>): Codec<T[]> {
  const isList = type.kind === "list", header = isList ? 1 : 0;
  const most = isList ? type.capacity : type.length, bounds = { least: isList ? 0 : most, most };
  const size = header + most * item.size;
  return {
    size,
    read: (words, at) => readItems(item, words, at + header, isList ? words[at] : most),
    write(words, at, values) {
      const complaint = writeItems(item, words, at + header, values, bounds);
      if (complaint !== undefined || !isList) return complaint;
      words[at] = values.length;
      words.fill(0, at + header + words[at] * item.size, at + size);
    },
    view: (...place) => new ArrayView(place, type, item),
  };
}

const label = (index: number): string => `[${index}]`;

/** All that an array or a list does. An author holds its face, which `array_face.ts` makes. */
class ArrayView<T> extends PlaceView {
  readonly #type: ArrayType;
  readonly #cells: Cells<T>;
  readonly #face: object;
  readonly #idleIterators: RowIterator<T>[] = [];

  constructor(place: ConstructorParameters<typeof PlaceView>, type: ArrayType, item: Codec<T>) {
    super(...place);
    this.#type = type;
    this.#cells = new Cells(this, item, this.$at + (type.kind === "list" ? 1 : 0), label);
    this.#face = arrayFace(this, type.kind === "array");
  }

  override $lend(): object {
    this.$isStale = false;
    return this.#face;
  }

  /** How many items it has now. */
  get extent(): number {
    return this.#type.kind === "list" ? this.$words[this.$at] : this.#type.length;
  }

  at(index: number): T | undefined {
    return index >= 0 && index < this.extent ? this.#cells.get(index) : undefined;
  }

  put(index: number, value: T): void {
    if (index < this.extent) return this.#cells.set(index, value);
    const remedy = this.#type.kind === "list" ? " Add one with push." : "";
    throw new RangeError(`${this.$name} has ${this.extent} items, so no [${index}].${remedy}`);
  }

  iterator(): Iterator<T> {
    const iterator = this.#idleIterators.pop() ?? new RowIterator(this, this.#idleIterators);
    iterator.done = false;
    return iterator;
  }

  /** The items from `start` up to `end`, as data that no later write changes. */
  copy(start: number, end: number): T[] {
    const values: T[] = [];
    for (let i = start; i < end; i++) values.push(this.#cells.copy(i));
    return values;
  }

  toJSON(): T[] {
    return this.copy(0, this.extent);
  }

  fill(value: T, start: number, end: number): void {
    this.#cells.repeat(this.#cells.draft([value], start), start, end);
  }

  /** Puts `values` in place of the `count` items at `start`. */
  replace(start: number, count: number, values: readonly T[]): void {
    if (values.length !== count) this.#checkLength(this.extent - count + values.length);
    const draft = this.#cells.draft(values, start);
    this.#resize(start, count, values.length);
    this.#cells.paste(draft, start, values.length);
  }

  /** Adds `values` at one end. A list that drops makes room for them at the other. */
  add(end: "front" | "back", values: readonly T[]): void {
    const type = this.#type, { length } = values, isFront = end === "front";
    const excess = type.kind === "list" && type.whenFull === "drop"
      ? Math.min(Math.max(this.extent + length - type.capacity, 0), this.extent)
      : 0;
    const kept = this.extent - excess;
    this.#checkLength(kept + length);
    const draft = this.#cells.draft(values, isFront ? 0 : kept);
    this.#resize(isFront ? kept : 0, excess, 0);
    this.#resize(isFront ? 0 : kept, 0, length);
    this.#cells.paste(draft, isFront ? 0 : kept, length);
  }

  /** Makes room for `added` items in place of the `removed` at `start`. */
  #resize(start: number, removed: number, added: number): void {
    if (added === removed) return;
    this.#cells.slide(start + added, start + removed, this.extent);
    this.$words[this.$at] += added - removed;
    this.$pages?.touch(this.$at, 1);
  }

  #checkLength(length: number): void {
    const type = this.#type;
    if (type.kind === "array") {
      throw new RangeError(
        `${this.$name} always has ${type.length} items. One that grows and shrinks is a field.list.`,
      );
    }
    if (length <= type.capacity) return;
    throw new RangeError(`${this.$name} holds at most ${type.capacity} items, not ${length}.`);
  }
}
