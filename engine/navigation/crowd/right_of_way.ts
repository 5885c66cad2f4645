/**
 * Who gives way to whom. Were it always half each, two crowds would lock in a door, and those behind
 * would crush those in front.
 *
 * @module
 */
import { MOVER, STANCE, work } from "./workspace.ts";

const { X, Y, RADIUS, HEADING_X, HEADING_Y, LEG, REMAINING } = MOVER;

/** The share of the one who gives way. The other still yields a little, so that no one is trapped. */
const YIELDING = 0.9;
/** The lead is full from this far ahead, in their two radii, along the sum of their headings. */
const FULL_LEAD = 1.5;
/** Two are abreast if neither has this much of a lead. */
const ABREAST = 0.5;

/** Whether two movers are walking against or across each other. */
export function areOpposed(a: number, b: number): boolean {
  const { movers } = work;
  return movers[a + HEADING_X] * movers[b + HEADING_X] +
      movers[a + HEADING_Y] * movers[b + HEADING_Y] < 0;
}

/** Whether two can lock: head on, or abreast at a corner, where they would stand in a door as an arch. */
export function canLock(a: number, b: number): boolean {
  return areOpposed(a, b) || (isAtCorner(a) || isAtCorner(b)) && Math.abs(leadOf(a, b)) < ABREAST;
}

function isAtCorner(mover: number): boolean {
  const { movers } = work;
  return movers[mover + LEG] < Math.min(2 * movers[mover + RADIUS], movers[mover + REMAINING]);
}

/** The share of a contact that falls to mover `a`. */
export function shareOf(a: number, b: number): number {
  const { movers } = work, own = movers[a + MOVER.STANCE], other = movers[b + MOVER.STANCE];
  if (own >= STANCE.FIRM || other >= STANCE.FIRM) return own === other ? 0.5 : own < other ? 1 : 0;
  const lead = own === STANCE.WALKING && other === own ? leadOf(a, b) : Math.sign(own - other);
  return 0.5 - (YIELDING - 0.5) * lead;
}

/**
 * From 1 if walker `a` goes before `b`, to -1. Of two that go the same way it is the one in front, by
 * degrees. Else it is the larger, and then the one that is nearer its goal: those who leave a door go
 * before those who enter it.
 */
function leadOf(a: number, b: number): number {
  const { movers } = work;
  if (areOpposed(a, b)) {
    return Math.sign(
      movers[a + RADIUS] - movers[b + RADIUS] || movers[b + REMAINING] - movers[a + REMAINING],
    );
  }
  const ahead = (movers[a + X] - movers[b + X]) * (movers[a + HEADING_X] + movers[b + HEADING_X]) +
    (movers[a + Y] - movers[b + Y]) * (movers[a + HEADING_Y] + movers[b + HEADING_Y]);
  return Math.max(-1, Math.min(ahead / (FULL_LEAD * (movers[a + RADIUS] + movers[b + RADIUS])), 1));
}
