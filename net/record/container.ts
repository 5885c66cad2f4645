// The outside of a replay: a preamble, then records, each under checksums. docs/formats.md has the
// layout. Nothing here knows what a record means, so a store can cut and join them unread.
import { finish, type Slices, sliceSize } from "../protocol/slices.ts";
import { crc32 } from "./crc32.ts";
import { ReplayError } from "./error.ts";

export { concatBytes } from "../protocol/concat_bytes.ts";

/** The newest format that this release reads. */
const FORMAT_VERSION = 2;

/** As in PNG, these bytes are changed by any transfer that takes the file for text. */
const MAGIC = [0x89, 0x54, 0x57, 0x52, 0x0d, 0x0a, 0x1a, 0x0a];
/** What a file starts with: the magic bytes and the format's version. */
export const PREAMBLE: Uint8Array = Uint8Array.of(...MAGIC, 1, 0, 0, 0);
/** The same for frames with typed commands or entrants, which a reader of format 1 cannot follow. */
export const PREAMBLE_2: Uint8Array = Uint8Array.of(...MAGIC, 2, 0, 0, 0);

/** The kind, the payload's length, and a checksum of those. */
const HEAD_BYTES = 8;
const CHECKSUM_BYTES = 4;
/** The most that a head's three bytes of length can say. */
const MAX_SHORT_BYTES = 2 ** 24 - 1;
/** A reader skips a kind from this one up that it does not know. */
export const FIRST_OPTIONAL_KIND = 128;
/** About half a millisecond of copying and checking. */
const LEAST_SLICE_BYTES = 2 ** 18;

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
  return finish(wrapInSlices(kind, [payload]));
}

/** The same in slices, for a payload in parts. Only a kind that is not optional may be long. */
export function* wrapInSlices(kind: number, parts: readonly Uint8Array[]): Slices<Uint8Array> {
  const length = parts.reduce((sum, part) => sum + part.length, 0);
  const isLong = length > MAX_SHORT_BYTES || (length === 0 && kind < FIRST_OPTIONAL_KIND);
  const start = (isLong ? 2 : 1) * HEAD_BYTES, sliceBytes = sliceSize(length, LEAST_SLICE_BYTES);
  const bytes = new Uint8Array(start + length + CHECKSUM_BYTES);
  writeChecked(bytes, 0, isLong ? kind : kind | length << 8);
  if (isLong) writeChecked(bytes, HEAD_BYTES, length);
  let at = start, crc = 0;
  for (const part of parts) {
    for (let from = 0; from < part.length; from += sliceBytes) {
      if (part.length > sliceBytes) yield;
      const slice = part.subarray(from, from + sliceBytes);
      bytes.set(slice, at);
      crc = crc32(slice, 0, slice.length, crc);
      at += slice.length;
    }
  }
  writeWord(bytes, at, crc);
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
  const start = payloadStart(bytes, offset), isLong = start > offset + HEAD_BYTES;
  if (offset + HEAD_BYTES > bytes.length) return undefined;
  const lengthAt = start - HEAD_BYTES,
    end = start + (readWord(bytes, lengthAt) >>> (isLong ? 0 : 8));
  // The head has a checksum of its own, or a damaged length would pass for a file cut short.
  const isWhole = isChecked(bytes, offset, offset + 4) &&
    (!isLong || isChecked(bytes, lengthAt, lengthAt + 4)) && isChecked(bytes, start, end);
  if (isWhole === false) throw damaged(offset, "the record there fails its checksum");
  return isWhole && end + CHECKSUM_BYTES;
}

/** The whole records in `file`, which must start with a preamble. */
export function* readRecords(file: Uint8Array): Generator<RawRecord, void> {
  for (let offset = PREAMBLE.length, end; (end = recordEnd(file, offset)); offset = end) {
    const payload = file.subarray(payloadStart(file, offset), end - CHECKSUM_BYTES);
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

/** No kind that a reader must know is ever empty, so there a length of 0 says that a long one follows. */
function payloadStart(bytes: Uint8Array, offset: number): number {
  return offset + (readWord(bytes, offset) < FIRST_OPTIONAL_KIND ? 2 : 1) * HEAD_BYTES;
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

function writeChecked(bytes: Uint8Array, at: number, word: number): void {
  writeWord(bytes, at, word);
  writeWord(bytes, at + 4, crc32(bytes, at, at + 4));
}

function writeWord(bytes: Uint8Array, at: number, word: number): void {
  for (let i = 0; i < 4; i++) bytes[at + i] = word >>> 8 * i;
}
