import type { InputFormat } from "../../engine/game/input_format.ts";
import { Writer } from "../protocol/bits.ts";
import { type HintHead, MAX_HINT_TICKS, NO_WORD, writeHint } from "../protocol/hint_codec.ts";
import { sameInput } from "../protocol/input_codec.ts";
import { mostSendsPerTick } from "../protocol/policy.ts";
import { slabBytes } from "../protocol/slab.ts";
import { STALE_PRESSES_MS } from "./input_buffer.ts";
import type { RoomWorld } from "./room_world.ts";

/** A change of one seat's input, coded. */
export interface Hint extends HintHead {
  /** Counts a room's hints from 1, in their order of arrival. */
  readonly serial: number;
  readonly bytes: Uint8Array;
}

/** What has been told of one seat. */
interface Told {
  /** The newest input that was posted, as it was sampled, and its tick. */
  readonly input: Int32Array;
  tick: number;
  /** What the hints so far lead a client to expect in the frame after that. */
  readonly expected: Int32Array;
  /** How many intents have changed that. */
  intents: number;
}

const writer = new Writer();

/** The changes of input that have reached a room and wait for their tick. Each is coded once. */
export class HintBoard {
  /** Oldest first. For each of `MAX_HINT_TICKS` ticks, a client has at most one for each send. */
  readonly hints: Hint[] = [];
  /** That of the newest hint. */
  serial = 0;
  readonly #world: RoomWorld;
  readonly #format: InputFormat;
  /** By seat. */
  readonly #told: Told[];
  /** Scratch: an input as a frame will hold it. */
  readonly #resolved: Int32Array;

  constructor(world: RoomWorld) {
    const { seats, size } = this.#format = world.seating.inputFormat;
    const words = (): Int32Array => new Int32Array(size);
    this.#world = world;
    this.#told = Array.from(
      { length: seats },
      () => ({ input: words(), tick: -Infinity, expected: words(), intents: 0 }),
    );
    this.#resolved = words();
  }

  /** Takes an input that has just been stored for a tick to come. */
  post(seat: number, tick: number, sampled: Int32Array): void {
    const format = this.#format, told = this.#told[seat];
    const sinceTicks = tick - told.tick;
    if (sinceTicks <= 0 || tick > this.#world.tick + MAX_HINT_TICKS) return;
    told.tick = tick;
    // Most inputs repeat the last, and this runs for every one.
    if (sinceTicks === 1 && told.intents === 0 && sameInput(format, told.input, sampled, 0)) return;
    // In a gap the room may let go of the controls, so the hint after one gives every field.
    if (sinceTicks > 1) told.expected.fill(NO_WORD);
    const isStale = sinceTicks * this.#world.tickMs > STALE_PRESSES_MS;
    this.#tell(seat, tick, sampled, isStale ? sampled : told.input);
    format.hold(told.expected, 0);
    for (let i = 0; i < format.size; i++) told.input[i] = sampled[i];
    told.intents = 0;
  }

  /** Takes what a seat's next input will be, if its player's hands stay as they are. */
  postIntent(seat: number, tick: number, controls: Int32Array): void {
    const world = this.#world, told = this.#told[seat];
    if (tick !== told.tick + 1 || tick <= world.tick) return;
    if (told.intents >= mostSendsPerTick(world.tickMs) - 1) return;
    if (this.#tell(seat, tick, controls, told.input)) told.intents++;
  }

  /** A seat has a new client, whose count of presses does not go on from the last one's. */
  restart(seat: number): void {
    this.#told[seat].tick = -Infinity;
  }

  /** Drops the hints whose tick has been sealed. */
  sweep(): void {
    const { hints } = this, { tick } = this.#world;
    let kept = 0;
    for (const hint of hints) if (hint.tick > tick) hints[kept++] = hint;
    if (kept < hints.length) hints.length = kept;
  }

  /** Adds a hint of what clients do not expect. False if there is nothing. */
  #tell(seat: number, tick: number, sampled: Int32Array, before: Int32Array): boolean {
    const format = this.#format, { expected } = this.#told[seat];
    format.resolve(sampled, before, this.#resolved, 0);
    if (sameInput(format, expected, this.#resolved, 0)) return false;
    writeHint(writer.truncate(), format, { seat, tick }, expected, this.#resolved);
    expected.set(this.#resolved);
    const bytes = slabBytes(writer.length);
    bytes.set(writer.view());
    this.hints.push({ seat, tick, serial: ++this.serial, bytes });
    return true;
  }
}
