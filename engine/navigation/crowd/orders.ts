/**
 * What each order writes to an agent's row. All is in Q16.
 *
 * @module
 */
import type { Vec2 } from "../../math/numbers.ts";
import { clearWords } from "../../state/handles.ts";
import { Point } from "../point.ts";
import { AGENT, ORDER } from "./agent.ts";
import { forgetRoute, watchTarget } from "./routes.ts";
import { distanceBetween, type Stage, surfaceOf, targetOf } from "./stage.ts";
import { METRE, toSteps } from "./units.ts";

const { POSITION, RADIUS, GOAL, RANGE } = AGENT;

/** This near is there, in metres. */
export const TOLERANCE = 0.01;

/** A push that would be faster falls short. */
const MAX_PUSH_SPEED = toSteps(2048);

const free = new Point();

/** Ends an agent's order, and gives it one that needs nothing more. */
export function setOrder(words: Int32Array, row: number, order: number): void {
  clearWords(words, row + AGENT.ORDER, row + AGENT.PUSH_TICKS);
  forgetRoute(words, row);
  words[row + AGENT.ORDER] = order;
}

export function moveTo(stage: Stage, row: number, goal: Readonly<Vec2>, range: number): boolean {
  const { words } = stage;
  const isSame = words[row + AGENT.ORDER] === ORDER.MOVE && words[row + RANGE] === range &&
    words[row + GOAL] === goal.x && words[row + GOAL + 1] === goal.y;
  if (isSame) return words[row + AGENT.ARRIVED] !== 0;
  // One that follows a pointer keeps to its way, and to its side of an obstacle, until it has a new way.
  if (words[row + AGENT.ORDER] !== ORDER.MOVE || words[row + AGENT.ARRIVED]) {
    setOrder(words, row, ORDER.MOVE);
  }
  words[row + GOAL] = goal.x;
  words[row + GOAL + 1] = goal.y;
  words[row + RANGE] = range;
  words[row + AGENT.WANTS_ROUTE] = 1 - words[row + AGENT.STATIC];
  return distanceBetween(words, row + POSITION, row + GOAL) <= range * METRE + TOLERANCE;
}

export function chase(stage: Stage, row: number, handle: number, range: number): boolean {
  const { words } = stage;
  const isNew = words[row + AGENT.ORDER] !== ORDER.CHASE || words[row + AGENT.TARGET] !== handle;
  if (isNew) setOrder(words, row, ORDER.CHASE);
  words[row + AGENT.TARGET] = handle;
  words[row + RANGE] = range;
  const target = targetOf(stage, row);
  if (target < 0) {
    setOrder(words, row, ORDER.STOP);
    return false;
  }
  if (shortfall(words, row, target) <= 0) return true;
  if (isNew && !words[row + AGENT.STATIC]) {
    watchTarget(words, row, target + POSITION, surfaceOf(stage, row));
  }
  return false;
}

/** How much nearer a chaser must come to the agent at an address, in metres. */
export function shortfall(words: Int32Array, row: number, target: number): number {
  const reach = words[row + RANGE] + words[row + RADIUS] + words[target + RADIUS];
  return distanceBetween(words, row + POSITION, target + POSITION) - reach * METRE - TOLERANCE;
}

export function steer({ words }: Stage, row: number, direction: Readonly<Vec2>): void {
  setOrder(words, row, ORDER.STEER);
  words[row + GOAL] = direction.x;
  words[row + GOAL + 1] = direction.y;
}

export function push(stage: Stage, row: number, { x, y }: Readonly<Vec2>, ticks: number): void {
  const { words, tickRate } = stage;
  if (words[row + AGENT.STATIC]) return;
  const perSecond = Math.min(tickRate / ticks, MAX_PUSH_SPEED / Math.sqrt(x * x + y * y + 1));
  words[row + AGENT.PUSH_TICKS] = ticks;
  words[row + AGENT.PUSH_VELOCITY] = Math.round(x * perSecond);
  words[row + AGENT.PUSH_VELOCITY + 1] = Math.round(y * perSecond);
}

/** Puts an agent at the nearest free place to a point, at rest and with no order. */
export function place(stage: Stage, row: number, { x, y }: Readonly<Vec2>): void {
  const { words } = stage;
  const isMoved = !words[row + AGENT.STATIC] &&
    surfaceOf(stage, row).nearest(x * METRE, y * METRE, free);
  clearWords(words, row + AGENT.ORDER, row + AGENT.STRIDE);
  words[row + POSITION] = isMoved ? toSteps(free.x) : x;
  words[row + POSITION + 1] = isMoved ? toSteps(free.y) : y;
  words[row + AGENT.VELOCITY] = words[row + AGENT.VELOCITY + 1] = 0;
}
