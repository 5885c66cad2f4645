// The elementary functions in BigInt, to some 240 bits, by methods too plain to share a mistake.

/** `digits * 2^exponent`. */
export interface Real {
  readonly digits: bigint;
  readonly exponent: number;
}

// Within this file a bigint is a fixed-point number.
const BITS = 256, SHIFT = BigInt(BITS), ONE = 1n << SHIFT;
const mul = (a: bigint, b: bigint) => a * b / ONE;
const div = (a: bigint, b: bigint) => (a << SHIFT) / b;
const abs = (a: bigint) => a < 0n ? -a : a;
const bitLength = (a: bigint) => abs(a).toString(2).length;
const real = (digits: bigint, exponent = 0): Real => ({ digits, exponent: exponent - BITS });

/** A finite double, exactly. Its exponent is that of its last place. */
function exactly(x: number): Real {
  const [bits] = new BigUint64Array(new Float64Array([x]).buffer);
  const biased = Number(bits >> 52n & 0x7ffn);
  const size = BigInt.asUintN(52, bits) + (biased > 0 ? 1n << 52n : 0n);
  return { digits: x < 0 ? -size : size, exponent: Math.max(biased, 1) - 1075 };
}

/** `x / 2^scale` in fixed point. */
function fixed(x: number, scale = 0): bigint {
  const { digits, exponent } = exactly(x);
  return digits << BigInt(exponent + BITS - scale);
}

function sqrt(a: bigint): bigint {
  const square = a << SHIFT;
  let root = 1n << BigInt(bitLength(square) + 1 >> 1);
  for (let next; root > 0n && (next = (root + square / root) >> 1n) < root;) root = next;
  return root;
}

/** x + x·ratio/3 + x·ratio²/5 + ...: atanh if the ratio is x², and atan if it is -x². */
function oddSeries(x: bigint, ratio: bigint): bigint {
  let sum = 0n;
  for (let n = 1n; x !== 0n; n += 2n, x = mul(x, ratio)) sum += x / n;
  return sum;
}

const atanh = (x: bigint) => oddSeries(x, mul(x, x));
const smallAtan = (x: bigint) => oddSeries(x, -mul(x, x));
const LN2 = 2n * atanh(ONE / 3n);
const PI = 16n * smallAtan(ONE / 5n) - 4n * smallAtan(ONE / 239n);

function sin(angle: bigint): bigint {
  const x = angle % (2n * PI), square = mul(x, x);
  let sum = 0n;
  for (let n = 2n, term = x; term !== 0n; n += 2n) {
    sum += term;
    term = -mul(term, square) / (n * (n + 1n));
  }
  return sum;
}

const cos = (angle: bigint) => sin(angle + PI / 2n);

function atan2(y: bigint, x: bigint): bigint {
  if (y < 0n) return -atan2(-y, x);
  if (x < 0n) return PI - atan2(y, -x);
  if (y > x) return PI / 2n - atan2(x, y);
  return 2n * y > x ? PI / 4n - smallAtan(div(x - y, x + y)) : smallAtan(div(y, x));
}

function exp(x: bigint): Real {
  const rest = x % LN2;
  let sum = 0n;
  for (let n = 1n, term = ONE; term !== 0n; term = mul(term, rest) / n++) sum += term;
  return real(sum, Number(x / LN2));
}

function log(x: number): bigint {
  const scale = Math.round(Math.log2(x)), mantissa = fixed(x, scale);
  return BigInt(scale) * LN2 + 2n * atanh(div(mantissa - ONE, mantissa + ONE));
}

const otherLeg = (leg: number) => sqrt(ONE - mul(fixed(leg), fixed(leg)));
const scaleOf = (x: number, y: number) => Math.max(exactly(x).exponent, exactly(y).exponent);

/** True values. An angle or a slope must be above 2^-150, and the base of a power positive. */
export const reference = {
  sin: (x: number) => real(sin(fixed(x))),
  cos: (x: number) => real(cos(fixed(x))),
  tan: (x: number) => real(div(sin(fixed(x)), cos(fixed(x)))),
  asin: (x: number) => real(atan2(fixed(x), otherLeg(x))),
  acos: (x: number) => real(atan2(otherLeg(x), fixed(x))),
  atan: (x: number) => real(atan2(fixed(x), ONE)),
  atan2: (y: number, x: number) => real(atan2(fixed(y, scaleOf(x, y)), fixed(x, scaleOf(x, y)))),
  exp: (x: number) => exp(fixed(x)),
  log: (x: number) => real(log(x)),
  pow: (x: number, y: number) => exp(mul(log(x), fixed(y))),
  hypot(x: number, y: number) {
    const scale = scaleOf(x, y), a = fixed(x, scale), b = fixed(y, scale);
    return real(sqrt(mul(a, a) + mul(b, b)), scale);
  },
};

/** How far `value` is from `truth`, in units of the last place of a double as large as `truth`. */
export function ulpsFrom(value: number, truth: Real): number {
  if (Number.isNaN(value)) return Infinity;
  if (truth.digits === 0n) return value === 0 ? 0 : Infinity;
  const magnitude = bitLength(truth.digits) + truth.exponent;
  if (magnitude > 1024) return value === Number(truth.digits) * Infinity ? 0 : Infinity;
  if (!Number.isFinite(value)) return Infinity;
  const unit = Math.max(magnitude - 53, -1074) - 20;
  const inUnits = ({ digits, exponent }: Real) => digits << BigInt(exponent - unit);
  return Number(abs(inUnits(exactly(value)) - inUnits(truth))) / 2 ** 20;
}
