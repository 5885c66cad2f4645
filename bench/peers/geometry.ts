// Geometry in floating point that owes nothing to any engine, so that it can judge them all.
import type { Body, Point, Pose, Shape } from "./scene.ts";

/** Everything within `radius` of a point, a segment or an anticlockwise polygon. */
export interface Hull {
  readonly points: readonly Point[];
  readonly radius: number;
}

/** Where a body starts. */
export function startOf({ x, y, angle = 0 }: Body): Pose {
  return { x, y, angle };
}

/** A point of a body, in the world. */
export function toWorld(pose: Pose, { x, y }: Point): Point {
  const cos = Math.cos(pose.angle), sin = Math.sin(pose.angle);
  return { x: pose.x + cos * x - sin * y, y: pose.y + sin * x + cos * y };
}

/** A point of the world, in a body's space. */
export function toLocal(pose: Pose, { x, y }: Point): Point {
  return toWorld({ x: 0, y: 0, angle: -pose.angle }, { x: x - pose.x, y: y - pose.y });
}

/** A body's shapes, in the world. */
export function hullsOf(body: Body, pose = startOf(body)): Hull[] {
  return body.shapes.map((shape) => ({
    points: cornersOf(shape).map((point) => toWorld(pose, point)),
    radius: "radius" in shape ? shape.radius : 0,
  }));
}

/** The gap between two hulls. If they overlap, minus the shortest move that would part them. */
export function separation(a: Hull, b: Hull): number {
  const gap = Math.max(faceGap(a.points, b.points), faceGap(b.points, a.points));
  // Faces alone cannot part two points, or segments on one line, and they understate a corner's gap.
  const cores = gap < -1e-9 && gap > -Infinity
    ? gap
    : Math.min(cornerGap(a.points, b.points), cornerGap(b.points, a.points));
  return cores - a.radius - b.radius;
}

function cornersOf(shape: Shape): readonly Point[] {
  if (shape.type === "disc") return [{ x: 0, y: 0 }];
  if (shape.type === "capsule") return [shape.from, shape.to];
  if (shape.type === "polygon") return shape.points;
  const { center, width, height } = shape;
  return [[-1, -1], [1, -1], [1, 1], [-1, 1]]
    .map(([x, y]) => ({ x: center.x + x * width / 2, y: center.y + y * height / 2 }));
}

/** The most by which all of `others` lie outside one face of `corners`. */
function faceGap(corners: readonly Point[], others: readonly Point[]): number {
  if (corners.length === 1) return -Infinity;
  return Math.max(...corners.map((from, i) => {
    const to = corners[(i + 1) % corners.length], dx = to.x - from.x, dy = to.y - from.y;
    const least = Math.min(...others.map(({ x, y }) => (x - from.x) * dy - (y - from.y) * dx));
    return least / Math.hypot(dx, dy);
  }));
}

/** The least distance from one of `others` to the outline of `corners`. */
function cornerGap(corners: readonly Point[], others: readonly Point[]): number {
  return Math.min(...corners.map((from, i) => {
    const to = corners[(i + 1) % corners.length], dx = to.x - from.x, dy = to.y - from.y;
    return Math.min(...others.map(({ x, y }) => {
      const along = ((x - from.x) * dx + (y - from.y) * dy) / (dx * dx + dy * dy || 1);
      const t = Math.min(Math.max(along, 0), 1);
      return Math.hypot(x - from.x - t * dx, y - from.y - t * dy);
    }));
  }));
}
