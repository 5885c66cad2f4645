import { add as addFixed, fixed, integerRoot, mul, ONE, sub as subFixed } from "./fixed.ts";
import type { Fixed, Ordinary, Zero } from "./fixed.ts";
import { wrap } from "./wrap.ts";
import { atan2, cos, sin } from "./trig.ts";

/** A point or a direction. */
export interface Vector {
  /** Positive to the right. */
  x: Fixed;
  /** Positive upward, unlike on a canvas. */
  y: Fixed;
}

/**
 * A new vector from decimals.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { fixed, fx, vector } from "@tickwire/tickwire";
 *
 * assertEquals(vector(1, -0.5), { x: fx.ONE, y: fixed(-0.5) });
 * ```
 */
export function vector(x: Ordinary | Zero = 0, y: Ordinary | Zero = 0): Vector {
  return { x: fixed(x), y: fixed(y) };
}

/**
 * Writes `x` and `y` to `out`.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { fx, vec, vector } from "@tickwire/tickwire";
 *
 * assertEquals(vec.set(vector(), fx.ONE, fx.ZERO), vector(1, 0));
 * ```
 */
export function set(out: Vector, x: Fixed, y: Fixed): Vector {
  out.x = x;
  out.y = y;
  return out;
}

/**
 * Writes `a` to `out`.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { vec, vector } from "@tickwire/tickwire";
 *
 * assertEquals(vec.copy(vector(), vector(3, 4)), vector(3, 4));
 * ```
 */
export function copy(out: Vector, a: Readonly<Vector>): Vector {
  return set(out, a.x, a.y);
}

/**
 * Writes `a + b` to `out`, which may be either of them.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { vec, vector } from "@tickwire/tickwire";
 *
 * const position = vector(3, 4);
 * vec.add(position, position, vector(1, 0));
 * assertEquals(position, vector(4, 4));
 * ```
 */
export function add(out: Vector, a: Readonly<Vector>, b: Readonly<Vector>): Vector {
  return set(out, addFixed(a.x, b.x), addFixed(a.y, b.y));
}

/**
 * Writes `a - b` to `out`: the way from `b` to `a`.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { vec, vector } from "@tickwire/tickwire";
 *
 * assertEquals(vec.sub(vector(), vector(3, 4), vector(1, 1)), vector(2, 3));
 * ```
 */
export function sub(out: Vector, a: Readonly<Vector>, b: Readonly<Vector>): Vector {
  return set(out, subFixed(a.x, b.x), subFixed(a.y, b.y));
}

/**
 * Writes `a * factor` to `out`, each part rounded toward zero.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { fixed, vec, vector } from "@tickwire/tickwire";
 *
 * assertEquals(vec.scale(vector(), vector(3, 4), fixed(0.5)), vector(1.5, 2));
 * ```
 */
export function scale(out: Vector, a: Readonly<Vector>, factor: Fixed): Vector {
  return set(out, mul(a.x, factor), mul(a.y, factor));
}

/**
 * The dot product, rounded once.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { fixed, vec, vector } from "@tickwire/tickwire";
 *
 * assertEquals(vec.dot(vector(3, 4), vector(2, -1)), fixed(2));
 * ```
 */
export function dot(a: Readonly<Vector>, b: Readonly<Vector>): Fixed {
  return wrap((a.x * b.x + a.y * b.y) * (1 / ONE));
}

/**
 * The length. Its square is never held in fixed point, so any length that fits is right.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { fixed, vec, vector } from "@tickwire/tickwire";
 *
 * assertEquals(vec.length(vector(3000, 4000)), fixed(5000));
 * ```
 */
export function length(a: Readonly<Vector>): Fixed {
  return wrap(integerRoot(a.x * a.x + a.y * a.y));
}

/**
 * The distance between two points, rounded down. To compare it with a range, `within` is cheaper.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { fixed, vec, vector } from "@tickwire/tickwire";
 *
 * assertEquals(vec.distance(vector(1, 1), vector(4, 5)), fixed(5));
 * ```
 */
export function distance(a: Readonly<Vector>, b: Readonly<Vector>): Fixed {
  return wrap(integerRoot(distanceSquared(a, b)));
}

/**
 * Whether two points are at most `range` apart. It cannot overflow, wherever they are.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { fixed, vec, vector } from "@tickwire/tickwire";
 *
 * assertEquals(vec.within(vector(-30000, 0), vector(30000, 0), fixed(200)), false);
 * ```
 */
export function within(a: Readonly<Vector>, b: Readonly<Vector>, range: Fixed): boolean {
  return range >= 0 && distanceSquared(a, b) <= range * range;
}

/**
 * The vector of length `size` along `a`. Zero stays zero.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { fixed, vec, vector } from "@tickwire/tickwire";
 *
 * assertEquals(vec.withLength(vector(), vector(3, 4), fixed(10)), vector(6, 8));
 * ```
 */
export function withLength(out: Vector, a: Readonly<Vector>, size: Fixed): Vector {
  // A short vector is doubled up to 26 bits first, or rounding its length would lose most of it.
  const doublings = Math.max(Math.clz32(Math.abs(a.x) | Math.abs(a.y)) - (32 - 26), 0);
  const x = a.x << doublings, y = a.y << doublings, root = integerRoot(x * x + y * y) || 1;
  return set(out, wrap(x * size / root), wrap(y * size / root));
}

/**
 * `a`, shortened to `size` if it is longer: a stick's diagonal, or a top speed.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { fixed, vec, vector } from "@tickwire/tickwire";
 *
 * assertEquals(vec.limit(vector(), vector(6, 8), fixed(5)), vector(3, 4));
 * ```
 */
export function limit(out: Vector, a: Readonly<Vector>, size: Fixed): Vector {
  return a.x * a.x + a.y * a.y > size * size ? withLength(out, a, size) : copy(out, a);
}

/**
 * The angle at which `a` points, from -π to π.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { fx, vec, vector } from "@tickwire/tickwire";
 *
 * assertEquals(vec.angle(vector(-2, 0)), fx.PI);
 * ```
 */
export function angle(a: Readonly<Vector>): Fixed {
  return atan2(a.y, a.x);
}

/**
 * The vector of length `size` that points at `angle` radians.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { fixed, fx, vec, vector } from "@tickwire/tickwire";
 *
 * assertEquals(vec.fromAngle(vector(), fx.PI, fixed(12)), vector(-12, 0));
 * ```
 */
export function fromAngle(out: Vector, angle: Fixed, size: Fixed = ONE): Vector {
  return set(out, mul(cos(angle), size), mul(sin(angle), size));
}

function distanceSquared(a: Readonly<Vector>, b: Readonly<Vector>): number {
  const dx = a.x - b.x;
  const dy = a.y - b.y;
  return dx * dx + dy * dy;
}
