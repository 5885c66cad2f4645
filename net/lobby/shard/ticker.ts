import type { Clock } from "../clock.ts";

/** Something that has work to do at a time of its own choosing. */
export interface Timed {
  readonly wakeAtMs: number;
  update(nowMs: number): void;
}

/** Wakes a thread's rooms by one timer, at absolute times, so that no error adds up. */
export class Ticker {
  readonly #items = new Set<Timed>();
  readonly #clock: Clock;
  #cancel: (() => void) | undefined;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  add(item: Timed): void {
    this.#items.add(item);
    this.#cancel?.();
    this.#cancel = this.#clock.after(0, this.#run);
  }

  delete(item: Timed): void {
    this.#items.delete(item);
  }

  clear(): void {
    this.#items.clear();
    this.#cancel?.();
  }

  /** How long ago the earliest item should have been woken. */
  overdueMs(nowMs: number): number {
    return Math.max(nowMs - this.#nextMs(), 0);
  }

  readonly #run = (): void => {
    const clock = this.#clock, startMs = clock.now();
    for (const item of this.#items) if (item.wakeAtMs <= startMs) item.update(clock.now());
    if (this.#items.size === 0) return;
    // A timer counts whole milliseconds, and one that fired early would have to be set again.
    const waitMs = Math.ceil(this.#nextMs() - clock.now());
    this.#cancel = clock.after(Math.max(waitMs, 0), this.#run);
  };

  #nextMs(): number {
    let nextMs = Infinity;
    for (const item of this.#items) nextMs = Math.min(nextMs, item.wakeAtMs);
    return nextMs;
  }
}
