/**
 * When a walker has got as near as it will, and when it sets off again.
 *
 * @module
 */
import { clamp } from "../../physics/storage/numbers.ts";
import { AGENT, ORDER, ROUTE } from "./agent.ts";
import type { AgentGrid } from "./agent_grid.ts";
import { endOf, forgetRoute, isOnLastLeg } from "./routes.ts";
import { distanceBetween, type Stage, surfaceOf } from "./stage.ts";
import { METRE, toSteps } from "./units.ts";
import { LINK, MEETS, MOVER, work } from "./workspace.ts";

const { POSITION, VELOCITY, RADIUS, GOAL, ARRIVED, STUCK_TICKS } = AGENT;

/** An agent that rests may be jostled by this many radii before it walks back. */
export const LEASH_RADII = { ALONE: 2, GATHERED: 6 } as const;
/** Less than this much of its pace, along its heading, is no headway. */
const HEADWAY = 0.3;
/** A tick with headway makes up for this many without. */
const RELIEF = 3;
const MAX_STUCK_SECONDS = 5;
/** A walker that is this long stuck at its goal, or within so many radii of it, gives up. */
const GIVE_UP_SECONDS = 2, GIVE_UP_RADII = 10;
/** A gathering is round enough if it reaches this much as far on its other sides. */
const ROUNDNESS = 0.7;

/** After a walker has moved: counts a tick without headway, and rests if that is all it will get. */
export function judgeHeadway(stage: Stage, grid: AgentGrid, slot: number): void {
  const { words, tickRate } = stage, { movers, links } = work;
  const mover = slot * MOVER.STRIDE, link = slot * LINK.STRIDE, row = links[link + LINK.ROW];
  const headway = movers[mover + MOVER.HEADING_X] * words[row + VELOCITY] +
    movers[mover + MOVER.HEADING_Y] * words[row + VELOCITY + 1];
  words[row + AGENT.SIDE] = links[link + LINK.SIDE];
  const change = headway * METRE < HEADWAY * movers[mover + MOVER.PACE] ? 1 : -RELIEF;
  words[row + STUCK_TICKS] = clamp(
    words[row + STUCK_TICKS] + change,
    0,
    MAX_STUCK_SECONDS * tickRate,
  );
  if (words[row + AGENT.ORDER] !== ORDER.MOVE) return;
  const stuckSeconds = words[row + STUCK_TICKS] / tickRate;
  const meets = links[link + LINK.MEETS];
  const isDone = meets === MEETS.GATHERING
    ? stuckSeconds >= MAX_STUCK_SECONDS || isGatheredRound(stage, grid, row)
    : (meets === MEETS.COVER || stuckSeconds >= GIVE_UP_SECONDS && isKeptOff(words, row)) &&
      isOnLastLeg(words, row);
  if (isDone) rest(words, row, LEASH_RADII.GATHERED);
}

/** Whether a walker is going round something near its goal, such as a ring of agents that hold. */
function isKeptOff(words: Int32Array, row: number): boolean {
  return words[row + AGENT.SIDE] !== 0 &&
    distanceBetween(words, row + POSITION, endOf(words, row)) <
      GIVE_UP_RADII * words[row + RADIUS] * METRE;
}

/**
 * Whether the agent at `other` rests in a gathering that takes in the end of the way of the one at
 * `row`. To have one goal is not enough: a gap may stop the first, and let the second through.
 */
export function restsAtGoalOf(words: Int32Array, other: number, row: number): boolean {
  if (!words[other + ARRIVED] || words[other + AGENT.ORDER] !== ORDER.MOVE) return false;
  const touch = (words[row + RADIUS] + words[other + RADIUS]) * METRE;
  const end = endOf(words, other);
  return distanceBetween(words, endOf(words, row), end) <
    Math.max(touch, distanceBetween(words, other + POSITION, end));
}

/**
 * Whether the other three sides of an agent's goal are taken or walled off. Until they are it presses
 * on, or a column that arrives in file would come to rest as a long tail.
 */
function isGatheredRound(stage: Stage, grid: AgentGrid, row: number): boolean {
  const { words } = stage, surface = surfaceOf(stage, row);
  const end = endOf(words, row), goalX = words[end], goalY = words[end + 1];
  let x = ROUNDNESS * (words[row + POSITION] - goalX) | 0;
  let y = ROUNDNESS * (words[row + POSITION + 1] - goalY) | 0;
  for (let side = 0; side < 3; side++) {
    const turned = -y | 0;
    y = x;
    x = turned;
    if (grid.hasAnyWithin(goalX + x, goalY + y, 2 * words[row + RADIUS])) continue;
    const toX = (goalX + x) * METRE, toY = (goalY + y) * METRE;
    if (surface.isClear(goalX * METRE, goalY * METRE, toX, toY)) return false;
  }
  return true;
}

/** It keeps a route that fell short, to tell when another gets nearer. */
export function rest(words: Int32Array, row: number, leashRadii: number): void {
  if (words[row + AGENT.ROUTE] !== ROUTE.SHORT) forgetRoute(words, row);
  words[row + STUCK_TICKS] = words[row + AGENT.SIDE] = words[row + AGENT.WANTS_ROUTE] = 0;
  words[row + ARRIVED] = 1;
  words[row + AGENT.LEASH] = toSteps(distanceBetween(words, row + POSITION, row + GOAL)) +
    leashRadii * words[row + RADIUS];
}

export function resume(words: Int32Array, row: number): void {
  forgetRoute(words, row);
  words[row + ARRIVED] = words[row + AGENT.LEASH] = 0;
}
