import { type Clock, within } from "../clock.ts";
import type { TaskGroup } from "../matches/task_group.ts";

/** How long a join waits for a match that is arriving or leaving. */
const JOIN_PATIENCE_MS = 500;

/** The matches that are arriving at this server or leaving it, for which joins are held back. */
export class Transfers {
  /** For each, when all the work on it will be done. */
  readonly #ends = new Map<string, Promise<unknown>>();
  readonly #tasks: TaskGroup;
  readonly #clock: Clock;

  constructor(tasks: TaskGroup, clock: Clock) {
    this.#tasks = tasks;
    this.#clock = clock;
  }

  has(match: string): boolean {
    return this.#ends.has(match);
  }

  /** Counts the match as on its way until `work` is done, and any other such work too. */
  async during(match: string, work: Promise<unknown>): Promise<void> {
    const done = this.#tasks.add(work), all = Promise.all([this.#ends.get(match), done]);
    this.#ends.set(match, all);
    all.then(() => this.#ends.get(match) === all && this.#ends.delete(match));
    await done;
  }

  /** Waits a little for a match that is on its way. False at once for any other. */
  async waitFor(match: string): Promise<boolean> {
    const end = this.#ends.get(match);
    if (end) await within(this.#clock, JOIN_PATIENCE_MS, end);
    return end !== undefined;
  }
}
