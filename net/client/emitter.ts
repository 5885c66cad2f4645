/** Listeners by name, each typed by `Events`. */
export class Emitter<Events> {
  readonly #listeners: { [K in keyof Events]?: ((event: Events[K]) => void)[] } = {};

  /** Adds a listener, and returns the function that removes it. */
  on<K extends keyof Events>(name: K, listener: (event: Events[K]) => void): () => void {
    // A new array each time, so that a listener may remove itself while it is being called.
    this.#listeners[name] = [...this.#listeners[name] ?? [], listener];
    return () => {
      this.#listeners[name] = this.#listeners[name]!.filter((other) => other !== listener);
    };
  }

  /** Whether anyone listens, for an event that costs something to make. */
  has(name: keyof Events): boolean {
    return (this.#listeners[name]?.length ?? 0) > 0;
  }

  emit<K extends keyof Events>(name: K, event: Events[K]): void {
    for (const listener of this.#listeners[name] ?? []) listener(event);
  }
}
