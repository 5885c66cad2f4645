// In a game with views, what travels as a frame is an audience's frame and then its patch.
import { NO_BYTES, Reader, Writer } from "./bits.ts";

/** What takes a view from one tick to the next. */
export interface ViewFrame {
  /** The coded frame to step with. A bridge, which leads to another audience's view, has none. */
  readonly frame: Uint8Array | undefined;
  readonly patch: Uint8Array;
}

const writer = new Writer();

/** The frame's length plus one, or 0 for a bridge; the frame; the patch. A still tick is no bytes. */
export function encodeViewFrame({ frame, patch }: ViewFrame): Uint8Array {
  if (frame?.length === 0 && patch.length === 0) return NO_BYTES;
  writer.truncate().varint(frame ? frame.length + 1 : 0);
  const bytes = new Uint8Array(writer.length + (frame?.length ?? 0) + patch.length);
  bytes.set(writer.view());
  if (frame) bytes.set(frame, writer.length);
  bytes.set(patch, bytes.length - patch.length);
  return bytes;
}

/** Its bytes are views of `bytes`. Throws a `MalformedError`. */
export function decodeViewFrame(bytes: Uint8Array): ViewFrame {
  if (bytes.length === 0) return { frame: NO_BYTES, patch: NO_BYTES };
  const reader = new Reader(bytes), length = reader.varint(bytes.length) - 1, rest = reader.rest();
  if (length < 0) return { frame: undefined, patch: rest };
  return { frame: rest.subarray(0, length), patch: rest.subarray(length) };
}
