/**
 * Keeps each walker's route: searches within a budget, and moves on from corner to corner.
 *
 * @module
 */
import { GOLDEN_PRIME } from "../../math/golden.ts";
import { clearWords } from "../../state/handles.ts";
import { Route, type Surface } from "../surface.ts";
import { AGENT, MAX_CORNERS, ORDER, ROUTE } from "./agent.ts";
import { distanceBetween, indexOf, type Stage, surfaceOf, targetOf } from "./stage.ts";
import { METRE, toSteps } from "./units.ts";

const { POSITION, RADIUS, SPEED, GOAL, WANTS_ROUTE, NEXT_CORNER, CORNER_COUNT, CORNERS } = AGENT;

/** How often a walker checks that its way is still straight. Near a corner it does on each tick. */
const LOOKS_PER_SECOND = 4;
/** What a search costs beside the nodes that it visits, in nodes. */
const SEARCH_OVERHEAD = 20;
/** A chaser searches again once its target has strayed by this much of the distance to it. */
const STRAY = 0.25;

/** How far back a walker goes to a corner that it has passed, sooner than search again. */
const BACKTRACK_RADII = 4;
/** That counts as being stuck for this long, or going to and fro would pass for headway. */
const SETBACK_SECONDS = 0.5;

const found = new Route();

/** Drops an agent's route, and all else that it knew of the way. */
export function forgetRoute(words: Int32Array, row: number): void {
  clearWords(words, row + AGENT.STUCK_TICKS, row + AGENT.STRIDE);
}

/**
 * Finds routes for those who want one, until the budget is spent. The rest ask again. Whom it begins
 * with follows from the tick, and matters only then: there is no queue that a view could get wrong.
 */
export function searchRoutes(stage: Stage): void {
  const { table, words } = stage, extent = table.extent;
  const first = (Math.imul(stage.world.tick, GOLDEN_PRIME) >>> 16) * extent >>> 16;
  for (let i = 0, budget = stage.searchBudget; i < extent && budget > 0; i++) {
    const index = first + i < extent ? first + i : first + i - extent, row = table.start(index);
    if (
      words[row + WANTS_ROUTE] || words[row + AGENT.ROUTE] === ROUTE.SHORT && mayRetry(stage, index)
    ) {
      budget -= SEARCH_OVERHEAD + search(stage, row);
    }
  }
}

/** One that is cut off tries again each second, since the revision misses obstacles that can be hidden. */
function mayRetry({ table, words, terrain, world, tickRate }: Stage, index: number): boolean {
  return (world.tick + index) % tickRate === 0 ||
    words[table.start(index) + AGENT.REVISION] !== terrain.revision;
}

/** Returns the work that it took. */
function search(stage: Stage, row: number): number {
  const { words } = stage, from = row + POSITION, to = row + GOAL;
  const x = words[from] * METRE, y = words[from + 1] * METRE;
  surfaceOf(stage, row).findRoute(x, y, words[to] * METRE, words[to + 1] * METRE, found);
  if (!words[row + AGENT.ARRIVED] || endsElsewhere(words, endOf(words, row))) takeRoute(words, row);
  words[row + AGENT.REVISION] = stage.terrain.revision;
  return found.work;
}

/** Whether the route that was found ends at another point than the one at an address. */
function endsElsewhere(words: Int32Array, end: number): boolean {
  const { points } = found, last = 2 * found.count - 2;
  return toSteps(points[last]) !== words[end] || toSteps(points[last + 1]) !== words[end + 1];
}

function takeRoute(words: Int32Array, row: number): void {
  const count = Math.min(found.count, MAX_CORNERS);
  clearWords(words, row + WANTS_ROUTE, row + AGENT.STRIDE);
  for (let i = 0; i < 2 * count; i++) words[row + CORNERS + i] = toSteps(found.points[i]);
  words[row + CORNER_COUNT] = count;
  words[row + AGENT.ARRIVED] = words[row + AGENT.LEASH] = 0;
  if (count < found.count) words[row + AGENT.ROUTE] = ROUTE.PARTIAL;
  else words[row + AGENT.ROUTE] = found.reached ? ROUTE.WHOLE : ROUTE.SHORT;
}

/** Whether a walker's next corner is where its way ends. */
export function isOnLastLeg(words: Int32Array, row: number): boolean {
  return words[row + AGENT.ROUTE] !== ROUTE.PARTIAL &&
    words[row + NEXT_CORNER] >= words[row + CORNER_COUNT] - 1;
}

/** The address of the point where a walker's way ends: its goal, or as near as walls allow. */
export function endOf(words: Int32Array, row: number): number {
  const isShort = words[row + AGENT.ROUTE] === ROUTE.SHORT;
  return isShort ? row + CORNERS + 2 * (words[row + CORNER_COUNT] - 1) : row + GOAL;
}

/** Brings a walker's route up to date, and gives the address of the point to head for. */
export function followRoute(stage: Stage, row: number, surface: Surface): number {
  const { words, tickRate } = stage;
  // By its own index, so that agents take turns whoever else is there.
  const period = Math.ceil(tickRate / LOOKS_PER_SECOND);
  const looks = (stage.world.tick + indexOf(stage, row)) % period === 0;
  let destination = row + GOAL;
  if (words[row + AGENT.ORDER] === ORDER.CHASE) {
    destination = targetOf(stage, row) + POSITION;
    if (looks) watchTarget(words, row, destination, surface);
  }
  if (words[row + AGENT.ROUTE] === ROUTE.DIRECT) return destination;
  if (words[row + AGENT.REVISION] !== stage.terrain.revision) words[row + WANTS_ROUTE] = 1;
  const stride = (words[row + RADIUS] + 2 * words[row + SPEED] / tickRate) * METRE;
  if (looks || distanceBetween(words, row + POSITION, cornerOf(words, row)) < stride) {
    const was = words[row + NEXT_CORNER];
    passCorners(words, row, surface);
    if (words[row + NEXT_CORNER] < was) {
      words[row + AGENT.STUCK_TICKS] += SETBACK_SECONDS * tickRate | 0;
    }
  }
  return cornerOf(words, row);
}

/** Heads straight for a target that can be walked to so, and else keeps a route to near it. */
export function watchTarget(words: Int32Array, row: number, at: number, surface: Surface): void {
  if (isShortcut(words, row + POSITION, at, surface)) {
    return clearWords(words, row + WANTS_ROUTE, row + AGENT.STRIDE);
  }
  if (words[row + AGENT.ROUTE] !== ROUTE.DIRECT && !hasStrayed(words, row, at)) return;
  words[row + GOAL] = words[at];
  words[row + GOAL + 1] = words[at + 1];
  words[row + WANTS_ROUTE] = 1;
}

/** Whether the point at an address is too far from an agent's goal for the same route to serve. */
export function hasStrayed(words: Int32Array, row: number, at: number): boolean {
  return distanceBetween(words, row + GOAL, at) >
    STRAY * distanceBetween(words, row + POSITION, at);
}

function passCorners(words: Int32Array, row: number, surface: Surface): void {
  const from = row + POSITION, last = words[row + CORNER_COUNT] - 1, was = words[row + NEXT_CORNER];
  while (words[row + NEXT_CORNER] < last) {
    const corner = cornerOf(words, row);
    const isThere = distanceBetween(words, from, corner) < words[row + RADIUS] * METRE / 4;
    if (!isThere && !isShortcut(words, from, corner + 2, surface)) break;
    words[row + NEXT_CORNER]++;
  }
  const next = words[row + NEXT_CORNER], corner = cornerOf(words, row);
  if (next === last && words[row + AGENT.ROUTE] === ROUTE.PARTIAL) words[row + WANTS_ROUTE] = 1;
  if (next !== was || isClear(words, from, corner, surface)) return;
  // It has been jostled behind a wall, most often the one that it has just come round. From further
  // on it must not go back, or whoever it sidestepped would turn it round again and again.
  const mayGoBack = next > 0 && !isToward(words, corner - 2, from, corner) &&
    distanceBetween(words, from, corner - 2) < BACKTRACK_RADII * words[row + RADIUS] * METRE;
  if (mayGoBack && isClear(words, from, corner - 2, surface)) words[row + NEXT_CORNER]--;
  else words[row + WANTS_ROUTE] = 1;
}

/** Whether, seen from the point at `origin`, those at `a` and `b` are less than a right angle apart. */
function isToward(words: Int32Array, origin: number, a: number, b: number): boolean {
  const x = words[origin], y = words[origin + 1];
  return (words[a] - x) * (words[b] - x) + (words[a + 1] - y) * (words[b + 1] - y) > 0;
}

function cornerOf(words: Int32Array, row: number): number {
  return row + CORNERS + 2 * words[row + NEXT_CORNER];
}

function isClear(words: Int32Array, a: number, b: number, surface: Surface): boolean {
  const x = words[a] * METRE, y = words[a + 1] * METRE;
  return surface.isClear(x, y, words[b] * METRE, words[b + 1] * METRE);
}

function isShortcut(words: Int32Array, a: number, b: number, surface: Surface): boolean {
  const x = words[a] * METRE, y = words[a + 1] * METRE;
  return surface.isShortcut(x, y, words[b] * METRE, words[b + 1] * METRE);
}
