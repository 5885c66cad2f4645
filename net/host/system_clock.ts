import type { Clock } from "../lobby/clock.ts";

/** This thread's monotonic clock, and its timers. */
export const systemClock: Clock = {
  now: () => performance.now(),
  sleep: (delayMs) => new Promise((resolve) => setTimeout(resolve, delayMs)),
  after(delayMs, callback) {
    const timer = setTimeout(callback, delayMs);
    return () => clearTimeout(timer);
  },
};
