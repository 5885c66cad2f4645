// Polygons, of which every wall, area and bush is made. All is in metres.
import { ONE } from "../../math/fixed.ts";

/** Corners as x, y, x, y. One corner is a point, and two are a segment. */
export type Polygon = readonly number[];

/** A rectangle along the axes. */
export interface Bounds {
  readonly minX: number;
  readonly minY: number;
  readonly maxX: number;
  readonly maxY: number;
}

/** A circle of up to this radius is an octagon. Each corner costs a mesh a cell or two. */
const OCTAGON_RADIUS = 1;

/** The nearest step of Q16.16, so that a corner is still itself after a stay in the block. */
export function snap(metres: number): number {
  return Math.round(metres * ONE) / ONE + 0;
}

/** The convex hull of some points, going anticlockwise, by Andrew's monotone chain. */
export function hullOf(points: readonly number[]): Polygon {
  const sorted: [number, number][] = [];
  for (let i = 0; i < points.length; i += 2) sorted.push([snap(points[i]), snap(points[i + 1])]);
  sorted.sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  if (sorted.length === 1) return sorted[0];
  const hull: number[] = [];
  for (let half = 0; half < 2; half++, sorted.reverse()) {
    const base = hull.length;
    for (const [x, y] of sorted) {
      while (hull.length >= base + 4 && sideOf(hull, hull.length - 4, x, y) <= 0) hull.length -= 2;
      hull.push(x, y);
    }
    hull.length -= 2;
  }
  return hull;
}

/** A polygon that holds all within `radius` of a convex one: their Minkowski sum, with bevelled corners. */
export function grow(polygon: Polygon, radius: number): Polygon {
  if (radius === 0) return polygon;
  const points: number[] = [];
  for (const [u, v] of bevelOf(radius)) {
    const dx = snap(u * radius), dy = snap(v * radius);
    for (let i = 0; i < polygon.length; i += 2) {
      const x = polygon[i], y = polygon[i + 1];
      points.push(x + dx, y + dy, x - dx, y + dy, x - dx, y - dy, x + dx, y - dy);
    }
  }
  return hullOf(points);
}

/**
 * The corners in the first quadrant of a regular polygon round a unit circle. It has twice the sides
 * for four times the radius, so that it never stands off by more than 9 cm.
 */
function bevelOf(radius: number): number[][] {
  const between = (normals: number[][], scale: (dot: number) => number): number[][] =>
    normals.slice(1).map(([u, v], i) => {
      const [lastU, lastV] = normals[i], by = scale(u * lastU + v * lastV);
      return [(u + lastU) / by, (v + lastV) / by];
    });
  let normals = [[1, 0], [Math.sqrt(0.5), Math.sqrt(0.5)], [0, 1]];
  for (let most = OCTAGON_RADIUS; radius > most; most *= 4) {
    const halves = between(normals, (dot) => Math.sqrt(2 + 2 * dot));
    normals = normals.flatMap((normal, i) => i === 0 ? [normal] : [halves[i - 1], normal]);
  }
  return between(normals, (dot) => 1 + dot);
}

/** Whether a ring is its own hull, but for corners in a line. */
export function isConvex(ring: Polygon): boolean {
  return Math.abs(areaOf(ring)) >= areaOf(hullOf(ring)) - 1e-9 && areaOf(ring) !== 0 ||
    ring.length <= 4;
}

/** Negative for a ring that goes clockwise. */
export function areaOf(ring: Polygon): number {
  let twice = 0;
  for (let i = 2; i + 2 < ring.length; i += 2) twice += sideOf(ring, i, ring[0], ring[1]);
  return twice / 2;
}

/** Each side of a ring, as a segment. */
export function edgesOf(ring: Polygon): Polygon[] {
  const edges: Polygon[] = [];
  for (let i = 0, j = ring.length - 2; i < ring.length; j = i, i += 2) {
    edges.push([ring[j], ring[j + 1], ring[i], ring[i + 1]]);
  }
  return edges;
}

/** The least rectangle that holds some points. */
export function boundsOf(points: readonly number[]): Bounds {
  let minX = Infinity, minY = Infinity, maxX = -Infinity, maxY = -Infinity;
  for (let i = 0; i < points.length; i += 2) {
    minX = Math.min(minX, points[i]);
    maxX = Math.max(maxX, points[i]);
    minY = Math.min(minY, points[i + 1]);
    maxY = Math.max(maxY, points[i + 1]);
  }
  return { minX, minY, maxX, maxY };
}

/** How many times a ring goes anticlockwise round a point. */
export function windingOf(ring: Polygon, x: number, y: number): number {
  let winding = 0;
  for (let i = 0, j = ring.length - 2; i < ring.length; j = i, i += 2) {
    const ax = ring[j], ay = ring[j + 1], isRising = ay <= y;
    if (isRising === ring[i + 1] <= y) continue;
    const side = (ring[i] - ax) * (y - ay) - (ring[i + 1] - ay) * (x - ax);
    if (isRising === side > 0) winding += isRising ? 1 : -1;
  }
  return winding;
}

/** Whether a point is in a ring, or exactly on its edge. */
export function encloses(ring: Polygon, x: number, y: number): boolean {
  for (let i = 0, j = ring.length - 2; i < ring.length; j = i, i += 2) {
    const ax = ring[j] - x, ay = ring[j + 1] - y, bx = ring[i] - x, by = ring[i + 1] - y;
    if (ax * by === ay * bx && ax * bx + ay * by <= 0) return true;
  }
  return windingOf(ring, x, y) !== 0;
}

/** Whether two rings have a point in common, on or within their edges. */
export function meet(a: Polygon, b: Polygon): boolean {
  const hasCornerIn = (ring: Polygon, other: Polygon): boolean =>
    ring.some((x, i) => i % 2 === 0 && encloses(other, x, ring[i + 1]));
  const straddles = (edge: Polygon, line: Polygon): boolean =>
    sideOf(line, 0, edge[0], edge[1]) * sideOf(line, 0, edge[2], edge[3]) < 0;
  const others = edgesOf(b);
  return hasCornerIn(a, b) || hasCornerIn(b, a) ||
    edgesOf(a).some((edge) => others.some((it) => straddles(edge, it) && straddles(it, edge)));
}

/** The same ring, going round the other way. */
export function reversed(ring: Polygon): Polygon {
  return ring.map((_, i) => ring[ring.length - 1 - i ^ 1]);
}

/** `Math.hypot` is not the same to the bit everywhere. */
export function lengthOf(dx: number, dy: number): number {
  return Math.sqrt(dx * dx + dy * dy);
}

/** Positive if a point is to the left of the line through the corner at `i` and the next. */
function sideOf(points: readonly number[], i: number, x: number, y: number): number {
  const ax = points[i], ay = points[i + 1];
  return (points[i + 2] - ax) * (y - ay) - (points[i + 3] - ay) * (x - ax);
}
