import { checkSource, type Codec, type Complaint, copyWords, draftOf, store } from "./codec.ts";
import type { PlaceView } from "./view.ts";

/** Equal items, one after another, by index: what an array, a list and a grid are made of. */
export class Cells<T> {
  readonly #owner: PlaceView;
  readonly #item: Codec<T>;
  readonly #first: number;
  readonly #label: (index: number) => string;

  /** The first item is at `first` in the block. `label` gives what follows the owner's name. */
  constructor(owner: PlaceView, item: Codec<T>, first: number, label: (index: number) => string) {
    this.#owner = owner;
    this.#item = item;
    this.#first = first;
    this.#label = label;
  }

  /** An item's value, or a view of it if it is an object. */
  get(index: number): T {
    const owner = this.#owner, item = this.#item, at = this.#first + index * item.size;
    if (!item.view) return item.read(owner.$words, at);
    owner.$views[index] ??= item.view(owner.$words, at, this.#nameOf(index), owner.$pages);
    return owner.$views[index].$lend() as T;
  }

  /** An item's value as data that no later write changes. */
  copy(index: number): T {
    return this.#item.read(this.#owner.$words, this.#first + index * this.#item.size);
  }

  set(index: number, value: T): void {
    const owner = this.#owner, item = this.#item, at = this.#first + index * item.size;
    const complaint = store(item, owner, at, value, owner.$views[index]);
    if (complaint !== undefined) throw new RangeError(this.#nameOf(index) + complaint);
  }

  /** Checks `values`, which are meant for `index` and on, and gives their words for `paste`. */
  draft(values: ArrayLike<T>, index: number): Int32Array {
    const item = this.#item, draft = draftOf(values.length * item.size);
    for (let i = 0; i < values.length; i++) {
      const complaint = item.write(draft, i * item.size, values[i]);
      if (complaint !== undefined) throw new RangeError(this.#nameOf(index + i) + complaint);
    }
    return draft;
  }

  /** Writes the first `count` items of a draft at `index`. */
  paste(draft: Int32Array, index: number, count: number): void {
    const { size } = this.#item;
    copyWords(draft, count * size, this.#owner.$words, this.#first + index * size);
    this.#changed(index, index + count);
  }

  /** Writes the first item of a draft from `start` up to `end`. */
  repeat(draft: Int32Array, start: number, end: number): void {
    const { size } = this.#item, words = this.#owner.$words;
    for (let i = start; i < end; i++) copyWords(draft, size, words, this.#first + i * size);
    this.#changed(start, end);
  }

  /** Moves the items from `start` up to `end` to `target`, and zeroes those that it leaves behind. */
  slide(target: number, start: number, end: number): void {
    if (target === start) return;
    const { size } = this.#item, words = this.#owner.$words, first = this.#first;
    const newEnd = target + end - start;
    words.copyWithin(first + target * size, first + start * size, first + end * size);
    words.fill(0, first + newEnd * size, first + end * size);
    this.#changed(Math.min(target, start), Math.max(newEnd, end));
  }

  #changed(start: number, end: number): void {
    if (start >= end) return;
    const { $views, $pages } = this.#owner, { size } = this.#item;
    $pages?.touch(this.#first + start * size, (end - start) * size);
    for (let i = start; i < end && i < $views.length; i++) $views[i]?.$outdate();
  }

  #nameOf(index: number): string {
    return this.#owner.$name + this.#label(index);
  }
}

/** Writes an array of `least` to `most` items at `words[at]`. */
export function writeItems<T>(
  item: Codec<T>,
  words: Int32Array,
  at: number,
  values: ArrayLike<T>,
  { least, most }: { readonly least: number; readonly most: number },
): Complaint {
  const unfit = checkSource(values, "an array");
  if (unfit !== undefined) return unfit;
  const { length } = values;
  if (!Number.isInteger(length)) return " holds an array, not an object with no length.";
  if (length < least || length > most) {
    return ` holds ${least < most ? "at most " : ""}${most} items, not ${length}.`;
  }
  for (let i = 0; i < length; i++) {
    const complaint = item.write(words, at + i * item.size, values[i]);
    if (complaint !== undefined) return `[${i}]${complaint}`;
  }
}

/** The `count` items at `words[at]`, as plain data. */
export function readItems<T>(item: Codec<T>, words: Int32Array, at: number, count: number): T[] {
  const values: T[] = [];
  for (let i = 0; i < count; i++) values.push(item.read(words, at + i * item.size));
  return values;
}
