// The inverse circular functions. Each is the angle of a point, found in the first octant.
import { isNegative, productError } from "./doubles.ts";

/** What `Math.PI` lacks of π. */
const PI_TAIL = 1.2246467991473532e-16;

// atan(i / 8). The heads are multiples of 2^-48, as `Math.PI` is, so sums with it are exact.
const ATAN_HEADS = [
  0.0,
  0.12435499454675991,
  0.24497866312686511,
  0.3587706702705731,
  0.46364760900080526,
  0.5585993153435638,
  0.6435011087932843,
  0.7188299996216259,
  0.7853981633974492,
];
const ATAN_TAILS = [
  0.0,
  1.5234313347171363e-15,
  -9.607463909282776e-16,
  -8.572910840515061e-16,
  8.553660459218291e-16,
  -1.3377232600987796e-15,
  1.2685708751395994e-16,
  -1.3537460179946449e-15,
  -8.575622497214414e-16,
];

/**
 * The angle of the point (x, y), from -π to π, within 2 ulps. Note that y comes first.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { math } from "@tickwire/tickwire";
 *
 * assertEquals(math.atan2(1, 0), math.PI / 2);
 * ```
 */
export function atan2(y: number, x: number): number {
  const size = upperAngle(Math.abs(y), x, 0);
  return isNegative(y) ? -size : size;
}

/**
 * The angle whose tangent is `slope`, from -π/2 to π/2, within 2 ulps.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { math } from "@tickwire/tickwire";
 *
 * assertEquals(math.atan(1), math.PI / 4);
 * ```
 */
export function atan(slope: number): number {
  return atan2(slope, 1);
}

/**
 * The angle whose sine is `sine`, from -π/2 to π/2, within 2 ulps. It is NaN outside -1 to 1.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { math } from "@tickwire/tickwire";
 *
 * assertEquals(math.asin(-1), -math.PI / 2);
 * ```
 */
export function asin(sine: number): number {
  const y = Math.abs(sine), x = otherLeg(y);
  const size = upperAngle(y, x, -y * legError(y, x));
  return isNegative(sine) ? -size : size;
}

/**
 * The angle whose cosine is `cosine`, from 0 to π, within 2 ulps. It is NaN outside -1 to 1, where
 * rounding can put the dot product of two unit vectors: clamp that first.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { math } from "@tickwire/tickwire";
 *
 * assertEquals(math.acos(-1), math.PI);
 * ```
 */
export function acos(cosine: number): number {
  const y = otherLeg(cosine);
  return upperAngle(y, cosine, cosine * legError(cosine, y));
}

/** The other leg of a right triangle whose hypotenuse is 1. */
function otherLeg(leg: number): number {
  return Math.sqrt((1 - leg) * (1 + leg));
}

/** What `other` lacks of the true `otherLeg(leg)`: a step of Newton's method, on exact squares. */
function legError(leg: number, other: number): number {
  if (other === 0) return 0;
  const a = leg * leg, b = other * other, rough = a > b ? 1 - a - b : 1 - b - a;
  return (rough - productError(leg, leg) - productError(other, other)) / (2 * other);
}

/** The angle of a point with y >= 0. A tiny `nudge` is added before the result is rounded. */
function upperAngle(y: number, x: number, nudge: number): number {
  const run = Math.abs(x), steep = y > run, backward = isNegative(x);
  // Two zeros and two infinities have no quotient.
  const slope = y === run ? Math.sign(y) : steep ? run / y : y / run;
  if (Number.isNaN(slope)) return NaN;
  const halfTurns = steep ? 0.5 : backward ? 1 : 0, sign = steep === backward ? 1 : -1;

  // atan(slope) = atan(base) + atan(u), and u is under 1/8: Taylor's series to the 17th power.
  const i = (slope * 8) | 0, base = i / 8, u = (slope - base) / (1 + slope * base);
  const z = u * u, zz = z * z;
  const series = (1 / 3 - z * (1 / 5)) + zz * (1 / 7 - z * (1 / 9)) +
    zz * zz * (1 / 11 - z * (1 / 13) + zz * (1 / 15 - z * (1 / 17)));
  const tail = sign * (ATAN_TAILS[i] - u * z * series) + (halfTurns * PI_TAIL + nudge);
  return halfTurns * Math.PI + sign * ATAN_HEADS[i] + (sign * u + tail);
}
