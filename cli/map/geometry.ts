// Tiled's shapes and transforms, in pixels. Only exact arithmetic is used, so that a map gives the
// same module on every machine.
import type { Figure, ObjectShape } from "../../engine/map/source.ts";
import { cos, sin } from "../../engine/math/math.ts";
import type { Matrix } from "../../ui/map/art.ts";
import type { Entry } from "./entry.ts";

/** The corners of the polygon that stands for an ellipse, or for a capsule's two ends. */
const ROUND_CORNERS = 24;

type Point = readonly [number, number];

/** An object's shape, before it is placed. */
export interface Outline {
  readonly shape: ObjectShape;
  readonly points: readonly Point[];
  readonly left: number;
  readonly top: number;
  readonly width: number;
  readonly height: number;
}

export function translation(x: number, y: number): Matrix {
  return [1, 0, 0, 1, x, y];
}

export function scaling(x: number, y: number): Matrix {
  return [x, 0, 0, y, 0, 0];
}

/** Clockwise, where y is down. */
export function rotation(degrees: number): Matrix {
  const radians = degrees * Math.PI / 180, c = cos(radians), s = sin(radians);
  return [c, s, -s, c, 0, 0];
}

/** The last is applied first. */
export function compose(...matrices: Matrix[]): Matrix {
  return matrices.reduce((outer, [a, b, c, d, x, y]) => {
    const [p, q, r, s] = outer;
    return [p * a + r * b, q * a + s * b, p * c + r * d, q * c + s * d, ...apply(outer, [x, y])];
  });
}

export function apply([a, b, c, d, e, f]: Matrix, [x, y]: Point): Point {
  return [a * x + c * y + e, b * x + d * y + f];
}

/** To four decimals, which keeps a module short and a right angle exact. */
export function tidy<T extends readonly number[]>(numbers: T): T {
  return numbers.map((number) => Math.round(number * 1e4) / 1e4 + 0) as readonly number[] as T;
}

/** The shape that an entry names; `undefined` for a rectangle, which has no name. */
export function shapeIn(entry: Entry): ObjectShape | undefined {
  return (["polygon", "polyline", "text"] as const).find((shape) => entry.has(shape)) ??
    (["ellipse", "capsule", "point"] as const).find((shape) => entry.flag(shape));
}

/** `entry` has a polygon's or a polyline's points. */
export function outlineOf(shape: ObjectShape, entry: Entry, [width, height]: Point): Outline {
  if (shape === "polygon" || shape === "polyline") {
    const points = entry.list(shape).map((at): Point => [at.measure("x"), at.measure("y")]);
    const extreme = (axis: 0 | 1, pick: (a: number, b: number) => number) =>
      points.reduce((best, at) => pick(best, at[axis]), points[0]?.[axis] ?? 0);
    const left = extreme(0, Math.min), top = extreme(1, Math.min);
    const size = { width: extreme(0, Math.max) - left, height: extreme(1, Math.max) - top };
    return { shape, points, left, top, ...size };
  }
  if (shape === "point") width = height = 0;
  return { shape, points: cornersOf(shape, width, height), left: 0, top: 0, width, height };
}

function cornersOf(shape: ObjectShape, width: number, height: number): Point[] {
  if (width === 0 || height === 0) return width === height ? [] : [[0, 0], [width, height]];
  if (shape !== "ellipse" && shape !== "capsule") {
    return [[0, 0], [width, 0], [width, height], [0, height]];
  }
  const radius = Math.min(width, height) / 2, perQuarter = ROUND_CORNERS / 4;
  const [rx, ry] = shape === "capsule" ? [radius, radius] : [width / 2, height / 2];
  const right = width - rx, bottom = height - ry;
  return [[right, bottom], [rx, bottom], [rx, ry], [right, ry]].flatMap(([x, y], quarter) =>
    Array.from({ length: perQuarter + 1 }, (_, i): Point => {
      const angle = (quarter + i / perQuarter) * Math.PI / 2;
      return [x + rx * cos(angle), y + ry * sin(angle)];
    })
  );
}

/** An outline in the place where `matrix` puts it, with y up; `undefined` if it has no extent. */
export function figureOf(outline: Outline, matrix: Matrix): Figure | undefined {
  const { shape, width, height } = outline;
  const placed = outline.points.map((point) => tidy(apply(matrix, point)));
  const points = placed.filter((at, i) => `${at}` !== `${placed[i - 1]}`);
  if (points.length < 2) return undefined;
  if (shape !== "polyline" && `${points[0]}` === `${points.at(-1)}`) points.pop();
  if (shape === "polyline" || points.length < 3) return { points: points.flat(), isLine: true };

  const area = points.reduce((sum, [x, y], i) => {
    const [lastX, lastY] = points.at(i - 1)!;
    return sum + lastX * y - x * lastY;
  }, 0);
  if (area > 0) points.reverse();
  // From the lowest of the leftmost corners, so that a shape which fills its cell is easy to tell.
  const first = points.indexOf(points.reduce((a, b) => (b[0] - a[0] || b[1] - a[1]) < 0 ? b : a));
  const [a, b, c, d] = matrix, lengthOf = (x: number, y: number) => Math.sqrt(x * x + y * y);
  const [across, down] = tidy([lengthOf(a, b) * width, lengthOf(c, d) * height]);
  const isCircle = shape === "ellipse" && across === down;
  return {
    points: [...points.slice(first), ...points.slice(0, first)].flat(),
    circle: isCircle ? tidy([...apply(matrix, [width / 2, height / 2]), across / 2]) : undefined,
  };
}
