/** Rooms start their ticks at multiples of about this. Finer costs more wake-ups than it spreads. */
const SLOT_MS = 4;

/** Something that has work to do at a time of its own choosing. */
export interface Timed {
  readonly wakeAtMs: number;
  update(nowMs: number): void;
}

/** Wakes a thread's rooms by one timer, at absolute times, so that no error adds up. */
export class Ticker {
  readonly #items = new Set<Timed>();
  #timer: ReturnType<typeof setTimeout> | undefined;

  add(item: Timed): void {
    this.#items.add(item);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(this.#run, 0);
  }

  delete(item: Timed): void {
    this.#items.delete(item);
  }

  clear(): void {
    this.#items.clear();
    clearTimeout(this.#timer);
  }

  /** How long ago the earliest item should have been woken. */
  overdueMs(nowMs: number): number {
    return Math.max(nowMs - this.#nextMs(), 0);
  }

  readonly #run = (): void => {
    const startMs = performance.now();
    for (const item of this.#items) if (item.wakeAtMs <= startMs) item.update(performance.now());
    if (this.#items.size === 0) return;
    // A timer counts whole milliseconds, and one that fired early would have to be set again.
    const waitMs = Math.ceil(this.#nextMs() - performance.now());
    this.#timer = setTimeout(this.#run, Math.max(waitMs, 0));
  };

  #nextMs(): number {
    let nextMs = Infinity;
    for (const item of this.#items) nextMs = Math.min(nextMs, item.wakeAtMs);
    return nextMs;
  }
}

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
