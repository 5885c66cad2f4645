/** A binary heap of integers, least key first. It grows as needed, and never shrinks. */
export class Heap {
  size = 0;
  #keys = new Float64Array(256);
  #items = new Int32Array(256);

  /** Infinity if it is empty. */
  get leastKey(): number {
    return this.size > 0 ? this.#keys[0] : Infinity;
  }

  /** Its key is `given[item]`, which spares V8 the boxing of a double. */
  push(item: number, given: Float64Array): void {
    if (this.size === this.#keys.length) this.#grow();
    const keys = this.#keys, items = this.#items, key = given[item];
    let at = this.size++;
    for (let parent = at - 1 >> 1; at > 0 && keys[parent] > key; parent = at - 1 >> 1) {
      keys[at] = keys[parent];
      items[at] = items[parent];
      at = parent;
    }
    keys[at] = key;
    items[at] = item;
  }

  pop(): number {
    const keys = this.#keys, items = this.#items, least = items[0], size = --this.size;
    const key = keys[size];
    let at = 0;
    for (let child = 1; child < size; child = 2 * at + 1) {
      if (child + 1 < size && keys[child + 1] < keys[child]) child++;
      if (keys[child] >= key) break;
      keys[at] = keys[child];
      items[at] = items[child];
      at = child;
    }
    keys[at] = key;
    items[at] = items[size];
    return least;
  }

  #grow(): void {
    const keys = new Float64Array(2 * this.size), items = new Int32Array(2 * this.size);
    keys.set(this.#keys);
    items.set(this.#items);
    this.#items = items;
    this.#keys = keys;
  }
}
