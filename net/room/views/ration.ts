import {
  FRAME_PART_BYTES,
  type FramePart,
  framePart,
  partsOf,
} from "../../protocol/frame_parts.ts";
import { MAX_FRAME_BYTES } from "../../protocol/limits.ts";
import type { LinkQuality } from "../../protocol/link.ts";
import { copiesToReach, FRAME_GAP_RATE } from "../../protocol/policy.ts";
import type { Frames } from "../../protocol/server_messages.ts";
import { bytesOf, type FrameLog } from "../frame_log.ts";

/** A frame of up to this is too cheap to count: it goes in each datagram that may hold it. */
const LIGHT_BYTES = 16;
/** The bytes of frames in one send. At 60 sends a second, that is the pace of a fast download. */
const BYTES_PER_SEND = 8 * FRAME_PART_BYTES;
/** The parts of a frame that are sent unasked. The client fetches the rest, at its link's pace. */
const MAX_PUSHED_PARTS = 32;
/** What may wait for a send. A client that is owed more asks for it. */
const MAX_PARCELS = 128;

/** A whole frame, or a part of one, that is still to be sent or repeated. */
interface Parcel {
  readonly tick: number;
  readonly content: Uint8Array | FramePart;
  readonly bytes: number;
  /** How often it should go, at most. */
  readonly copies: number;
  sent: number;
}

/**
 * Chooses what one client's next send holds of a view's frames. A patch can be a hundred times as
 * long as a frame of inputs, so the longer a frame is, the more often it may be left to a request.
 */
export class Ration {
  readonly #frames: FrameLog;
  readonly #quality: LinkQuality;
  /** Oldest first. */
  #parcels: Parcel[] = [];
  #packedTick = 0;

  constructor(frames: FrameLog, quality: LinkQuality) {
    this.#frames = frames;
    this.#quality = quality;
  }

  /**
   * The messages of one send. The client has the frames up to `ackTick`, and those from `oldestTick`
   * to `newestTick` may be repeated.
   */
  next(ackTick: number, oldestTick: number, newestTick: number): (Frames | FramePart)[] {
    for (let tick = Math.max(this.#packedTick + 1, oldestTick); tick <= newestTick; tick++) {
      this.#pack(tick);
    }
    this.#packedTick = newestTick;
    const parcels = this.#parcels = this.#parcels.filter(({ tick, sent, copies }) =>
      tick > ackTick && sent < copies && (sent === 0 || tick >= oldestTick)
    );
    const chosen = withinBudget(parcels);
    for (const parcel of chosen) parcel.sent++;
    return messagesOf(chosen);
  }

  #pack(tick: number): void {
    const frame = this.#frames.get(tick), parcels = this.#parcels;
    if (!frame) return;
    const parts = partsOf(frame), bytes = parts > 1 ? FRAME_PART_BYTES : frame.length;
    const copies = this.#copiesOf(bytes, parts);
    for (let i = 0; i < Math.min(parts, MAX_PUSHED_PARTS) && parcels.length < MAX_PARCELS; i++) {
      const content = parts > 1 ? framePart(tick, frame, i) : frame;
      parcels.push({ tick, content, bytes, copies, sent: 0 });
    }
  }

  #copiesOf(bytes: number, parts: number): number {
    if (bytes <= LIGHT_BYTES) return Infinity;
    const quality = this.#quality;
    // The other parts come between a part's copies, so one run of losses seldom takes two.
    const burstiness = parts > 1 ? quality.loss : quality.burstiness;
    // A frame is late if any one of its parts is.
    const residualLoss = FRAME_GAP_RATE * bytes / LIGHT_BYTES / parts;
    return copiesToReach({ ...quality, burstiness }, residualLoss);
  }
}

/** As many as one send may hold, in their order. Those that have gone least often come first. */
function withinBudget(parcels: readonly Parcel[]): readonly Parcel[] {
  let leftBytes = BYTES_PER_SEND;
  if (parcels.reduce((sum, { bytes }) => sum + bytes, 0) <= leftBytes) return parcels;
  const chosen = [...parcels].sort((a, b) => a.sent - b.sent)
    .filter(({ bytes }) => (leftBytes -= bytes) >= 0);
  return chosen.sort((a, b) => a.tick - b.tick);
}

/** Whole frames of ticks in a row share a message, up to the size of the longest frame. */
function messagesOf(parcels: readonly Parcel[]): (Frames | FramePart)[] {
  const messages: (Frames | FramePart)[] = [];
  let frames: Uint8Array[] = [], nextTick = -1, runBytes = 0;
  for (const { tick, content } of parcels) {
    if ("type" in content) {
      messages.push(content);
      continue;
    }
    runBytes += bytesOf(content);
    if (tick !== nextTick || runBytes > MAX_FRAME_BYTES) {
      messages.push({ type: "frames", firstTick: tick, frames: frames = [] });
      runBytes = bytesOf(content);
    }
    frames.push(content);
    nextTick = tick + 1;
  }
  return messages;
}
