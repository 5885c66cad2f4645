// Slow and plain searches, which share nothing with the engine's.
import type { Vec2 } from "../../mod.ts";
import type { Wall } from "./levels.ts";

export const distance = (a: Vec2, b: Vec2): number =>
  Math.sqrt((a.x - b.x) ** 2 + (a.y - b.y) ** 2);
const side = (a: Vec2, b: Vec2, p: Vec2) => (b.x - a.x) * (p.y - a.y) - (b.y - a.y) * (p.x - a.x);

function fromSegment(p: Vec2, a: Vec2, b: Vec2): number {
  const dx = b.x - a.x, dy = b.y - a.y;
  const t = Math.max(
    0,
    Math.min(1, ((p.x - a.x) * dx + (p.y - a.y) * dy) / (dx * dx + dy * dy) || 0),
  );
  return Math.sqrt((a.x + t * dx - p.x) ** 2 + (a.y + t * dy - p.y) ** 2);
}

/** How near a line comes to any wall: below 0 if it enters one. It gives up below `enough`. */
export function clearance(walls: readonly Wall[], a: Vec2, b: Vec2, enough = -Infinity): number {
  let least = Infinity;
  for (const { points, radius } of walls) {
    let isInside = false;
    for (let i = 0; i < points.length; i++) {
      const p = points[i], q = points[(i + 1) % points.length];
      if (side(a, b, p) * side(a, b, q) < 0 && side(p, q, a) * side(p, q, b) < 0) return -1;
      if (p.y > a.y !== q.y > a.y && side(p, q, a) > 0 === q.y > p.y) isInside = !isInside;
      const gap = Math.min(fromSegment(p, a, b), fromSegment(a, p, q), fromSegment(b, p, q));
      least = Math.min(least, gap - radius);
    }
    if (isInside && points.length > 2) return -1;
    if (least < enough) break;
  }
  return least;
}

/** Dijkstra's search, over a graph of `count` nodes. */
function costsFrom(start: number, count: number, edgesOf: (node: number) => number[][]): number[] {
  const costs = Array(count).fill(Infinity), open = new Set([start]);
  costs[start] = 0;
  while (open.size > 0) {
    let node = -1;
    for (const other of open) if (node < 0 || costs[other] < costs[node]) node = other;
    open.delete(node);
    for (const [to, cost] of edgesOf(node)) {
      if (costs[node] + cost >= costs[to]) continue;
      costs[to] = costs[node] + cost;
      open.add(to);
    }
  }
  return costs;
}

/**
 * For a disc in a square, the length of the shortest way from each place to each other. It tries
 * every line between the places and 16 points round each corner of a wall.
 */
export function shortestLengths(
  walls: readonly Wall[],
  { size, radius, places }: { size: number; radius: number; places: readonly Vec2[] },
): number[][] {
  const least = radius - 0.002, turn = Math.PI / 8;
  const corners = walls.flatMap((wall) =>
    wall.points.flatMap(({ x, y }) =>
      Array.from({ length: 16 }, (_, i) => {
        const reach = (radius + wall.radius - 0.001) / Math.cos(turn / 2), angle = (i + 0.5) * turn;
        return { x: x + reach * Math.cos(angle), y: y + reach * Math.sin(angle) };
      })
    )
  ).filter((p) =>
    Math.min(p.x, p.y, size - p.x, size - p.y) >= least && clearance(walls, p, p) >= least
  );
  const nodes = [...places, ...corners], edges = nodes.map((): number[][] => []);
  nodes.forEach((a, i) => {
    for (let j = 0; j < i; j++) {
      if (clearance(walls, a, nodes[j], least) < least) continue;
      edges[i].push([j, distance(a, nodes[j])]);
      edges[j].push([i, distance(a, nodes[j])]);
    }
  });
  return places.map((_, i) => costsFrom(i, nodes.length, (node) => edges[node]));
}

/** The cost of a metre on each tile of a metre, or infinity. */
export type Rates = (column: number, row: number) => number;

/** The cost of a line over tiles. Along a border, the cheaper side counts. */
export function costOver(rates: Rates, a: Vec2, b: Vec2): number {
  const cuts = [0, 1], hair = 1e-4;
  for (const [from, to] of [[a.x, b.x], [a.y, b.y]]) {
    for (let at = Math.floor(Math.min(from, to)) + 1; at < Math.max(from, to); at++) {
      cuts.push((at - from) / (to - from));
    }
  }
  let total = 0;
  cuts.sort((s, t) => s - t).reduce((s, t) => {
    const x = a.x + (b.x - a.x) * (s + t) / 2, y = a.y + (b.y - a.y) * (s + t) / 2;
    const at = (dx: number, dy: number) => rates(Math.floor(x + dx), Math.floor(y + dy));
    const rate = Math.min(at(hair, hair), at(-hair, hair), at(hair, -hair), at(-hair, -hair));
    if (t > s) total += (t - s) * rate;
    return t;
  });
  return total * distance(a, b);
}

/**
 * For a point, the cost from the middle of one tile to that of any other. It tries every way over a
 * lattice of half a metre, in 48 directions.
 */
export function cheapestCosts(rates: Rates, size: number): (from: Vec2) => (to: Vec2) => number {
  const span = 2 * size + 1,
    steps: number[][] = [],
    coprime = (a: number, b: number): boolean => b === 0 ? Math.abs(a) === 1 : coprime(b, a % b);
  for (let u = -4; u <= 4; u++) for (let v = -4; v <= 4; v++) if (coprime(u, v)) steps.push([u, v]);
  const nodeAt = ({ x, y }: Vec2): number => 2 * y * span + 2 * x;
  // Nothing gets between two walls that meet at a corner.
  const isPinched = ({ x, y }: Vec2): boolean =>
    x % 1 === 0 && y % 1 === 0 && (Math.min(rates(x, y), rates(x - 1, y - 1)) === Infinity ||
      Math.min(rates(x - 1, y), rates(x, y - 1)) === Infinity);
  const edges = Array.from({ length: span * span }, (_, node) => {
    const a = { x: node % span / 2, y: Math.floor(node / span) / 2 };
    return isPinched(a) ? [] : steps.map(([u, v]) => ({ x: a.x + u / 2, y: a.y + v / 2 }))
      .filter(({ x, y }) => Math.min(x, y, size - x, size - y) > 0)
      .map((b) => [nodeAt(b), costOver(rates, a, b)]);
  });
  return (from) => {
    const costs = costsFrom(nodeAt(from), edges.length, (node) => edges[node]);
    return (to) => costs[nodeAt(to)];
  };
}
