import { NO_BYTES } from "../protocol/bits.ts";
import { type FrameRequest, MAX_FRAME_REQUESTS } from "../protocol/client_messages.ts";
import { FRAME_HISTORY_MS } from "../protocol/limits.ts";
import type { Frames } from "../protocol/server_messages.ts";
import { TickRing } from "../protocol/tick_ring.ts";

/** The frames that have arrived, still coded. Played ones stay, for a State that is older. */
export class FrameStore {
  /** The newest tick that has a frame here. */
  newestTick = 0;
  /** From the world's tick to this one, no frame is missing. */
  completeTo = 0;
  readonly #ring: TickRing<Uint8Array>;

  constructor(tickMs: number) {
    this.#ring = new TickRing(FRAME_HISTORY_MS / tickMs);
  }

  get(tick: number): Uint8Array | undefined {
    return this.#ring.get(tick);
  }

  add({ firstTick, frames }: Frames): void {
    for (let i = 0, tick = firstTick; i < frames.length; i++, tick++) {
      if (!this.#ring.get(tick)) {
        this.#ring.set(tick, frames[i].length > 0 ? frames[i].slice() : NO_BYTES);
      }
    }
    this.newestTick = Math.max(this.newestTick, firstTick + frames.length - 1);
    this.continueFrom(this.completeTo);
  }

  /** Counts on from a world at `tick`. */
  continueFrom(tick: number): void {
    while (this.#ring.get(tick + 1)) tick++;
    this.completeTo = tick;
  }

  /** The first few runs of missing frames after `afterTick`, up to `lastTick`. */
  gaps(afterTick: number, lastTick: number): FrameRequest[] {
    const gaps: FrameRequest[] = [];
    afterTick = Math.max(afterTick, lastTick - this.#ring.capacity);
    for (let tick = afterTick + 1; tick <= lastTick && gaps.length < MAX_FRAME_REQUESTS; tick++) {
      const firstTick = tick;
      while (tick <= lastTick && !this.#ring.get(tick)) tick++;
      if (tick > firstTick) gaps.push({ type: "frameRequest", firstTick, count: tick - firstTick });
    }
    return gaps;
  }
}
