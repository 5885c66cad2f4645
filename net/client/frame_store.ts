import { NO_BYTES } from "../protocol/bits.ts";
import {
  type FrameRequest,
  MAX_FRAME_REQUESTS,
  MAX_REQUESTED_FRAMES,
} from "../protocol/client_messages.ts";
import { FrameRing } from "../protocol/frame_ring.ts";
import type { Frames } from "../protocol/server_messages.ts";
import { slabBytes } from "../protocol/slab.ts";

/** The frames that have arrived, still coded. Played ones stay, for a State that is older. */
export class FrameStore extends FrameRing {
  /** From the world's tick to this one, no frame is missing. */
  completeTo = 0;
  /** None is missing after the first of these and up to the second, so `gaps` need not look again. */
  #scannedFrom = 0;
  #scannedTo = 0;

  add({ firstTick, frames }: Frames): void {
    for (let i = 0, tick = firstTick; i < frames.length; i++, tick++) {
      if (!this.get(tick)) this.set(tick, copyOf(frames[i]));
    }
    this.continueFrom(this.completeTo);
  }

  /** Counts on from a world at `tick`. */
  continueFrom(tick: number): void {
    while (this.get(tick + 1)) tick++;
    this.completeTo = tick;
  }

  /** The first few runs of missing frames after `afterTick`, up to `lastTick`. */
  gaps(afterTick: number, lastTick: number): FrameRequest[] {
    const gaps: FrameRequest[] = [];
    if (afterTick !== this.#scannedFrom) this.#scannedFrom = this.#scannedTo = afterTick;
    while (this.get(this.#scannedTo + 1)) this.#scannedTo++;
    afterTick = Math.max(this.#scannedTo, lastTick - this.capacity);
    lastTick = Math.min(lastTick, afterTick + MAX_REQUESTED_FRAMES);
    for (let tick = afterTick + 1; tick <= lastTick && gaps.length < MAX_FRAME_REQUESTS; tick++) {
      const firstTick = tick;
      while (tick <= lastTick && !this.get(tick)) tick++;
      if (tick > firstTick) gaps.push({ type: "frameRequest", firstTick, count: tick - firstTick });
    }
    return gaps;
  }
}

function copyOf(frame: Uint8Array): Uint8Array {
  if (frame.length === 0) return NO_BYTES;
  const copy = slabBytes(frame.length);
  copy.set(frame);
  return copy;
}
