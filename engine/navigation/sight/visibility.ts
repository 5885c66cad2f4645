// The visibility polygon of a point, for drawing. A direction is a "turn" from 0 to 4: the way round
// a diamond, which sorts as the angle does and needs no trigonometry.
import { lengthOf } from "../level/polygon.ts";

/** Rays for each quarter of a circle that nothing stands in. */
const RAYS = 12;
/** A ray goes this much of a turn to each side of a corner. */
const ASIDE = 1e-4;
const NO_EDGE = -1;

/** What is in sight and in range of `x, y`, going anticlockwise. Edges are relative to that point. */
export function visibilityPolygon(
  x: number,
  y: number,
  range: number,
  edges: readonly number[],
): number[] {
  const turns = turnsOf(range, edges), count = turns.length;
  // Each ray's direction, its length in those, and the edge that ends it.
  const us: number[] = [], vs: number[] = [], reaches: number[] = [], stops: number[] = [];
  for (let ray = 0; ray < count; ray++) {
    const u = Math.abs(turns[ray] - 2) - 1, v = (turns[ray] < 2 ? 1 : -1) * (1 - Math.abs(u));
    us.push(u), vs.push(v), reaches.push(range / lengthOf(u, v)), stops.push(NO_EDGE);
  }
  for (let at = 0; at < edges.length; at += 4) {
    const ax = edges[at], ay = edges[at + 1], bx = edges[at + 2], by = edges[at + 3];
    const area = ax * by - ay * bx, a = turnOf(ax, ay), b = turnOf(bx, by);
    if (area === 0) continue;
    const from = area > 0 ? a : b, to = area > 0 ? b : a;
    const end = rayAfter(turns, to) + (to < from - 1 ? count : 0);
    for (let i = rayAfter(turns, from); i < end; i++) {
      const ray = i < count ? i : i - count,
        reach = area / (us[ray] * (by - ay) - vs[ray] * (bx - ax));
      if (!(reach >= 0 && reach < reaches[ray])) continue;
      reaches[ray] = reach;
      stops[ray] = at;
    }
  }
  const polygon: number[] = [];
  for (let ray = 0; ray < count; ray++) {
    const stop = stops[ray];
    if (stop !== NO_EDGE && stop === stops.at(ray - 1) && stop === stops[(ray + 1) % count]) {
      continue;
    }
    polygon.push(x + us[ray] * reaches[ray], y + vs[ray] * reaches[ray]);
  }
  return polygon;
}

/** Rising: all the way round, and past each side of each corner in range. */
function turnsOf(range: number, edges: readonly number[]): Float64Array {
  const turns: number[] = [];
  for (let i = 0; i < 4 * RAYS; i++) turns.push(i / RAYS);
  // Every corner is the first end of an edge.
  for (let at = 0; at < edges.length; at += 4) {
    const distance = lengthOf(edges[at], edges[at + 1]), turn = turnOf(edges[at], edges[at + 1]);
    if (distance === 0 || distance > range) continue;
    turns.push(turn < ASIDE ? turn - ASIDE + 4 : turn - ASIDE, turn + ASIDE < 4 ? turn + ASIDE : 0);
  }
  return new Float64Array(turns).sort();
}

function turnOf(x: number, y: number): number {
  const rise = y / (Math.abs(x) + Math.abs(y));
  return x < 0 ? 2 - rise : rise < 0 ? 4 + rise : rise;
}

/** How many rays come before a turn. */
function rayAfter(turns: Float64Array, turn: number): number {
  let low = 0, high = turns.length;
  while (low < high) {
    const middle = low + high >> 1;
    if (turns[middle] < turn) low = middle + 1;
    else high = middle;
  }
  return low;
}
