/** Holds a map or a set to `maxSize`, at the cost of what was put in first. */
export function forgetOldest<K>(table: Map<K, unknown> | Set<K>, maxSize: number): void {
  while (table.size > maxSize) table.delete(table.keys().next().value!);
}

/** A table that holds only what was used most recently. */
export class Recent<V> {
  readonly #capacity: number;
  readonly #values = new Map<string, V>();

  constructor(capacity: number) {
    this.#capacity = capacity;
  }

  /**
   * The value for `key`, which `make` gives if there is none. It is kept only once it is whole,
   * since a step may be cut off anywhere.
   */
  use(key: string, make: () => V): V {
    const values = this.#values, value = values.get(key) ?? make();
    values.delete(key);
    values.set(key, value);
    forgetOldest(values, this.#capacity);
    return value;
  }
}
