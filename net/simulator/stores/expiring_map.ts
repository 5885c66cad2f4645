/** Values by name, each of which may be given a time to live, as Redis's keys are. */
export class ExpiringMap<T> {
  readonly #items = new Map<string, { readonly value: T; readonly endMs: number }>();
  readonly #now: () => number;

  constructor(now: () => number) {
    this.#now = now;
  }

  get(name: string): T | undefined {
    const item = this.#items.get(name);
    if (item && item.endMs >= this.#now()) return item.value;
    this.#items.delete(name);
  }

  set(name: string, value: T, liveMs = Infinity): void {
    this.#items.set(name, { value, endMs: this.#now() + liveMs });
  }

  delete(name: string): void {
    this.#items.delete(name);
  }

  /** Takes what `other` holds, with a `copy` of each value, in place of its own. */
  load(other: ExpiringMap<T>, copy: (value: T) => T = (value) => value): void {
    this.#items.clear();
    for (const [name, it] of other.#items) this.#items.set(name, { ...it, value: copy(it.value) });
  }

  *[Symbol.iterator](): Generator<[string, T], void> {
    for (const name of this.#items.keys()) {
      const value = this.get(name);
      if (value !== undefined) yield [name, value];
    }
  }
}
