/**
 * Finds the velocity v that is nearest to a wish, with n · v ≥ demand for every plane touched. In
 * two dimensions that has an exact answer, by Seidel's incremental method: when a plane refuses the
 * answer so far, the new one lies on that plane's line. So corners need no iteration to converge,
 * and nothing is left over to shiver.
 *
 * @module
 */
import { type Obstacle, type ObstacleList, RANK } from "./obstacle.ts";

/** Planes at a lesser sine to each other are parallel, but for rounding. */
const PARALLEL = 1e-4;
/** A velocity may miss a demand by this much, half a unit in a tick. */
const SLACK = 0.5;
/** What closes like scissors may squeeze a character out this many times as fast. Past it, it crushes. */
const MAX_SQUEEZE = 3;

/** The solver, with its argument and its results. */
export class PlaneSolver {
  wishX = 0;
  wishY = 0;
  x = 0;
  y = 0;
  /** The plane that cut short the last `solveAlong`. */
  blocker: Obstacle | undefined;
  /** Whether, since this was cleared, a solid's demand has had to be refused. */
  squeezed = false;
  readonly #planes: ObstacleList;
  #speedLimit = 0;

  constructor(planes: ObstacleList) {
    this.#planes = planes;
  }

  /** Meets every demand if it can, and otherwise as many as it can, rank by rank. */
  solve(): void {
    const { items, count } = this.#planes, { wishX, wishY } = this;
    this.#grantAll();
    if (this.#solveBounds()) return;
    for (let i = 0; i < count; i++) items[i].bound = -Infinity;
    for (let rank: number = RANK.STATIC; rank <= RANK.DYNAMIC; rank++) {
      // A character that pushes is passed on to those beyond, which can still be shoved.
      for (let i = 0; i < count; i++) {
        if (items[i].rank === rank && items[i].pushes) this.#tryBound(items[i], true);
      }
      // First that it goes no deeper, so that one of a rank cannot push it through another.
      for (let i = 0; i < count; i++) if (items[i].rank === rank) this.#tryBound(items[i], false);
      for (let i = 0; i < count; i++) if (items[i].rank === rank) this.#tryBound(items[i], true);
    }
    this.#solveBounds();
    this.wishX = wishX;
    this.wishY = wishY;
  }

  /** Meets every demand while keeping to one plane's line, or returns false. */
  solveAlong(line: Obstacle): boolean {
    this.#grantAll();
    line.bound = line.demand;
    return this.#solveOnLine(line, this.#planes.count) && this.#isWithinLimit();
  }

  #grantAll(): void {
    const { items, count } = this.#planes, { wishX, wishY } = this;
    let greatest = 0;
    for (let i = 0; i < count; i++) greatest = Math.max(greatest, items[i].bound = items[i].demand);
    this.#speedLimit = Math.sqrt(wishX * wishX + wishY * wishY) + MAX_SQUEEZE * greatest + SLACK;
  }

  #tryBound(plane: Obstacle, inFull: boolean): void {
    const before = plane.bound;
    plane.bound = Math.max(Math.min(plane.demand, inFull ? Infinity : 0), before);
    if (plane.bound === before || this.#solveBounds()) return;
    plane.bound = before;
    if (plane.rank <= RANK.PLATFORM) this.squeezed = true;
    if (inFull) return;
    // It goes into this one as far as it is pushed, and no farther of its own will.
    const into = Math.min(plane.normalX * this.wishX + plane.normalY * this.wishY, 0);
    this.wishX -= into * plane.normalX;
    this.wishY -= into * plane.normalY;
  }

  #solveBounds(): boolean {
    const { items, count } = this.#planes;
    this.x = this.wishX;
    this.y = this.wishY;
    for (let i = 0; i < count; i++) {
      const plane = items[i];
      if (plane.normalX * this.x + plane.normalY * this.y >= plane.bound) continue;
      if (!this.#solveOnLine(plane, i)) return false;
    }
    return this.#isWithinLimit();
  }

  /** The point of a line that is nearest to the wish, and that the first `count` planes allow. */
  #solveOnLine(line: Obstacle, count: number): boolean {
    const items = this.#planes.items, { normalX: nx, normalY: ny, bound } = line;
    // The line's points are bound × n + t × (ny, −nx).
    const wish = this.wishX * ny - this.wishY * nx;
    let low = -Infinity, high = Infinity;
    this.blocker = undefined;
    for (let i = 0; i < count; i++) {
      const plane = items[i], sine = plane.normalX * ny - plane.normalY * nx;
      const shortfall = plane.bound - bound * (plane.normalX * nx + plane.normalY * ny);
      if (Math.abs(sine) < PARALLEL) {
        if (shortfall > SLACK) return false;
        continue;
      }
      const t = shortfall / sine;
      if (sine > 0 ? t <= low : t >= high) continue;
      if (sine > 0) low = t;
      else high = t;
      if ((t - wish) * sine > SLACK / 2) this.blocker = plane;
    }
    if (low > high + SLACK) return false;
    const t = Math.min(Math.max(wish, low), high);
    this.x = bound * nx + t * ny;
    this.y = bound * ny - t * nx;
    return true;
  }

  #isWithinLimit(): boolean {
    return this.x * this.x + this.y * this.y <= this.#speedLimit * this.#speedLimit;
  }
}
