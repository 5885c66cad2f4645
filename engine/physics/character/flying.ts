/**
 * A character in the air, or seen from above: it slides along all that it meets.
 *
 * @module
 */
import { NONE } from "../storage/tables.ts";
import { MAX_IMPACTS } from "./caster.ts";
import type { Mover } from "./mover.ts";

/** Goes through the air until the slice ends or it lands. */
export function fly(mover: Mover): void {
  const { caster, footing } = mover, { solver } = caster;
  for (let i = 0; i < MAX_IMPACTS; i++) {
    caster.measure();
    if (!mover.topDown && footing.find(false)) {
      if (mover.velocityY <= Math.max(footing.velocityY, 0)) {
        mover.wishY = Math.min(mover.wishY, 0);
        return;
      }
      footing.shape = NONE;
    }
    if (caster.remaining === 0) return;
    solver.wishX = mover.wishX;
    solver.wishY = mover.wishY;
    const blocked = meetPlanes(mover);
    solver.solve();
    if (!mover.topDown && blocked && mover.wishY > 0 && solver.y <= 0) {
      endJump(mover);
    }
    caster.advance();
    if (blocked) clipVelocity(mover);
  }
}

/** Notes what the wish runs into in the air, and returns whether there is anything. */
function meetPlanes(mover: Mover): boolean {
  const { planes, solver } = mover.caster, floorY = mover.footing.maxSlope.cos;
  let blocked = false;
  for (let i = 0; i < planes.count; i++) {
    const plane = planes.items[i], { normalX, normalY } = plane;
    if (normalX * mover.wishX + normalY * mover.wishY >= Math.min(plane.demand, 0)) {
      continue;
    }
    blocked = true;
    mover.pushes.add(plane);
    if (mover.topDown || normalY >= floorY) continue;
    if (normalY < -floorY) mover.ceiling = true;
    else if (normalX * mover.wishX < 0) {
      mover.wall = mover.wishX > 0 ? 1 : -1;
      if (normalY <= 0) continue;
      // Too steep to climb, so pushing against it must not lift the character.
      const { wishX } = solver;
      solver.wishX = Math.min(Math.max(plane.velocityX, Math.min(wishX, 0)), Math.max(wishX, 0));
      if (!mover.pushes.moves(plane)) mover.velocityX = solver.wishX;
    }
  }
  return blocked;
}

/** Wedged between a slope and what leans over it, it has hit its head, though on neither alone. */
function endJump(mover: Mover): void {
  mover.ceiling = true;
  mover.velocityY = Math.min(mover.velocityY, 0);
}

/** Takes from the velocity what goes into the planes. What pushes it adds nothing. */
function clipVelocity(mover: Mover): void {
  const { planes, solver } = mover.caster, topDown = mover.topDown;
  for (let i = 0; i < planes.count; i++) {
    const plane = planes.items[i];
    const isCeiling = !topDown && plane.normalY < -mover.footing.maxSlope.cos;
    // Sliding down a slope, it goes on gathering speed as if it fell.
    const keeps = !topDown && plane.normalY > 0 || !isCeiling && mover.pushes.moves(plane);
    plane.demand = keeps ? -Infinity : Math.min(plane.demand, 0);
  }
  solver.wishX = topDown ? mover.wishX : mover.velocityX;
  solver.wishY = topDown ? mover.wishY : mover.velocityY;
  solver.solve();
  mover.velocityX = solver.x;
  mover.velocityY = solver.y;
}
