/**
 * One agent's look round: it picks the velocity that it would like, and notes its contacts. It reads
 * only what its neighbours had before this pass, so the order of agents does not matter.
 *
 * @module
 */
import { mix } from "../../state/block.ts";
import type { AgentGrid } from "./agent_grid.ts";
import { restsAtGoalOf } from "./arrival.ts";
import { Detour } from "./detour.ts";
import { RESPONSE_SECONDS } from "./intent.ts";
import { Neighbours } from "./neighbours.ts";
import { areOpposed, canLock, shareOf } from "./right_of_way.ts";
import { NEAR, NearShapes } from "./shapes.ts";
import type { Stage } from "./stage.ts";
import { METRE, toSteps } from "./units.ts";
import { CONTACT, LINK, MEETS, MOVER, STANCE, work } from "./workspace.ts";

const { X, Y, RADIUS, SPEED, HEADING_X, HEADING_Y, PACE, OLD_X, OLD_Y, VELOCITY_X, VELOCITY_Y } =
  MOVER;

/** A walker looks as far as it goes in this long, but no more than so many radii. */
const LOOK_SECONDS = 0.4, LOOK_RADII = 5;
/**
 * With so many within a radius of it, a walker takes this long to gather speed, and up to twice as
 * long once it is stuck. Else it would jostle and shiver.
 */
const THRONG = 3, THRONG_SECONDS = 0.4;
/** Head on, it aims this much of their two radii to the right, so that streams form lanes. */
const KEEP_RIGHT = 0.3;
/** An overlap is undone over about this long, and one of this much of two radii is left alone. */
const RECOVERY_SECONDS = 0.2, SLOP = 0.02;
/** Walkers that have blocked each other for this long begin to squeeze by, and by then do freely. */
const SQUEEZE_FROM_SECONDS = 2, SQUEEZE_BY_SECONDS = 5;

const neighbours = new Neighbours(), shapes = new NearShapes(), detour = new Detour();

/** Steers the mover in a slot, writes its contacts from an address on, and returns their end. */
export function steerMover(stage: Stage, grid: AgentGrid, slot: number, contact: number): number {
  const { movers, links } = work, mover = slot * MOVER.STRIDE;
  const row = links[slot * LINK.STRIDE + LINK.ROW], stance = movers[mover + MOVER.STANCE];
  if (stance === STANCE.STATIC) return contact;
  const look = lookOf(stage, mover);
  neighbours.count = shapes.count = 0;
  if (!stage.solids.areNone) shapes.find(stage, row, look);
  if (stance !== STANCE.PUSHED) {
    neighbours.find(grid, slot, look);
    contact = touchAgents(stage, slot, contact);
    detour.x = movers[mover + HEADING_X];
    detour.y = movers[mover + HEADING_Y];
    if (stance === STANCE.WALKING) {
      goRound(stage, slot);
      if (links[slot * LINK.STRIDE + LINK.SIDE] === 0) sidestep(mover, look);
    }
    accelerate(stage, slot);
  }
  return touchShapes(stage, contact);
}

/** How far beyond its edge a mover looks, in Q16: at least as far as two like it close in a step. */
function lookOf({ tickRate }: Stage, mover: number): number {
  const { movers } = work, radius = movers[mover + RADIUS], pace = movers[mover + PACE];
  // A push is too fast for speculative contacts, which would catch on what it only passes.
  if (movers[mover + MOVER.STANCE] === STANCE.PUSHED) return toSteps(SLOP * radius);
  const closing = 2 * movers[mover + SPEED] / tickRate;
  return toSteps(Math.max(radius, closing, Math.min(LOOK_SECONDS * pace, LOOK_RADII * radius)));
}

/** Turns `detour` from a walker's heading, round whatever stands within its leg. */
function goRound(stage: Stage, slot: number): void {
  const { movers, links } = work, { found } = shapes;
  const mover = slot * MOVER.STRIDE, link = slot * LINK.STRIDE, leg = movers[mover + MOVER.LEG];
  const radius = movers[mover + RADIUS];
  detour.clear();
  for (let i = 0; i < neighbours.count && neighbours.gaps[i] < leg; i++) {
    const other = neighbours.slots[i] * MOVER.STRIDE;
    if (movers[other + MOVER.STANCE] < STANCE.FIRM) continue;
    detour.discX = movers[other + X] - movers[mover + X];
    detour.discY = movers[other + Y] - movers[mover + Y];
    detour.discRadius = movers[other + RADIUS];
    detour.cover(mover, true);
    if (neighbours.gaps[i] < radius && detour.coversEnd(mover)) {
      links[link + LINK.MEETS] = MEETS.COVER;
    }
  }
  for (let at = 0; at < shapes.count * NEAR.STRIDE; at += NEAR.STRIDE) {
    // A long wall hides much, but a leg that ends short of it is free.
    const facing = found[at + NEAR.NORMAL_X] * movers[mover + HEADING_X] +
      found[at + NEAR.NORMAL_Y] * movers[mover + HEADING_Y];
    if (facing > 0 && found[at + NEAR.GAP] >= leg * facing) continue;
    shapes.cover(stage, at, mover, detour);
    if (found[at + NEAR.GAP] < radius && shapes.coversEnd(stage, at, mover)) {
      links[link + LINK.MEETS] = MEETS.COVER;
    }
  }
  const side = link + LINK.SIDE;
  links[side] = detour.choose(mover, links[side], stage.surfaces[links[link + LINK.SIZE]]);
}

/** Turns `detour` aside from those whom a walker would meet: the more, the nearer and squarer. */
function sidestep(mover: number, look: number): void {
  const { movers } = work, { x, y } = detour, pace = movers[mover + PACE];
  // The tangent of the angle, to the left.
  let turn = 0;
  for (let i = 0; i < neighbours.count && neighbours.gaps[i] < movers[mover + MOVER.LEG]; i++) {
    const other = neighbours.slots[i] * MOVER.STRIDE;
    const dx = movers[other + X] - movers[mover + X], dy = movers[other + Y] - movers[mover + Y];
    const vx = x * pace - movers[other + OLD_X], vy = y * pace - movers[other + OLD_Y];
    const closing = vx * x + vy * y;
    if (closing <= 0 || dx * x + dy * y <= 0 || dx * vx + dy * vy <= 0) continue;
    // How far to the left the other would pass, in their two radii.
    const touch = movers[mover + RADIUS] + movers[other + RADIUS];
    const miss = (vx * dy - vy * dx) / (Math.sqrt(vx * vx + vy * vy) * touch);
    if (Math.abs(miss) >= 1) continue;
    const urgency = Math.min(closing / pace, 1) *
      (1 - Math.max(neighbours.gaps[i], 0) / (look * METRE));
    const goesRight = miss >= (areOpposed(mover, other) ? -KEEP_RIGHT : 0);
    turn += urgency * (goesRight ? miss - 1 : miss + 1);
  }
  turn = Math.max(-1, Math.min(turn, 1));
  const scale = 1 / Math.sqrt(1 + turn * turn);
  detour.x = (x - y * turn) * scale;
  detour.y = (y + x * turn) * scale;
}

/** Takes a mover's velocity toward its pace along `detour`. One that stands stops at once. */
function accelerate({ tickRate }: Stage, slot: number): void {
  const { movers, links } = work, mover = slot * MOVER.STRIDE, pace = movers[mover + PACE];
  if (pace === 0) return;
  const oldX = movers[mover + OLD_X], oldY = movers[mover + OLD_Y];
  const dx = detour.x * pace - oldX, dy = detour.y * pace - oldY;
  const change = Math.sqrt(dx * dx + dy * dy);
  const fastest = Math.max(movers[mover + SPEED], Math.sqrt(oldX * oldX + oldY * oldY));
  const stuckTicks = links[slot * LINK.STRIDE + LINK.STUCK_TICKS];
  const limit = isHemmedIn(slot)
    ? 1 / (THRONG_SECONDS * (tickRate + Math.min(stuckTicks, tickRate)))
    : 1;
  const most = fastest / (RESPONSE_SECONDS * tickRate);
  const scale = change * limit > most ? most / change : limit;
  movers[mover + VELOCITY_X] = oldX + dx * scale;
  movers[mover + VELOCITY_Y] = oldY + dy * scale;
}

/** It needs all of its strength to make a gathering round, and to brake, or it would circle its goal. */
function isHemmedIn(slot: number): boolean {
  const { movers, links } = work, mover = slot * MOVER.STRIDE;
  return neighbours.count >= THRONG && neighbours.gaps[THRONG - 1] < movers[mover + RADIUS] &&
    movers[mover + MOVER.STANCE] === STANCE.WALKING &&
    movers[mover + PACE] === movers[mover + SPEED] &&
    links[slot * LINK.STRIDE + LINK.MEETS] !== MEETS.GATHERING;
}

function touchAgents({ words, tickRate }: Stage, slot: number, contact: number): number {
  const { movers, links, contacts } = work, mover = slot * MOVER.STRIDE, link = slot * LINK.STRIDE;
  const row = links[link + LINK.ROW];
  for (let i = 0; i < neighbours.count; i++) {
    const other = neighbours.slots[i] * MOVER.STRIDE;
    const touch = movers[mover + RADIUS] + movers[other + RADIUS];
    let gap = neighbours.gaps[i];
    if (gap > (movers[mover + SPEED] + movers[other + SPEED]) / tickRate + touch / 8) continue;
    const otherLink = neighbours.slots[i] * LINK.STRIDE, otherRow = links[otherLink + LINK.ROW];
    const stands = movers[other + MOVER.STANCE] === STANCE.IDLE;
    if (stands && gap < touch / 8 && restsAtGoalOf(words, otherRow, row)) {
      links[link + LINK.MEETS] = MEETS.GATHERING;
    }
    const share = shareOf(mover, other);
    if (share === 0) continue;
    const stuck = Math.min(links[link + LINK.STUCK_TICKS], links[otherLink + LINK.STUCK_TICKS]);
    if (stuck > SQUEEZE_FROM_SECONDS * tickRate && canLock(mover, other)) {
      gap += touch * (stuck / tickRate - SQUEEZE_FROM_SECONDS) /
        (SQUEEZE_BY_SECONDS - SQUEEZE_FROM_SECONDS);
    }
    let x = movers[other + X] - movers[mover + X], y = movers[other + Y] - movers[mover + Y];
    if (x === 0 && y === 0) {
      // Two on one spot part along a line of their own, so that a heap of them spreads all round.
      const bits = mix(mix(mix(0, Math.min(row, otherRow)), Math.max(row, otherRow)), 0);
      x = ((bits >> 16) + 0.5) * Math.sign(otherRow - row);
      y = (bits << 16 >> 16) * Math.sign(otherRow - row);
    }
    const scale = 1 / Math.sqrt(x * x + y * y);
    contacts[contact + CONTACT.OTHER] = other;
    contacts[contact + CONTACT.NORMAL_X] = x * scale;
    contacts[contact + CONTACT.NORMAL_Y] = y * scale;
    contacts[contact + CONTACT.LIMIT] = gap >= 0
      ? gap * tickRate
      : Math.min(gap + SLOP * touch, 0) / RECOVERY_SECONDS;
    contacts[contact + CONTACT.SHARE] = share;
    contact += CONTACT.STRIDE;
  }
  return contact;
}

function touchShapes({ tickRate }: Stage, contact: number): number {
  const { contacts } = work, { found } = shapes;
  for (let at = 0; at < shapes.count * NEAR.STRIDE; at += NEAR.STRIDE) {
    const gap = found[at + NEAR.GAP];
    contacts[contact + CONTACT.OTHER] = -1;
    contacts[contact + CONTACT.NORMAL_X] = found[at + NEAR.NORMAL_X];
    contacts[contact + CONTACT.NORMAL_Y] = found[at + NEAR.NORMAL_Y];
    contacts[contact + CONTACT.LIMIT] = found[at + NEAR.APPROACH] +
      (gap >= 0 ? gap * tickRate : gap / RECOVERY_SECONDS);
    contacts[contact + CONTACT.SHARE] = 1;
    contact += CONTACT.STRIDE;
  }
  return contact;
}
