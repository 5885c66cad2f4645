// Only a view's frame can be too long for a datagram, since only that holds a patch.
import { MalformedError, type Reader, type Writer } from "./bits.ts";
import { MAX_FRAME_BYTES, MAX_STATE_PARTS, MAX_TICK } from "./limits.ts";

/** A slice of the frame of `tick`. `part` counts from 0 to `parts` less one. */
export interface FramePart {
  readonly type: "framePart";
  readonly tick: number;
  readonly part: number;
  readonly parts: number;
  readonly bytes: Uint8Array;
}

/** Asks for parts of one frame. Like a request for frames, it stands until the next datagram. */
export interface PartRequest {
  readonly type: "partRequest";
  readonly tick: number;
  readonly firstPart: number;
  readonly count: number;
}

/** The size of each part but the last. With its head and an Ack, one fills a datagram. */
export const FRAME_PART_BYTES = 486;
/** A patch is no longer than the largest State. */
export const MAX_FRAME_PARTS = MAX_STATE_PARTS;

/** How many messages a frame takes. At 1 it travels whole, among others. */
export function partsOf({ length }: Uint8Array): number {
  return length <= MAX_FRAME_BYTES ? 1 : Math.ceil(length / FRAME_PART_BYTES);
}

/** One part of the frame of `tick`. Its bytes are a view of the frame. */
export function framePart(tick: number, frame: Uint8Array, part: number): FramePart {
  const bytes = frame.subarray(part * FRAME_PART_BYTES, (part + 1) * FRAME_PART_BYTES);
  return { type: "framePart", tick, part, parts: partsOf(frame), bytes };
}

/** Appends what follows the type of a part, be it of a frame or of a State. */
export function writePart(writer: Writer, message: Omit<FramePart, "type">): void {
  writer.varint(message.tick);
  writer.varint(message.part);
  writer.varint(message.parts);
  writer.bytes(message.bytes);
}

export function readPart(reader: Reader, maxBytes: number): Omit<FramePart, "type"> {
  const tick = reader.varint(MAX_TICK), part = reader.varint();
  const parts = reader.varint(MAX_STATE_PARTS);
  if (part >= parts) throw new MalformedError(`There is no part ${part} of ${parts}.`);
  return { tick, part, parts, bytes: reader.bytes(maxBytes) };
}
