import vm from "node:vm";
import { CUT_MARGIN, type Watchdog } from "../../lobby/watchdog.ts";

/** How long work that is past its limit waits for the cut. */
const WAIT_MS = 20;

/** When the work that is running on this thread has had its time; `undefined` if none is. */
let deadlineMs: number | undefined;

/**
 * Whether watched work is running. It throws if that is past its limit: `console` can swallow V8's
 * one order to stop, and so must ask.
 */
export function checkIn(): boolean {
  if (deadlineMs !== undefined && performance.now() > deadlineMs) throw new Error("Out of time.");
  return deadlineMs !== undefined;
}

/**
 * V8 ends a script when `node:vm`'s timeout passes, on any thread, and leaves the sockets alive.
 * Ending a worker does neither. A call costs about 30 µs, so one should cover many rooms.
 */
export class VmWatchdog implements Watchdog {
  readonly #script = new vm.Script("call()");
  readonly #context = vm.createContext({ call: () => this.#call() });
  #work = (): void => {};
  #firesAtMs = 0;
  #isLate = false;
  #failure: { readonly error: unknown } | undefined;

  run(limitMs: number, work: () => void): boolean {
    this.#work = work;
    this.#failure = undefined;
    this.#isLate = false;
    const timeout = Math.ceil(limitMs * (1 + CUT_MARGIN)), nowMs = performance.now();
    deadlineMs = nowMs + limitMs;
    this.#firesAtMs = nowMs + timeout;
    try {
      this.#script.runInContext(this.#context, { timeout });
    } catch (error) {
      if ((error as { code?: string }).code === "ERR_SCRIPT_EXECUTION_TIMEOUT") return false;
      throw error;
    } finally {
      deadlineMs = undefined;
    }
    return this.#outcome();
  }

  #outcome(): boolean {
    if (this.#failure && !this.#isLate) throw this.#failure.error;
    return !this.#isLate;
  }

  #call(): void {
    try {
      this.#work();
    } catch (error) {
      // On its way through the script, an error would have its stack rewritten.
      this.#failure = { error };
    }
    const nowMs = performance.now();
    this.#isLate = nowMs > deadlineMs!;
    // If a script returns just as its timer fires, Deno ends whatever runs next, and so the process.
    // That is the usual order after a pause. So one that is past its limit stays to be cut off.
    if (this.#isLate) { while (performance.now() < Math.max(nowMs, this.#firesAtMs) + WAIT_MS); }
  }
}
