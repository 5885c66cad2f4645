import type { Bushes } from "./bushes.ts";
import type { Occluders } from "./occluders.ts";
import { visibilityPolygon } from "./visibility.ts";

/** What can be seen from where, with one set of obstacles. All is in metres. */
export class Sight {
  readonly #walls: Occluders;
  readonly #obstacles: Occluders;
  readonly bushes: Bushes;

  constructor(walls: Occluders, obstacles: Occluders, bushes: Bushes) {
    this.#walls = walls;
    this.#obstacles = obstacles;
    this.bushes = bushes;
  }

  /** Whether no wall and no obstacle is between two points. */
  isOpen(x: number, y: number, toX: number, toY: number): boolean {
    return !this.#walls.separate(x, y, toX, toY) && !this.#obstacles.separate(x, y, toX, toY);
  }

  /** The polygon that is in sight of a point, bushes aside, as x, y, x, y going anticlockwise. */
  outline(x: number, y: number, range: number): number[] {
    const edges: number[] = [];
    this.#walls.gather(x, y, range, edges);
    this.#obstacles.gather(x, y, range, edges);
    return visibilityPolygon(x, y, range, edges);
  }
}
