/**
 * Makes the velocities keep agents apart. Contacts are speculative: they limit how fast a gap closes,
 * so nothing tunnels at any tick rate. The passes are Jacobi's, in which each agent reads what the
 * others had before the pass, so a step carries an influence only a few neighbours far.
 *
 * @module
 */
import { Point } from "../point.ts";
import { keepToSurface } from "./footing.ts";
import type { Stage } from "./stage.ts";
import { CONTACT, LINK, MOVER, work } from "./workspace.ts";

const { SPEED, HEADING_X, HEADING_Y, VELOCITY_X, VELOCITY_Y, CHANGE_X, CHANGE_Y } = MOVER;
const { OTHER, NORMAL_X, NORMAL_Y, LIMIT, SHARE } = CONTACT;

const PASSES = 4;

const velocity = new Point();

export function solveContacts(stage: Stage, count: number): void {
  const { movers, links } = work;
  for (let pass = 0; pass < PASSES; pass++) {
    for (let slot = 0, first = 0; slot < count; slot++) {
      const end = links[slot * LINK.STRIDE + LINK.CONTACTS_END];
      if (end > first) relax(stage, slot, first, end);
      first = end;
    }
    for (let slot = 0, first = 0; slot < count; slot++) {
      const mover = slot * MOVER.STRIDE, end = links[slot * LINK.STRIDE + LINK.CONTACTS_END];
      if (end === first) continue;
      movers[mover + VELOCITY_X] += movers[mover + CHANGE_X];
      movers[mover + VELOCITY_Y] += movers[mover + CHANGE_Y];
      first = end;
    }
  }
}

/** Finds one mover's change. What gives no way at all comes last, and so has the last word. */
function relax(stage: Stage, slot: number, first: number, end: number): void {
  const { movers, contacts } = work, mover = slot * MOVER.STRIDE;
  const oldX = movers[mover + VELOCITY_X], oldY = movers[mover + VELOCITY_Y];
  let x = 0, y = 0, weight = 0, hasHard = false;
  for (let at = first; at < end; at += CONTACT.STRIDE) {
    const share = contacts[at + SHARE], other = contacts[at + OTHER] | 0;
    if (share === 1) {
      hasHard = true;
      continue;
    }
    const nx = contacts[at + NORMAL_X], ny = contacts[at + NORMAL_Y];
    const excess = (oldX - movers[other + VELOCITY_X]) * nx +
      (oldY - movers[other + VELOCITY_Y]) * ny - contacts[at + LIMIT];
    if (excess <= 0) continue;
    x -= share * excess * nx;
    y -= share * excess * ny;
    weight += share;
  }
  // Several pushes do some of one another's work. Simply added, they overshoot.
  const scale = 1 / Math.max(1, weight);
  x = oldX + x * scale;
  y = oldY + y * scale;
  // Those behind may not hurry it, or the quick would carry the slow along.
  const headingX = movers[mover + HEADING_X], headingY = movers[mover + HEADING_Y];
  const haste = x * headingX + y * headingY -
    Math.max(movers[mover + SPEED], oldX * headingX + oldY * headingY);
  if (haste > 0) {
    x -= haste * headingX;
    y -= haste * headingY;
  }
  for (let at = first; hasHard && at < end; at += CONTACT.STRIDE) {
    if (contacts[at + SHARE] !== 1) continue;
    const nx = contacts[at + NORMAL_X],
      ny = contacts[at + NORMAL_Y],
      other = contacts[at + OTHER] | 0;
    let excess = x * nx + y * ny - contacts[at + LIMIT];
    if (other >= 0) excess -= movers[other + VELOCITY_X] * nx + movers[other + VELOCITY_Y] * ny;
    if (excess <= 0) continue;
    x -= excess * nx;
    y -= excess * ny;
  }
  if (x !== oldX || y !== oldY) {
    // Its neighbours must learn in the next pass that a wall stops it.
    velocity.x = x;
    velocity.y = y;
    keepToSurface(stage, slot, velocity);
    x = velocity.x;
    y = velocity.y;
  }
  movers[mover + CHANGE_X] = x - oldX;
  movers[mover + CHANGE_Y] = y - oldY;
}
