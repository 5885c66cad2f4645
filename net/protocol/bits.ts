import { decodeText, encodeText } from "../../engine/state/text.ts";

/** Bytes that are not what the format says. */
export class MalformedError extends Error {
  override name = "MalformedError";
}

/** Most frames are empty, and all of those can share this. */
export const NO_BYTES: Uint8Array = new Uint8Array(0);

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
    return (this.#bit + 7) >> 3;
  }

  /** Drops all but the first `length` bytes. */
  truncate(length = 0): this {
    this.#bit = length * 8;
    return this;
  }

  /** The low `count` bits of `value`, up to 32. */
  bits(value: number, count: number): void {
    this.#reserve(5);
    while (count > 0) {
      const at = this.#bit >> 3, shift = this.#bit & 7, taken = Math.min(8 - shift, count);
      this.#bytes[at] = this.#bytes[at] & (1 << shift) - 1 | (value & (1 << taken) - 1) << shift;
      value >>>= taken;
      count -= taken;
      this.#bit += taken;
    }
  }

  /** One bit, which it returns so that an `if` can guard what follows it. */
  flag(value: boolean): boolean {
    this.bits(value ? 1 : 0, 1);
    return value;
  }

  /** An unsigned 32-bit integer, seven bits at a time, each group with a bit that says "more". */
  varint(value: number): void {
    for (value >>>= 0; value > 127; value >>>= 7) this.bits(value | 128, 8);
    this.bits(value, 8);
  }

  /** A signed 32-bit integer as a varint, with the sign in its lowest bit. */
  zigzag(value: number): void {
    this.varint(value << 1 ^ value >> 31);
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
    return (this.#bit + 7) >> 3 >= this.#bytes.length;
  }

  bits(count: number): number {
    if (this.#bit + count > this.#bytes.length * 8) throw new MalformedError("It ends too soon.");
    let value = 0;
    for (let got = 0; got < count;) {
      const shift = this.#bit & 7, taken = Math.min(8 - shift, count - got);
      value |= (this.#bytes[this.#bit >> 3] >> shift & (1 << taken) - 1) << got;
      got += taken;
      this.#bit += taken;
    }
    return value >>> 0;
  }

  flag(): boolean {
    return this.bits(1) === 1;
  }

  varint(max = 0xffffffff): number {
    let value = 0;
    for (let scale = 1; scale <= 2 ** 28; scale *= 128) {
      const byte = this.bits(8);
      value += (byte & 127) * scale;
      if (value > max) break;
      if (byte < 128) return value;
    }
    throw new MalformedError(`A number is over its limit of ${max}.`);
  }

  zigzag(): number {
    const value = this.varint();
    return value >>> 1 ^ -(value & 1);
  }

  align(): void {
    this.#bit = (this.#bit + 7) & ~7;
  }

  /** A view of the source, not a copy. */
  bytes(maxLength: number): Uint8Array {
    this.align();
    const length = this.varint(maxLength), start = this.#bit >> 3;
    if (start + length > this.#bytes.length) throw new MalformedError("It ends too soon.");
    this.#bit += length * 8;
    return length === 0 ? NO_BYTES : this.#bytes.subarray(start, start + length);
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
}
