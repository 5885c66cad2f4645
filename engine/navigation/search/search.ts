import type { Vec2 } from "../../math/numbers.ts";
import type { Mesh } from "../mesh/mesh.ts";
import { Funnels } from "./funnels.ts";
import { Heap } from "./heap.ts";
import { refract } from "./refraction.ts";

/** A lower bound, or nearly, on the cost from the end of a portal to the goal, in `COST_STEP`s. */
export interface Heuristic {
  from(end: number): number;
}

export const COST_STEP = 1 / 64;

/** A node is a portal. Its words: the search that last reached it, by which way, and its funnel. */
const VISIT = 0, WAY = 1, LEFT = 2, RIGHT = 3, STRIDE = 4;
/** The key of a node that has been gone through. */
const CLOSED = -1;
/** What is still to go is weighted by this. It saves most of the work, for a little length. */
const GREED = 1.25, GREED_AMONG_COSTS = 1.1;
/** How much a way gains by going between the ends of a portal, found by trial. */
const SAG = 0.6;
/** The points that are not the ends of portals. */
const GOAL = 0, PROBE = 1;
const NO_GOAL = -1;
const MAX_VISIT = 0x3fffffff;

/**
 * A* over a mesh's portals, each with the funnel by which it was best reached. Its memory is scratch:
 * no answer depends on an earlier search.
 */
export class Search {
  readonly funnels: Funnels = new Funnels();
  /** How many portals the last search looked at. */
  work = 0;
  readonly #open = new Heap();
  readonly #points = new Float64Array(4);
  #nodes = new Int32Array(0);
  #keys = new Float64Array(0);
  #visit = 0;
  #mesh!: Mesh;
  #heuristic!: Heuristic;
  #goalCell = NO_GOAL;

  /** Gives the last corner of a way between two points of one island, each in its cell. */
  find(
    mesh: Mesh,
    from: Vec2,
    fromCell: number,
    goal: Vec2,
    goalCell: number,
    heuristic: Heuristic,
  ): number {
    const { funnels } = this, points = this.#points;
    points[2 * GOAL] = goal.x;
    points[2 * GOAL + 1] = goal.y;
    this.#goalCell = goalCell;
    this.#heuristic = heuristic;
    this.#begin(mesh, from, fromCell);
    let best = fromCell === goalCell ? funnels.extend(0, 0, points, GOAL) : -1;
    while (this.#open.leastKey < (best < 0 ? Infinity : funnels.cost(best))) {
      const at = this.#advance(), nodes = this.#nodes;
      if (at < 0 || mesh.into[nodes[at + WAY]] !== goalCell) continue;
      const last = funnels.extend(nodes[at + LEFT], nodes[at + RIGHT], points, GOAL);
      if (best < 0 || funnels.cost(last) < funnels.cost(best)) best = last;
    }
    return best;
  }

  /** The cost from one end of a portal to every other. It is 0 for those on other islands. */
  flood(mesh: Mesh, source: number): Float32Array {
    const { funnels } = this, { ends } = mesh, costs = new Float32Array(mesh.into.length);
    this.#goalCell = NO_GOAL;
    this.#begin(mesh, { x: ends[2 * source], y: ends[2 * source + 1] }, mesh.into[source]);
    while (this.#open.size > 0) {
      const at = this.#advance(), nodes = this.#nodes;
      if (at < 0) continue;
      const way = nodes[at + WAY], left = nodes[at + LEFT], right = nodes[at + RIGHT];
      costs[way] = funnels.cost(funnels.extend(left, left, ends, way));
      costs[way ^ 1] = funnels.cost(funnels.extend(right, right, ends, way ^ 1));
    }
    return costs;
  }

  #begin(mesh: Mesh, from: Vec2, cell: number): void {
    const ways = mesh.into.length;
    if (this.#keys.length < ways || this.#visit === MAX_VISIT) {
      this.#nodes = new Int32Array(2 * ways * STRIDE);
      this.#keys = new Float64Array(2 * ways);
      this.#visit = 0;
    }
    this.#visit++;
    this.#mesh = mesh;
    this.#open.size = this.work = 0;
    this.funnels.start(from.x, from.y);
    this.#expand(cell, 0, 0);
  }

  /** Goes through the best open node, and gives the place of its words; -1 if it was stale. */
  #advance(): number {
    const { funnels } = this, mesh = this.#mesh, nodes = this.#nodes;
    const { into, ends, exits: { starts, items } } = mesh;
    const node = this.#open.pop(), at = node * STRIDE;
    if (this.#keys[node] === CLOSED) return -1;
    this.#keys[node] = CLOSED;
    let way = nodes[at + WAY], left = nodes[at + LEFT], right = nodes[at + RIGHT];
    // Many cells leave no choice, and need not wait their turn.
    for (let cell = into[way]; this.#isMerely(2, cell); cell = into[way]) {
      const first = starts[cell], next = items[first + Number(items[first] === (way ^ 1))];
      const rate = funnels.rate = mesh.costOf(cell), passed = next & ~1;
      if (mesh.costOf(into[next]) !== rate || mesh.costOf(into[way ^ 1]) !== rate) break;
      if (nodes[passed * STRIDE + VISIT] === this.#visit) break;
      this.work++;
      way = next;
      nodes[passed * STRIDE + VISIT] = this.#visit;
      this.#keys[passed] = CLOSED;
      const nextLeft = funnels.extend(left, right, ends, way);
      right = funnels.extend(left, right, ends, way ^ 1);
      left = nextLeft;
    }
    nodes[at + WAY] = way;
    nodes[at + LEFT] = left;
    nodes[at + RIGHT] = right;
    this.#expand(into[way], left, right);
    return at;
  }

  /** Whether a cell has so many portals, and is of no interest in itself. */
  #isMerely(portals: number, cell: number): boolean {
    const { starts } = this.#mesh.exits, goal = this.#goalCell;
    return starts[cell + 1] - starts[cell] === portals && cell !== goal && goal !== NO_GOAL;
  }

  /** Carries a funnel across a cell, to each of its portals that is not closed. */
  #expand(cell: number, fromLeft: number, fromRight: number): void {
    const { funnels } = this, mesh = this.#mesh, nodes = this.#nodes, keys = this.#keys;
    const { into, ends, exits: { starts, items } } = mesh, rate = funnels.rate = mesh.costOf(cell);
    for (let i = starts[cell], end = starts[cell + 1]; i < end; i++) {
      // It may pay to leave dear ground and come back to it, so there each way is a node of its own.
      const way = items[i], isBorder = mesh.costOf(into[way]) !== rate;
      const node = isBorder ? way : way & ~1, at = node * STRIDE, count = funnels.count;
      const known = nodes[at + VISIT] === this.#visit ? keys[node] : Infinity;
      if (known === CLOSED || !isBorder && this.#isMerely(1, into[way])) continue;
      this.work++;
      let left = funnels.extend(fromLeft, fromRight, ends, way);
      let right = funnels.extend(fromLeft, fromRight, ends, way ^ 1);
      this.#estimate(node, way, left, right);
      if (keys[node] >= known) {
        keys[node] = known;
        funnels.count = count;
        continue;
      }
      if (isBorder) left = right = this.#cross(way, left, right);
      nodes[at + VISIT] = this.#visit;
      nodes[at + WAY] = way;
      nodes[at + LEFT] = left;
      nodes[at + RIGHT] = right;
      this.#open.push(node, keys);
    }
  }

  /**
   * Writes a node's key: the likely cost of the whole way through it. That is known at the portal's
   * ends. Between them it sags, the more the wider the portal is across the line of travel.
   */
  #estimate(node: number, way: number, left: number, right: number): void {
    const { funnels } = this, { ends, hasCosts } = this.#mesh, l = 2 * way, r = l ^ 2;
    const spent = funnels.cost(left) + funnels.cost(right);
    if (this.#goalCell === NO_GOAL) return void (this.#keys[node] = spent);
    const restLeft = this.#heuristic.from(way), restRight = this.#heuristic.from(way ^ 1);
    const rest = (restLeft + restRight) * COST_STEP * (hasCosts ? GREED_AMONG_COSTS : GREED);
    const spentRise = funnels.cost(left) - funnels.cost(right);
    const restRise = (restLeft - restRight) * COST_STEP, rise = spentRise + restRise;
    const dx = (ends[l] - ends[r]) * funnels.rate, dy = (ends[l + 1] - ends[r + 1]) * funnels.rate;
    const across = Math.abs(dx * dx + dy * dy - (spentRise * spentRise + restRise * restRise) / 2);
    this.#keys[node] = Math.max(0, spent + rest - Math.sqrt(rise * rise + SAG * across)) / 2;
  }

  /** A way bends where the cost changes, so there a funnel closes to one point of its mouth. */
  #cross(way: number, left: number, right: number): number {
    const { funnels } = this, points = this.#points, x = funnels.x(left), y = funnels.y(left);
    const dx = funnels.x(right) - x, dy = funnels.y(right) - y;
    const from = Math.max(0, funnels.before(this.#extendTo(left, right, x + dx / 2, y + dy / 2)));
    const toX = this.#goalCell === NO_GOAL ? dx / 2 - dy : points[2 * GOAL] - x;
    const toY = this.#goalCell === NO_GOAL ? dy / 2 + dx : points[2 * GOAL + 1] - y;
    const ratio = funnels.rate / this.#mesh.costOf(this.#mesh.into[way]);
    const t = refract(dx, dy, funnels.x(from) - x, funnels.y(from) - y, toX, toY, ratio);
    return this.#extendTo(left, right, x + t * dx, y + t * dy);
  }

  #extendTo(left: number, right: number, x: number, y: number): number {
    this.#points[2 * PROBE] = x;
    this.#points[2 * PROBE + 1] = y;
    return this.funnels.extend(left, right, this.#points, PROBE);
  }
}
