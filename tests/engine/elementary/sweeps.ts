// Where each function's error is measured: everyday arguments, its whole range, and its seams.
import * as math from "../../../engine/math/math.ts";
import { Random } from "../../../engine/math/random.ts";
import { reference, ulpsFrom } from "./reference.ts";

export type Name = keyof typeof reference;

/** The error that each function states, in ulps. */
export const BOUNDS: Readonly<Record<Name, number>> = {
  sin: 1,
  cos: 1,
  tan: 2,
  asin: 2,
  acos: 2,
  atan: 2,
  atan2: 2,
  exp: 1,
  log: 1,
  pow: 1,
  hypot: 1.5,
};

function samplers(random: Random): Record<Name, (() => number[])[]> {
  const int = (low: number, high: number) => random.int(low, high);
  const sign = () => 2 * int(0, 1) - 1;
  const between = (low: number, high: number) =>
    low + (high - low) * (random.float() + random.float() / 2 ** 32);
  /** Of any size from 2^low to 2^high. */
  const sized = (low: number, high: number) => between(1, 2) * 2 ** int(low, high - 1);
  /** Anything from `x` itself to a part in 16 away. */
  const near = (x: number) => x * (1 + sign() * sized(-56, -4));
  const withResult = (base: number, log: number) => [base, log / Math.log(base) % 1e300 || 1];

  const angles = [
    () => [between(-7, 7)],
    () => [sign() * sized(-60, 19)],
    () => [between(-1e6, 1e6)],
    () => [near(int(-16, 16) * Math.PI / 4)],
    () => [int(-636_000, 636_000) * Math.PI / 2],
  ];
  const legs = [
    () => [between(-1, 1)],
    () => [sign() * sized(-60, 0)],
    () => [sign() * (1 - sized(-55, -1))],
    () => [sign() * near(Math.sin(Math.atan(int(1, 8) / 8)))],
    () => [sign() * near(Math.sin(2 ** -int(0, 6)))],
  ];
  const slopes = [
    () => between(-4, 4),
    () => sign() * sized(-60, 60),
    () => near(int(1, 8) / 8) ** sign(),
    () => near(Math.tan(2 ** -int(0, 6))),
  ];
  const positives = [
    () => between(0, 100),
    () => sized(-1074, 1024),
    () => near(1),
    () => near(int(23, 47) / 32),
    () => near(2 ** int(-3, 3) / 1.39),
  ];
  const pairs = (size: number) => [sign() * size * sized(-3, 0), sign() * size * sized(-3, 0)];
  return {
    sin: angles,
    cos: angles,
    tan: angles,
    asin: legs,
    acos: legs,
    atan: slopes.map((slope) => () => [slope()]),
    atan2: [
      ...slopes.map((slope) => (x = between(-100, 100)) => [slope() * x, x]),
      () => pairs(sized(-1060, 1024)),
    ],
    exp: [
      () => [between(-10, 10)],
      () => [between(-750, 712)],
      () => [sign() * sized(-60, 0)],
      () => [near((int(-1075, 1024) + 0.5) * Math.LN2)],
      () => [near([-745.1332191019411, -708.3964185322641, 709.782712893384][int(0, 2)])],
    ],
    log: positives.map((positive) => () => [positive()]),
    pow: [
      () => [between(0, 100), between(-8, 8)],
      () => [between(0, 100), int(-40, 40) / 2],
      ...positives.map((positive) => () => withResult(positive(), between(-750, 712))),
    ],
    hypot: [
      () => pairs(100),
      () => pairs(sized(-1074, 1024)),
      () => pairs(near([1e-140, 1.4e154][int(0, 1)])),
      () => [sized(-30, 30), sized(-30, 30)],
    ],
  };
}

/** The largest error over `count` seeded arguments, and where it is. */
export function worstError(name: Name, count: number, seed = 1): { ulps: number; at: number[] } {
  const kinds = samplers(new Random(seed))[name];
  let worst = { ulps: 0, at: [0] };
  for (let i = 0; i < count; i++) {
    const at = kinds[i % kinds.length](), [a, b] = at;
    const ulps = ulpsFrom(math[name](a, b), reference[name](a, b));
    if (ulps > worst.ulps) worst = { ulps, at };
  }
  return worst;
}
