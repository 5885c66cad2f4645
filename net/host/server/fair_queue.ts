import { nextTick } from "node:process";
import { setImmediate, setTimeout } from "node:timers/promises";

/**
 * After this much work comes a rest on a timer. Without one, Deno looks at its sockets only every
 * 61 turns, and players' inputs would wait for as many jobs.
 */
const SHIFT_MS = 2;

/**
 * Shares the thread between the front door and the rooms. It runs one small job in each turn of the
 * event loop, so that a tick waits for one job, and a datagram for one shift. Lanes take turns, so
 * that a long queue in one holds up no other. A connection queues at most two jobs.
 */
export class FairQueue {
  /** The next to be served is first. */
  readonly #lanes = new Map<string, (() => void)[]>();
  #workedMs = 0;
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
    // A map's iterator comes again to a key that is put back.
    for (const [lane, jobs] of this.#lanes) {
      const startMs = performance.now();
      jobs.shift()!();
      this.#lanes.delete(lane);
      if (jobs.length > 0) this.#lanes.set(lane, jobs);
      // This comes after the job's promises, and before anyone else's timer.
      await new Promise((resolve) => nextTick(resolve));
      this.#workedMs += performance.now() - startMs;
      const isTired = this.#workedMs >= SHIFT_MS;
      if (isTired) this.#workedMs = 0;
      await (isTired ? setTimeout(1) : setImmediate());
    }
    this.#isRunning = false;
  }
}
