import type { Clock } from "../lobby/clock.ts";

interface Timer {
  readonly atMs: number;
  /** Timers that are due together fire in the order in which they were set. */
  readonly order: number;
  /** `undefined` once it is cancelled. */
  callback: (() => void) | undefined;
}

/**
 * A clock that moves only in {@linkcode run}, from timer to timer. Every promise that can settle
 * does so before the next timer fires, as on an event loop, so asynchronous code that waits for
 * nothing but this clock runs the same way every time.
 */
export class VirtualClock implements Clock {
  readonly #nextTurn: () => Promise<void>;
  /** A binary heap, with the next timer first. */
  readonly #timers: Timer[] = [];
  #nowMs = 0;
  #timersSet = 0;
  #isRunning = false;

  /** `nextTurn` must resolve only after all microtasks have run, as `setImmediate` does. */
  constructor(nextTurn: () => Promise<void>) {
    this.#nextTurn = nextTurn;
  }

  now(): number {
    return this.#nowMs;
  }

  sleep(delayMs: number): Promise<void> {
    return new Promise((resolve) => this.after(delayMs, resolve));
  }

  after(delayMs: number, callback: () => void): () => void {
    const atMs = this.#nowMs + (delayMs > 0 ? delayMs : 0);
    const timer: Timer = { atMs, order: this.#timersSet++, callback };
    this.#push(timer);
    return () => timer.callback = undefined;
  }

  /** Lets `durationMs` pass. Rejects with what a timer's callback throws. */
  async run(durationMs: number): Promise<void> {
    await this.runUntil(() => false, durationMs);
  }

  /** Lets time pass until `isDone`, which is asked after each timer. False if `limitMs` came first. */
  async runUntil(isDone: () => boolean, limitMs: number): Promise<boolean> {
    if (this.#isRunning) throw new Error("The clock is running already. Await the earlier run.");
    const endMs = this.#nowMs + limitMs;
    this.#isRunning = true;
    try {
      for (await this.#nextTurn(); !isDone(); await this.#nextTurn()) {
        if (this.#fireNext(endMs)) continue;
        this.#nowMs = endMs;
        return false;
      }
      return true;
    } finally {
      this.#isRunning = false;
    }
  }

  /** Lets time pass until `promise` settles, and gives its outcome. Rejects after `limitMs`. */
  async wait<T>(promise: Promise<T>, limitMs = 60_000): Promise<T> {
    let isSettled = false;
    const settle = (): void => void (isSettled = true);
    promise.then(settle, settle);
    if (await this.runUntil(() => isSettled, limitMs)) return promise;
    throw new Error(`Still waiting after ${limitMs} ms of virtual time.`);
  }

  /** False if no timer is due by `endMs`. */
  #fireNext(endMs: number): boolean {
    while (this.#timers[0]?.atMs <= endMs) {
      const { atMs, callback } = this.#pop();
      if (!callback) continue;
      this.#nowMs = atMs;
      callback();
      return true;
    }
    return false;
  }

  #push(timer: Timer): void {
    const timers = this.#timers;
    let at = timers.length;
    for (let parent; at > 0 && isBefore(timer, timers[parent = (at - 1) >> 1]); at = parent) {
      timers[at] = timers[parent];
    }
    timers[at] = timer;
  }

  #pop(): Timer {
    const timers = this.#timers, first = timers[0], last = timers.pop()!;
    if (timers.length === 0) return first;
    let at = 0;
    for (let child; (child = 2 * at + 1) < timers.length; at = child) {
      if (child + 1 < timers.length && isBefore(timers[child + 1], timers[child])) child++;
      if (isBefore(last, timers[child])) break;
      timers[at] = timers[child];
    }
    timers[at] = last;
    return first;
  }
}

function isBefore(a: Timer, b: Timer): boolean {
  return a.atMs < b.atMs || (a.atMs === b.atMs && a.order < b.order);
}
