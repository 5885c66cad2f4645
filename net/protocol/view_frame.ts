// In a game with views, what travels as a frame is an audience's frame and then its patch.
import { NO_BYTES, Reader, Writer } from "./bits.ts";
import { concatBytes } from "./concat_bytes.ts";
import { MAX_FRAME_BYTES } from "./limits.ts";

/** What takes a view from one tick to the next. */
export interface ViewFrame {
  /** What the audience may know of the frame, coded. */
  readonly frame: Uint8Array;
  readonly patch: Uint8Array;
}

const writer = new Writer();

/** The frame as bytes with their length, and then the patch. A tick that needs neither has none. */
export function encodeViewFrame({ frame, patch }: ViewFrame): Uint8Array {
  if (frame.length + patch.length === 0) return NO_BYTES;
  writer.truncate().bytes(frame);
  return concatBytes([writer.view(), patch]);
}

/** Its bytes are views of `bytes`. Throws a `MalformedError`. */
export function decodeViewFrame(bytes: Uint8Array): ViewFrame {
  if (bytes.length === 0) return { frame: NO_BYTES, patch: NO_BYTES };
  const reader = new Reader(bytes);
  return { frame: reader.bytes(MAX_FRAME_BYTES), patch: reader.rest() };
}
