import { oneLine } from "../../protocol/one_line.ts";
import { type Clock, within } from "../clock.ts";
import type { Log } from "../log.ts";

/** Work that goes on in the background, and that a stop has to wait for. */
export class TaskGroup {
  readonly #running = new Set<Promise<unknown>>();
  readonly #clock: Clock;
  readonly #log: Log;

  constructor(clock: Clock, log: Log) {
    this.#clock = clock;
    this.#log = log;
  }

  /** Resolves when `task` settles. If it rejects, that is logged. */
  add(task: Promise<unknown>): Promise<unknown> {
    const settled = task.catch((error) => {
      this.#log({ level: "error", event: "store-failed", message: oneLine(error) });
    }).finally(() => this.#running.delete(settled));
    this.#running.add(settled);
    return settled;
  }

  /** Waits until none is left, for `limitMs` at most. */
  async join(limitMs: number): Promise<void> {
    const drain = async (): Promise<void> => {
      while (this.#running.size > 0) await Promise.all(this.#running);
    };
    await within(this.#clock, limitMs, drain());
  }
}

/** Does `work` for each item in order, `atOnce` of them at a time. */
export async function forEachAtOnce<T>(
  items: readonly T[],
  atOnce: number,
  work: (item: T) => Promise<unknown> | undefined,
): Promise<void> {
  const waiting = items.values();
  await Promise.all(Array.from({ length: atOnce }, async () => {
    for (const item of waiting) await work(item);
  }));
}
