import type { InputFormat } from "../../engine/game/input_format.ts";
import { INPUT_WINDOW_MS } from "../protocol/limits.ts";

/** After a longer gap than this, the presses made in it are too old to be wanted. */
export const STALE_PRESSES_MS = 1000;
/** Those made this shortly before the gap's end are still applied. */
const FRESH_PRESSES_MS = 250;
/** In a slot that has held no input. It is below every tick that is stored or asked for. */
const NO_TICK = -(2 ** 31);

/** What became of an input: `late` ones are for a sealed tick, `early` ones beyond the window. */
export type Stored = "stored" | "repeat" | "late" | "early";

/** Scratch: an input as it was sampled, and the one from whose press counts its own are taken. */
let sampled = new Int32Array(0), before = sampled;

/** One seat's inputs, by tick, from a quarter of a second back to three seconds ahead. */
export class InputBuffer {
  readonly #format: InputFormat;
  readonly #tickMs: number;
  /**
   * A ring of slots, each a tick and its input, and then one for the input that was applied last.
   * Inputs kept as objects would live just long enough to be copied by every young collection.
   */
  readonly #words: Int32Array;
  readonly #slotWords: number;
  /** The ring's count of slots, which is a power of two, less one. */
  readonly #mask: number;
  readonly #appliedAt: number;

  constructor(format: InputFormat, tickMs: number) {
    const slots = 2 ** (32 - Math.clz32((INPUT_WINDOW_MS + FRESH_PRESSES_MS) / tickMs + 2));
    if (sampled.length < format.size) {
      [sampled, before] = [new Int32Array(format.size), new Int32Array(format.size)];
    }
    this.#format = format;
    this.#tickMs = tickMs;
    this.#slotWords = 1 + format.size;
    this.#mask = slots - 1;
    this.#appliedAt = slots * this.#slotWords;
    this.#words = new Int32Array(this.#appliedAt + this.#slotWords).fill(NO_TICK);
  }

  /** Keeps a copy of `input` for `tick`. The first value for a tick stands. */
  store(tick: number, input: Int32Array, sealedTick: number): Stored {
    if (tick > sealedTick + Math.ceil(INPUT_WINDOW_MS / this.#tickMs)) return "early";
    if (this.#has(tick)) return "repeat";
    if (tick > sealedTick - FRESH_PRESSES_MS / this.#tickMs) {
      this.#write(this.#slotOf(tick), tick, input);
    }
    return tick > sealedTick ? "stored" : "late";
  }

  /** The last tick up to which no input is wanted any more. */
  completeTo(sealedTick: number): number {
    let tick = sealedTick;
    while (this.#has(tick + 1)) tick++;
    return tick;
  }

  /** Writes the input for `tick`, with the presses made since the last one; false if it is missing. */
  take(tick: number, words: Int32Array, at: number): boolean {
    if (!this.#has(tick)) return false;
    const isStale = (tick - this.#words[this.#appliedAt]) * this.#tickMs > STALE_PRESSES_MS;
    this.#read(this.#slotOf(tick), sampled);
    this.#read(isStale ? this.#slotOf(this.#oldestFresh(tick)) : this.#appliedAt, before);
    this.#format.resolve(sampled, before, words, at);
    const missedTicks = tick - 1 - this.#words[this.#appliedAt];
    this.#write(this.#appliedAt, tick, sampled);
    if (missedTicks > 0 && this.#format.lag) this.#backdate(tick, missedTicks, words, at);
    return true;
  }

  /** A tap that comes late is still aimed at what the player saw on making it. */
  #backdate(tick: number, missedTicks: number, words: Int32Array, at: number): void {
    const format = this.#format;
    format.lag!.backdate(format, { words, at, tickMs: this.#tickMs }, (ticksAgo) => {
      if (ticksAgo > missedTicks || !this.#has(tick - ticksAgo)) return undefined;
      this.#read(this.#slotOf(tick - ticksAgo), sampled);
      return sampled;
    });
  }

  #oldestFresh(tick: number): number {
    let oldest = tick - Math.ceil(FRESH_PRESSES_MS / this.#tickMs) - 1;
    while (!this.#has(oldest)) oldest++;
    return oldest;
  }

  #slotOf(tick: number): number {
    return (tick & this.#mask) * this.#slotWords;
  }

  #has(tick: number): boolean {
    return this.#words[this.#slotOf(tick)] === tick;
  }

  #read(slot: number, input: Int32Array): void {
    for (let i = 1; i < this.#slotWords; i++) input[i - 1] = this.#words[slot + i];
  }

  #write(slot: number, tick: number, input: Int32Array): void {
    this.#words[slot] = tick;
    for (let i = 1; i < this.#slotWords; i++) this.#words[slot + i] = input[i - 1];
  }
}
