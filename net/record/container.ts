// The outside of a replay: a preamble, then records, each under checksums. docs/replays.md has the
// layout. Nothing here knows what a record means, so a store can cut and join them unread.
import { crc32 } from "./crc32.ts";
import { ReplayError } from "./error.ts";

/** The newest format that this release reads, and the one that it writes. */
const FORMAT_VERSION = 1;

/** As in PNG, these bytes are changed by any transfer that takes the file for text. */
const MAGIC = [0x89, 0x54, 0x57, 0x52, 0x0d, 0x0a, 0x1a, 0x0a];
/** What every file starts with: the magic bytes and the format's version. */
export const PREAMBLE: Uint8Array = Uint8Array.of(...MAGIC, FORMAT_VERSION, 0, 0, 0);

/** The kind, the payload's length, and a checksum of those. */
const HEAD_BYTES = 8;
const CHECKSUM_BYTES = 4;
const MAX_PAYLOAD_BYTES = 2 ** 24 - 1;

/** A record whose checksums hold. Its payload is a view of the file. */
export interface RawRecord {
  readonly kind: number;
  readonly payload: Uint8Array;
  /** Where the whole record starts and ends. */
  readonly offset: number;
  readonly end: number;
}

/**
 * Whole records of one match, in a buffer of their own. All its chunks, joined, are its replay. The
 * first is its head, which says what match it is.
 */
export interface Chunk {
  readonly bytes: Uint8Array;
  /** Whether it starts with a checkpoint, so that it can follow the head, or any earlier chunk. */
  readonly isCheckpoint: boolean;
}

/** The record of this kind that holds `payload`. */
export function wrapRecord(kind: number, payload: Uint8Array): Uint8Array {
  if (payload.length > MAX_PAYLOAD_BYTES) {
    throw new RangeError(`A record holds ${MAX_PAYLOAD_BYTES} bytes, not ${payload.length}.`);
  }
  const bytes = new Uint8Array(HEAD_BYTES + payload.length + CHECKSUM_BYTES);
  writeWord(bytes, 0, kind | payload.length << 8);
  writeWord(bytes, 4, crc32(bytes, 0, 4));
  bytes.set(payload, HEAD_BYTES);
  writeWord(bytes, HEAD_BYTES + payload.length, crc32(payload));
  return bytes;
}

/** Throws a {@linkcode ReplayError} unless `file` starts as a replay that this release reads. */
export function readFormat(file: Uint8Array): number {
  if (file.length === 0) throw new ReplayError("The file is empty.");
  const startsWith = (count: number): boolean =>
    MAGIC.every((byte, i) => i >= count || i >= file.length || file[i] === byte);
  if (!startsWith(4)) throw new ReplayError("The file is not a Tickwire replay.");
  if (!startsWith(MAGIC.length)) {
    throw new ReplayError("The file's first bytes are damaged, as by a transfer in text mode.");
  }
  if (file.length < PREAMBLE.length) throw cutBeforeMatch();
  const format = readWord(file, MAGIC.length);
  if (format === 0) throw damaged(MAGIC.length, "there is no format 0");
  if (format <= FORMAT_VERSION) return format;
  throw new ReplayError(
    `The file is in format ${format}, and this release reads formats up to ${FORMAT_VERSION}. ` +
      `Update Tickwire.`,
  );
}

/**
 * Where the record at `offset` ends; `undefined` if there is none, or a crash cut it short. Throws
 * a {@linkcode ReplayError} if it is damaged.
 */
export function recordEnd(bytes: Uint8Array, offset: number): number | undefined {
  const start = offset + HEAD_BYTES;
  if (start > bytes.length) return undefined;
  const end = start + (readWord(bytes, offset) >>> 8);
  // The head has a checksum of its own, or a damaged length would pass for a file cut short.
  const isWhole = isChecked(bytes, offset, offset + 4) && isChecked(bytes, start, end);
  if (isWhole === false) throw damaged(offset, "the record there fails its checksum");
  return isWhole && end + CHECKSUM_BYTES;
}

/** The whole records in `file`, which must start with a preamble. */
export function* readRecords(file: Uint8Array): Generator<RawRecord, void> {
  for (let offset = PREAMBLE.length, end; (end = recordEnd(file, offset)); offset = end) {
    const payload = file.subarray(offset + HEAD_BYTES, end - CHECKSUM_BYTES);
    yield { kind: file[offset], payload, offset, end };
  }
}

/** The error for a file that is wrong at `offset`. */
export function damaged(offset: number, why: string): ReplayError {
  return new ReplayError(`The file is damaged at byte ${offset}: ${why}.`);
}

/** The error for a file with no whole record. */
export function cutBeforeMatch(): ReplayError {
  return new ReplayError("The file was cut short before it said which match it holds.");
}

/** The parts, one after another. */
export function concatBytes(parts: readonly Uint8Array[]): Uint8Array {
  const joined = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  let at = 0;
  for (const part of parts) {
    joined.set(part, at);
    at += part.length;
  }
  return joined;
}

/** Whether their checksum follows these bytes; `undefined` if it was never written. */
function isChecked(bytes: Uint8Array, start: number, end: number): boolean | undefined {
  if (end + CHECKSUM_BYTES > bytes.length) return undefined;
  if (readWord(bytes, end) === crc32(bytes, start, end)) return true;
  // After a power cut a file can have its new length, with zeros in place of its new bytes.
  return bytes.subarray(end).some((byte) => byte !== 0) ? false : undefined;
}

function readWord(bytes: Uint8Array, at: number): number {
  return (bytes[at] | bytes[at + 1] << 8 | bytes[at + 2] << 16 | bytes[at + 3] << 24) >>> 0;
}

function writeWord(bytes: Uint8Array, at: number, word: number): void {
  for (let i = 0; i < 4; i++) bytes[at + i] = word >>> 8 * i;
}
