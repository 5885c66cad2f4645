// A world with a crowd and no rules, and the scenes and measures that the crowd's tests share.
import { defineGame, input, OfflineMatch, type Vec2 } from "../../mod.ts";
import { type Agent, navigation } from "../../navigation.ts";

export interface Box extends Vec2 {
  width: number;
  height: number;
}

interface Options {
  walls?: Box[];
  radii?: number[];
  agents?: number;
  tickRate?: number;
  searchBudget?: number;
}

/** 120 by 80 m about the origin. */
export function yard({ walls = [], radii = [0.4], agents = 64, ...rest }: Options = {}) {
  const { tickRate = 20, searchBudget } = rest;
  const game = defineGame({
    name: "yard",
    version: 1,
    maxPlayers: 1,
    numbers: "plain",
    tickRate,
    input: { act: input.button() },
    state: {},
    physics: { bodies: 16, gravity: { x: 0, y: 0 } },
    navigation: navigation({
      radii,
      level: { bounds: { x: -60, y: -40, width: 120, height: 80 }, walls },
      crowd: searchBudget ? { agents, searchBudget } : { agents },
    }),
    step(world) {
      world.physics.step();
      world.navigation.crowd.step();
    },
  });
  const match = new OfflineMatch(game), { world } = match;
  /** Steps until `isDone`, or for so long. Returns the seconds that it took, or Infinity. */
  const run = (seconds: number, isDone?: () => unknown): number => {
    for (let tick = 1; tick <= seconds * tickRate; tick++) {
      match.step();
      if (isDone?.()) return tick / tickRate;
    }
    return Infinity;
  };
  return { game, match, world, crowd: world.navigation.crowd, run };
}

/** A wall along x = 0, with a door about the origin. */
export function wallWithDoor(door: number, thickness = 1): Box[] {
  const x = -thickness / 2, width = thickness, height = 40 - door / 2;
  return [{ x, y: -40, width, height }, { x, y: door / 2, width, height }];
}

export function distance(a: Vec2, b: Vec2): number {
  return Math.sqrt((a.x - b.x) ** 2 + (a.y - b.y) ** 2);
}

/** How far an agent's edge is from the nearest wall. */
export function clearance({ position: { x, y }, radius }: Agent<number>, walls: Box[]): number {
  let least = Infinity;
  for (const box of walls) {
    const dx = Math.max(box.x - x, x - box.x - box.width, 0);
    least = Math.min(least, Math.hypot(dx, Math.max(box.y - y, y - box.y - box.height, 0)));
  }
  return least - radius;
}

/** For each agent its deepest overlap with another, as a share of their two radii. */
export function overlaps(crowd: ReturnType<typeof yard>["crowd"]): number[] {
  return [...crowd].map((agent) => {
    const other = crowd.nearest(agent, 0);
    if (!other) return 0;
    return 1 - distance(agent.position, other.position) / (agent.radius + other.radius);
  });
}

/** Counts the times that an agent turns back twice in a quarter of a second, at over 0.2 m/s. */
export class Shivers {
  count = 0;
  #tick = 0;
  #last = new Map<number, Vec2 & { turnedAt: number }>();

  watch(agents: Iterable<Agent<number>>, tickRate: number): void {
    const tick = this.#tick++;
    for (const { index, velocity: { x, y } } of agents) {
      if (Math.hypot(x, y) < 0.2) continue;
      const last = this.#last.get(index) ?? { x, y, turnedAt: -Infinity };
      const turns = x * last.x + y * last.y < 0;
      if (turns && tick - last.turnedAt <= tickRate / 4) this.count++;
      this.#last.set(index, { x, y, turnedAt: turns ? tick : last.turnedAt });
    }
  }
}
