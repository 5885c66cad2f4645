/**
 * A character in the air, or seen from above: it slides along all that it meets.
 *
 * @module
 */
import { NONE } from "../storage/tables.ts";
import { MAX_IMPACTS } from "./caster.ts";
import type { Controller } from "./controller.ts";

/** Goes through the air until the slice ends or it lands. */
export function fly(controller: Controller): void {
  const { caster, footing } = controller, { solver } = caster;
  for (let i = 0; i < MAX_IMPACTS; i++) {
    caster.measure();
    if (!controller.topDown && footing.find(false)) {
      if (controller.velocityY <= Math.max(footing.velocityY, 0)) {
        controller.wishY = Math.min(controller.wishY, 0);
        return;
      }
      footing.shape = NONE;
    }
    if (caster.remaining === 0) return;
    solver.wishX = controller.wishX;
    solver.wishY = controller.wishY;
    const blocked = meetPlanes(controller);
    solver.solve();
    if (!controller.topDown && blocked && controller.wishY > 0 && solver.y <= 0) {
      endJump(controller);
    }
    caster.advance();
    if (blocked) clipVelocity(controller);
  }
}

/** Notes what the wish runs into in the air, and returns whether there is anything. */
function meetPlanes(controller: Controller): boolean {
  const { planes, solver } = controller.caster, floorY = controller.footing.maxSlope.cos;
  let blocked = false;
  for (let i = 0; i < planes.count; i++) {
    const plane = planes.items[i], { normalX, normalY } = plane;
    if (normalX * controller.wishX + normalY * controller.wishY >= Math.min(plane.demand, 0)) {
      continue;
    }
    blocked = true;
    controller.pushes.add(plane);
    if (controller.topDown || normalY >= floorY) continue;
    if (normalY < -floorY) controller.ceiling = true;
    else if (normalX * controller.wishX < 0) {
      controller.wall = controller.wishX > 0 ? 1 : -1;
      if (normalY <= 0) continue;
      // Too steep to climb, so pushing against it must not lift the character.
      const { wishX } = solver;
      solver.wishX = Math.min(Math.max(plane.velocityX, Math.min(wishX, 0)), Math.max(wishX, 0));
      if (!controller.pushes.moves(plane)) controller.velocityX = solver.wishX;
    }
  }
  return blocked;
}

/** Wedged between a slope and what leans over it, it has hit its head, though on neither alone. */
function endJump(controller: Controller): void {
  controller.ceiling = true;
  controller.velocityY = Math.min(controller.velocityY, 0);
}

/** Takes from the velocity what goes into the planes. What pushes it adds nothing. */
function clipVelocity(controller: Controller): void {
  const { planes, solver } = controller.caster, topDown = controller.topDown;
  for (let i = 0; i < planes.count; i++) {
    const plane = planes.items[i];
    const isCeiling = !topDown && plane.normalY < -controller.footing.maxSlope.cos;
    // Sliding down a slope, it goes on gathering speed as if it fell.
    const keeps = !topDown && plane.normalY > 0 || !isCeiling && controller.pushes.moves(plane);
    plane.demand = keeps ? -Infinity : Math.min(plane.demand, 0);
  }
  solver.wishX = topDown ? controller.wishX : controller.velocityX;
  solver.wishY = topDown ? controller.wishY : controller.velocityY;
  solver.solve();
  controller.velocityX = solver.x;
  controller.velocityY = solver.y;
}
