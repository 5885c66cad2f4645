/** Values for the most recent ticks. An entry remembers its tick, so an old one never reads as new. */
export class TickRing<T> {
  /** How many consecutive ticks it holds: a power of two. */
  readonly capacity: number;
  readonly #ticks: Int32Array;
  readonly #values: (T | undefined)[];

  /** Holds at least `ticks` ticks. */
  constructor(ticks: number) {
    this.capacity = 1 << 32 - Math.clz32(Math.max(Math.ceil(ticks), 2) - 1);
    this.#ticks = new Int32Array(this.capacity).fill(-1);
    this.#values = new Array(this.capacity).fill(undefined);
  }

  get(tick: number): T | undefined {
    const slot = tick & this.capacity - 1;
    return this.#ticks[slot] === tick ? this.#values[slot] : undefined;
  }

  /** Stores `value`, unless a later tick has taken its slot. */
  set(tick: number, value: T): void {
    const slot = tick & this.capacity - 1;
    if (this.#ticks[slot] > tick) return;
    this.#ticks[slot] = tick;
    this.#values[slot] = value;
  }

  /** Gives `tick` its slot, and returns the value that was left there, to be filled again. */
  recycle(tick: number, create: () => T): T {
    const slot = tick & this.capacity - 1;
    this.#ticks[slot] = tick;
    return this.#values[slot] ??= create();
  }
}
