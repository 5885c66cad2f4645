import type { Pen } from "../pen.ts";
import { AGENT, ORDER, ROUTE } from "./agent.ts";
import { type Stage, targetOf } from "./stage.ts";
import { METRE } from "./units.ts";

/** Draws each agent, and a line through the corners that it has yet to pass. */
export function traceCrowd(stage: Stage, pen: Pen): void {
  const { table, words } = stage;
  for (const { index } of table) {
    const row = table.start(index);
    let from = row + AGENT.POSITION;
    const x = words[from] * METRE, y = words[from + 1] * METRE;
    pen.circle(x, y, words[row + AGENT.RADIUS] * METRE, "agent");
    for (const to of wayOf(stage, row)) {
      const [fromX, fromY, toX, toY] = [from, from + 1, to, to + 1].map((at) => words[at] * METRE);
      pen.line(fromX, fromY, toX, toY, "route");
      from = to;
    }
  }
}

/** The addresses of the points that an agent will head for. */
function wayOf(stage: Stage, row: number): number[] {
  const { words } = stage, order = words[row + AGENT.ORDER], next = words[row + AGENT.NEXT_CORNER];
  if (words[row + AGENT.ARRIVED] || order !== ORDER.MOVE && order !== ORDER.CHASE) return [];
  if (words[row + AGENT.ROUTE] !== ROUTE.DIRECT) {
    const length = words[row + AGENT.CORNER_COUNT] - next;
    return Array.from({ length }, (_, i) => row + AGENT.CORNERS + 2 * (next + i));
  }
  if (order === ORDER.MOVE) return [row + AGENT.GOAL];
  const target = targetOf(stage, row);
  return target < 0 ? [] : [target + AGENT.POSITION];
}
