// Bits, the least significant first, and whole numbers in Exp-Golomb codes. Zeros at the end are not
// sent, and every code for zero is zeros.

/** Bytes that are no patch for this world. */
export class PatchError extends Error {
  override name = "PatchError";
}

const NO_BYTES = /* @__PURE__ */ new Uint8Array(0);

/** How many bits a number has. */
export function bitLength(value: number): number {
  return 32 - Math.clz32(value);
}

/** The bits that {@linkcode BitWriter.count} takes. */
export function countBits(value: number, order: number): number {
  return 2 * bitLength((value >>> order) + 1) - 1 + order;
}

export class BitWriter {
  /** Bits written. */
  length = 0;
  /** It doubles, up to twice a game's `maxPatchBytes`. */
  #words = new Int32Array(64);

  clear(): void {
    this.#words.fill(0, 0, (this.length >> 5) + 2);
    this.length = 0;
  }

  /** The low `count` bits of `value`, up to 32. */
  bits(value: number, count: number): void {
    const at = this.length >> 5;
    if (at + 2 >= this.#words.length) this.#grow();
    if (count < 32) value &= ~(-1 << count);
    this.#words[at] |= value << this.length;
    this.#words[at + 1] |= value >>> 1 >>> ~this.length;
    this.length += count;
  }

  flag(value: boolean): boolean {
    this.bits(value ? 1 : 0, 1);
    return value;
  }

  /** A number from 0, under 2^30. Those under 2^`order` take `order` + 1 bits. */
  count(value: number, order = 0): void {
    const high = (value >>> order) + 1, extra = bitLength(high) - 1;
    this.bits(~(-1 << extra), extra + 1);
    this.bits(high, extra);
    this.bits(value, order);
  }

  /** A lasting copy, up to the last byte that is not zero. */
  finish(): Uint8Array {
    const byte = (i: number): number => this.#words[i >> 2] >>> 8 * i & 0xff;
    let length = this.length + 7 >> 3;
    while (length > 0 && byte(length - 1) === 0) length--;
    if (length === 0) return NO_BYTES;
    const bytes = new Uint8Array(length);
    for (let i = 0; i < length; i++) bytes[i] = byte(i);
    return bytes;
  }

  #grow(): void {
    const grown = new Int32Array(2 * this.#words.length);
    grown.set(this.#words);
    this.#words = grown;
  }
}

export class BitReader {
  #bytes: Uint8Array = NO_BYTES;
  #at = 0;

  open(bytes: Uint8Array): void {
    this.#bytes = bytes;
    this.#at = 0;
  }

  /** Throws if whole bytes are left over. */
  close(): void {
    if (this.#at + 7 >> 3 < this.#bytes.length) throw new PatchError("It goes on after its end.");
  }

  /** The next `count` bits, up to 32. */
  bits(count: number): number {
    let value = 0;
    for (let got = 0; got < count;) {
      const at = this.#at >> 3, shift = this.#at & 7, taken = Math.min(8 - shift, count - got);
      if (at < this.#bytes.length) value |= (this.#bytes[at] >> shift & ~(-1 << taken)) << got;
      got += taken;
      this.#at += taken;
    }
    return value;
  }

  flag(): boolean {
    return this.bits(1) === 1;
  }

  /** What `BitWriter.count` wrote. Throws if that is over `max`. */
  count(max: number, order = 0): number {
    let extra = 0;
    while (extra < 30 && this.flag()) extra++;
    const value = ((1 << extra) + this.bits(extra) - 1) * (1 << order) + this.bits(order);
    if (value > max) throw new PatchError(`A number in it is over its limit of ${max}.`);
    return value;
  }
}
