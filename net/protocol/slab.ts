/** About 30 full datagrams. A larger slab would be kept alive too long by any one of them. */
const SLAB_BYTES = 16_384;

let slab = new ArrayBuffer(0);
let usedBytes = 0;

// A typed array with a buffer of its own costs a call to `malloc`, and work for the collector that
// is several times that of a view. These are for what is made for every datagram, and soon dropped.

/** `length` zeros that are the caller's to keep, for a length of at most a datagram's. */
export function slabBytes(length: number): Uint8Array {
  const start = reserve(length);
  return new Uint8Array(slab, start, length);
}

/** As {@linkcode slabBytes}, but a copy of the first `length` of `words`. */
export function slabWords(words: Int32Array, length: number): Int32Array {
  const start = reserve(length * Int32Array.BYTES_PER_ELEMENT);
  const copy = new Int32Array(slab, start, length);
  for (let i = 0; i < length; i++) copy[i] = words[i];
  return copy;
}

/** Gives a start that is on a word. */
function reserve(bytes: number): number {
  if (usedBytes + bytes > slab.byteLength) {
    slab = new ArrayBuffer(SLAB_BYTES);
    usedBytes = 0;
  }
  const start = usedBytes;
  usedBytes = (start + bytes + 3) & ~3;
  return start;
}
