// The trapezoidal decomposition of the free space in a rectangle.
import type { Piece } from "../level/figures.ts";
import type { Bounds } from "../level/polygon.ts";

/** Ground with a cost for each metre. A wall's is infinite. Where two overlap, the later counts. */
export interface Patch extends Piece {
  readonly cost: number;
}

/** A line that is not upright: its height at `x`, and how that changes. */
export interface Line {
  readonly x: number;
  readonly y: number;
  readonly slope: number;
}

/** Free ground of one cost, between two upright sides. */
export interface Trapezoid {
  readonly minX: number;
  maxX: number;
  readonly floor: Line;
  readonly ceiling: Line;
  readonly cost: number;
}

/** An edge from `x` to `endX`. Going up across it adds `winding` to its patch's. */
interface Edge extends Line {
  readonly endX: number;
  readonly patch: number;
  readonly winding: number;
}

/** Less than this many metres is a rounding error. */
export const HAIR = 1e-7;
/** The outside of the rectangle, as a patch. */
const OUTSIDE = -1;

export function heightAt(line: Line, x: number): number {
  return line.y + line.slope * (x - line.x);
}

/**
 * Cuts what the walls leave of `box` into trapezoids. No edge ends or crosses another within a slab,
 * so a look up the middle of each tells all, and nothing rests on two roundings that must agree.
 */
export function decompose(box: Bounds, patches: readonly Patch[]): Trapezoid[] {
  if (box.minX >= box.maxX || box.minY >= box.maxY) return [];
  const edges = edgesOf(box, patches), cuts = cutsOf(box, patches, edges), all: Trapezoid[] = [];
  let open: Trapezoid[] = [], active: Edge[] = [], next = 0;
  for (let i = 1; i < cuts.length; i++) {
    const minX = cuts[i - 1], maxX = cuts[i], middle = (minX + maxX) / 2;
    while (next < edges.length && edges[next].x <= middle) active.push(edges[next++]);
    active = active.filter((edge) => edge.endX > middle);
    active.sort((a, b) => heightAt(a, middle) - heightAt(b, middle));
    open = slab(active, patches, minX, maxX).map((piece) => {
      const before = open.find((other) => continues(other, piece));
      if (before) before.maxX = maxX;
      else all.push(piece);
      return before ?? piece;
    });
  }
  return all;
}

/** Every edge in the box or below it, from left to right. */
function edgesOf({ minX, minY, maxX, maxY }: Bounds, patches: readonly Patch[]): Edge[] {
  const edges: Edge[] = [
    { x: minX, y: minY, slope: 0, endX: maxX, patch: OUTSIDE, winding: -1 },
    { x: minX, y: maxY, slope: 0, endX: maxX, patch: OUTSIDE, winding: 1 },
  ];
  patches.forEach(({ rings }, patch) => {
    for (const polygon of rings) {
      for (let i = 0, j = polygon.length - 2; i < polygon.length; j = i, i += 2) {
        const winding = Math.sign(polygon[i] - polygon[j]);
        const from = winding > 0 ? j : i, to = winding > 0 ? i : j;
        const x = polygon[from], y = polygon[from + 1], endX = polygon[to];
        if (winding === 0 || endX <= minX || x >= maxX || Math.min(y, polygon[to + 1]) > maxY) {
          continue;
        }
        edges.push({ x, y, slope: (polygon[to + 1] - y) / (endX - x), endX, patch, winding });
      }
    }
  });
  return edges.sort((a, b) => a.x - b.x);
}

/** Each x in the box at which an edge that comes into it ends, or two cross, rising. */
function cutsOf(box: Bounds, patches: readonly Patch[], all: readonly Edge[]): number[] {
  const found = new Set<number>();
  for (const ring of patches.flatMap(({ rings }) => rings)) {
    for (let i = 0, j = ring.length - 2; i < ring.length; j = i, i += 2) {
      const isBelow = ring[i + 1] < box.minY && ring[j + 1] < box.minY;
      const isAbove = ring[i + 1] > box.maxY && ring[j + 1] > box.maxY;
      if (!isBelow && !isAbove) found.add(ring[i]).add(ring[j]);
    }
  }
  const edges = all.filter((edge) => Math.max(edge.y, heightAt(edge, edge.endX)) >= box.minY);
  edges.forEach((a, i) => {
    for (let j = i + 1; j < edges.length && edges[j].x < a.endX; j++) {
      const b = edges[j];
      if (a.slope === b.slope) continue;
      const x = b.x + (heightAt(a, b.x) - b.y) / (b.slope - a.slope), y = heightAt(a, x);
      const isInBox = y > box.minY - 1 && y < box.maxY + 1;
      if (isInBox && x > b.x && x < a.endX && x < b.endX) found.add(x);
    }
  });
  const cuts = [box.minX], least = HAIR / 100;
  for (const x of Float64Array.from(found).sort()) {
    if (x > cuts[cuts.length - 1] + least && x < box.maxX - least) cuts.push(x);
  }
  return [...cuts, box.maxX];
}

/** The free ground of one slab, whose edges are given from the lowest up. */
function slab(
  edges: readonly Edge[],
  patches: readonly Patch[],
  minX: number,
  maxX: number,
): Trapezoid[] {
  const pieces: Trapezoid[] = [], middle = (minX + maxX) / 2, windings = new Map([[OUTSIDE, 1]]);
  let floor = edges[0], costBelow = Infinity;
  edges.forEach((edge, i) => {
    const winding = (windings.get(edge.patch) ?? 0) + edge.winding, above = edges[i + 1];
    if (winding === 0) windings.delete(edge.patch);
    else windings.set(edge.patch, winding);
    if (above && heightAt(above, middle) - heightAt(edge, middle) < HAIR) return;
    let top = 0;
    for (const patch of windings.keys()) top = Math.max(top, patch + 1);
    const cost = windings.has(OUTSIDE) ? Infinity : patches[top - 1]?.cost ?? 1;
    if (cost === costBelow) return;
    if (costBelow < Infinity) pieces.push({ minX, maxX, floor, ceiling: edge, cost: costBelow });
    floor = edge;
    costBelow = cost;
  });
  return pieces;
}

function continues(left: Trapezoid, right: Trapezoid): boolean {
  return left.cost === right.cost && coincide(left.floor, right.floor, left.minX, right.maxX) &&
    coincide(left.ceiling, right.ceiling, left.minX, right.maxX);
}

/** Whether two lines are one from `minX` to `maxX`. */
export function coincide(a: Line, b: Line, minX: number, maxX: number): boolean {
  return Math.abs(heightAt(a, minX) - heightAt(b, minX)) < HAIR &&
    Math.abs(heightAt(a, maxX) - heightAt(b, maxX)) < HAIR;
}
