import type { Clock } from "../clock.ts";

/** A timer that fires later than this was held up, and datagrams have queued up meanwhile. */
const HELD_UP_MS = 8;

/** Something that has work to do at a time of its own choosing. */
export interface Timed {
  readonly wakeAtMs: number;
}

/** Wakes a thread's rooms by one timer, at absolute times, so that no error adds up. */
export class Ticker<T extends Timed> {
  readonly #items = new Set<T>();
  readonly #clock: Clock;
  readonly #wake: (due: T[], nowMs: number) => void;
  #cancel: (() => void) | undefined;
  /** When the timer should fire; `Infinity` if there is none. */
  #setForMs = Infinity;
  #hasYielded = false;

  constructor(clock: Clock, wake: (due: T[], nowMs: number) => void) {
    this.#clock = clock;
    this.#wake = wake;
  }

  add(item: T): void {
    this.#items.add(item);
    if (item.wakeAtMs < this.#setForMs) this.#set(item.wakeAtMs);
  }

  delete(item: T): void {
    this.#items.delete(item);
  }

  clear(): void {
    this.#items.clear();
    this.#set(Infinity);
  }

  /** How long ago the earliest item should have been woken. */
  overdueMs(nowMs: number): number {
    return Math.max(nowMs - this.#nextMs(), 0);
  }

  readonly #fire = (): void => {
    const nowMs = this.#clock.now();
    // Otherwise the ticks that are owed would be sealed without inputs that came in good time.
    this.#hasYielded = !this.#hasYielded && nowMs - this.#setForMs > HELD_UP_MS;
    if (this.#hasYielded) return this.#set(nowMs);
    const due: T[] = [];
    for (const item of this.#items) if (item.wakeAtMs <= nowMs) due.push(item);
    this.#wake(due, nowMs);
    this.#set(this.#nextMs());
  };

  #set(atMs: number): void {
    const nowMs = this.#clock.now();
    this.#cancel?.();
    this.#setForMs = Math.max(atMs, nowMs);
    // A timer counts whole milliseconds, and one that fired early would have to be set again.
    const waitMs = Math.ceil(this.#setForMs - nowMs);
    this.#cancel = atMs < Infinity ? this.#clock.after(waitMs, this.#fire) : undefined;
  }

  #nextMs(): number {
    let nextMs = Infinity;
    for (const item of this.#items) nextMs = Math.min(nextMs, item.wakeAtMs);
    return nextMs;
  }
}
