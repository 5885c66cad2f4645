import { oneLine } from "../cli/errors.ts";
import type { Log } from "../log.ts";

/** Work that goes on in the background, and that a stop has to wait for. */
export class Chores {
  readonly #running = new Set<Promise<unknown>>();
  readonly #log: Log;

  constructor(log: Log) {
    this.#log = log;
  }

  /** If `chore` rejects, that is logged. */
  add(chore: Promise<unknown>): void {
    const settled = chore.catch((error) => {
      this.#log({ level: "error", event: "store-failed", message: oneLine(error) });
    }).finally(() => this.#running.delete(settled));
    this.#running.add(settled);
  }

  /** Waits for those that are running now, for `limitMs` at most. */
  async finish(limitMs: number): Promise<void> {
    await within(limitMs, Promise.all(this.#running));
  }
}

/** What `promise` gives, or `undefined` if it takes longer than `limitMs`. */
export async function within<T>(limitMs: number, promise: Promise<T>): Promise<T | undefined> {
  const late = Promise.withResolvers<undefined>();
  const timer = setTimeout(() => late.resolve(undefined), limitMs);
  try {
    return await Promise.race([promise, late.promise]);
  } finally {
    clearTimeout(timer);
  }
}
