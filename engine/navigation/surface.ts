import type { Vec2 } from "../math/numbers.ts";
import { lengthOf } from "./level/polygon.ts";
import { type Mesh, TOLERANCE } from "./mesh/mesh.ts";
import { costAlong, slide } from "./mesh/walk.ts";
import { LandmarkHeuristic, type Landmarks } from "./search/landmarks.ts";
import { relax } from "./search/relax.ts";
import { Route } from "./search/route.ts";
import type { Search } from "./search/search.ts";
import { straighten } from "./search/straighten.ts";

export { Route };

const RELAXATIONS = 2;
/** In metres. */
const DASH_STEP = 0.25;

/**
 * Where the centre of an agent of one size can go, with one set of obstacles. All is in metres, and
 * each answer follows from the question alone.
 */
export class Surface {
  readonly mesh: Mesh;
  readonly #search: Search;
  readonly #heuristic: LandmarkHeuristic;
  readonly #from = { x: 0.5, y: 0.5 };
  readonly #goal = { x: 0.5, y: 0.5 };

  constructor(mesh: Mesh, landmarks: Landmarks, search: Search) {
    this.mesh = mesh;
    this.#search = search;
    this.#heuristic = new LandmarkHeuristic(landmarks, mesh);
  }

  contains(x: number, y: number): boolean {
    return this.mesh.cellAt(x, y) >= 0;
  }

  /** Writes the nearest place to stand. If there is none at all, it gives false. */
  nearest(x: number, y: number, out: Vec2): boolean {
    return this.mesh.nearest(x, y, -1, out) >= 0;
  }

  /** Writes where a short step ends that slides along walls. It starts from the nearest place to stand. */
  move(x: number, y: number, dx: number, dy: number, out: Vec2): void {
    let cell = this.mesh.cellAt(x, y);
    if (cell < 0) {
      out.x = x;
      out.y = y;
      cell = this.mesh.nearest(x, y, -1, out);
      if (cell < 0) return;
      x = out.x;
      y = out.y;
    }
    slide(this.mesh, cell, x, y, x + dx, y + dy, out);
  }

  /** Likewise for any length, in steps that are too short to go round anything. */
  dash(x: number, y: number, dx: number, dy: number, out: Vec2): void {
    const steps = Math.ceil(lengthOf(dx, dy) / DASH_STEP);
    this.move(x, y, 0, 0, out);
    for (let step = 0; step < steps; step++) {
      const { x: lastX, y: lastY } = out;
      this.move(lastX, lastY, dx / steps, dy / steps, out);
      if (out.x === lastX && out.y === lastY) return;
    }
  }

  /** Whether one can walk straight from a point to another. */
  isClear(x: number, y: number, toX: number, toY: number): boolean {
    return costAlong(this.mesh, x, y, toX, toY) < Infinity;
  }

  /** Likewise, and over no ground that is dearer than at the start. */
  isShortcut(x: number, y: number, toX: number, toY: number): boolean {
    return costAlong(this.mesh, x, y, toX, toY, true) < Infinity;
  }

  /**
   * Finds the way to a goal, or to the nearest place to it that can be reached. From inside a wall,
   * its first corner is the nearest place outside.
   */
  findRoute(x: number, y: number, toX: number, toY: number, route: Route): void {
    const { mesh } = this, from = this.#from, goal = this.#goal;
    const fromCell = mesh.nearest(x, y, -1, from);
    if (fromCell < 0) return stay(x, y, route);
    const goalCell = mesh.nearest(toX, toY, mesh.islands[fromCell], goal);
    route.reached = isSamePlace(goal, toX, toY);
    route.work = 1;
    // A line that only just clears a wall does so from one point, and not from another beside it.
    const isOnMesh = mesh.holds(fromCell, x, y, TOLERANCE);
    const startX = isOnMesh ? x : from.x, startY = isOnMesh ? y : from.y;
    const direct = costAlong(mesh, startX, startY, goal.x, goal.y);
    const needsSearch = direct === Infinity || mesh.hasCosts;
    if (needsSearch) {
      this.#searchBetween(fromCell, goalCell, route);
      smooth(mesh, startX, startY, route);
    }
    // A search is greedy, and now and then goes round a post that was never in the way.
    if (!needsSearch || direct < route.cost) {
      goStraight(goal.x, goal.y, route);
      route.length = lengthOf(goal.x - startX, goal.y - startY);
      route.cost = direct;
    }
    if (!isSamePlace(from, x, y)) leadOut(x, y, from, route);
  }

  #searchBetween(fromCell: number, goalCell: number, route: Route): void {
    const { mesh } = this, search = this.#search, from = this.#from, goal = this.#goal;
    this.#heuristic.aimAt(goal.x, goal.y);
    const last = search.find(mesh, from, fromCell, goal, goalCell, this.#heuristic);
    const { funnels } = search, first = Math.min(last, 1);
    let count = 0;
    for (let corner = last; corner >= first; corner = funnels.before(corner)) count++;
    route.resize(count);
    for (let corner = last; corner >= first; corner = funnels.before(corner)) {
      route.points[2 * --count] = funnels.x(corner);
      route.points[2 * count + 1] = funnels.y(corner);
    }
    route.work += search.work;
  }
}

function smooth(mesh: Mesh, x: number, y: number, route: Route): void {
  straighten(mesh, x, y, route);
  for (let pass = 0; mesh.hasCosts && pass < RELAXATIONS; pass++) {
    relax(mesh, x, y, route);
    straighten(mesh, x, y, route);
  }
}

/** Makes a route from `start` into one from `x, y`, which is inside a wall beside it. */
function leadOut(x: number, y: number, start: Vec2, route: Route): void {
  const length = lengthOf(start.x - x, start.y - y);
  if (route.length > 0) route.prepend(start.x, start.y);
  route.length += length;
  route.cost += length;
}

function isSamePlace(point: Vec2, x: number, y: number): boolean {
  return Math.abs(point.x - x) + Math.abs(point.y - y) <= 4 * TOLERANCE;
}

function goStraight(toX: number, toY: number, route: Route): void {
  route.resize(1);
  route.points[0] = toX;
  route.points[1] = toY;
}

function stay(x: number, y: number, route: Route): void {
  goStraight(x, y, route);
  route.reached = false;
  route.length = route.cost = route.work = 0;
}
