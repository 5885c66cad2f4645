// Exact operations on doubles. The functions beside this file carry a value that needs more than 53
// bits as `head + tail`. No literal here has over 20 digits: past those, an engine may round as it
// likes.

const bits = /* @__PURE__ */ new DataView(/* @__PURE__ */ new ArrayBuffer(8));

/** 2^n, for a whole n from -1022 to 1023. */
export function powerOfTwo(n: number): number {
  bits.setInt32(0, (n + 1023) << 20);
  bits.setInt32(4, 0);
  return bits.getFloat64(0);
}

/** The floor of log2(x), for a positive x that is not subnormal. */
export function exponentOf(x: number): number {
  bits.setFloat64(0, x);
  return (bits.getInt32(0) >> 20) - 1023;
}

/** What `a * b` loses by rounding: Dekker's product, of halves whose own products are exact. */
export function productError(a: number, b: number): number {
  const aHigh = upperHalf(a), aLow = a - aHigh, bHigh = upperHalf(b), bLow = b - bHigh;
  return aHigh * bHigh - a * b + aHigh * bLow + aLow * bHigh + aLow * bLow;
}

/** The first 26 bits of x: Veltkamp's split. */
function upperHalf(x: number): number {
  const spread = x * 0x8000001;
  return spread - (spread - x);
}

/** Whether the sign bit is set, as it is in -0. */
export function isNegative(x: number): boolean {
  return x < 0 || (x === 0 && 1 / x < 0);
}
