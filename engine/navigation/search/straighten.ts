import { lengthOf } from "../level/polygon.ts";
import type { Mesh } from "../mesh/mesh.ts";
import { costAlong } from "../mesh/walk.ts";
import type { Route } from "./route.ts";

/** A corner must save this much to be kept. */
const LEAST_SAVING = 0.001;

/**
 * Drops the corners that save nothing, and adds up what is left, from `x, y` on. Only the mesh's own
 * cuts make those: the borders of chunks, and of areas.
 */
export function straighten(mesh: Mesh, x: number, y: number, route: Route): void {
  const { points } = route, last = 2 * route.count - 2;
  let kept = 0;
  route.length = route.cost = 0;
  for (let at = 0; at <= last; at += 2) {
    const cornerX = points[at], cornerY = points[at + 1];
    const length = lengthOf(cornerX - x, cornerY - y);
    // Rounding may put a leg that grazes a wall just off the mesh.
    const walked = mesh.hasCosts ? costAlong(mesh, x, y, cornerX, cornerY) : length;
    const cost = walked < Infinity ? walked : length;
    if (at < last && (mesh.hasCosts || mesh.squares.isOnBorder(cornerX, cornerY))) {
      const nextX = points[at + 2], nextY = points[at + 3];
      const direct = costAlong(mesh, x, y, nextX, nextY);
      if (direct < Infinity && !mesh.hasCosts) continue;
      if (
        direct < Infinity &&
        direct < cost + costAlong(mesh, cornerX, cornerY, nextX, nextY) + LEAST_SAVING
      ) continue;
    }
    route.length += length;
    route.cost += cost;
    points[kept++] = x = cornerX;
    points[kept++] = y = cornerY;
  }
  route.count = kept / 2;
}
