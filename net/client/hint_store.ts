import type { InputFormat } from "../../engine/game/input_format.ts";
import { MalformedError, Reader } from "../protocol/bits.ts";
import { MAX_HINT_TICKS, NO_WORD, readHintHead } from "../protocol/hint_codec.ts";
import { readInputDelta } from "../protocol/input_codec.ts";
import { TickRing } from "../protocol/tick_ring.ts";

/** What the room has let slip of other players' inputs, for ticks whose frames are still to come. */
export class HintStore {
  /** By seat, the latest tick that has a hint. */
  readonly newestTicks: number[];
  readonly #format: InputFormat;
  /** For each tick, all seats' words, with `NO_WORD` for each that no hint has changed. */
  #ticks = new TickRing<Int32Array>(4 * MAX_HINT_TICKS);

  constructor(format: InputFormat) {
    this.#format = format;
    this.newestTicks = new Array(format.seats).fill(0);
  }

  /** Takes the bytes of a Hints message, as far as they make sense. */
  add(bytes: Uint8Array, serverTick: number): void {
    const format = this.#format, reader = new Reader(bytes);
    try {
      while (!reader.done) {
        const { seat, tick } = readHintHead(reader, format, serverTick);
        readInputDelta(reader, format, this.#wordsOf(tick), seat * format.size);
        this.newestTicks[seat] = Math.max(this.newestTicks[seat], tick);
      }
    } catch (error) {
      if (!(error instanceof MalformedError)) throw error;
    }
  }

  /** Changes a seat's part of a frame's `inputs` as hinted for `tick`. False if there is no hint. */
  apply(seat: number, tick: number, inputs: Int32Array): boolean {
    const words = this.#ticks.get(tick), { fields, size } = this.#format;
    let isHinted = false;
    for (let i = 0, at = seat * size; words && i < size; i++, at++) {
      if (words[at] === NO_WORD) continue;
      inputs[at] = Math.min(words[at], fields[i].max);
      isHinted = true;
    }
    return isHinted;
  }

  /** Forgets every hint. False if none was for a tick after `confirmedTick`. */
  forget(confirmedTick: number): boolean {
    if (this.newestTicks.every((tick) => tick <= confirmedTick)) return false;
    this.newestTicks.fill(0);
    this.#ticks = new TickRing(this.#ticks.capacity);
    return true;
  }

  #wordsOf(tick: number): Int32Array {
    const { seats, size } = this.#format;
    return this.#ticks.get(tick) ??
      this.#ticks.recycle(tick, () => new Int32Array(seats * size)).fill(NO_WORD);
  }
}
