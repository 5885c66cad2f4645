// Exact arithmetic in BigInt, which shares no code with the engine's.

/** 1 in the reference's own scale, 2^96. */
export const UNIT = 1n << 96n;

/** The square root, rounded down, by Newton's method. */
export function root(square: bigint): bigint {
  if (square < 2n) return square;
  let guess = square;
  for (let next = (guess + 1n) / 2n; next < guess; next = (guess + square / guess) / 2n) {
    guess = next;
  }
  return guess;
}

/** The arctangent, by halving the angle three times and then Gregory's series. */
function arctangent(t: bigint): bigint {
  for (let i = 0; i < 3; i++) t = t * UNIT / (UNIT + root(UNIT * UNIT + t * t));
  let sum = 0n;
  for (let n = 1n, power = t; power !== 0n; n += 2n, power = -power * t * t / UNIT / UNIT) {
    sum += power / n;
  }
  return 8n * sum;
}

/** π. */
export const PI = 4n * arctangent(UNIT);

/** The sine, by Taylor's series. */
export function sine(angle: bigint): bigint {
  const x = angle % (2n * PI);
  let sum = 0n;
  for (let n = 2n, term = x; term !== 0n; n += 2n) {
    sum += term;
    term = -term * x * x / UNIT / UNIT / (n * (n + 1n));
  }
  return sum;
}

/** The angle of a point that is not the origin, from -π to π. */
export function angleOf(y: bigint, x: bigint): bigint {
  const side = y < 0n ? -1n : 1n;
  if (x === 0n) return side * PI / 2n;
  return arctangent(y * UNIT / x) + (x < 0n ? side * PI : 0n);
}

/** A Q16.16 word in the reference's scale. */
export function widen(word: number): bigint {
  return BigInt(word) << 80n;
}

/** How far a Q16.16 word is from an exact value, in steps of 1/65,536. */
export function stepsFrom(word: number, exact: bigint): number {
  return Math.abs(Number(widen(word) - exact) / 2 ** 80);
}
