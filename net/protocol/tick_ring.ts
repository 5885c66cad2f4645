import { invariant, invariants } from "../../engine/state/invariant.ts";

/** Values for the most recent ticks. A slot remembers its tick, so an old one never reads as new. */
export class TickRing<T> {
  /** How many consecutive ticks it holds: a power of two. */
  readonly capacity: number;
  readonly #ticks: Int32Array;
  readonly #values: (T | undefined)[];

  /** Holds at least `ticks` ticks. */
  constructor(ticks: number) {
    if (invariants.enabled) invariant(ticks >= 0 && ticks <= 2 ** 30, "a ring's size is bounded");
    const lastSlot = Math.max(Math.ceil(ticks), 2) - 1;
    this.capacity = 1 << (32 - Math.clz32(lastSlot));
    this.#ticks = new Int32Array(this.capacity).fill(-1);
    this.#values = new Array(this.capacity).fill(undefined);
  }

  /** The value for `tick`; `undefined` if it never had one, or a later tick has taken its slot. */
  get(tick: number): T | undefined {
    if (invariants.enabled) invariant(Number.isInteger(tick), "ticks are whole");
    const slot = tick & (this.capacity - 1);
    return this.#ticks[slot] === tick ? this.#values[slot] : undefined;
  }

  /** Stores `value`, unless a later tick has taken its slot. */
  set(tick: number, value: T): void {
    const slot = this.#slotToWrite(tick);
    if (this.#ticks[slot] > tick) return;
    this.#ticks[slot] = tick;
    this.#values[slot] = value;
  }

  /** Gives `tick` its slot, and returns the value that was left there, to be filled again. */
  recycle(tick: number, create: () => T): T {
    const slot = this.#slotToWrite(tick);
    this.#ticks[slot] = tick;
    return this.#values[slot] ??= create();
  }

  #slotToWrite(tick: number): number {
    // Any other number would be stored as some other tick, and its value read as that tick's.
    if (invariants.enabled) invariant(tick === (tick | 0), "a stored tick is a 32-bit integer");
    return tick & (this.capacity - 1);
  }
}
