/** A client that has not run for longer than this was not listening. */
const PROMPT_MS = 200;
/** One that hears nothing after this many late turns is cut off, as well as throttled. */
const MAX_EXCUSES = 3;

/**
 * Tells a client's own lateness from the server's silence. After a pause its timer can fire before
 * its socket is read, and a server that has not heard it meanwhile has stopped sending.
 */
export class Lateness {
  #awakeMs = Infinity;
  #excuses = 0;

  /** The server has been heard from. */
  heard(nowMs: number): void {
    this.#awakeMs = nowMs;
    this.#excuses = 0;
  }

  /** Call it on each update. It gives the time since the last that must not count as silence. */
  excuse(nowMs: number): number {
    const lateMs = nowMs - this.#awakeMs - PROMPT_MS;
    this.#awakeMs = nowMs;
    return lateMs > 0 && this.#excuses++ < MAX_EXCUSES ? lateMs : 0;
  }
}
