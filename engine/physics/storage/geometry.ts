/**
 * Turns a shape's definition into a row, or into an error that names the limit it breaks.
 *
 * @module
 */
import type { Vector } from "../../math/vector.ts";
import type {
  BoxDefinition,
  ChainDefinition,
  ConvexDefinition,
  PolygonDefinition,
  ShapeDefinition,
} from "../definitions.ts";
import { MAX_POSITION, MAX_VERTICES, MIN_SIZE } from "./limits.ts";
import { round } from "./numbers.ts";
import { COSINE_ONE, POLYGON, SHAPE, SHAPE_KIND } from "./tables.ts";
import { Transform } from "./transform.ts";
import { checkFixed, checkVector, decimal } from "./validation.ts";

/** A shape's row, then a polygon's: the geometry last drafted, which no world holds yet. */
export const draft = new Int32Array(SHAPE.STRIDE + POLYGON.STRIDE);
const VERTICES = SHAPE.STRIDE + POLYGON.VERTICES;

const ORIGIN = { x: 0, y: 0 } as Readonly<Vector>;
const rotation = new Transform();

/** Drafts a shape, or if it is a chain one of its edges. */
export function draftShape(shape: ShapeDefinition, edge: number, extent = MAX_POSITION): void {
  if (shape.type === "chain") draftEdge(shape, edge, extent);
  else draftConvex(shape, extent);
}

/** Drafts a shape whose points lie within ±`extent`. */
export function draftConvex(shape: ConvexDefinition, extent: number): void {
  switch (shape.type) {
    case "circle": {
      const center = shape.center ?? ORIGIN;
      checkVector("A circle's center", center, extent);
      return setRow(SHAPE_KIND.CIRCLE, checkRadius(shape.radius, extent), center.x, center.y, 0, 0);
    }
    case "capsule":
      return draftLine(
        SHAPE_KIND.CAPSULE,
        shape.from,
        shape.to,
        checkRadius(shape.radius, extent),
        extent,
      );
    case "segment":
      return draftLine(SHAPE_KIND.SEGMENT, shape.from, shape.to, 0, extent);
    case "box":
      return draftBox(shape, extent);
    case "polygon":
      return draftPolygon(shape, extent);
    default:
      throw new TypeError(
        `A shape's type is "${(shape as ConvexDefinition).type}", but must be circle, box, ` +
          `capsule, polygon, segment or, on a body, chain.`,
      );
  }
}

/** How many edges a chain has. */
export function countEdges(chain: ChainDefinition): number {
  const points = chain.points?.length ?? 0;
  if (points < (chain.loop ? 3 : 2)) {
    throw new RangeError(`A chain has ${points} points, but needs at least 2, or 3 for a loop.`);
  }
  return chain.loop ? points : points - 1;
}

/** Drafts one edge of a chain, with the turns that join it to its neighbours. */
function draftEdge(chain: ChainDefinition, edge: number, extent: number): void {
  const { points, loop } = chain, count = points.length;
  const from = points[edge], to = points[(edge + 1) % count];
  draftLine(SHAPE_KIND.CHAIN, from, to, 0, extent);
  const before = points[(edge + count - 1) % count], after = points[(edge + 2) % count];
  const first = loop || edge > 0 ? turnCosine(before, from, to) : -COSINE_ONE;
  const second = loop || edge + 2 < count ? turnCosine(from, to, after) : -COSINE_ONE;
  draft[SHAPE.ADJACENT_COSINES] = second << 16 | first & 0xffff;
}

/** The cosine of the turn at `b`, if that vertex is convex. A concave one counts as straight. */
function turnCosine(a: Readonly<Vector>, b: Readonly<Vector>, c: Readonly<Vector>): number {
  const ux = b.x - a.x, uy = b.y - a.y, vx = c.x - b.x, vy = c.y - b.y;
  if (ux * vy - uy * vx > 0) return COSINE_ONE;
  const lengths = Math.sqrt(ux * ux + uy * uy) * Math.sqrt(vx * vx + vy * vy);
  return round((ux * vx + uy * vy) * COSINE_ONE / lengths) | 0;
}

function checkRadius(radius: number, extent: number): number {
  return checkFixed("A shape's radius", radius, MIN_SIZE / 2, extent);
}

function setRow(
  kind: number,
  radius: number,
  x1: number,
  y1: number,
  x2: number,
  y2: number,
): void {
  draft[SHAPE.FLAGS] = kind;
  draft[SHAPE.RADIUS] = radius;
  draft[SHAPE.X1] = x1;
  draft[SHAPE.Y1] = y1;
  draft[SHAPE.X2] = x2;
  draft[SHAPE.Y2] = y2;
}

function draftLine(
  kind: number,
  from: Readonly<Vector>,
  to: Readonly<Vector>,
  radius: number,
  extent: number,
): void {
  checkVector("A shape's point", from, extent);
  checkVector("A shape's point", to, extent);
  const dx = to.x - from.x, dy = to.y - from.y;
  const length = round(Math.sqrt(dx * dx + dy * dy));
  if (kind !== SHAPE_KIND.CAPSULE) checkFixed("An edge's length", length, MIN_SIZE);
  setRow(length === 0 ? SHAPE_KIND.CIRCLE : kind, radius, from.x, from.y, to.x, to.y);
}

function draftBox(box: BoxDefinition, extent: number): void {
  const center = box.center ?? ORIGIN, angle = checkFixed("A box's angle", box.angle ?? 0);
  const x = checkFixed("A box's width", box.width, MIN_SIZE, 2 * extent) + 1 >> 1;
  const y = checkFixed("A box's height", box.height, MIN_SIZE, 2 * extent) + 1 >> 1;
  checkVector("A box's center", center, extent);
  if (angle === 0) {
    return setRow(
      SHAPE_KIND.ALIGNED_BOX,
      0,
      center.x - x,
      center.y - y,
      center.x + x,
      center.y + y,
    );
  }
  beginPolygon(4, 0);
  rotation.setRotationQ16(angle);
  for (let i = 0; i < 4; i++) {
    const vertexX = i === 1 || i === 2 ? x : -x, vertexY = i < 2 ? -y : y;
    draft[VERTICES + 2 * i] = center.x + round(rotation.cos * vertexX - rotation.sin * vertexY);
    draft[VERTICES + 2 * i + 1] = center.y + round(rotation.sin * vertexX + rotation.cos * vertexY);
  }
}

function beginPolygon(count: number, radius: number): void {
  setRow(SHAPE_KIND.POLYGON, radius, 0, 0, 0, 0);
  draft[SHAPE.POLYGON_ROW] = SHAPE.STRIDE;
  draft[SHAPE.VERTEX_COUNT] = count;
  draft.fill(0, VERTICES);
}

function draftPolygon(polygon: PolygonDefinition, extent: number): void {
  const points = polygon.points, count = points?.length ?? 0;
  if (count < 3 || count > MAX_VERTICES) {
    throw new RangeError(`A polygon has ${count} points, but the limits are 3 to ${MAX_VERTICES}.`);
  }
  for (let i = 0; i < count; i++) checkVector("A polygon's point", points[i], extent);
  beginPolygon(count, checkFixed("A polygon's radius", polygon.radius ?? 0, 0, extent));
  const a = points[0], b = points[1], c = points[2];
  const anticlockwise = (b.x - a.x) * (c.y - a.y) > (b.y - a.y) * (c.x - a.x);
  for (let i = 0; i < count; i++) {
    const point = points[anticlockwise ? i : count - 1 - i];
    draft[VERTICES + 2 * i] = point.x;
    draft[VERTICES + 2 * i + 1] = point.y;
  }
  for (let i = 0; i < count; i++) checkEdge(i, count);
}

/** Throws unless every other vertex is inside this edge, and the farthest is far enough. */
function checkEdge(edge: number, count: number): void {
  const from = VERTICES + 2 * edge, to = VERTICES + 2 * ((edge + 1) % count);
  const dx = draft[to] - draft[from], dy = draft[to + 1] - draft[from + 1];
  let farthest = 0;
  for (let i = 2; i < count; i++) {
    const other = VERTICES + 2 * ((edge + i) % count);
    const area = dx * (draft[other + 1] - draft[from + 1]) - dy * (draft[other] - draft[from]);
    if (area <= 0) {
      throw new RangeError(
        "A polygon must be convex, with no three points in a line. Give the body several shapes.",
      );
    }
    farthest = Math.max(farthest, area);
  }
  const width = round(farthest / Math.sqrt(dx * dx + dy * dy)) + 2 * draft[SHAPE.RADIUS];
  if (width < MIN_SIZE) {
    throw new RangeError(
      `A polygon is ${decimal(width)} m thick, under the limit of ${decimal(MIN_SIZE)} m.`,
    );
  }
}
