/**
 * A character on the ground. It keeps to the floor's line, so whatever it meets can only shorten
 * its step, and never lifts it.
 *
 * @module
 */
import { NONE } from "../storage/tables.ts";
import { MAX_IMPACTS } from "./caster.ts";
import type { Mover } from "./mover.ts";
import { Obstacle, RANK } from "./obstacle.ts";
import { GROUND_DISTANCE, SKIN, SKIN_TOLERANCE } from "./tolerances.ts";

/** A step is not taken under anything that leans out more than this: 7°. */
const MAX_OVERHANG = 1 / 8;

/** The line that is walked along where no floor is touched. */
const level = /* @__PURE__ */ new Obstacle();

/** Follows the ground until the slice ends, and keeps its level speed on slopes. */
export function walk(mover: Mover): void {
  const { caster, footing, wishX } = mover, { solver } = caster;
  for (let i = 0; i < MAX_IMPACTS && caster.remaining > 0; i++) {
    caster.measure();
    footing.find(true);
    solver.wishX = footing.velocityX + wishX;
    if (!solver.solveAlong(chooseFloor(mover))) solver.solve();
    else if (solver.blocker !== undefined && (solver.x - solver.wishX) * wishX < 0) {
      const { blocker, x, y } = solver;
      if (stepUp(mover, blocker)) continue;
      mover.wall = wishX > 0 ? 1 : -1;
      mover.pushes.add(blocker);
      if (!mover.pushes.moves(blocker)) {
        mover.velocityX = wishX * Math.max((x - footing.velocityX) / wishX, 0);
      }
      solver.x = x;
      solver.y = y;
    }
    caster.advance();
  }
}

/** Of the floors touched, the one that is highest where the wish leads. Puts the wish on it. */
function chooseFloor(mover: Mover): Obstacle {
  const { caster: { planes, solver }, footing } = mover;
  let floor = level, highest = -Infinity;
  for (let i = 0; i < planes.count; i++) {
    const plane = planes.items[i];
    if (plane.normalY < footing.maxSlope.cos) continue;
    const y = (plane.demand - plane.normalX * solver.wishX) / plane.normalY;
    if (y <= highest) continue;
    highest = y;
    floor = plane;
  }
  level.normalX = 0;
  level.normalY = 1;
  level.demand = footing.velocityY;
  solver.wishY = floor === level ? footing.velocityY : highest;
  return floor;
}

/** Lifts its feet to the top of what is in the way, if that is a step. Returns whether it rose. */
function stepUp(mover: Mover, blocker: Obstacle): boolean {
  const { caster, footing } = mover, { planes, solver, remaining, y } = caster;
  if (blocker.rank === RANK.CHARACTER || !footing.findLedge(blocker, true)) return false;
  // Well clear of the edge, which would otherwise be as much a wall as a floor.
  const rise = footing.ledgeHeight + 2 * SKIN - footing.bottom;
  if (footing.ledgeHeight > footing.height + footing.stepHeight + SKIN) return false;
  if (rise <= SKIN_TOLERANCE) return false;
  caster.beginInstant(0, rise + 1 | 0);
  let moved = false;
  for (let i = 0; i < MAX_IMPACTS && caster.remaining > 0; i++) {
    if (moved) caster.measure();
    let overhung = false;
    for (let j = 0; j < planes.count; j++) {
      overhung ||= planes.items[j].normalY < -MAX_OVERHANG;
      planes.items[j].demand = 0;
    }
    if (overhung) break;
    solver.solve();
    caster.advance();
    moved = true;
  }
  if (caster.y - y >= rise) footing.height = footing.ledgeHeight;
  caster.instant = false;
  caster.remaining = remaining;
  return moved;
}

/** After a slice in which it walked by (dx, dy), comes down to the ground or leaves it. */
export function keepToGround(mover: Mover, dx: number, dy: number): void {
  const { caster, footing, wishX } = mover, { x, y } = caster;
  const { maxSlope, stepHeight, isSteep } = footing;
  const carriedY = footing.velocityY * caster.slice;
  const walked = Math.abs(dx - footing.velocityX * caster.slice);
  const drop = stepHeight + GROUND_DISTANCE + walked * maxSlope.sin / maxSlope.cos;
  // Rolling off a ledge, it is already part of the way down.
  const lowest = isSteep ? footing.height + Math.min(carriedY, 0) - drop : -Infinity;
  if (
    snapDown(mover, drop + Math.max(dy - carriedY, 0) | 0, true) && footing.height >= lowest
  ) {
    // It has come down on something steep, and slid back off it.
    if ((caster.x - x) * Math.sign(wishX) < -SKIN_TOLERANCE) mover.wall = wishX > 0 ? 1 : -1;
    return;
  }
  footing.shape = NONE;
  caster.x = x;
  caster.y = y;
}

/** Slides down onto ground that is within `depth`, or else stays where it is, in the air. */
export function snapDown(mover: Mover, depth: number, walking: boolean): boolean {
  const { caster, footing } = mover, { x, y } = caster;
  caster.beginInstant(0, -depth);
  for (let i = 0; i < MAX_IMPACTS; i++) {
    caster.measure();
    if (footing.find(walking)) return true;
    if (caster.remaining === 0) break;
    caster.solver.solve();
    caster.advance();
  }
  footing.shape = NONE;
  caster.x = x;
  caster.y = y;
  return false;
}
