/**
 * Arithmetic on vectors of plain numbers, with the same bits on every machine. An argument is
 * anything with `x` and `y`, such as a vector field. It is never changed, and a vector that is
 * returned is always a new one, so formulas nest.
 *
 * @module
 */
import * as math from "./math.ts";
import type { Vec2 } from "./numbers.ts";

/**
 * `a + b`.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { vec2 } from "@tickwire/tickwire";
 *
 * assertEquals(vec2.add({ x: 3, y: 4 }, { x: 1, y: 0 }), { x: 4, y: 4 });
 * ```
 */
export function add(a: Readonly<Vec2>, b: Readonly<Vec2>): Vec2 {
  return { x: a.x + b.x, y: a.y + b.y };
}

/**
 * `a - b`: the way from `b` to `a`.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { vec2 } from "@tickwire/tickwire";
 *
 * assertEquals(vec2.sub({ x: 3, y: 4 }, { x: 1, y: 1 }), { x: 2, y: 3 });
 * ```
 */
export function sub(a: Readonly<Vec2>, b: Readonly<Vec2>): Vec2 {
  return { x: a.x - b.x, y: a.y - b.y };
}

/**
 * `a * factor`.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { vec2 } from "@tickwire/tickwire";
 *
 * assertEquals(vec2.scale({ x: 3, y: 4 }, 0.5), { x: 1.5, y: 2 });
 * ```
 */
export function scale(a: Readonly<Vec2>, factor: number): Vec2 {
  return { x: a.x * factor, y: a.y * factor };
}

/**
 * The dot product: positive if the two are less than a quarter turn apart.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { vec2 } from "@tickwire/tickwire";
 *
 * assertEquals(vec2.dot({ x: 3, y: 4 }, { x: 2, y: -1 }), 2);
 * ```
 */
export function dot(a: Readonly<Vec2>, b: Readonly<Vec2>): number {
  return a.x * b.x + a.y * b.y;
}

/**
 * The cross product: positive if `b` points to the left of `a`.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { vec2 } from "@tickwire/tickwire";
 *
 * assertEquals(vec2.cross({ x: 2, y: 0 }, { x: 0, y: 3 }), 6);
 * ```
 */
export function cross(a: Readonly<Vec2>, b: Readonly<Vec2>): number {
  return a.x * b.y - a.y * b.x;
}

/**
 * The length: of a velocity, the speed.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { vec2 } from "@tickwire/tickwire";
 *
 * assertEquals(vec2.length({ x: 3, y: 4 }), 5);
 * ```
 */
export function length(a: Readonly<Vec2>): number {
  return math.hypot(a.x, a.y);
}

/**
 * The distance between two points.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { vec2 } from "@tickwire/tickwire";
 *
 * assertEquals(vec2.distance({ x: 1, y: 1 }, { x: 4, y: 5 }), 5);
 * ```
 */
export function distance(a: Readonly<Vec2>, b: Readonly<Vec2>): number {
  return math.hypot(a.x - b.x, a.y - b.y);
}

/**
 * Whether `distance(a, b)` is at most `range`.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { vec2 } from "@tickwire/tickwire";
 *
 * assertEquals(vec2.within({ x: 1, y: 1 }, { x: 4, y: 5 }, 5), true);
 * ```
 */
export function within(a: Readonly<Vec2>, b: Readonly<Vec2>, range: number): boolean {
  return distance(a, b) <= range;
}

/**
 * The vector of length 1 along `a`. Zero stays zero.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { vec2 } from "@tickwire/tickwire";
 *
 * assertEquals(vec2.normalize({ x: 3, y: 4 }), { x: 0.6, y: 0.8 });
 * ```
 */
export function normalize(a: Readonly<Vec2>): Vec2 {
  const { x, y } = a, size = math.hypot(x, y) || 1;
  return { x: x / size, y: y / size };
}

/**
 * The vector of length `size` along `a`. Zero stays zero.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { vec2 } from "@tickwire/tickwire";
 *
 * assertEquals(vec2.withLength({ x: 3, y: 4 }, 10), { x: 6, y: 8 });
 * ```
 */
export function withLength(a: Readonly<Vec2>, size: number): Vec2 {
  return scale(normalize(a), size);
}

/**
 * `a`, shortened to `max` if it is longer: a stick's diagonal, or a top speed. A negative `max`
 * counts as zero.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { vec2 } from "@tickwire/tickwire";
 *
 * assertEquals(vec2.clampLength({ x: 6, y: 8 }, 5), { x: 3, y: 4 });
 * ```
 */
export function clampLength(a: Readonly<Vec2>, max: number): Vec2 {
  return length(a) <= max ? { x: a.x, y: a.y } : withLength(a, Math.max(max, 0));
}

/**
 * Exactly `from` when `t` is 0 and `to` when it is 1, and on their line for any other `t`.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { vec2 } from "@tickwire/tickwire";
 *
 * assertEquals(vec2.lerp({ x: 0, y: 2 }, { x: 4, y: 4 }, 0.5), { x: 2, y: 3 });
 * ```
 */
export function lerp(from: Readonly<Vec2>, to: Readonly<Vec2>, t: number): Vec2 {
  return { x: math.lerp(from.x, to.x, t), y: math.lerp(from.y, to.y, t) };
}

/**
 * `from`, moved straight toward `to` by at most `maxStep`. It arrives exactly. A negative step
 * counts as zero.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { vec2 } from "@tickwire/tickwire";
 *
 * assertEquals(vec2.moveToward({ x: 0, y: 0 }, { x: 6, y: 8 }, 5), { x: 3, y: 4 });
 * ```
 */
export function moveToward(from: Readonly<Vec2>, to: Readonly<Vec2>, maxStep: number): Vec2 {
  if (within(from, to, maxStep)) return { x: to.x, y: to.y };
  return add(from, clampLength(sub(to, from), maxStep));
}

/**
 * The angle at which `a` points, from -π to π, anticlockwise from the x axis. That of zero is 0.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { vec2 } from "@tickwire/tickwire";
 *
 * assertEquals(vec2.angle({ x: -2, y: 0 }), Math.PI);
 * ```
 */
export function angle(a: Readonly<Vec2>): number {
  // Adding 0 turns -0 into 0, as storing it does. A scaled zero would otherwise point backward.
  return math.atan2(a.y + 0, a.x + 0);
}

/**
 * The vector of length `size` that points at an angle.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { vec2 } from "@tickwire/tickwire";
 *
 * assertEquals(vec2.fromAngle(0, 3), { x: 3, y: 0 });
 * ```
 */
export function fromAngle(radians: number, size = 1): Vec2 {
  return { x: math.cos(radians) * size, y: math.sin(radians) * size };
}

/**
 * `a`, turned anticlockwise about the origin.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { vec2 } from "@tickwire/tickwire";
 *
 * assertEquals(vec2.rotate({ x: 2, y: 0 }, Math.PI / 2).y, 2);
 * ```
 */
export function rotate(a: Readonly<Vec2>, radians: number): Vec2 {
  const { x, y } = a, cos = math.cos(radians), sin = math.sin(radians);
  return { x: x * cos - y * sin, y: x * sin + y * cos };
}

/**
 * `a`, turned exactly a quarter turn anticlockwise: its left.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { vec2 } from "@tickwire/tickwire";
 *
 * assertEquals(vec2.perpendicular({ x: 3, y: 4 }), { x: -4, y: 3 });
 * ```
 */
export function perpendicular(a: Readonly<Vec2>): Vec2 {
  return { x: 0 - a.y, y: a.x };
}

/**
 * `a` after a bounce off a surface whose `normal` has length 1.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { vec2 } from "@tickwire/tickwire";
 *
 * assertEquals(vec2.reflect({ x: 3, y: -4 }, { x: 0, y: 1 }), { x: 3, y: 4 });
 * ```
 */
export function reflect(a: Readonly<Vec2>, normal: Readonly<Vec2>): Vec2 {
  return sub(a, scale(normal, 2 * dot(a, normal)));
}
