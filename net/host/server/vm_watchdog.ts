import vm from "node:vm";
import type { Watchdog } from "../../lobby/watchdog.ts";

/** The timer fires this share later than the limit, so that work which is in time is clear of it. */
const MARGIN = 0.05;

/**
 * V8 ends a script when `node:vm`'s timeout passes, on any thread, and leaves the sockets alive.
 * Ending a worker does neither. A call costs about 30 µs, so one should cover many rooms.
 */
export class VmWatchdog implements Watchdog {
  readonly #script = new vm.Script("call()");
  readonly #context = vm.createContext({ call: () => this.#call() });
  #work = (): void => {};
  #deadlineMs = 0;
  #failure: { readonly error: unknown } | undefined;

  run(limitMs: number, work: () => void): boolean {
    this.#work = work;
    this.#deadlineMs = performance.now() + limitMs;
    try {
      this.#script.runInContext(this.#context, { timeout: Math.ceil(limitMs * (1 + MARGIN)) });
    } catch (error) {
      this.#failure = undefined;
      if ((error as { code?: string }).code === "ERR_SCRIPT_EXECUTION_TIMEOUT") return false;
      throw error;
    }
    const failure = this.#failure;
    this.#failure = undefined;
    if (failure) throw failure.error;
    return true;
  }

  #call(): void {
    try {
      this.#work();
    } catch (error) {
      // On its way through the script, an error would have its stack rewritten.
      this.#failure = { error };
    }
    // If a script returns just as its timer fires, Deno ends whatever runs next, and so the process.
    // That is the usual order after a pause. So one that is past its limit stays to be cut off.
    if (performance.now() > this.#deadlineMs) { for (;;); }
  }
}
