import { setImmediate, setTimeout } from "node:timers/promises";

/** After working for this long, the front door rests for as long. */
const SHIFT_MS = 2;

/**
 * Shares the thread between the front door and the rooms. It runs one small job in each turn of the
 * event loop, so that timers and datagrams wait for one job at most. Lanes take turns, so that a
 * long queue in one does not hold up the others. Its users queue at most two jobs for a connection.
 */
export class Turns {
  /** The next to be served is first. */
  readonly #lanes = new Map<string, (() => void)[]>();
  #isRunning = false;

  /** Resolves in a turn of its own. What follows, up to its next wait for I/O, is the job. */
  take(lane: string): Promise<void> {
    return new Promise((resolve) => {
      const jobs = this.#lanes.get(lane);
      if (jobs) jobs.push(resolve);
      else this.#lanes.set(lane, [resolve]);
      if (!this.#isRunning) this.#run();
    });
  }

  async #run(): Promise<void> {
    this.#isRunning = true;
    let restAtMs = performance.now() + SHIFT_MS;
    // A map's iterator comes again to a key that is put back.
    for (const [lane, jobs] of this.#lanes) {
      jobs.shift()!();
      this.#lanes.delete(lane);
      if (jobs.length > 0) this.#lanes.set(lane, jobs);
      await setImmediate();
      if (this.#lanes.size === 0 || performance.now() < restAtMs) continue;
      await setTimeout(SHIFT_MS);
      restAtMs = performance.now() + SHIFT_MS;
    }
    this.#isRunning = false;
  }
}
