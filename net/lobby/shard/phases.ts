/** Rooms start their ticks at multiples of about this. */
const SLOT_MS = 4;
/** About what the server itself spends on a tick of a room of eight, beside the game's time. */
const SERVING_MS = 0.2;

/**
 * Spreads rooms over the tick. If all of them sent at once, the replies would overflow the sockets
 * while the thread was still sending. But a wake-up finds the caches cold, and costs as much as a
 * room or two, so a slot is filled before the next is begun.
 */
export class Phases<T> {
  readonly #tickMs: number;
  readonly #gameMs: (room: T) => number;
  /** The rooms in each slot. */
  readonly #slots: Set<T>[];

  /** `gameMs` gives what a room's game takes in a tick. */
  constructor(tickMs: number, gameMs: (room: T) => number = () => 0) {
    this.#tickMs = tickMs;
    this.#gameMs = gameMs;
    this.#slots = Array.from({ length: Math.floor(tickMs / SLOT_MS) }, () => new Set());
  }

  /**
   * Has a room made for the first slot that has time, or else the least busy, from the last time at
   * which that came round.
   */
  place(nowMs: number, make: (startMs: number) => T): T {
    const busyMs = this.#slots.map((rooms) =>
      [...rooms].reduce((sum, room) => sum + SERVING_MS + this.#gameMs(room), 0)
    );
    const leastMs = Math.min(...busyMs);
    const slot = busyMs.findIndex((ms) => ms < SLOT_MS || ms === leastMs);
    const phaseMs = slot * this.#tickMs / busyMs.length;
    const room = make(Math.floor((nowMs - phaseMs) / this.#tickMs) * this.#tickMs + phaseMs);
    this.#slots[slot].add(room);
    return room;
  }

  release(room: T): void {
    for (const slot of this.#slots) slot.delete(room);
  }
}
