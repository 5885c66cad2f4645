/**
 * Keeps movers on the mesh. Most steps end in the cell where they start, and need no slide.
 *
 * @module
 */
import type { Point } from "../point.ts";
import type { Stage } from "./stage.ts";
import { LINK, MOVER, STANCE, work } from "./workspace.ts";

export function findCells({ surfaces }: Stage, count: number): void {
  const { movers, links } = work;
  for (let slot = 0; slot < count; slot++) {
    const mover = slot * MOVER.STRIDE, link = slot * LINK.STRIDE;
    if (movers[mover + MOVER.STANCE] === STANCE.STATIC) continue;
    const { mesh } = surfaces[links[link + LINK.SIZE]];
    links[link + LINK.CELL] = mesh.cellAt(movers[mover + MOVER.X], movers[mover + MOVER.Y]);
  }
}

/** Turns a mover's velocity into what walls leave of it over one step. */
export function keepToSurface({ surfaces, tickRate }: Stage, slot: number, velocity: Point): void {
  const { movers, links } = work, mover = slot * MOVER.STRIDE, link = slot * LINK.STRIDE;
  const surface = surfaces[links[link + LINK.SIZE]], cell = links[link + LINK.CELL];
  const x = movers[mover + MOVER.X], y = movers[mover + MOVER.Y];
  const dx = velocity.x / tickRate, dy = velocity.y / tickRate;
  if (cell >= 0 && surface.mesh.holds(cell, x + dx, y + dy, 0)) return;
  surface.move(x, y, dx, dy, velocity);
  velocity.x = (velocity.x - x) * tickRate;
  velocity.y = (velocity.y - y) * tickRate;
}
