import type { Clock } from "../lobby/clock.ts";
import { CUT_MARGIN, type Watchdog } from "../lobby/watchdog.ts";

/** After it has been busy, a thread reads its sockets for this long before a timer fires. */
const TURN_MS = 0.1;
/** Unwinds work that has met its limit. Nothing but the watchdog catches it. */
const CUT_OFF = Symbol("cut off");

/**
 * A thread in virtual time. Work takes no time unless it says so by {@linkcode spend}. The thread's
 * clock then runs ahead of the world's, and all else that it has to do waits.
 */
export class SimulatedThread implements Clock, Watchdog {
  cpuMs = 0;
  readonly #clock: Clock;
  #busyUntilMs = -Infinity;
  #deadlineMs = Infinity;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  /** How much longer it is taken up. */
  get busyMs(): number {
    return Math.max(this.#busyUntilMs - this.#clock.now(), 0);
  }

  /** Has the running code compute for `durationMs`. `Infinity` is an endless loop. */
  spend(durationMs: number): void {
    const spentMs = Math.min(durationMs, this.#deadlineMs - this.now() + 1e-6);
    this.cpuMs += spentMs;
    this.pause(spentMs);
  }

  /** Stops the running code for `durationMs`, as the system may at any moment. */
  pause(durationMs: number): void {
    const endMs = this.now() + durationMs;
    this.#busyUntilMs = endMs;
    if (endMs > this.#deadlineMs) throw CUT_OFF;
  }

  run(limitMs: number, work: () => void): boolean {
    this.#deadlineMs = this.now() + limitMs * (1 + CUT_MARGIN);
    try {
      work();
      return true;
    } catch (error) {
      // A game's error may have been wrapped in another on its way here.
      if (error === CUT_OFF || (error as Error | undefined)?.cause === CUT_OFF) return false;
      throw error;
    } finally {
      this.#deadlineMs = Infinity;
    }
  }

  now(): number {
    return Math.max(this.#clock.now(), this.#busyUntilMs);
  }

  /** Calls `callback` as soon as it is free, ahead of any timer that is set meanwhile. */
  whenFree(callback: () => void): void {
    this.#clock.after(this.busyMs, () => this.busyMs > 1e-6 ? this.whenFree(callback) : callback());
  }

  after(delayMs: number, callback: () => void): () => void {
    const fire = (): void => {
      // One that is overdue comes before those that are set meanwhile.
      if (this.busyMs > 1e-6) cancel = this.#clock.after(this.busyMs + TURN_MS / 2, fire);
      else callback();
    };
    const waitMs = this.busyMs > 0 ? this.busyMs + Math.max(delayMs, TURN_MS) : delayMs;
    let cancel = this.#clock.after(waitMs, fire);
    return () => cancel();
  }

  sleep(delayMs: number): Promise<void> {
    return new Promise((wake) => this.after(delayMs, wake));
  }
}
