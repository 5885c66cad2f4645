// Exact operations on doubles. The functions beside this file carry a value that needs more than 53
// bits as `head + tail`. No literal here has over 20 digits: past those, an engine may round as it
// likes.

const bits = /* @__PURE__ */ new DataView(/* @__PURE__ */ new ArrayBuffer(8));

// Looked up, since a double that is read back from its two halves stalls the processor.
const POWERS = /* @__PURE__ */ listPowers();

function listPowers(): Float64Array {
  const powers = new Float64Array(2047);
  powers[1023] = 1;
  for (let n = 1; n <= 1023; n++) {
    powers[1023 + n] = powers[1022 + n] * 2;
    powers[1023 - n] = powers[1024 - n] / 2;
  }
  return powers;
}

/** 2^n, for a whole n from -1023 to 1023. */
export function powerOfTwo(n: number): number {
  return POWERS[1023 + n];
}

/** The floor of log2(x), for a positive x that is not subnormal. */
export function exponentOf(x: number): number {
  bits.setFloat64(0, x, true);
  return (bits.getInt32(4, true) >> 20) - 1023;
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
