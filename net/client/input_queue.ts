import type { LagStamper, PictureTime } from "../../engine/game/input_lag.ts";
import type { Controls, InputSchema } from "../../engine/game/input_schema.ts";
import { INPUT_WINDOW_MS } from "../protocol/limits.ts";
import { TickRing } from "../protocol/tick_ring.ts";

/** Samples outlast the server's window by this much, for the presses in inputs that it missed. */
const MISSED_INPUT_MEMORY_MS = 1000;

/** The controls as they stood when a tick was sampled. */
export interface Sample {
  /** Shared with the sample before, where nothing changed. */
  words: Int32Array;
  sampledMs: number;
}

/** The player's controls, sampled on each tick and kept for as long as they may be in flight. */
export class InputQueue {
  /** The newest tick that has been sampled. */
  newestTick = 0;
  /** Set in a game with lag compensation. */
  readonly stamper: LagStamper | undefined;
  readonly #schema: InputSchema;
  readonly #controls: Int32Array;
  /** How many of the fields are the game's own. The rest are filled in when a tick is sampled. */
  readonly #ownFields: number;
  #tickMs = 0;
  #last: Int32Array;
  #samples = new TickRing<Sample>(0);

  constructor(schema: InputSchema) {
    this.stamper = schema.lag?.createStamper(schema);
    this.#schema = schema;
    this.#controls = new Int32Array(schema.size);
    this.#ownFields = Object.keys(schema.declared).length;
    this.#last = this.#controls.slice();
  }

  set(controls: Controls): void {
    this.#schema.apply(controls, this.#controls, 0);
  }

  /** Forgets every sample, for a match whose ticks are counted afresh. The controls stay. */
  restart(tickMs: number): void {
    this.newestTick = 0;
    this.#tickMs = tickMs;
    this.#samples = new TickRing((INPUT_WINDOW_MS + MISSED_INPUT_MEMORY_MS) / tickMs);
  }

  /** Forgets the presses made since the last sample. What is held stays held. */
  dropPresses(): void {
    const held = this.#last.slice();
    this.#schema.hold(held, 0);
    this.#schema.hold(this.#controls, 0);
    // Holding strips the counts, so the difference puts the last sample's counts back.
    this.#last.forEach((word, i) => this.#controls[i] += word - held[i]);
  }

  /** Samples the controls for each new tick from `firstTick` to `lastTick`. They answer `picture`. */
  sample(firstTick: number, lastTick: number, nowMs: number, picture?: PictureTime): void {
    if (picture) this.stamper?.watch(this.#controls, picture);
    for (let tick = Math.max(firstTick, this.newestTick + 1); tick <= lastTick; tick++) {
      const input = this.stamper?.stamp(this.#controls, tick, this.#tickMs) ?? this.#controls;
      if (input.some((word, i) => word !== this.#last[i])) this.#last = input.slice();
      const sample = this.#samples.recycle(tick, () => ({ words: this.#last, sampledMs: 0 }));
      sample.words = this.#last;
      sample.sampledMs = nowMs;
      this.newestTick = tick;
    }
  }

  /** What the next tick will sample if nothing more changes, unless that is the newest sample again. */
  get intent(): Int32Array | undefined {
    const last = this.#last, controls = this.#controls, ownFields = this.#ownFields;
    if (controls.every((word, i) => i >= ownFields || word === last[i])) return undefined;
    return controls.map((word, i) => i < ownFields ? word : last[i]);
  }

  get(tick: number): Sample | undefined {
    return this.#samples.get(tick);
  }

  /** Up to `count` of the newest inputs, oldest first. */
  newest(count: number): Int32Array[] {
    const inputs: Int32Array[] = [];
    for (let tick = this.newestTick; inputs.length < count; tick--) {
      const sample = this.#samples.get(tick);
      if (!sample) break;
      inputs.push(sample.words);
    }
    return inputs.reverse();
  }
}
