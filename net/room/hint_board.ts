import type { FrameTarget } from "../../engine/game/frame_maker.ts";
import { Writer } from "../protocol/bits.ts";
import { type HintHead, MAX_HINT_TICKS, NO_WORD, writeHint } from "../protocol/hint_codec.ts";
import { sameInput } from "../protocol/input_codec.ts";
import { slabBytes } from "../protocol/slab.ts";

/** A change of one seat's input, coded. */
export interface Hint extends HintHead {
  /** Counts a room's hints from 1, in their order of arrival. */
  readonly serial: number;
  readonly bytes: Uint8Array;
}

const writer = new Writer();

/** The changes of input that have reached a room and wait for their tick. Each is coded once. */
export class HintBoard {
  /** Oldest first. A seat has at most one for each of `MAX_HINT_TICKS` ticks. */
  readonly hints: Hint[] = [];
  /** That of the newest hint. */
  serial = 0;
  readonly #world: FrameTarget;
  /** By seat: the newest input that was posted, as it was sampled, and its tick. */
  readonly #newest: { tick: number; readonly input: Int32Array }[];
  /** Scratch: an input as a frame will hold it, and as that frame would without it. */
  readonly #resolved: Int32Array;
  readonly #base: Int32Array;

  constructor(world: FrameTarget) {
    const { seats, size } = world.seating.inputFormat;
    this.#world = world;
    this.#newest = Array.from(
      { length: seats },
      () => ({ tick: -Infinity, input: new Int32Array(size) }),
    );
    this.#resolved = new Int32Array(size);
    this.#base = new Int32Array(size);
  }

  /** Takes an input that has just been stored for a tick to come. */
  post(seat: number, tick: number, sampled: Int32Array): void {
    const format = this.#world.seating.inputFormat, newest = this.#newest[seat];
    const sinceTicks = tick - newest.tick;
    if (sinceTicks <= 0 || tick > this.#world.tick + MAX_HINT_TICKS) return;
    newest.tick = tick;
    if (sinceTicks === 1 && sameInput(format, newest.input, sampled, 0)) return;

    // Presses count from the input before, unless that is from another age.
    const before = sinceTicks > MAX_HINT_TICKS ? sampled : newest.input;
    format.resolve(sampled, before, this.#resolved, 0);
    // In a gap the room may let go of the controls, so the hint after one gives every field.
    if (sinceTicks > 1) this.#base.fill(NO_WORD);
    else format.resolve(before, before, this.#base, 0);
    for (let i = 0; i < format.size; i++) newest.input[i] = sampled[i];

    writeHint(writer.truncate(), format, { seat, tick }, this.#base, this.#resolved);
    const bytes = slabBytes(writer.length);
    bytes.set(writer.view());
    this.hints.push({ seat, tick, serial: ++this.serial, bytes });
  }

  /** Drops the hints whose tick has been sealed. */
  sweep(): void {
    const { hints } = this, { tick } = this.#world;
    let kept = 0;
    for (const hint of hints) if (hint.tick > tick) hints[kept++] = hint;
    if (kept < hints.length) hints.length = kept;
  }
}
