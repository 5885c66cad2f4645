import type { InputFormat } from "../../engine/game/input_format.ts";
import { INPUT_WINDOW_MS } from "../protocol/limits.ts";
import { TickRing } from "../protocol/tick_ring.ts";

/** After a longer gap than this, the presses made in it are too old to be wanted. */
const STALE_PRESSES_MS = 1000;
/** Those made this shortly before the gap's end are still applied. */
const FRESH_PRESSES_MS = 250;

/** What became of an input: `late` ones are for a sealed tick, `early` ones beyond the window. */
export type Stored = "stored" | "repeat" | "late" | "early";

/** One seat's inputs, by tick, from a quarter of a second back to three seconds ahead. */
export class InputBuffer {
  readonly #format: InputFormat;
  readonly #tickMs: number;
  readonly #ring: TickRing<Int32Array>;
  /** The input that was applied last, from whose press counts the next are taken. */
  #applied: Int32Array | undefined;
  #appliedTick = -Infinity;

  constructor(format: InputFormat, tickMs: number) {
    this.#format = format;
    this.#tickMs = tickMs;
    this.#ring = new TickRing((INPUT_WINDOW_MS + FRESH_PRESSES_MS) / tickMs + 2);
  }

  /** Keeps `input` for `tick`. The first value for a tick stands. */
  store(tick: number, input: Int32Array, sealedTick: number): Stored {
    if (tick > sealedTick + Math.ceil(INPUT_WINDOW_MS / this.#tickMs)) return "early";
    if (this.#ring.get(tick)) return "repeat";
    if (tick > sealedTick - FRESH_PRESSES_MS / this.#tickMs) this.#ring.set(tick, input);
    return tick > sealedTick ? "stored" : "late";
  }

  /** The last tick up to which no input is wanted any more. */
  completeTo(sealedTick: number): number {
    let tick = sealedTick;
    while (this.#ring.get(tick + 1)) tick++;
    return tick;
  }

  /** Writes the input for `tick`, with the presses made since the last one; false if it is missing. */
  take(tick: number, words: Int32Array, at: number): boolean {
    const input = this.#ring.get(tick);
    if (!input) return false;
    const isStale = (tick - this.#appliedTick) * this.#tickMs > STALE_PRESSES_MS;
    this.#format.resolve(input, isStale ? this.#oldestFresh(tick) : this.#applied!, words, at);
    this.#applied = input;
    this.#appliedTick = tick;
    return true;
  }

  #oldestFresh(tick: number): Int32Array {
    let oldest = tick - Math.ceil(FRESH_PRESSES_MS / this.#tickMs) - 1;
    while (!this.#ring.get(oldest)) oldest++;
    return this.#ring.get(oldest)!;
  }
}
