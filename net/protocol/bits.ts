import { invariant, invariants } from "../../engine/state/invariant.ts";
import { decodeText, encodeText } from "../../engine/state/text.ts";

/** Bytes that are not what the format says. */
export class MalformedError extends Error {
  override name = "MalformedError";
}

/** Most frames are empty, and all of those can share this. */
export const NO_BYTES: Uint8Array = new Uint8Array(0);

/** A varint's byte holds seven bits of the value, and in its highest bit whether more follow. */
const VARINT_BITS = 7, VARINT_MORE = 1 << VARINT_BITS, VARINT_VALUE = VARINT_MORE - 1;
const MAX_UINT32 = 2 ** 32 - 1;
/** Thirty-two bits that start within a byte end in the fifth. */
const MAX_BYTES_SPANNED = 5;

/** Packs values least significant bit first, so that whole bytes come out little-endian. */
export class Writer {
  #bytes: Uint8Array;
  #bit = 0;

  /** The buffer doubles when `capacity` bytes are not enough. */
  constructor(capacity = 1024) {
    this.#bytes = new Uint8Array(capacity);
  }

  /** Bytes written, a part of one counting whole. */
  get length(): number {
    return (this.#bit + 7) >>> 3;
  }

  /** Drops all but the first `length` bytes. */
  truncate(length = 0): this {
    if (invariants.enabled) {
      invariant(length >= 0 && length <= this.length, "truncating never uncovers old bytes");
    }
    this.#bit = length * 8;
    return this;
  }

  /** The low `count` bits of `value`, up to 32: for a hash, or a number that is meant to wrap. */
  bits(value: number, count: number): void {
    if (invariants.enabled) assertWritable(value, count);
    this.#reserve(MAX_BYTES_SPANNED);
    while (count > 0) {
      const at = this.#bit >>> 3, shift = this.#bit & 7, taken = Math.min(8 - shift, count);
      // The rest of the byte is cleared: it may hold what was truncated.
      const kept = this.#bytes[at] & lowBits(shift);
      this.#bytes[at] = kept | ((value & lowBits(taken)) << shift);
      value >>>= taken;
      count -= taken;
      this.#bit += taken;
    }
  }

  /** A number that must come back as it is, and so must fit `count` bits. */
  uint(value: number, count: number): void {
    if (invariants.enabled) invariant(value >= 0 && value < 2 ** count, "a number fits its bits");
    this.bits(value, count);
  }

  /** The index of `value` among `choices`, in `count` bits. */
  choice<T>(value: T, choices: readonly T[], count: number): void {
    this.uint(choices.indexOf(value), count);
  }

  /** One bit, which it returns so that an `if` can guard what follows it. */
  flag(value: boolean): boolean {
    this.bits(value ? 1 : 0, 1);
    return value;
  }

  /** An unsigned 32-bit integer, seven bits at a time, each group with a bit that says "more". */
  varint(value: number): void {
    if (invariants.enabled) {
      invariant(value === value >>> 0 || value === (value | 0), "a varint has at most 32 bits");
    }
    for (value >>>= 0; value > VARINT_VALUE; value >>>= VARINT_BITS) {
      this.#byte(value | VARINT_MORE);
    }
    this.#byte(value);
  }

  /** A signed 32-bit integer as a varint, with the sign in its lowest bit. */
  zigzag(value: number): void {
    if (invariants.enabled) invariant(value === (value | 0), "a zigzag is a signed 32-bit integer");
    this.varint((value << 1) ^ (value >> 31));
  }

  /** Fills the last byte with zeros. */
  align(): void {
    this.#bit = this.length * 8;
  }

  /** A varint length, then the bytes, from the next whole byte. */
  bytes(value: Uint8Array): void {
    this.align();
    this.varint(value.length);
    if (value.length === 0) return;
    this.#reserve(value.length);
    this.#bytes.set(value, this.length);
    this.#bit += value.length * 8;
  }

  /** Text as UTF-8 {@linkcode bytes}, cut to `maxBytes`. */
  text(value: string, maxBytes: number): void {
    this.bytes(encodeText(value, maxBytes));
  }

  /** What was written, valid until the next write. */
  view(): Uint8Array {
    return this.#bytes.subarray(0, this.length);
  }

  /** A lasting copy of what was written. */
  copy(): Uint8Array {
    return this.#bytes.slice(0, this.length);
  }

  /** `bits(value, 8)`, but quicker where it starts on a whole byte, as nearly every varint does. */
  #byte(value: number): void {
    const at = this.#bit >>> 3;
    if ((this.#bit & 7) !== 0 || at >= this.#bytes.length) return this.bits(value, 8);
    this.#bytes[at] = value;
    this.#bit += 8;
  }

  #reserve(extra: number): void {
    if (this.length + extra <= this.#bytes.length) return;
    const grown = new Uint8Array(2 * (this.length + extra));
    grown.set(this.#bytes);
    this.#bytes = grown;
  }
}

/** Reads what a {@linkcode Writer} wrote. Throws a {@linkcode MalformedError} past the end. */
export class Reader {
  readonly #bytes: Uint8Array;
  #bit = 0;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
  }

  /** Whether less than a whole byte is left. */
  get done(): boolean {
    return (this.#bit + 7) >>> 3 >= this.#bytes.length;
  }

  /** The next `count` bits, up to 32, as an unsigned number. */
  bits(count: number): number {
    if (invariants.enabled) assertBitCount(count);
    if (this.#bit + count > this.#bytes.length * 8) throw new MalformedError("It ends too soon.");
    let value = 0;
    for (let got = 0; got < count;) {
      const shift = this.#bit & 7, taken = Math.min(8 - shift, count - got);
      value |= ((this.#bytes[this.#bit >>> 3] >> shift) & lowBits(taken)) << got;
      got += taken;
      this.#bit += taken;
    }
    return value >>> 0;
  }

  flag(): boolean {
    return this.bits(1) === 1;
  }

  /** A varint. One over `max` is malformed. */
  varint(max = MAX_UINT32): number {
    let value = 0;
    // By multiplying, since a shift would drop the bits that put a number over its limit.
    for (let scale = 1; scale <= MAX_UINT32; scale *= VARINT_MORE) {
      const byte = this.#byte();
      value += (byte & VARINT_VALUE) * scale;
      if (value > max) break;
      if (byte < VARINT_MORE) return value;
    }
    throw new MalformedError(`A number is over its limit of ${max}.`);
  }

  zigzag(): number {
    const value = this.varint();
    return (value >>> 1) ^ -(value & 1);
  }

  /** Skips to the next whole byte. */
  align(): void {
    this.#bit += -this.#bit & 7;
  }

  /** A view of the source, not a copy. */
  bytes(maxLength: number): Uint8Array {
    this.align();
    const length = this.varint(maxLength), start = this.#bit >>> 3;
    if (start + length > this.#bytes.length) throw new MalformedError("It ends too soon.");
    this.#bit += length * 8;
    return length === 0 ? NO_BYTES : this.#bytes.subarray(start, start + length);
  }

  /** All that is left, as a view of the bytes. */
  rest(): Uint8Array {
    this.align();
    const start = this.#bit >>> 3;
    this.#bit = this.#bytes.length * 8;
    return this.#bytes.subarray(start);
  }

  text(maxBytes: number): string {
    return decodeText(this.bytes(maxBytes));
  }

  /** The entry of `choices` whose index is in the next `count` bits. */
  choice<T>(choices: readonly T[], count: number): T {
    const index = this.bits(count);
    if (index >= choices.length) throw new MalformedError(`${index} is no known kind.`);
    return choices[index];
  }

  /** `bits(8)`, but quicker where it starts on a whole byte, as nearly every varint does. */
  #byte(): number {
    const at = this.#bit >>> 3;
    if ((this.#bit & 7) !== 0 || at >= this.#bytes.length) return this.bits(8);
    this.#bit += 8;
    return this.#bytes[at];
  }
}

/** A mask of `count` ones, for a count of up to 8. */
function lowBits(count: number): number {
  return (1 << count) - 1;
}

function assertWritable(value: number, count: number): void {
  assertBitCount(count);
  invariant(Number.isInteger(value), "only whole numbers are written");
}

function assertBitCount(count: number): void {
  invariant(Number.isInteger(count) && count >= 0 && count <= 32, "a field has 0 to 32 bits");
}
