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
} from "../definitions.ts";
import { checkFixed, checkVector, decimal, MAX_CORNERS, MIN_SIZE } from "./limits.ts";
import { Pose, root, whole } from "./numbers.ts";
import {
  CAPSULE,
  CHAIN,
  CIRCLE,
  CONVEX,
  POLYGON,
  SEGMENT,
  SHAPE,
  TURN_ONE,
  UPRIGHT_BOX,
} from "./tables.ts";

/** A shape's row, then a polygon's: the geometry last drafted, which no world holds yet. */
export const draft = new Int32Array(SHAPE.STRIDE + POLYGON.STRIDE);
const CORNERS = SHAPE.STRIDE + POLYGON.CORNERS;

const ORIGIN = { x: 0, y: 0 } as Readonly<Vector>;
const tilt = new Pose();

/** Drafts a shape whose points lie within ±`reach`. */
export function draftConvex(shape: ConvexDefinition, reach: number): void {
  switch (shape.type) {
    case "circle": {
      const center = shape.center ?? ORIGIN;
      checkVector("A circle's center", center, reach);
      return setRow(CIRCLE, checkRadius(shape.radius, reach), center.x, center.y, 0, 0);
    }
    case "capsule":
      return draftLine(CAPSULE, shape.from, shape.to, checkRadius(shape.radius, reach), reach);
    case "segment":
      return draftLine(SEGMENT, shape.from, shape.to, 0, reach);
    case "box":
      return draftBox(shape, reach);
    case "polygon":
      return draftPolygon(shape, reach);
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
export function draftEdge(chain: ChainDefinition, edge: number, reach: number): void {
  const { points, loop } = chain, count = points.length;
  const from = points[edge], to = points[(edge + 1) % count];
  draftLine(CHAIN, from, to, 0, reach);
  const before = points[(edge + count - 1) % count], after = points[(edge + 2) % count];
  const first = loop || edge > 0 ? turnCosine(before, from, to) : -TURN_ONE;
  const second = loop || edge + 2 < count ? turnCosine(from, to, after) : -TURN_ONE;
  draft[SHAPE.DENSITY] = second << 16 | first & 0xffff;
}

/** The cosine of the turn at `b`, if that corner sticks out. A hollow counts as straight. */
function turnCosine(a: Readonly<Vector>, b: Readonly<Vector>, c: Readonly<Vector>): number {
  const ux = b.x - a.x, uy = b.y - a.y, vx = c.x - b.x, vy = c.y - b.y;
  if (ux * vy - uy * vx > 0) return TURN_ONE;
  const lengths = root(ux * ux + uy * uy) * root(vx * vx + vy * vy);
  return whole((ux * vx + uy * vy) * TURN_ONE / lengths) | 0;
}

function checkRadius(radius: number, reach: number): number {
  return checkFixed("A shape's radius", radius, MIN_SIZE / 2, reach);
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
  reach: number,
): void {
  checkVector("A shape's point", from, reach);
  checkVector("A shape's point", to, reach);
  const dx = to.x - from.x, dy = to.y - from.y;
  const length = whole(root(dx * dx + dy * dy));
  if (kind !== CAPSULE) checkFixed("An edge's length", length, MIN_SIZE);
  setRow(length === 0 ? CIRCLE : kind, radius, from.x, from.y, to.x, to.y);
}

function draftBox(box: BoxDefinition, reach: number): void {
  const center = box.center ?? ORIGIN, angle = checkFixed("A box's angle", box.angle ?? 0);
  const x = checkFixed("A box's width", box.width, MIN_SIZE, 2 * reach) + 1 >> 1;
  const y = checkFixed("A box's height", box.height, MIN_SIZE, 2 * reach) + 1 >> 1;
  checkVector("A box's center", center, reach);
  if (angle === 0) {
    return setRow(UPRIGHT_BOX, 0, center.x - x, center.y - y, center.x + x, center.y + y);
  }
  beginPolygon(4, 0);
  tilt.turnTo(angle);
  for (let i = 0; i < 4; i++) {
    const cornerX = i === 1 || i === 2 ? x : -x, cornerY = i < 2 ? -y : y;
    draft[CORNERS + 2 * i] = center.x + whole(tilt.cos * cornerX - tilt.sin * cornerY);
    draft[CORNERS + 2 * i + 1] = center.y + whole(tilt.sin * cornerX + tilt.cos * cornerY);
  }
}

function beginPolygon(count: number, radius: number): void {
  setRow(CONVEX, radius, SHAPE.STRIDE, count, 0, 0);
  draft.fill(0, CORNERS);
}

function draftPolygon(polygon: PolygonDefinition, reach: number): void {
  const points = polygon.points, count = points?.length ?? 0;
  if (count < 3 || count > MAX_CORNERS) {
    throw new RangeError(`A polygon has ${count} points, but the limits are 3 to ${MAX_CORNERS}.`);
  }
  for (let i = 0; i < count; i++) checkVector("A polygon's point", points[i], reach);
  beginPolygon(count, checkFixed("A polygon's radius", polygon.radius ?? 0, 0, reach));
  const a = points[0], b = points[1], c = points[2];
  const anticlockwise = (b.x - a.x) * (c.y - a.y) > (b.y - a.y) * (c.x - a.x);
  for (let i = 0; i < count; i++) {
    const point = points[anticlockwise ? i : count - 1 - i];
    draft[CORNERS + 2 * i] = point.x;
    draft[CORNERS + 2 * i + 1] = point.y;
  }
  for (let i = 0; i < count; i++) checkEdge(i, count);
}

/** Throws unless every other corner is inside this edge, and the farthest is far enough. */
function checkEdge(edge: number, count: number): void {
  const from = CORNERS + 2 * edge, to = CORNERS + 2 * ((edge + 1) % count);
  const dx = draft[to] - draft[from], dy = draft[to + 1] - draft[from + 1];
  let farthest = 0;
  for (let i = 2; i < count; i++) {
    const other = CORNERS + 2 * ((edge + i) % count);
    const area = dx * (draft[other + 1] - draft[from + 1]) - dy * (draft[other] - draft[from]);
    if (area <= 0) {
      throw new RangeError(
        "A polygon must be convex, with no three points in a line. Give the body several shapes.",
      );
    }
    farthest = Math.max(farthest, area);
  }
  const width = whole(farthest / root(dx * dx + dy * dy)) + 2 * draft[SHAPE.RADIUS];
  if (width < MIN_SIZE) {
    throw new RangeError(
      `A polygon is ${decimal(width)} m thick, under the limit of ${decimal(MIN_SIZE)} m.`,
    );
  }
}
