import { lengthOf } from "../level/polygon.ts";
import type { Bushes } from "./bushes.ts";
import type { Occluders } from "./occluders.ts";

/** Rays for each quarter of a circle that nothing stands in. */
const RAYS = 12;
/** How far to each side of a corner a ray goes, as a part of a quarter turn. */
const ASIDE = 1e-4;

/** What can be seen from where, with one set of obstacles. All is in metres. */
export class Sight {
  readonly walls: Occluders;
  readonly obstacles: Occluders;
  readonly bushes: Bushes;

  constructor(walls: Occluders, obstacles: Occluders, bushes: Bushes) {
    this.walls = walls;
    this.obstacles = obstacles;
    this.bushes = bushes;
  }

  /** Whether no wall and no obstacle is between two points. */
  isOpen(x: number, y: number, toX: number, toY: number): boolean {
    return this.walls.cast(x, y, toX, toY, true) === 1 &&
      this.obstacles.cast(x, y, toX, toY, true) === 1;
  }

  /** The polygon that is in sight of a point, bushes aside, as x, y, x, y going anticlockwise. */
  outline(x: number, y: number, range: number): number[] {
    const turns = new Set<number>(), outline: number[] = [];
    for (let i = 0; i < 4 * RAYS; i++) turns.add(i / RAYS);
    const aimAt = (cornerX: number, cornerY: number): void => {
      const dx = cornerX - x, dy = cornerY - y, distance = lengthOf(dx, dy);
      if (distance === 0 || distance > range) return;
      // The way round a diamond sorts as the angle does, with no trigonometry.
      const rise = dy / (Math.abs(dx) + Math.abs(dy)), turn = dx < 0 ? 2 - rise : 4 + rise;
      turns.add((turn - ASIDE) % 4).add((turn + ASIDE) % 4);
    };
    this.walls.visitCorners(x, y, range, aimAt);
    this.obstacles.visitCorners(x, y, range, aimAt);
    for (const turn of Float64Array.from(turns).sort()) {
      const u = Math.abs(turn - 2) - 1, v = (turn < 2 ? 1 : -1) * (1 - Math.abs(u));
      const scale = range / lengthOf(u, v), toX = x + u * scale, toY = y + v * scale;
      const wall = this.walls.cast(x, y, toX, toY, false);
      const reach = scale * Math.min(wall, this.obstacles.cast(x, y, toX, toY, false));
      outline.push(x + u * reach, y + v * reach);
    }
    return outline;
  }
}
