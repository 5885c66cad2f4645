import { within } from "../lobby/clock.ts";
import { systemClock } from "./system_clock.ts";

/** Characters that may wait. Errors, which may hold a match's result, get as many again. */
const MAX_WAITING = 1 << 20;
/** How long a program that is ending waits for its last lines. */
const FLUSH_MS = 1000;

const NEWLINE = 10;

/** Writes some of `bytes`, and gives how many. */
export type Write = (bytes: Uint8Array) => Promise<number>;

/**
 * Lines on their way to a pipe or a file, which may stall or fill. It never waits and never throws:
 * what does not fit, or cannot be written, is dropped and counted.
 */
export class Outlet {
  /** Lines that were lost. */
  dropped = 0;
  readonly #write: Write;
  readonly #lines: string[] = [];
  #waiting = 0;
  #draining: Promise<void> | undefined;
  /** Whether a failed write has left half a line. */
  #isTorn = false;

  constructor(write: Write) {
    this.#write = write;
  }

  /** False if it was dropped for want of space. */
  print(line: string, isVital = false): boolean {
    if (this.#waiting + line.length > MAX_WAITING * (isVital ? 2 : 1)) {
      this.dropped++;
      return false;
    }
    this.#lines.push(line);
    this.#waiting += line.length + 1;
    // Not at once: the caller may be a game's code, which can be cut off at any point.
    this.#draining ??= Promise.resolve().then(() => this.#drain());
    return true;
  }

  /** Resolves when all has been written, or soon anyway. */
  async flush(): Promise<void> {
    if (this.#draining) await within(systemClock, FLUSH_MS, this.#draining);
  }

  async #drain(): Promise<void> {
    while (this.#lines.length > 0) {
      const lines = this.#lines.splice(0), text = `${lines.join("\n")}\n`;
      await this.#writeAll(text, lines.length);
      this.#waiting -= text.length;
    }
    this.#draining = undefined;
  }

  async #writeAll(text: string, lines: number): Promise<void> {
    const start = Number(this.#isTorn),
      bytes = new TextEncoder().encode(start ? `\n${text}` : text);
    let at = 0;
    try {
      while (at < bytes.length) at += await this.#write(bytes.subarray(at));
    } catch {
      const unwritten = bytes.subarray(Math.max(at, start)).filter((it) => it === NEWLINE).length;
      this.dropped += Math.min(unwritten, lines);
    }
    if (at > 0) this.#isTorn = bytes[at - 1] !== NEWLINE;
  }
}
