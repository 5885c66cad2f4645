import process from "node:process";

const WINDOW_MS = 1000;
/** With this share of its ticks late, a thread is not getting the CPU that it asks for. */
const LATE_SHARE = 0.1;

/** Judges once a second whether this thread could take another room. */
export class LoadMeter {
  /** The share of a core that the thread used in the last second. */
  load = 0;
  isOverloaded = false;
  readonly #maxLoad: number;
  readonly #cpuMs: () => number;
  #last: { nowMs: number; cpuMs: number; ticks: number; lateTicks: number } | undefined;

  /** A `maxLoad` of 1 is no limit. */
  constructor(maxLoad: number, cpuMs: () => number = threadCpuMs) {
    this.#maxLoad = maxLoad;
    this.#cpuMs = cpuMs;
  }

  /** Takes the running totals. */
  update({ ticks, lateTicks }: { ticks: number; lateTicks: number }, nowMs: number): void {
    const last = this.#last;
    if (last && nowMs - last.nowMs < WINDOW_MS) return;
    const cpuMs = this.#cpuMs();
    this.#last = { nowMs, cpuMs, ticks, lateTicks };
    if (!last) return;
    this.load = (cpuMs - last.cpuMs) / (nowMs - last.nowMs);
    // A thread that shares its core never reaches the limit, and shows it by being late. One that
    // is late and nearly idle was only paused, and turning rooms away would not help it.
    const isLate = lateTicks - last.lateTicks > LATE_SHARE * (ticks - last.ticks);
    const limit = this.#maxLoad * (isLate ? 0.5 : 1);
    this.isOverloaded = this.#maxLoad < 1 && ticks > last.ticks && this.load > limit;
  }
}

function threadCpuMs(): number {
  const { user, system } = process.threadCpuUsage();
  return (user + system) / 1000;
}
