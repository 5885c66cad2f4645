// Plain geometry, apart from the engine's, to say how close two shapes really come.
import { fx } from "../../mod.ts";
import { turn } from "./lab.ts";

/** The corners and the radius of a body's only shape, about the body's origin. */
export function outlineOf(lab, body) {
  const { points, radius } = lab.physics.shapes.describe(lab.bodies.shape(body));
  const corners = points.map(({ x, y }) => [fx.toFloat(x), fx.toFloat(y)]);
  return { corners, radius: fx.toFloat(radius) };
}

export function placed({ corners, radius }, [x, y], angle) {
  return { corners: corners.map((p) => turn(p, angle)).map((p) => [p[0] + x, p[1] + y]), radius };
}

/** How far its farthest point is from the origin. */
export function reachOf({ corners, radius }) {
  return Math.max(...corners.map((p) => Math.hypot(...p))) + radius;
}

/** The distance between two outlines that do not cross. */
export function distance(a, b) {
  return Math.min(toEdges(a.corners, b.corners), toEdges(b.corners, a.corners)) -
    a.radius - b.radius;
}

function toEdges(points, corners) {
  let least = Infinity;
  for (let i = 0; i < corners.length; i++) {
    const from = corners[i], to = corners[(i + 1) % corners.length];
    const ex = to[0] - from[0], ey = to[1] - from[1];
    for (const point of points) {
      const x = point[0] - from[0], y = point[1] - from[1];
      const t = Math.max(0, Math.min(1, (x * ex + y * ey) / (ex * ex + ey * ey) || 0));
      least = Math.min(least, (x - t * ex) ** 2 + (y - t * ey) ** 2);
    }
  }
  return Math.sqrt(least);
}
