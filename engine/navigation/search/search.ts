import type { Vec2 } from "../../math/numbers.ts";
import type { Mesh } from "../mesh/mesh.ts";
import { Funnels } from "./funnels.ts";
import { Heap } from "./heap.ts";
import { refract } from "./refraction.ts";

/** A lower bound, or nearly, on the cost from the end of a portal to the goal. */
export interface Heuristic {
  from(end: number): number;
}

/** A portal's words: the search that last reached it, by which way, and its funnel. */
const VISIT = 0, WAY = 1, LEFT = 2, RIGHT = 3, STRIDE = 4;
/** The key of a portal that has been gone through. */
const CLOSED = -1;
/** What is still to go counts this much more. It saves most of the work, for a little length. */
const GREED = 0.08;
/** A way may pass between a portal's ends, and so beat both by up to about this part of its width. */
const SLACK = 0.25;

/**
 * A* over a mesh's portals, each with the funnel by which it was best reached. Its memory is scratch:
 * no answer depends on an earlier search.
 */
export class Search {
  readonly funnels: Funnels = new Funnels();
  /** How many portals the last search looked at. */
  work = 0;
  readonly #open = new Heap();
  #nodes = new Int32Array(0);
  #keys = new Float64Array(0);
  #visit = 0;
  #mesh!: Mesh;
  /** Without one there is no goal, and the search floods its island. */
  #heuristic: Heuristic | undefined;
  #goalX = 0.5;
  #goalY = 0.5;

  /** Gives the last corner of a way between two points of one island, each in its cell. */
  find(
    mesh: Mesh,
    from: Vec2,
    fromCell: number,
    goal: Vec2,
    goalCell: number,
    heuristic: Heuristic,
  ): number {
    const { funnels } = this, rate = mesh.costOf(goalCell);
    this.#goalX = goal.x;
    this.#goalY = goal.y;
    this.#begin(mesh, from, fromCell, heuristic);
    let best = fromCell === goalCell ? funnels.extend(0, 0, goal.x, goal.y, rate) : -1;
    while (this.#open.leastKey < (best < 0 ? Infinity : funnels.cost(best))) {
      const at = this.#advance(), nodes = this.#nodes;
      if (at < 0 || mesh.into[nodes[at + WAY]] !== goalCell) continue;
      const last = funnels.extend(nodes[at + LEFT], nodes[at + RIGHT], goal.x, goal.y, rate);
      if (best < 0 || funnels.cost(last) < funnels.cost(best)) best = last;
    }
    return best;
  }

  /** The cost from one end of a portal to every other. It is 0 for those on other islands. */
  flood(mesh: Mesh, source: number): Float32Array {
    const { funnels } = this, { ends } = mesh, costs = new Float32Array(mesh.into.length);
    this.#begin(mesh, { x: ends[2 * source], y: ends[2 * source + 1] }, mesh.into[source]);
    while (this.#open.size > 0) {
      const at = this.#advance(), nodes = this.#nodes;
      if (at < 0) continue;
      const way = nodes[at + WAY], rate = mesh.costOf(mesh.into[way]);
      for (const [end, corner] of [[way, nodes[at + LEFT]], [way ^ 1, nodes[at + RIGHT]]]) {
        const rest = funnels.distance(corner, ends[2 * end], ends[2 * end + 1]);
        costs[end] = funnels.cost(corner) + rate * rest;
      }
    }
    return costs;
  }

  #begin(mesh: Mesh, from: Vec2, cell: number, heuristic?: Heuristic): void {
    const portals = mesh.into.length / 2;
    if (this.#keys.length < portals || this.#visit === 0x3fffffff) {
      this.#nodes = new Int32Array(2 * portals * STRIDE);
      this.#keys = new Float64Array(2 * portals);
      this.#visit = 0;
    }
    this.#visit++;
    this.#mesh = mesh;
    this.#heuristic = heuristic;
    this.#open.size = this.work = 0;
    this.funnels.start(from.x, from.y);
    this.#expand(cell, 0, 0);
  }

  /** Goes through the best open portal, and gives the place of its words; -1 if it was stale. */
  #advance(): number {
    const portal = this.#open.pop(), at = portal * STRIDE, nodes = this.#nodes;
    if (this.#keys[portal] === CLOSED) return -1;
    this.#keys[portal] = CLOSED;
    this.#expand(this.#mesh.into[nodes[at + WAY]], nodes[at + LEFT], nodes[at + RIGHT]);
    return at;
  }

  /** Carries a funnel across a cell, to each of its other portals. */
  #expand(cell: number, fromLeft: number, fromRight: number): void {
    const { funnels } = this, mesh = this.#mesh, nodes = this.#nodes, keys = this.#keys;
    const { ends, exits: { starts, items } } = mesh, rate = mesh.costOf(cell);
    for (let i = starts[cell], end = starts[cell + 1]; i < end; i++) {
      const way = items[i], portal = way >> 1, at = portal * STRIDE, count = funnels.count;
      const known = nodes[at + VISIT] === this.#visit ? keys[portal] : Infinity;
      if (known === CLOSED) continue;
      this.work++;
      const l = 2 * way, r = l ^ 2;
      let left = funnels.extend(fromLeft, fromRight, ends[l], ends[l + 1], rate);
      let right = funnels.extend(fromLeft, fromRight, ends[r], ends[r + 1], rate);
      const key = this.#keyOf(way, left, right, rate);
      if (key >= known) {
        funnels.count = count;
        continue;
      }
      const nextRate = mesh.costOf(mesh.into[way]);
      if (nextRate !== rate) left = right = this.#cross(left, right, rate, nextRate);
      nodes[at + VISIT] = this.#visit;
      nodes[at + WAY] = way;
      nodes[at + LEFT] = left;
      nodes[at + RIGHT] = right;
      keys[portal] = key;
      this.#open.push(portal, key);
    }
  }

  /** The likely cost of the whole way, through a funnel whose mouth is the portal of `way`. */
  #keyOf(way: number, left: number, right: number, rate: number): number {
    const { funnels } = this, heuristic = this.#heuristic;
    if (!heuristic) return (funnels.cost(left) + funnels.cost(right)) / 2;
    const leftX = funnels.x(left), leftY = funnels.y(left);
    const dx = funnels.x(right) - leftX, dy = funnels.y(right) - leftY, squared = dx * dx + dy * dy;
    let x = this.#goalX, y = this.#goalY;
    const ahead = dx * (y - leftY) - dy * (x - leftX);
    if (ahead < 0) {
      // A goal behind the portal is as far, by way of it, as its mirror image.
      x += 2 * ahead * dy / squared;
      y -= 2 * ahead * dx / squared;
    }
    const corner = funnels.tangent(left, right, x, y), { cheapest } = this.#mesh;
    const distance = funnels.distance(corner, x, y);
    let straight = funnels.cost(corner) + cheapest * distance;
    if (rate > cheapest) {
      const across = dy * (funnels.x(corner) - leftX) - dx * (funnels.y(corner) - leftY);
      if (across > 0) {
        straight += (rate - cheapest) * distance * across / (across + Math.abs(ahead));
      }
    }
    const byLeft = funnels.cost(left) + heuristic.from(way);
    const byRight = funnels.cost(right) + heuristic.from(way ^ 1);
    const total = Math.max(straight, Math.min(byLeft, byRight) - SLACK * Math.sqrt(squared));
    return total + GREED * Math.max(0, total - (funnels.cost(left) + funnels.cost(right)) / 2);
  }

  /** A way bends where the cost changes, so there a funnel closes to one point of its mouth. */
  #cross(left: number, right: number, rate: number, nextRate: number): number {
    const { funnels } = this, x = funnels.x(left), y = funnels.y(left);
    const dx = funnels.x(right) - x, dy = funnels.y(right) - y;
    const from = funnels.tangent(left, right, x + dx / 2, y + dy / 2);
    const fromX = funnels.x(from) - x, fromY = funnels.y(from) - y;
    const toX = this.#heuristic ? this.#goalX - x : dx / 2 - dy;
    const toY = this.#heuristic ? this.#goalY - y : dy / 2 + dx;
    const t = refract(dx, dy, fromX, fromY, toX, toY, rate / nextRate);
    return funnels.extend(left, right, x + t * dx, y + t * dy, rate);
  }
}
