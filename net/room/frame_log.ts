import { FrameRing } from "../protocol/frame_ring.ts";
import { MAX_EXTRA_HISTORY_MS, MAX_FRAME_BYTES } from "../protocol/limits.ts";
import { MAX_FRAMES_PER_MESSAGE } from "../protocol/server_messages.ts";

/** A Frames message's type, first tick and count, at most. */
const FRAMES_HEADER_BYTES = 7;

/** The recent frames that a room can still send. */
export class FrameLog extends FrameRing {
  readonly #maxExtraTicks: number;
  /** The longest that a State has been on its way. Clients count on that many more frames. */
  #extraTicks = 0;

  constructor(tickMs: number) {
    super(tickMs);
    this.#maxExtraTicks = MAX_EXTRA_HISTORY_MS / tickMs;
  }

  /** Adds the newest frame. The oldest State that is on its way is of `stateTick`. */
  add(tick: number, frame: Uint8Array, stateTick: number): void {
    const ageTicks = Math.min(tick - stateTick, this.#maxExtraTicks);
    if (ageTicks > this.#extraTicks) this.extendBy(this.#extraTicks = ageTicks);
    this.set(tick, frame);
  }

  /** As many whole frames as fit a message of `bytes`, from tick `from` toward `to`, either way. */
  run(from: number, to: number, bytes: number): Uint8Array[] {
    const frames: Uint8Array[] = [], step = to < from ? -1 : 1;
    bytes -= FRAMES_HEADER_BYTES;
    for (
      let tick = from;
      tick !== to + step && frames.length < MAX_FRAMES_PER_MESSAGE;
      tick += step
    ) {
      const frame = this.get(tick);
      if (!frame || frame.length > MAX_FRAME_BYTES || (bytes -= bytesOf(frame)) < 0) break;
      frames.push(frame);
    }
    return step < 0 ? frames.reverse() : frames;
  }
}

/** What a whole frame takes of a Frames message. */
export function bytesOf({ length }: Uint8Array): number {
  return length + (length < 128 ? 1 : 2);
}
