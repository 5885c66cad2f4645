import type { FrameRequest } from "../protocol/client_messages.ts";
import {
  type FramePart,
  framePart,
  MAX_FRAME_PARTS,
  type PartRequest,
  partsOf,
} from "../protocol/frame_parts.ts";
import { MAX_MESSAGE_BYTES } from "../protocol/link.ts";
import type { Frames } from "../protocol/server_messages.ts";
import type { Feed } from "./feed.ts";

/** What a client may ask for of a match's frames. */
export type FrameOrPartRequest = FrameRequest | PartRequest;

/** The frames that one client has asked for. It passes over them in order, again and again. */
export class FrameDownload {
  /** The ranges in the client's newest datagram, oldest first. */
  requests: readonly FrameOrPartRequest[] = [];
  readonly #feed: Feed;
  /** This pass has sent what was requested before this place. */
  #cursor = 0;
  #sentMs = -Infinity;

  constructor(feed: Feed) {
    this.#feed = feed;
  }

  /** The next frames of this pass; or of a new one, if none has been sent since `sinceMs`. */
  next(sinceMs: number, isPlaying: boolean): Frames | FramePart | undefined {
    const frames = this.#from(this.#cursor), { requests } = this;
    if (frames || requests.length === 0) return frames;
    const again = this.#from(0);
    // A gap that one datagram fills is holding up play, and is cheap: repeat it without waiting.
    const isSmall = requests.length === 1 && again && endOf(again) >= endOf(requests[0]);
    return (isSmall && isPlaying) || this.#sentMs < sinceMs ? again : undefined;
  }

  markSent(message: Frames | FramePart, nowMs: number): void {
    this.#cursor = endOf(message);
    this.#sentMs = nowMs;
  }

  /** Whether a whole pass has been sent at `nowMs`, so that more would only be copies. */
  isSpent(nowMs: number): boolean {
    return this.#sentMs === nowMs && !this.#from(this.#cursor);
  }

  #from(cursor: number): Frames | FramePart | undefined {
    for (const request of this.requests) {
      const start = Math.max(startOf(request), cursor), end = endOf(request);
      const tick = Math.floor(start), frame = this.#feed.frames.get(tick);
      if (start >= end || !frame) continue;
      const part = (start - tick) * MAX_FRAME_PARTS, parts = partsOf(frame);
      if (part >= parts) continue;
      if (parts > 1) return framePart(tick, frame, part);
      const frames = this.#feed.frames.run(tick, Math.ceil(end) - 1, MAX_MESSAGE_BYTES);
      return { type: "frames", firstTick: tick, frames };
    }
  }
}

/** A place among all frames and their parts: the tick, with the part as an exact fraction. */
function placeOf(tick: number, part: number): number {
  return tick + part / MAX_FRAME_PARTS;
}

function startOf(it: FrameOrPartRequest): number {
  return it.type === "frameRequest" ? it.firstTick : placeOf(it.tick, it.firstPart);
}

function endOf(it: FrameOrPartRequest | Frames | FramePart): number {
  switch (it.type) {
    case "frameRequest":
      return it.firstTick + it.count;
    case "partRequest":
      return placeOf(it.tick, it.firstPart + it.count);
    case "frames":
      return it.firstTick + it.frames.length;
    case "framePart":
      return it.part + 1 === it.parts ? it.tick + 1 : placeOf(it.tick, it.part + 1);
  }
}
