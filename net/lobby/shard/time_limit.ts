import type { Watchdog } from "../watchdog.ts";

/** Both tries together hold the other rooms up for under 1.5 s. */
export const DEFAULT_MAX_STEP_MS = 1200;
/** The share of the limit that a first try gets. */
const FIRST_SHARE = 1 / 6;

/** A game that took too long: one call did not return, or its ticks outran the clock. */
export class Overtime extends Error {
  readonly kind: "hang" | "overrun";

  constructor(kind: Overtime["kind"], message: string) {
    super(message);
    this.kind = kind;
    // It would show only the server's code: V8 keeps nothing of a script that it cuts off.
    this.stack = undefined;
  }
}

/** What a game's fault is counted as. */
export function causeOf(error: unknown): Overtime["kind"] | "error" {
  return error instanceof Overtime ? error.kind : "error";
}

/**
 * How long a game's code may run. What is cut off once is only a suspect, since the process may have
 * been paused, or another room may have used the time. So it gets a short try, and then a full one.
 */
export class TimeLimit {
  readonly #watchdog: Watchdog;
  readonly #limitMs: number;

  constructor(watchdog: Watchdog, limitMs: number) {
    this.#watchdog = watchdog;
    this.#limitMs = limitMs;
  }

  /** What a first try gets. */
  get briefMs(): number {
    return this.#limitMs * FIRST_SHARE;
  }

  /** False if `work` was cut off. Throws what it throws. */
  tryBriefly(work: () => void): boolean {
    return this.#watchdog.run(this.briefMs, work);
  }

  /** Throws an {@linkcode Overtime} that names the `culprit`, if `work` is cut off. */
  tryFully(work: () => void, culprit: () => string): void {
    if (this.#watchdog.run(this.#limitMs, work)) return;
    throw new Overtime("hang", `${culprit()} did not return within ${this.#limitMs} ms.`);
  }

  /** Both tries in a row, with `undo` between them. */
  run<T>(culprit: string, work: () => T, undo?: () => void): T {
    let result: T;
    const keep = (): void => void (result = work());
    if (!this.tryBriefly(keep)) {
      undo?.();
      this.tryFully(keep, () => culprit);
    }
    return result!;
  }
}
