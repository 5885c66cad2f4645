/** Rows or items by index, with gaps. */
interface Indexed<R> {
  /** One more than the highest index that may hold something. */
  readonly extent: number;
  at(index: number): R | undefined;
  /** The first index from `index` on that holds something. A narrowed table is mostly such gaps. */
  skipGap?(index: number): number;
}

/** An iterator that is its own result and is reused, so that `for of` leaves no garbage. */
export class RowIterator<R> implements Iterator<R> {
  done = false;
  value: R | undefined = undefined;
  #next = 0;
  readonly #table: Indexed<R>;
  readonly #pool: RowIterator<R>[];

  constructor(table: Indexed<R>, pool: RowIterator<R>[]) {
    this.#table = table;
    this.#pool = pool;
  }

  next(): IteratorResult<R> {
    while (!this.done && this.#next < this.#table.extent) {
      this.value = this.#table.at(this.#next++);
      if (this.value !== undefined) return this as IteratorResult<R>;
      this.#next = this.#table.skipGap?.(this.#next) ?? this.#next;
    }
    return this.return();
  }

  return(): IteratorResult<R> {
    // Pooled twice, it would be lent to two loops at once.
    if (!this.done) this.#pool.push(this);
    this.done = true;
    this.value = undefined;
    this.#next = 0;
    return this as IteratorResult<R>;
  }
}
