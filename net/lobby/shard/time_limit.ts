import type { Thread } from "../system.ts";

/** A hang holds the other rooms up for this long, and they are to play again within 2 s. */
export const DEFAULT_MAX_STEP_MS = 1200;
/** Code that got less than this share of the time as CPU was paused, or was waiting. */
const CPU_SHARE = 1 / 4;
/** The share of the limit that such code gets again, if its time was up by the wall's clock. */
const RETRY_SHARE = 1 / 3;

/** Reading the CPU time costs more than a tick of a small game, so a reading stands this long. */
const READING_MS = 100;

const NAMES = { hang: "GameHang", overrun: "GameOverrun" } as const;

/** A game that took too long: one call did not return, or its ticks outran the clock. */
export class Overtime extends Error {
  constructor(cause: "hang" | "overrun", message: string) {
    super(message);
    this.name = NAMES[cause];
    // It would show only the server's code: V8 keeps nothing of a script that it cuts off.
    this.stack = undefined;
  }
}

/** What a game's fault is counted as. It goes by the name, which survives a trip between threads. */
export function causeOf(error: unknown): "hang" | "overrun" | "error" {
  const name = (error as Error | undefined)?.name;
  return name === NAMES.hang ? "hang" : name === NAMES.overrun ? "overrun" : "error";
}

/** Code that was cut off, and perhaps through no fault of its own. */
export interface Suspicion {
  /** The share of the limit that a second attempt should get. It is the last. */
  readonly share: number;
}

/**
 * How long a game's code may run. Being cut off is no proof of a hang: the process may have been
 * paused, or another room under the same call may have used the time.
 */
export class TimeLimit {
  readonly #thread: Pick<Thread, "clock" | "watchdog" | "cpuMs">;
  readonly #limitMs: number;
  /** The last reading of the CPU time, and when it was taken. */
  #cpuMs = 0;
  #readMs = -Infinity;
  #attemptMs = 0;

  constructor(thread: Pick<Thread, "clock" | "watchdog" | "cpuMs">, limitMs: number) {
    this.#thread = thread;
    this.#limitMs = limitMs;
  }

  /** Gives `work` a `share` of the limit. False if it was cut off. Throws what it throws. */
  attempt(work: () => void, share = 1): boolean {
    this.#attemptMs = this.#thread.clock.now();
    if (this.#attemptMs - this.#readMs > Math.min(READING_MS, this.#limitMs / 10)) {
      this.#readMs = this.#attemptMs;
      this.#cpuMs = this.#thread.cpuMs();
    }
    return this.#thread.watchdog.run(this.#limitMs * share, work);
  }

  /** Whether code of the last attempt that took `wallMs` really computed for that long. */
  wasBusy(wallMs: number): boolean {
    const leastMs = this.#thread.cpuMs() - this.#cpuMs - (this.#attemptMs - this.#readMs);
    return leastMs >= CPU_SHARE * wallMs;
  }

  /** Judges code that began at `startMs`, and that the last attempt has just cut off. */
  judge(startMs: number): "hung" | Suspicion {
    if (this.#thread.clock.now() - startMs < this.#limitMs) return { share: 1 };
    return this.wasBusy(this.#limitMs) ? "hung" : { share: RETRY_SHARE };
  }

  /** The error for a `call` that has had its attempts. */
  hang(call: string): Overtime {
    return new Overtime("hang", `${call} did not return within ${this.#limitMs} ms.`);
  }

  /** Gives what `work` gives, or throws. Before a second attempt, it calls `undo`. */
  run<T>(call: string, work: () => T, undo?: () => void): T {
    let result: T;
    const keep = (): void => void (result = work()), startMs = this.#thread.clock.now();
    if (this.attempt(keep)) return result!;
    const verdict = this.judge(startMs);
    if (verdict === "hung") throw this.hang(call);
    undo?.();
    if (!this.attempt(keep, verdict.share)) throw this.hang(call);
    return result!;
  }
}
