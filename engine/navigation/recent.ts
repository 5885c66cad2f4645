/** Keeps the values that were last asked for. Each must follow from its key, so none can be stale. */
export class Recent<V> {
  readonly #capacity: number;
  readonly #values = new Map<string, V>();

  constructor(capacity: number) {
    this.#capacity = capacity;
  }

  /** A value is kept only once it is whole, since a step may be cut off anywhere. */
  get(key: string, make: () => V): V {
    const values = this.#values, value = values.get(key) ?? make();
    values.delete(key);
    if (values.size >= this.#capacity) values.delete(values.keys().next().value!);
    values.set(key, value);
    return value;
  }
}
