import { NO_BYTES } from "../protocol/bits.ts";
import {
  type FrameRequest,
  MAX_FRAME_REQUESTS,
  MAX_REQUESTED_FRAMES,
} from "../protocol/client_messages.ts";
import type { FramePart, PartRequest } from "../protocol/frame_parts.ts";
import { FrameRing } from "../protocol/frame_ring.ts";
import type { Frames } from "../protocol/server_messages.ts";
import { slabBytes } from "../protocol/slab.ts";
import { FrameAssembler } from "./frame_assembler.ts";

/** Long frames that may be unfinished at once. Past that, the latest is given up. */
const MAX_UNFINISHED = 64;
/** A part has few copies, and they come close together. Once a frame this much later is here, all have. */
const PART_PATIENCE_MS = 50;

/** The frames that have arrived, still coded. Played ones stay, for a State that is older. */
export class FrameStore extends FrameRing {
  /** From the world's tick to this one, no frame is missing. */
  completeTo = 0;
  /** None is missing after the first of these and up to the second, so `gaps` need not look again. */
  #scannedFrom = 0;
  #scannedTo = 0;
  /** The frames of which only some parts have come, by tick. */
  readonly #unfinished = new Map<number, FrameAssembler>();
  readonly #patienceTicks: number;

  constructor(tickMs: number) {
    super(tickMs);
    this.#patienceTicks = Math.max(Math.round(PART_PATIENCE_MS / tickMs), 1);
  }

  add({ firstTick, frames }: Frames): void {
    for (let i = 0, tick = firstTick; i < frames.length; i++, tick++) {
      if (!this.get(tick)) this.set(tick, copyOf(frames[i]));
    }
    this.continueFrom(this.completeTo);
  }

  addPart(part: FramePart): void {
    const unfinished = this.#unfinished, { tick } = part;
    if (this.get(tick)) return;
    for (const old of unfinished.keys()) if (old <= this.completeTo) unfinished.delete(old);
    if (!unfinished.has(tick)) unfinished.set(tick, new FrameAssembler(part));
    const frame = unfinished.get(tick)!.add(part);
    if (frame) {
      unfinished.delete(tick);
      this.set(tick, frame);
      this.continueFrom(this.completeTo);
    }
    if (unfinished.size > MAX_UNFINISHED) unfinished.delete(Math.max(...unfinished.keys()));
  }

  /** Counts on from a world at `tick`. */
  continueFrom(tick: number): void {
    while (this.get(tick + 1)) tick++;
    this.completeTo = tick;
  }

  /** The first few runs of missing frames after `afterTick`, up to `lastTick`, and of overdue parts. */
  gaps(afterTick: number, lastTick: number): (FrameRequest | PartRequest)[] {
    const gaps: (FrameRequest | PartRequest)[] = [], unfinished = this.#unfinished;
    for (const tick of unfinished.keys()) {
      if (tick <= this.newestTick - this.#patienceTicks) lastTick = Math.max(lastTick, tick);
    }
    if (afterTick !== this.#scannedFrom) this.#scannedFrom = this.#scannedTo = afterTick;
    while (this.get(this.#scannedTo + 1)) this.#scannedTo++;
    afterTick = Math.max(this.#scannedTo, lastTick - this.capacity);
    lastTick = Math.min(lastTick, afterTick + MAX_REQUESTED_FRAMES);
    for (let tick = afterTick + 1; tick <= lastTick && gaps.length < MAX_FRAME_REQUESTS; tick++) {
      const firstTick = tick;
      while (tick <= lastTick && !this.get(tick) && !unfinished.has(tick)) tick++;
      if (tick > firstTick) gaps.push({ type: "frameRequest", firstTick, count: tick - firstTick });
      const parts = tick <= lastTick ? unfinished.get(tick)?.gaps() : undefined;
      if (parts) gaps.push(...parts.slice(0, MAX_FRAME_REQUESTS - gaps.length));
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
