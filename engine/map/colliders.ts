// The shapes that stand for a map's regions in the physics.
import { toFixed, type Vec2 } from "../math/numbers.ts";
import type { ShapeDefinition } from "../physics/definitions.ts";
import { MAX_SHAPES } from "../physics/storage/limits.ts";
import { along, type Edge, Exposure, lengthOf } from "./exposure.ts";
import type { Region } from "./regions.ts";
import { Scale } from "./scale.ts";

/** The physics' shortest edge, and a little for rounding. */
const MIN_EDGE_METRES = 0.0501;

/** A shape, in plain numbers. */
export type Collider = ShapeDefinition<number>;

/** A collider, or a part of one, in fixed point. All its numbers are fractions. */
export function inFixed(value: unknown, name = "collider"): unknown {
  if (typeof value === "number") return toFixed(value, `The map's ${name}`);
  if (typeof value !== "object") return value;
  if (Array.isArray(value)) return value.map((item) => inFixed(item));
  return Object.fromEntries(Object.entries(value!).map(([key, it]) => [key, inFixed(it, key)]));
}

/** Throws unless a physics with `room` for so many more shapes can take `needed`. */
export function checkRoom(needed: number, room = MAX_SHAPES): void {
  if (needed <= room) return;
  const remedy = needed > MAX_SHAPES
    ? `A physics holds ${MAX_SHAPES} at most: make walls straighter, or select a part of them.`
    : `Raise physics.shapes by ${needed - room} or more.`;
  throw new RangeError(`The map's colliders need ${needed} shapes. ${remedy}`);
}

/** Each edge of a chain takes a row of the physics' shapes. */
export function countRows(shapes: readonly Collider[]): number {
  return shapes.reduce((sum, shape) => sum + (shape.type === "chain" ? shape.points.length : 1), 0);
}

/**
 * The shapes, each over the options that they share. A segment stops things from both its sides, so
 * the underside of a one-way platform is left out: it would be a second floor, within the first.
 */
export function withOptions(
  shapes: readonly Collider[],
  shared: Pick<Collider, "oneWay"> = {},
): Collider[] {
  return shapes.map((shape) => ({ ...shared, ...shape })).filter((shape) =>
    !shape.oneWay || shape.type !== "segment" || shape.from.x < shape.to.x
  );
}

/**
 * An outline that stands alone becomes a chain. A body would catch where two chains meet, but the
 * physics smooths the joins of segments, so outlines that meet become those, where they are exposed.
 */
export function shapesOf(regions: readonly Region[], pixelsPerMetre: number): Collider[] {
  const scale = new Scale(pixelsPerMetre, "plain"), minEdge = MIN_EDGE_METRES * pixelsPerMetre;
  const outlinesOf = ({ outlines }: Region) => outlines.map((it) => spacedLoop(it, minEdge));
  // What can be passed through hides nothing. More edges than any physics holds are only counted.
  const [twoWay, oneWay] = [false, true].map((isOneWay) => {
    const outlines = regions.filter(({ surface }) => !!surface.oneWay === isOneWay)
      .flatMap(outlinesOf).filter(({ length }) => length > 2);
    return outlines.flat().length > MAX_SHAPES ? undefined : new Exposure(outlines, pixelsPerMetre);
  });

  return regions.flatMap((region) => {
    const shapes: Collider[] = [], { surface } = region;
    const addEdge = (edge: Edge): void => {
      const reach = Math.max(1, minEdge / lengthOf(edge));
      const [from, to] = [1 - reach, 1 + reach].map((it) => scale.point(along(edge, it / 2)));
      shapes.push({ type: "segment", from, to });
    };
    // From left to right, as the top of an outline goes.
    const addLine = (points: Vec2[]) =>
      points.slice(1).forEach((b, i) =>
        addEdge(points[i].x > b.x ? [b, points[i]] : [points[i], b])
      );

    for (const outline of outlinesOf(region)) {
      // What is too thin to have an inside is a line.
      if (outline.length < 3) {
        addLine(outline);
        continue;
      }
      const pieces = (surface.oneWay ? oneWay : twoWay)?.piecesOf(outline);
      if (pieces) pieces.forEach(addEdge);
      else shapes.push({ type: "chain", loop: true, points: outline.map((at) => scale.point(at)) });
    }
    for (const line of region.lines) addLine(spaced(line, minEdge));
    for (const { center, radius } of region.circles) {
      const atLeast = Math.max(radius, minEdge / 2);
      shapes.push({ type: "circle", center: scale.point(center), radius: scale.length(atLeast) });
    }
    return shapes.map((shape) => ({ ...shape, ...surface }));
  });
}

/** Leaves out each point that is too near the last one kept. */
function spaced(points: readonly Vec2[], distance: number): Vec2[] {
  const kept = points.slice(0, 1);
  for (const point of points) if (lengthOf([point, kept.at(-1)!]) >= distance) kept.push(point);
  return kept;
}

function spacedLoop(points: readonly Vec2[], distance: number): Vec2[] {
  const kept = spaced(points, distance);
  while (kept.length > 1 && lengthOf([kept[0], kept.at(-1)!]) < distance) kept.pop();
  return kept;
}
