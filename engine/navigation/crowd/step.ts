/**
 * A crowd's step: routes, intent, steering, contacts, and the move.
 *
 * @module
 */
import { Point } from "../point.ts";
import { AGENT } from "./agent.ts";
import type { AgentGrid } from "./agent_grid.ts";
import { judgeHeadway } from "./arrival.ts";
import { findCells, keepToSurface } from "./footing.ts";
import { loadMover } from "./intent.ts";
import { searchRoutes } from "./routes.ts";
import { solveContacts } from "./solver.ts";
import { type Stage, surfaceOf } from "./stage.ts";
import { toSteps } from "./units.ts";
import { steerMover } from "./steering.ts";
import { LINK, MOVER, STANCE, work } from "./workspace.ts";

const { POSITION, VELOCITY, PUSH_TICKS, PUSH_VELOCITY } = AGENT;

/** An agent that stands is not moved by less than this, in metres a second, so crowds come to rest. */
const CREEP = 0.02;

/** A push is made in strides of a radius, or in this many. */
const MAX_STRIDES = 128;

const start = new Point(), reached = new Point(), velocity = new Point();

/**
 * The grid must be fresh, and is stale afterwards. The passes that read and write rows go by index,
 * and the others by place, so that each runs through memory in order.
 */
export function stepCrowd(stage: Stage, grid: AgentGrid): void {
  const { table, scene } = stage, { count, slots } = grid;
  work.reserve(table.capacity);
  if (!stage.solids.areNone) scene.broadPhase.refresh();
  searchRoutes(stage);
  for (let i = 0; i < count; i++) loadMover(stage, slots[i], table.start(grid.indexOf(i)));
  findCells(stage, count);
  for (let slot = 0, end = 0; slot < count; slot++) {
    end = work.links[slot * LINK.STRIDE + LINK.CONTACTS_END] = steerMover(stage, grid, slot, end);
  }
  solveContacts(stage, count);
  for (let slot = 0; slot < count; slot++) advance(stage, slot);
  for (let i = 0; i < count; i++) store(stage, grid, slots[i]);
}

/** Finds where a mover ends. Only the surface decides that, so nothing can put an agent in a wall. */
function advance(stage: Stage, slot: number): void {
  const { tickRate } = stage, { movers, links } = work, mover = slot * MOVER.STRIDE;
  const stance = movers[mover + MOVER.STANCE];
  if (stance === STANCE.STATIC) return;
  if (stance === STANCE.PUSHED) {
    carry(stage, mover, links[slot * LINK.STRIDE + LINK.ROW]);
    movers[mover + MOVER.END_X] = reached.x;
    movers[mover + MOVER.END_Y] = reached.y;
    return;
  }
  const vx = movers[mover + MOVER.VELOCITY_X], vy = movers[mover + MOVER.VELOCITY_Y];
  const stands = stance === STANCE.IDLE || stance === STANCE.FIRM;
  const stays = stands && vx * vx + vy * vy < CREEP * CREEP;
  velocity.x = stays ? 0 : vx;
  velocity.y = stays ? 0 : vy;
  keepToSurface(stage, slot, velocity);
  movers[mover + MOVER.END_X] = movers[mover + MOVER.X] + velocity.x / tickRate;
  movers[mover + MOVER.END_Y] = movers[mover + MOVER.Y] + velocity.y / tickRate;
}

function store(stage: Stage, grid: AgentGrid, slot: number): void {
  const { words, tickRate } = stage, { movers, links } = work;
  const mover = slot * MOVER.STRIDE, row = links[slot * LINK.STRIDE + LINK.ROW];
  const stance = movers[mover + MOVER.STANCE];
  if (stance === STANCE.STATIC) return;
  const vx = movers[mover + MOVER.VELOCITY_X], vy = movers[mover + MOVER.VELOCITY_Y];
  const toX = toSteps(movers[mover + MOVER.END_X]), toY = toSteps(movers[mover + MOVER.END_Y]);
  const dx = toX - words[row + POSITION], dy = toY - words[row + POSITION + 1];
  // To be put out of a new building is a jump, and must leave no speed behind.
  const jumps = (Math.abs(dx) + Math.abs(dy)) * tickRate > 2 * toSteps(Math.abs(vx) + Math.abs(vy));
  words[row + VELOCITY] = jumps ? 0 : dx * tickRate;
  words[row + VELOCITY + 1] = jumps ? 0 : dy * tickRate;
  words[row + POSITION] = toX;
  words[row + POSITION + 1] = toY;
  if (stance === STANCE.WALKING) judgeHeadway(stage, grid, slot);
  else if (stance === STANCE.PUSHED && --words[row + PUSH_TICKS] === 0) {
    words[row + PUSH_VELOCITY] = words[row + PUSH_VELOCITY + 1] = 0;
    words[row + VELOCITY] = words[row + VELOCITY + 1] = 0;
  }
}

/** Finds where a push ends. It goes in strides, since one long slide could find its way round a wall. */
function carry(stage: Stage, mover: number, row: number): void {
  const { words, tickRate, solids } = stage, { movers } = work, surface = surfaceOf(stage, row);
  const dx = movers[mover + MOVER.VELOCITY_X] / tickRate,
    dy = movers[mover + MOVER.VELOCITY_Y] / tickRate;
  const radii = Math.sqrt(dx * dx + dy * dy) / movers[mover + MOVER.RADIUS];
  const strides = radii < MAX_STRIDES ? Math.floor(radii) + 1 : MAX_STRIDES;
  reached.x = movers[mover + MOVER.X];
  reached.y = movers[mover + MOVER.Y];
  for (let i = 0; i < strides; i++) {
    const x = start.x = reached.x, y = start.y = reached.y;
    surface.move(x, y, dx / strides, dy / strides, reached);
    const share = solids.areNone ? 1 : solids.freeShare(words, row, start, reached);
    if (share < 1) {
      return surface.move(x, y, (reached.x - x) * share, (reached.y - y) * share, reached);
    }
  }
}
