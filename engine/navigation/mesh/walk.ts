// Going over a mesh with no search: along a straight line, or a short way round what is in it.
import type { Vec2 } from "../../math/numbers.ts";
import { lengthOf } from "../level/polygon.ts";
import { type Mesh, TOLERANCE } from "./mesh.ts";

/** The most cells that one slide looks at. */
const MAX_SLIDE_CELLS = 48;
const visited = new Int32Array(MAX_SLIDE_CELLS);
const candidate = { x: 0.5, y: 0.5 };

/**
 * What it costs to walk a straight line. It is infinite if the line leaves the mesh, or if
 * `noDearer` is set and it comes to ground that costs more than where it starts.
 */
export function costAlong(
  mesh: Mesh,
  x: number,
  y: number,
  toX: number,
  toY: number,
  noDearer = false,
): number {
  const { starts, items } = mesh.binned, dx = toX - x, dy = toY - y;
  let total = 0, limit = Infinity;
  // By bins and not by portals, for which a line that grazes a corner would be a special case.
  for (let done = 0; done < 1;) {
    const atX = x + dx * done, atY = y + dy * done, bin = mesh.bins.at(atX, atY);
    let reach = done, cost = limit;
    for (let i = starts[bin], end = starts[bin + 1]; i < end; i++) {
      const cell = items[i];
      if (mesh.costOf(cell) > cost || !mesh.holds(cell, atX, atY, 2 * TOLERANCE)) continue;
      const exit = Math.min(1, mesh.exitOf(cell, x, y, dx, dy));
      if (exit <= (mesh.costOf(cell) < cost ? done : reach)) continue;
      reach = exit;
      cost = mesh.costOf(cell);
    }
    if (reach === done) return Infinity;
    if (noDearer && done === 0) limit = cost;
    total += cost * (reach - done);
    done = reach;
  }
  return total * lengthOf(dx, dy);
}

/**
 * Writes how near to `toX, toY` one gets from `x, y` in `cell`, without leaving the circle of which
 * those are opposite points. Against a wall, that is a slide along it.
 */
export function slide(
  mesh: Mesh,
  cell: number,
  x: number,
  y: number,
  toX: number,
  toY: number,
  out: Vec2,
): void {
  let least = mesh.clamp(cell, toX, toY, out);
  if (least === 0) return;
  const { starts, items } = mesh.allExits, midX = (x + toX) / 2, midY = (y + toY) / 2;
  const radius = lengthOf(toX - x, toY - y) / 2 + 2 * TOLERANCE;
  visited[0] = cell;
  for (let next = 0, count = 1; next < count; next++) {
    for (let i = starts[visited[next]]; i < starts[visited[next] + 1]; i++) {
      if (!isWithin(mesh.ends, items[i], midX, midY, radius)) continue;
      const neighbour = mesh.into[items[i]];
      let seen = 0;
      while (seen < count && visited[seen] !== neighbour) seen++;
      if (seen < count || count === MAX_SLIDE_CELLS) continue;
      visited[count++] = neighbour;
      const squared = mesh.clamp(neighbour, toX, toY, candidate);
      if (squared >= least) continue;
      least = squared;
      out.x = candidate.x;
      out.y = candidate.y;
      if (least === 0) return;
    }
  }
}

/** Whether a portal comes within `radius` of a point. */
function isWithin(ends: Float64Array, way: number, x: number, y: number, radius: number): boolean {
  const at = 4 * (way >> 1), dx = ends[at + 2] - ends[at], dy = ends[at + 3] - ends[at + 1];
  const px = x - ends[at], py = y - ends[at + 1];
  const t = Math.max(0, Math.min(1, (px * dx + py * dy) / (dx * dx + dy * dy)));
  return (px - t * dx) * (px - t * dx) + (py - t * dy) * (py - t * dy) <= radius * radius;
}
