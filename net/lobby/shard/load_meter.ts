const WINDOW_MS = 500;
/** The median of this many windows leaves out one that met a burst of other work. */
const WINDOWS = 3;
/** With fewer sessions than this, most of the overhead is not theirs. */
const SESSIONS_FOR_FORECAST = 32;
/** What a session costs for each tick until that is known: about what it does on a small cloud core. */
const SESSION_MS = 0.04;
/** With this share of its ticks late, for this long, a thread is not getting the CPU that it needs. */
const LATE_SHARE = 0.1;
const STARVED_MS = 3000;

/** A thread's running totals, and the sessions that it serves now. */
export interface Usage {
  readonly cpuMs: number;
  /** The part of it that went to games' code. */
  readonly gameMs: number;
  readonly ticks: number;
  readonly lateTicks: number;
  readonly sessions: number;
}

/** Measures what a thread uses of a core, and how much of that is overhead: all but the games. */
export class LoadMeter {
  /** The share of a core that the thread used in the last window. */
  load = 0;
  readonly #tickMs: number;
  readonly #usage: () => Usage;
  readonly #windows: { readonly overhead: number; readonly sessions: number }[] = [];
  #last: Usage | undefined;
  #lastMs = -Infinity;
  #lateWindows = 0;

  constructor(tickMs: number, usage: () => Usage) {
    this.#tickMs = tickMs;
    this.#usage = usage;
  }

  /** Whether its ticks have been late for seconds on end. */
  get isStarved(): boolean {
    return this.#lateWindows * WINDOW_MS >= STARVED_MS;
  }

  update(nowMs: number): void {
    const spanMs = nowMs - this.#lastMs, last = this.#last;
    if (spanMs < WINDOW_MS) return;
    const usage = this.#last = this.#usage();
    this.#lastMs = nowMs;
    if (!last) return;
    this.load = (usage.cpuMs - last.cpuMs) / spanMs;
    const overhead = Math.max(this.load - (usage.gameMs - last.gameMs) / spanMs, 0);
    const window = { overhead, sessions: (usage.sessions + last.sessions) / 2 };
    if (this.#windows.push(window) > WINDOWS) this.#windows.shift();
    const isLate = usage.lateTicks - last.lateTicks > LATE_SHARE * (usage.ticks - last.ticks);
    this.#lateWindows = isLate ? this.#lateWindows + 1 : 0;
  }

  /** The overhead to expect with so many sessions, as a share of a core. */
  overheadFor(sessions: number): number {
    const usual = SESSION_MS / this.#tickMs;
    if (this.#windows.length < WINDOWS) return sessions * usual;
    return median(this.#windows.map((it) => {
      const each = it.sessions >= SESSIONS_FOR_FORECAST ? it.overhead / it.sessions : usual;
      return Math.max(it.overhead + (sessions - it.sessions) * each, 0);
    }));
  }
}

/** The lower of the middle two, if there are two; 0 of none. It sorts `values`. */
export function median(values: number[]): number {
  return values.sort((a, b) => a - b)[values.length - 1 >> 1] ?? 0;
}
