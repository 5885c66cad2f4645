// A search bends a way where the cost changes as if the goal lay straight beyond. Once the corners
// that really follow are known, each such bend can be put in a better place.
import { lengthOf } from "../level/polygon.ts";
import { type Mesh, TOLERANCE } from "../mesh/mesh.ts";
import { costAlong } from "../mesh/walk.ts";
import { refract } from "./refraction.ts";
import type { Route } from "./route.ts";

/** In metres, how far a bend may go along its border: far if that helps, and else less far. */
const REACHES = [6, 1.5];
/** In metres, how far from a bend the ground of each of its legs is looked at. */
const ASIDE = 0.01;

/** Moves each corner that is on a border between costs along it, where that makes the way cheaper. */
export function relax(mesh: Mesh, startX: number, startY: number, { points, count }: Route): void {
  for (let at = 0; at < 2 * count - 2; at += 2) {
    const x = points[at], y = points[at + 1], nextX = points[at + 2], nextY = points[at + 3];
    const lastX = at === 0 ? startX : points[at - 2], lastY = at === 0 ? startY : points[at - 1];
    const from = cellToward(mesh, x, y, lastX, lastY), to = cellToward(mesh, x, y, nextX, nextY);
    if (from < 0 || to < 0) continue;
    const way = borderAt(mesh, from, x, y);
    if (way < 0) continue;
    const { ends } = mesh, l = 2 * way, r = l ^ 2, ratio = mesh.costOf(from) / mesh.costOf(to);
    const width = lengthOf(ends[l] - ends[r], ends[l + 1] - ends[r + 1]);
    const cost = costAlong(mesh, lastX, lastY, x, y) + costAlong(mesh, x, y, nextX, nextY);
    for (const reach of REACHES) {
      const dx = reach * (ends[l] - ends[r]) / width,
        dy = reach * (ends[l + 1] - ends[r + 1]) / width;
      const endX = x - dx, endY = y - dy;
      const t = refract(
        2 * dx,
        2 * dy,
        lastX - endX,
        lastY - endY,
        nextX - endX,
        nextY - endY,
        ratio,
      );
      const newX = endX + 2 * t * dx, newY = endY + 2 * t * dy;
      if (
        costAlong(mesh, lastX, lastY, newX, newY) + costAlong(mesh, newX, newY, nextX, nextY) >=
          cost
      ) continue;
      points[at] = newX;
      points[at + 1] = newY;
      break;
    }
  }
}

/** The cell just beside a point, in the direction of another; the cheaper, along a border. */
function cellToward(mesh: Mesh, x: number, y: number, toX: number, toY: number): number {
  const part = ASIDE / Math.max(ASIDE, lengthOf(toX - x, toY - y));
  const atX = x + (toX - x) * part, atY = y + (toY - y) * part;
  const { starts, items } = mesh.binned, bin = mesh.bins.at(atX, atY);
  let best = -1;
  for (let i = starts[bin]; i < starts[bin + 1]; i++) {
    if (!mesh.holds(items[i], atX, atY, TOLERANCE)) continue;
    if (best < 0 || mesh.costOf(items[i]) < mesh.costOf(best)) best = items[i];
  }
  return best;
}

/** A way from a cell to ground of another cost that starts at a point, or -1. */
function borderAt(mesh: Mesh, cell: number, x: number, y: number): number {
  const { starts, items } = mesh.allExits;
  for (let i = starts[cell]; i < starts[cell + 1]; i++) {
    const next = mesh.into[items[i]];
    if (mesh.costOf(next) !== mesh.costOf(cell) && mesh.holds(next, x, y, TOLERANCE)) {
      return items[i];
    }
  }
  return -1;
}
