// The shapes that stand for a map's regions in the physics.
import type { Vec2 } from "../math/numbers.ts";
import type { ShapeDefinition } from "../physics/definitions.ts";
import type { Region } from "./regions.ts";
import type { Scale } from "./scale.ts";

/** The physics' shortest edge, and a little for rounding. */
const MIN_EDGE_METRES = 0.0501;

/** Each edge of a chain takes a row of the physics' shapes. */
export function countRows(shapes: readonly ShapeDefinition<number>[]): number {
  return shapes.reduce((sum, shape) => sum + (shape.type === "chain" ? shape.points.length : 1), 0);
}

/** A chain for each outline, a segment for each part of a line, and the circles, in `scale`. */
export function shapesOf(region: Region, scale: Scale): ShapeDefinition<number>[] {
  const minEdge = MIN_EDGE_METRES * scale.pixelsPerMetre;
  const shapes: ShapeDefinition<number>[] = [];
  const addLine = (points: Vec2[]): void =>
    points.slice(1).forEach((to, i) => {
      shapes.push({ type: "segment", from: scale.point(points[i]), to: scale.point(to) });
    });

  for (const outline of region.outlines) {
    const points = spaced(outline, minEdge);
    while (points.length > 1 && isNear(points[0], points.at(-1)!, minEdge)) points.pop();
    // What is too thin to have an inside is a line.
    if (points.length < 3) addLine(points);
    else shapes.push({ type: "chain", loop: true, points: points.map((at) => scale.point(at)) });
  }
  for (const line of region.lines) addLine(spaced(line, minEdge));
  for (const { center, radius } of region.circles) {
    const atLeast = Math.max(radius, minEdge / 2);
    shapes.push({ type: "circle", center: scale.point(center), radius: scale.length(atLeast) });
  }

  const surface = { ...region.surface };
  for (const name of ["friction", "restitution"] as const) {
    if (surface[name] !== undefined) surface[name] = scale.fraction(surface[name], name);
  }
  return shapes.map((shape) => ({ ...shape, ...surface }));
}

/** Leaves out each point that is too near the last one kept. */
function spaced(points: readonly Vec2[], distance: number): Vec2[] {
  const kept = points.slice(0, 1);
  for (const point of points) if (!isNear(point, kept.at(-1)!, distance)) kept.push(point);
  return kept;
}

function isNear(a: Vec2, b: Vec2, distance: number): boolean {
  const dx = a.x - b.x, dy = a.y - b.y;
  return dx * dx + dy * dy < distance * distance;
}
