import { lengthOf } from "../level/polygon.ts";
import type { Mesh } from "../mesh/mesh.ts";
import { costAlong } from "../mesh/walk.ts";
import type { Route } from "./route.ts";

/**
 * Drops the corners that only the mesh's own cuts had made: those on a chunk's border, where they
 * may stand in the open. Adds up what is left, from `x, y` on.
 */
export function straighten(mesh: Mesh, x: number, y: number, route: Route): void {
  const { points } = route, { size, bounds } = mesh.squares, last = 2 * route.count - 2;
  let kept = 0;
  route.length = 0;
  for (let at = 0; at <= last; at += 2) {
    const cornerX = points[at], cornerY = points[at + 1];
    const column = (cornerX - bounds.minX) / size, row = (cornerY - bounds.minY) / size;
    if (at < last && (column === Math.floor(column) || row === Math.floor(row) || mesh.hasCosts)) {
      const nextX = points[at + 2], nextY = points[at + 3];
      const direct = costAlong(mesh, x, y, nextX, nextY);
      if (direct < Infinity) {
        const bent = costAlong(mesh, x, y, cornerX, cornerY) +
          costAlong(mesh, cornerX, cornerY, nextX, nextY);
        if (direct <= bent + 1e-3) {
          route.cost -= bent - direct;
          continue;
        }
      }
    }
    route.length += lengthOf(cornerX - x, cornerY - y);
    points[kept++] = x = cornerX;
    points[kept++] = y = cornerY;
  }
  route.count = kept / 2;
}
