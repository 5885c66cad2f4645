/** Rooms start their ticks at multiples of about this. Finer costs more wake-ups than it spreads. */
const SLOT_MS = 4;

/**
 * Spreads rooms over the tick. If all of them sent at once, the replies would overflow the sockets
 * while the thread was still sending.
 */
export class Phases {
  readonly #tickMs: number;
  /** How many rooms each slot has. */
  readonly #rooms: number[];

  constructor(tickMs: number) {
    this.#tickMs = tickMs;
    this.#rooms = Array(Math.floor(tickMs / SLOT_MS)).fill(0);
  }

  /** Takes the emptiest slot, and gives the last time at which it came round. */
  take(nowMs: number): { readonly startMs: number; release(): void } {
    const rooms = this.#rooms, slot = rooms.indexOf(Math.min(...rooms));
    const phaseMs = slot * this.#tickMs / rooms.length;
    rooms[slot]++;
    return {
      startMs: Math.floor((nowMs - phaseMs) / this.#tickMs) * this.#tickMs + phaseMs,
      release: () => void rooms[slot]--,
    };
  }
}
