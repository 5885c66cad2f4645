/** Keys that a table remembers. The one that has been quiet longest is forgotten first. */
const MAX_KEYS = 50_000;

/** Holds a map or a set to `maxSize`, at the cost of what was put in first. */
export function forgetOldest<K>(table: Map<K, unknown> | Set<K>, maxSize: number): void {
  while (table.size > maxSize) table.delete(table.keys().next().value!);
}

/** A table that strangers fill, and so holds only what was used most recently. */
export class Recent<V> {
  readonly #values = new Map<string, V>();

  /** The value for `key`, which `make` gives if there is none. */
  use(key: string, make: () => V): V {
    const values = this.#values, value = values.get(key) ?? make();
    values.delete(key);
    values.set(key, value);
    forgetOldest(values, MAX_KEYS);
    return value;
  }
}
