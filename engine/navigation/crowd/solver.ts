/**
 * Makes the velocities keep agents apart. Contacts are speculative: they limit how fast a gap closes,
 * so nothing tunnels at any tick rate. The passes are Jacobi's, in which each agent reads what the
 * others had before the pass, so a step carries an influence only a few neighbours far.
 *
 * @module
 */
import type { Stage } from "./stage.ts";
import { CONTACT, LINK, MOVER, work } from "./workspace.ts";

const { X, Y, VELOCITY_X, VELOCITY_Y, CHANGE_X, CHANGE_Y } = MOVER;
const { OTHER, NORMAL_X, NORMAL_Y, LIMIT, SHARE } = CONTACT;

const PASSES = 4;

/** How much of one another's work several pushes are taken to do. Simply added, they overshoot. */
const REDUNDANCY = 0.7;

const reached = { x: 0.5, y: 0.5 };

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
  const { movers, links, contacts } = work, mover = slot * MOVER.STRIDE;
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
  const scale = 1 / Math.max(1, weight * REDUNDANCY);
  x = oldX + x * scale;
  y = oldY + y * scale;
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
    const { terrain, tickRate } = stage, fromX = movers[mover + X], fromY = movers[mover + Y];
    terrain.surface(links[slot * LINK.STRIDE + LINK.SIZE])
      .move(fromX, fromY, x / tickRate, y / tickRate, reached);
    x = (reached.x - fromX) * tickRate;
    y = (reached.y - fromY) * tickRate;
  }
  movers[mover + CHANGE_X] = x - oldX;
  movers[mover + CHANGE_Y] = y - oldY;
}
