// A bevelled corner juts out past the curve that it stands for, and two of them could close a gap that
// an agent just fits. So there each is cut back, square to the gap, to a tangent of its curve.
import { boundsOf, edgesOf, hullOf, lengthOf, type Polygon } from "../level/polygon.ts";
import type { Patch } from "./trapezoids.ts";

/** The same patches, but that no two walls meet through their bevels alone. */
export function openGaps(patches: readonly Patch[]): Patch[] {
  const opened = [...patches];
  const walls = patches.flatMap(({ core, reach, rings, cost }, index) =>
    core && cost === Infinity ? { index, core, reach, ...boundsOf(rings[0]) } : []
  ).sort((a, b) => a.minX - b.minX);
  walls.forEach((a, i) => {
    for (let j = i + 1; j < walls.length && walls[j].minX <= a.maxX; j++) {
      const b = walls[j];
      if (b.minY > a.maxY || a.minY > b.maxY) continue;
      const [dx, dy] = shortestLine(a.core, b.core), length = lengthOf(dx, dy);
      if (length <= a.reach + b.reach) continue;
      const u = dx / length, v = dy / length;
      const limitA = support(a.core, u, v) + a.reach, limitB = support(b.core, -u, -v) + b.reach;
      const [ringA] = opened[a.index].rings, [ringB] = opened[b.index].rings;
      const isGap = limitA + limitB < 0;
      if (!isGap || support(ringA, u, v) + support(ringB, -u, -v) < 0) continue;
      opened[a.index] = { ...opened[a.index], rings: [clip(ringA, u, v, limitA)] };
      opened[b.index] = { ...opened[b.index], rings: [clip(ringB, -u, -v, limitB)] };
    }
  });
  return opened;
}

/** The shortest vector from one ring to another, if they do not cross. */
function shortestLine(from: Polygon, to: Polygon): [number, number] {
  let least = Infinity, line: [number, number] = [0, 0];
  for (const [corners, ring, sign] of [[from, to, 1], [to, from, -1]] as const) {
    for (const [ax, ay, bx, by] of edgesOf(ring)) {
      const ex = bx - ax, ey = by - ay;
      for (let i = 0; i < corners.length; i += 2) {
        const px = corners[i] - ax, py = corners[i + 1] - ay;
        const t = Math.max(0, Math.min(1, (px * ex + py * ey) / (ex * ex + ey * ey) || 0));
        const dx = t * ex - px, dy = t * ey - py;
        if (dx * dx + dy * dy >= least) continue;
        least = dx * dx + dy * dy;
        line = [sign * dx, sign * dy];
      }
    }
  }
  return line;
}

/** How far a ring reaches in a direction. */
function support(ring: Polygon, u: number, v: number): number {
  let most = -Infinity;
  for (let i = 0; i < ring.length; i += 2) most = Math.max(most, ring[i] * u + ring[i + 1] * v);
  return most;
}

/** The part of a convex ring that reaches no further than `limit` in a direction. */
function clip(ring: Polygon, u: number, v: number, limit: number): Polygon {
  const kept: number[] = [];
  for (const [ax, ay, bx, by] of edgesOf(ring)) {
    const a = ax * u + ay * v - limit, b = bx * u + by * v - limit, t = a / (a - b);
    if (a <= 0) kept.push(ax, ay);
    if (a * b < 0) kept.push(ax + t * (bx - ax), ay + t * (by - ay));
  }
  return hullOf(kept);
}
