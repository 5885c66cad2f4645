import { oneLine } from "../errors.ts";
import type { Log } from "../../lobby/log.ts";
import { within } from "../../lobby/clock.ts";
import { systemClock } from "../system_clock.ts";

/** Work that goes on in the background, and that a stop has to wait for. */
export class Chores {
  readonly #running = new Set<Promise<unknown>>();
  readonly #log: Log;

  constructor(log: Log) {
    this.#log = log;
  }

  /** Resolves when `chore` settles. If it rejects, that is logged. */
  add(chore: Promise<unknown>): Promise<unknown> {
    const settled = chore.catch((error) => {
      this.#log({ level: "error", event: "store-failed", message: oneLine(error) });
    }).finally(() => this.#running.delete(settled));
    this.#running.add(settled);
    return settled;
  }

  /** Waits for those that are running now, for `limitMs` at most. */
  async finish(limitMs: number): Promise<void> {
    await within(systemClock, limitMs, Promise.all(this.#running));
  }
}
