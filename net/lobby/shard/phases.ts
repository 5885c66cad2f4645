/** Rooms start their ticks at multiples of about this. Finer costs more wake-ups than it spreads. */
const SLOT_MS = 4;

/**
 * Spreads rooms over the tick. If all of them sent at once, the replies would overflow the sockets
 * while the thread was still sending.
 */
export class Phases<T> {
  readonly #tickMs: number;
  /** The rooms in each slot. */
  readonly #slots: Set<T>[];

  constructor(tickMs: number) {
    this.#tickMs = tickMs;
    this.#slots = Array.from({ length: Math.floor(tickMs / SLOT_MS) }, () => new Set());
  }

  /** Has a room made for the emptiest slot, from the last time at which that came round. */
  place(nowMs: number, make: (startMs: number) => T): T {
    const sizes = this.#slots.map(({ size }) => size), slot = sizes.indexOf(Math.min(...sizes));
    const phaseMs = slot * this.#tickMs / sizes.length;
    const room = make(Math.floor((nowMs - phaseMs) / this.#tickMs) * this.#tickMs + phaseMs);
    this.#slots[slot].add(room);
    return room;
  }

  release(room: T): void {
    for (const slot of this.#slots) slot.delete(room);
  }
}
