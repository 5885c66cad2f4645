/**
 * A character on the ground. It keeps to the floor's line, so whatever it meets can only shorten
 * its step, and never lifts it.
 *
 * @module
 */
import { NONE } from "../storage/tables.ts";
import { MAX_IMPACTS } from "./caster.ts";
import type { Footing } from "./footing.ts";
import type { Mover } from "./mover.ts";
import { Obstacle, RANK } from "./obstacle.ts";
import { GROUND_DISTANCE, SKIN, SKIN_TOLERANCE } from "./tolerances.ts";

/** A step is not taken under anything that leans out more than this: 7°. */
const MAX_OVERHANG = 1 / 8;
/** Feet are lifted well clear of a step's edge, which would otherwise be as much a wall as a floor. */
const STEP_CLEARANCE = 2 * SKIN;

/** The line that is walked along where no floor is touched. */
const level = /* @__PURE__ */ new Obstacle();

/** Follows the ground until the slice ends, and keeps its level speed on slopes. */
export function walk(mover: Mover): void {
  const { caster, footing, wishX } = mover, { solver } = caster;
  let mayStep = true;
  for (let i = 0; i < MAX_IMPACTS && caster.remaining > 0; i++) {
    caster.measure();
    footing.find(true);
    solver.wishX = footing.velocityX + wishX;
    if (!solver.solveAlong(chooseFloor(mover))) solver.solve();
    else if (solver.blocker !== undefined && (solver.x - solver.wishX) * wishX < 0) {
      const { blocker } = solver;
      if (mayStep && isStep(footing, blocker)) {
        mayStep = stepUp(mover);
        continue;
      }
      mover.wall = wishX > 0 ? 1 : -1;
      mover.pushes.add(blocker);
      if (!mover.pushes.moves(blocker)) {
        mover.velocityX = wishX * Math.max((solver.x - footing.velocityX) / wishX, 0);
      }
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

/** Whether what is in the way levels out low enough to step on. If so `footing` has that ledge. */
function isStep(footing: Footing, blocker: Obstacle): boolean {
  return blocker.rank !== RANK.CHARACTER && footing.findLedge(blocker, true) &&
    footing.ledgeHeight <= footing.height + footing.stepHeight + SKIN &&
    footing.ledgeHeight + STEP_CLEARANCE - footing.bottom > SKIN_TOLERANCE;
}

/** Lifts its feet toward the ledge. If that is of no use it stays as it was, and returns false. */
function stepUp(mover: Mover): boolean {
  const { caster, footing } = mover, { planes, solver, remaining, x, y } = caster;
  const rise = footing.ledgeHeight + STEP_CLEARANCE - footing.bottom;
  caster.beginInstant(0, rise + 1 | 0);
  for (let i = 0; i < MAX_IMPACTS && caster.remaining > 0; i++) {
    if (i > 0) caster.measure();
    let overhung = false;
    for (let j = 0; j < planes.count; j++) {
      overhung ||= planes.items[j].normalY < -MAX_OVERHANG;
      planes.items[j].demand = 0;
    }
    if (overhung) break;
    solver.solve();
    caster.advance();
  }
  caster.instant = false;
  caster.remaining = remaining;
  if (caster.y - y >= rise) {
    footing.height = footing.ledgeHeight;
    return true;
  }
  // Part of the way may be enough for a round foot, but not if it has been turned back for it.
  if (caster.y > y && (caster.x - x) * Math.sign(mover.wishX) > -SKIN_TOLERANCE) return true;
  caster.x = x;
  caster.y = y;
  return false;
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
