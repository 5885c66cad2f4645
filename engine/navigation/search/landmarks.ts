// The ALT heuristic: by the triangle inequality, two places are at least as far apart as the
// difference of their distances from any landmark.
import { lengthOf } from "../level/polygon.ts";
import type { Mesh } from "../mesh/mesh.ts";
import { COST_STEP, type Heuristic, type Search } from "./search.ts";

const COUNT = 6;
/** Costs are kept in steps, up to this many. */
const MOST = 0x3fffffff;
const place = { x: 0.5, y: 0.5 };

/**
 * Distances from a few far-flung places of a level without its obstacles. An obstacle only makes a
 * way longer, so they serve whatever is built later.
 */
export class Landmarks {
  readonly mesh: Mesh;
  /** For each end of a portal, its cost from each landmark. */
  readonly costs: Int32Array;

  constructor(mesh: Mesh, search: Search) {
    const ends = mesh.into.length;
    this.mesh = mesh;
    this.costs = new Int32Array(ends * COUNT);
    if (ends === 0) return;
    // Each is as far as can be from those before it.
    const nearest = search.flood(mesh, endOnLargestIsland(mesh));
    for (let landmark = 0; landmark < COUNT; landmark++) {
      const costs = search.flood(mesh, indexOfMost(nearest));
      if (mesh.hasCosts) tighten(mesh, costs);
      for (let end = 0; end < ends; end++) {
        this.costs[end * COUNT + landmark] = Math.min(MOST, Math.round(costs[end] / COST_STEP));
        nearest[end] = landmark === 0 ? costs[end] : Math.min(nearest[end], costs[end]);
      }
    }
  }

  /** Writes a point's cost from each landmark, as that of a plane wave through its cell's portals. */
  measure(x: number, y: number, out: Int32Array, at: number): void {
    const { mesh, costs } = this, { ends, exits: { starts, items } } = mesh;
    // The bevel of a wall may have been cut back for an obstacle, which leaves ends off this mesh.
    const cell = mesh.nearest(x, y, -1, place),
      isJoined = cell >= 0 && starts[cell] < starts[cell + 1];
    out.fill(isJoined ? MOST : 0, at, at + COUNT);
    if (!isJoined) return;
    const rate = mesh.costOf(cell);
    for (let i = starts[cell]; i < starts[cell + 1]; i++) {
      const a = items[i], b = a ^ 1, px = x - ends[2 * a], py = y - ends[2 * a + 1];
      const dx = ends[2 * b] - ends[2 * a], dy = ends[2 * b + 1] - ends[2 * a + 1];
      const width = lengthOf(dx, dy);
      const along = (px * dx + py * dy) / width, off = Math.abs(px * dy - py * dx) / width;
      for (let landmark = 0; landmark < COUNT; landmark++) {
        const base = costs[a * COUNT + landmark] * COST_STEP;
        const slope = (costs[b * COUNT + landmark] * COST_STEP - base) / width;
        const lean = slope / Math.sqrt(Math.max(rate * rate - slope * slope, 1e-12));
        const t = Math.max(0, Math.min(width, along - off * lean));
        const cost = (base + slope * t + rate * lengthOf(along - t, off)) / COST_STEP;
        if (cost < out[at + landmark]) out[at + landmark] = cost;
      }
    }
  }
}

/** The landmarks' bound for one mesh. It measures each end on first use, and keeps that. */
export class LandmarkHeuristic implements Heuristic {
  readonly #landmarks: Landmarks;
  readonly #ends: Float64Array;
  readonly #costs: Int32Array;
  readonly #isMeasured: Uint8Array;
  readonly #goal = new Int32Array(COUNT);
  readonly #stepsPerMetre: number;
  #goalX = 0.5;
  #goalY = 0.5;

  constructor(landmarks: Landmarks, mesh: Mesh) {
    const isBare = mesh === landmarks.mesh, ends = mesh.into.length;
    this.#landmarks = landmarks;
    this.#ends = mesh.ends;
    this.#stepsPerMetre = mesh.cheapest / COST_STEP;
    this.#costs = isBare ? landmarks.costs : new Int32Array(ends * COUNT);
    this.#isMeasured = new Uint8Array(ends).fill(Number(isBare));
  }

  aimAt(x: number, y: number): void {
    this.#goalX = x;
    this.#goalY = y;
    this.#landmarks.measure(x, y, this.#goal, 0);
  }

  from(end: number): number {
    if (this.#isMeasured[end] === 0) this.#measure(end);
    const costs = this.#costs, goal = this.#goal, at = end * COUNT;
    const dx = this.#ends[2 * end] - this.#goalX, dy = this.#ends[2 * end + 1] - this.#goalY;
    let bound = this.#stepsPerMetre * Math.sqrt(dx * dx + dy * dy) | 0;
    // In integers and with no branch, since which landmark wins cannot be foreseen.
    for (let landmark = 0; landmark < COUNT; landmark++) {
      const difference = costs[at + landmark] - goal[landmark] | 0, sign = difference >> 31;
      const gain = (difference ^ sign) - sign - bound | 0;
      bound = bound + (gain & ~(gain >> 31)) | 0;
    }
    return bound;
  }

  #measure(end: number): void {
    this.#landmarks.measure(this.#ends[2 * end], this.#ends[2 * end + 1], this.#costs, end * COUNT);
    this.#isMeasured[end] = 1;
  }
}

/** A flood guesses where to cross into an area. This lowers each end that a neighbour reaches for less. */
function tighten(mesh: Mesh, costs: Float32Array): void {
  const { ends, cellCount, exits: { starts, items } } = mesh;
  for (let i = 0; i < 2 * cellCount; i++) {
    const cell = i < cellCount ? i : 2 * cellCount - 1 - i, rate = mesh.costOf(cell);
    const first = 2 * starts[cell], last = 2 * starts[cell + 1];
    for (let j = first; j < last; j++) {
      for (let k = first; k < last; k++) {
        const a = items[j >> 1] ^ j & 1, b = items[k >> 1] ^ k & 1;
        if (costs[b] >= costs[a]) continue;
        const length = lengthOf(ends[2 * a] - ends[2 * b], ends[2 * a + 1] - ends[2 * b + 1]);
        costs[a] = Math.min(costs[a], costs[b] + rate * length);
      }
    }
  }
}

function endOnLargestIsland({ into, islands }: Mesh): number {
  const sizes = new Float32Array(islands.length);
  for (const cell of into) sizes[islands[cell]]++;
  const largest = indexOfMost(sizes);
  return into.findIndex((cell) => islands[cell] === largest);
}

function indexOfMost(values: Float32Array): number {
  let most = 0;
  for (let i = 1; i < values.length; i++) if (values[i] > values[most]) most = i;
  return most;
}
