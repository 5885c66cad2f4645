import type { FrameRequest } from "../protocol/client_messages.ts";
import { MAX_MESSAGE_BYTES } from "../protocol/link.ts";
import type { Frames } from "../protocol/server_messages.ts";
import type { History } from "./history.ts";

/** The frames that one client has asked for. It passes over them in order, again and again. */
export class FrameDownload {
  /** The ranges in the client's newest datagram, oldest first. */
  requests: readonly FrameRequest[] = [];
  readonly #history: History;
  /** This pass has sent the requested frames before this tick. */
  #cursor = 0;
  #sentMs = -Infinity;

  constructor(history: History) {
    this.#history = history;
  }

  /** The next frames of this pass; or of a new one, if none has been sent since `sinceMs`. */
  next(sinceMs: number, isPlaying: boolean): Frames | undefined {
    const frames = this.#from(this.#cursor);
    if (frames || this.requests.length === 0) return frames;
    const again = this.#from(0);
    // A gap that one datagram fills is holding up play, and is cheap: repeat it without waiting.
    const isSmall = this.requests.length === 1 && again?.frames.length === this.requests[0].count;
    return (isSmall && isPlaying) || this.#sentMs < sinceMs ? again : undefined;
  }

  markSent({ firstTick, frames }: Frames, nowMs: number): void {
    this.#cursor = firstTick + frames.length;
    this.#sentMs = nowMs;
  }

  /** Whether a whole pass has been sent at `nowMs`, so that more would only be copies. */
  isSpent(nowMs: number): boolean {
    return this.#sentMs === nowMs && !this.#from(this.#cursor);
  }

  #from(cursor: number): Frames | undefined {
    for (const request of this.requests) {
      const firstTick = Math.max(request.firstTick, cursor),
        end = request.firstTick + request.count;
      if (firstTick >= end || !this.#history.has(firstTick)) continue;
      const frames = this.#history.frames(firstTick, end - 1, MAX_MESSAGE_BYTES);
      return { type: "frames", firstTick, frames };
    }
  }
}
