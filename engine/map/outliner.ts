import type { Vec2 } from "../math/numbers.ts";

/** Corners are rounded to so many steps in a pixel, so that those which meet are equal. */
const STEPS = 256;

/** A straight line, with how the count of edges that run along it changes at each of its points. */
type Line = Map<number, { readonly point: Vec2; change: number }>;

/**
 * Merges areas into outlines. Where two touch, their edges run against each other and cancel. Where
 * two overlap both edges stay, so a point is inside if the outlines wind round it at all.
 */
export class Outliner {
  readonly #lines = new Map<string, Line>();

  /** Adds an area whose x and y, by turns, go clockwise, moved by `dx` and `dy`. */
  addArea(points: readonly number[], dx: number, dy: number): void {
    for (let i = 0, last = points.length - 2; i < points.length; last = i, i += 2) {
      this.addEdge(points[last] + dx, points[last + 1] + dy, points[i] + dx, points[i + 1] + dy);
    }
  }

  /** Adds one edge of an area that lies to its right. The others must follow. */
  addEdge(fromX: number, fromY: number, toX: number, toY: number): void {
    const from = rounded(fromX, fromY), to = rounded(toX, toY);
    const dx = to.x - from.x, dy = to.y - from.y;
    if (dx === 0 && dy === 0) return;
    const divisor = gcd(Math.abs(dx), Math.abs(dy)) * Math.sign(dx || dy);
    const alongX = dx / divisor, alongY = dy / divisor;
    const key = `${alongX} ${alongY} ${alongX * from.y - alongY * from.x}`;
    const line = entryOf(this.#lines, key, (): Line => new Map());
    entryOf(line, dx ? from.x : from.y, () => ({ point: from, change: 0 })).change++;
    entryOf(line, dx ? to.x : to.y, () => ({ point: to, change: 0 })).change--;
  }

  /** Closed outlines: clockwise round an area, and anticlockwise round a hole in one. */
  outlines(): Vec2[][] {
    const exits = this.#exits(), outlines: Vec2[][] = [];
    for (const { point: start, ends } of exits.values()) {
      while (ends.length > 0) {
        const outline = [start];
        for (let at = ends.pop()!; at.x !== start.x || at.y !== start.y;) {
          const next = takeRightmost(outline.at(-1)!, at, exits.get(keyOf(at))!.ends);
          outline.push(at);
          at = next;
        }
        const corners = outline.filter((at, i) =>
          turnOf(outline.at(i - 1)!, at, outline[(i + 1) % outline.length]) !== 0
        );
        if (corners.length > 2) outlines.push(corners);
      }
    }
    return outlines.map((outline) => outline.map(({ x, y }) => ({ x: x / STEPS, y: y / STEPS })));
  }

  /** The edges that are left, by where they start. As many leave each point as arrive. */
  #exits(): Map<string, { point: Vec2; ends: Vec2[] }> {
    const exits = new Map<string, { point: Vec2; ends: Vec2[] }>();
    for (const line of this.#lines.values()) {
      const stops = [...line].filter(([, { change }]) => change).sort(([a], [b]) => a - b);
      for (let i = 0, count = 0; i < stops.length - 1; i++) {
        count += stops[i][1].change;
        const near = stops[i][1].point, far = stops[i + 1][1].point;
        const [point, end] = count > 0 ? [near, far] : [far, near];
        for (let n = Math.abs(count); n > 0; n--) {
          entryOf(exits, keyOf(point), () => ({ point, ends: [] })).ends.push(end);
        }
      }
    }
    return exits;
  }
}

/** Keeping right leaves areas that touch only at a corner each with an outline of its own. */
function takeRightmost(from: Vec2, at: Vec2, ends: Vec2[]): Vec2 {
  const turns = ends.map((end) => turnOf(from, at, end));
  return ends.splice(turns.indexOf(Math.min(...turns)), 1)[0];
}

/** A number from -2 to 2 that rises with the angle of the turn to the left at `at`. */
function turnOf(from: Vec2, at: Vec2, to: Vec2): number {
  const ax = at.x - from.x, ay = at.y - from.y, bx = to.x - at.x, by = to.y - at.y;
  const cross = ax * by - ay * bx, dot = ax * bx + ay * by;
  const turn = 1 - dot / (Math.abs(dot) + Math.abs(cross));
  return cross < 0 ? -turn : turn;
}

function rounded(x: number, y: number): Vec2 {
  return { x: Math.round(x * STEPS) + 0, y: Math.round(y * STEPS) + 0 };
}

function keyOf({ x, y }: Vec2): string {
  return `${x} ${y}`;
}

function gcd(a: number, b: number): number {
  return b === 0 ? a : gcd(b, a % b);
}

/** What `map` has for `key`, which is made if need be. */
export function entryOf<K, V>(map: Map<K, V>, key: K, make: () => V): V {
  if (!map.has(key)) map.set(key, make());
  return map.get(key)!;
}
