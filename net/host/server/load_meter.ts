import process from "node:process";

const WINDOW_MS = 1000;
/** With this share of its ticks late, a thread is not getting the CPU that it asks for. */
const LATE_SHARE = 0.1;
/** With fewer rooms than this, most of the load is not theirs, and says little about one more. */
const ROOMS_FOR_FORECAST = 8;

interface Totals {
  readonly ticks: number;
  readonly lateTicks: number;
}

/** Measures this thread once a second, to judge whether it could take another room. */
export class LoadMeter {
  /** The share of a core that the thread used in the last second. */
  load = 0;
  /** The mean number of rooms in that second. */
  #rooms = 0;
  #wasLate = false;
  #last: Totals & { readonly nowMs: number; readonly cpuMs: number } | undefined;
  readonly #maxLoad: number;
  readonly #tickMs: number;
  readonly #cpuMs: () => number;

  /** A `maxLoad` of 1 is no limit. */
  constructor(limits: { maxLoad: number; tickRate: number }, cpuMs: () => number = threadCpuMs) {
    this.#maxLoad = limits.maxLoad;
    this.#tickMs = 1000 / limits.tickRate;
    this.#cpuMs = cpuMs;
  }

  update({ ticks, lateTicks }: Totals, nowMs: number): void {
    const last = this.#last;
    if (last && nowMs - last.nowMs < WINDOW_MS) return;
    const cpuMs = this.#cpuMs();
    this.#last = { nowMs, cpuMs, ticks, lateTicks };
    if (!last) return;
    this.load = (cpuMs - last.cpuMs) / (nowMs - last.nowMs);
    this.#rooms = (ticks - last.ticks) * this.#tickMs / (nowMs - last.nowMs);
    this.#wasLate = lateTicks - last.lateTicks > LATE_SHARE * (ticks - last.ticks);
  }

  /** Whether a thread that has `rooms` now should open no more. */
  isOverloaded(rooms: number): boolean {
    if (this.#maxLoad >= 1 || rooms === 0) return false;
    // A thread that shares its core never reaches the limit, and shows it by being late. One that
    // is late and nearly idle was only paused, and turning rooms away would not help it.
    if (this.#wasLate && this.load > this.#maxLoad / 2) return true;
    // The measurement is a second old, and a rush of joins would be far past the limit by then.
    const growth = this.#rooms >= ROOMS_FOR_FORECAST ? (rooms + 1) / this.#rooms : 1;
    return this.load * growth > this.#maxLoad;
  }
}

function threadCpuMs(): number {
  const { user, system } = process.threadCpuUsage();
  return (user + system) / 1000;
}
