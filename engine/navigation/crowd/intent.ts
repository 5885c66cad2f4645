/**
 * What each agent would do if it were alone.
 *
 * @module
 */
import { MAX_SPEED } from "../../physics/storage/limits.ts";
import { AGENT, ORDER, ROUTE } from "./agent.ts";
import { LEASH_RADII, rest, resume } from "./arrival.ts";
import { setOrder, shortfall, TOLERANCE } from "./orders.ts";
import { followRoute, forgetRoute, hasStrayed, isOnLastLeg } from "./routes.ts";
import { distanceBetween, sizeOf, type Stage, targetOf } from "./stage.ts";
import { METRE } from "./units.ts";
import { LINK, MEETS, MOVER, STANCE, work } from "./workspace.ts";

const { POSITION, VELOCITY, RADIUS, GOAL, RANGE, ARRIVED } = AGENT;

/** An agent gains or loses its whole speed in this long. */
export const RESPONSE_SECONDS = 0.12;

/** A chaser stops where its target needs this long to get away, and sets off with this share left. */
const MARGIN_SECONDS = 1, SETS_OFF_AT = 0.25;

/** Fills in the mover in a slot from the agent at an address. */
export function loadMover(stage: Stage, slot: number, row: number): void {
  const { words } = stage, { movers, links } = work;
  const mover = slot * MOVER.STRIDE, link = slot * LINK.STRIDE;
  movers[mover + MOVER.RADIUS] = words[row + RADIUS] * METRE;
  movers[mover + MOVER.X] = words[row + POSITION] * METRE;
  movers[mover + MOVER.Y] = words[row + POSITION + 1] * METRE;
  movers[mover + MOVER.SPEED] = Math.max(0, Math.min(words[row + AGENT.SPEED], MAX_SPEED)) * METRE;
  movers[mover + MOVER.OLD_X] = words[row + VELOCITY] * METRE;
  movers[mover + MOVER.OLD_Y] = words[row + VELOCITY + 1] * METRE;
  movers[mover + MOVER.VELOCITY_X] = words[row + AGENT.PUSH_VELOCITY] * METRE;
  movers[mover + MOVER.VELOCITY_Y] = words[row + AGENT.PUSH_VELOCITY + 1] * METRE;
  movers[mover + MOVER.HEADING_X] = movers[mover + MOVER.HEADING_Y] = 0;
  movers[mover + MOVER.PACE] = movers[mover + MOVER.LEG] = movers[mover + MOVER.REMAINING] = 0;
  links[link + LINK.ROW] = row;
  const size = links[link + LINK.SIZE] = sizeOf(stage, row);
  if (!words[row + AGENT.STATIC]) stage.surfaces[size] = stage.terrain.surface(size);
  links[link + LINK.MEETS] = MEETS.NOTHING;
  movers[mover + MOVER.STANCE] = chooseStance(stage, slot, row);
  links[link + LINK.SIDE] = words[row + AGENT.SIDE];
  links[link + LINK.STUCK_TICKS] = words[row + AGENT.STUCK_TICKS];
}

function chooseStance(stage: Stage, slot: number, row: number): number {
  const { words } = stage;
  if (words[row + AGENT.STATIC]) return STANCE.STATIC;
  if (words[row + AGENT.PUSH_TICKS] > 0) return STANCE.PUSHED;
  switch (words[row + AGENT.ORDER]) {
    case ORDER.MOVE:
      return move(stage, slot, row);
    case ORDER.CHASE:
      return chase(stage, slot, row);
    case ORDER.STEER:
      return steer(words, slot * MOVER.STRIDE, row);
    case ORDER.HOLD:
      return STANCE.FIRM;
    default:
      return STANCE.IDLE;
  }
}

function move(stage: Stage, slot: number, row: number): number {
  const { words } = stage, distance = distanceBetween(words, row + POSITION, row + GOAL);
  if (words[row + ARRIVED]) {
    if (distance <= words[row + AGENT.LEASH] * METRE) {
      return STANCE.IDLE;
    }
    resume(words, row);
    words[row + AGENT.WANTS_ROUTE] = 1;
  }
  work.movers[slot * MOVER.STRIDE + MOVER.REMAINING] = distance;
  if (distance <= words[row + RANGE] * METRE + TOLERANCE) return arrive(words, row);
  return walk(stage, slot, row);
}

function chase(stage: Stage, slot: number, row: number): number {
  const { words } = stage, target = targetOf(stage, row);
  if (target < 0) {
    setOrder(words, row, ORDER.STOP);
    return STANCE.IDLE;
  }
  const distance = shortfall(words, row, target) + marginOf(words, row, target);
  if (distance <= 0) {
    forgetRoute(words, row);
    words[row + ARRIVED] = 1;
    return STANCE.FIRM;
  }
  if (words[row + ARRIVED]) {
    const isCutOff = words[row + AGENT.ROUTE] === ROUTE.SHORT;
    if (isCutOff && !hasStrayed(words, row, target + POSITION)) return STANCE.IDLE;
    resume(words, row);
  }
  work.movers[slot * MOVER.STRIDE + MOVER.REMAINING] = distance;
  return walk(stage, slot, row);
}

/**
 * How far inside its range a chaser keeps of a target that draws away, in metres. Else it would stop
 * and start on every other tick, and be out of range on most.
 */
function marginOf(words: Int32Array, row: number, target: number): number {
  const x = words[target + POSITION] - words[row + POSITION];
  const y = words[target + POSITION + 1] - words[row + POSITION + 1];
  const along = x * words[target + VELOCITY] + y * words[target + VELOCITY + 1];
  if (along <= 0) return 0;
  const margin = Math.min(
    along / Math.sqrt(x * x + y * y) * MARGIN_SECONDS,
    words[row + RANGE] / 2,
  );
  return (words[row + ARRIVED] ? SETS_OFF_AT : 1) * margin * METRE;
}

function steer(words: Int32Array, mover: number, row: number): number {
  const { movers } = work, x = words[row + GOAL] * METRE, y = words[row + GOAL + 1] * METRE;
  const tilt = Math.sqrt(x * x + y * y);
  if (tilt === 0) return STANCE.FIRM;
  movers[mover + MOVER.HEADING_X] = x / tilt;
  movers[mover + MOVER.HEADING_Y] = y / tilt;
  movers[mover + MOVER.PACE] = Math.min(tilt, 1) * movers[mover + MOVER.SPEED];
  return STANCE.STEERED;
}

function walk(stage: Stage, slot: number, row: number): number {
  const { words, tickRate } = stage, { movers, links } = work, mover = slot * MOVER.STRIDE;
  const speed = movers[mover + MOVER.SPEED];
  if (speed === 0) return STANCE.FIRM;
  const aim = followRoute(stage, row, stage.surfaces[links[slot * LINK.STRIDE + LINK.SIZE]]);
  const distance = distanceBetween(words, row + POSITION, aim);
  let leg = distance, pace = Math.min(speed, distance * tickRate);
  if (isOnLastLeg(words, row)) {
    if (words[row + AGENT.ORDER] === ORDER.CHASE && words[row + AGENT.ROUTE] === ROUTE.DIRECT) {
      leg = movers[mover + MOVER.REMAINING];
    } else if (distance <= TOLERANCE && !words[row + AGENT.WANTS_ROUTE]) return arrive(words, row);
    // v² = 2ad, at half of the braking that it is capable of.
    else pace = Math.min(pace, Math.sqrt(distance * speed / RESPONSE_SECONDS));
  }
  if (distance === 0) return STANCE.IDLE;
  movers[mover + MOVER.HEADING_X] = (words[aim] - words[row + POSITION]) * METRE / distance;
  movers[mover + MOVER.HEADING_Y] = (words[aim + 1] - words[row + POSITION + 1]) * METRE / distance;
  movers[mover + MOVER.PACE] = pace;
  movers[mover + MOVER.LEG] = leg;
  return STANCE.WALKING;
}

function arrive(words: Int32Array, row: number): number {
  rest(words, row, LEASH_RADII.ALONE);
  return STANCE.IDLE;
}
