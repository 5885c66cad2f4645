import { STATE_INTERVAL_MS } from "./state_feed.ts";

/** One seat's hash mismatches. Each counts once, however often its client repeats it. */
export class MismatchTally {
  #mismatchTick = 0;
  #countedTick = -Infinity;
  /** The counted mismatches that await a report. The next can be counted just before one comes. */
  #unreportedTicks: number[] = [];

  /** Whether a mismatch on `tick` is news. */
  count(tick: number, world: { readonly tick: number; readonly tickMs: number }): boolean {
    const sinceMs = (world.tick - this.#countedTick) * world.tickMs;
    // Each takes a State to mend, so more than that are made up, and must not flood the hooks.
    if (tick <= this.#mismatchTick || tick > world.tick || sinceMs < STATE_INTERVAL_MS) {
      return false;
    }
    this.#mismatchTick = tick;
    this.#countedTick = world.tick;
    this.#unreportedTicks = [...this.#unreportedTicks.slice(-1), tick];
    return true;
  }

  /** Whether a report on the mismatch of `tick` is news. */
  takeReport(tick: number): boolean {
    const isNews = this.#unreportedTicks.includes(tick);
    this.#unreportedTicks = this.#unreportedTicks.filter((it) => it !== tick);
    return isNews;
  }
}
