import { assert } from "@std/assert";
import { Random } from "../../engine/math/random.ts";
import { clearance, distance, overlaps, Shivers, wallWithDoor, yard } from "./yard.ts";

export interface Swap {
  count: number;
  door: number;
  radii: number[];
  tickRate: number;
  thickness?: number;
  /** Whether each side has one goal, and not one for each agent. */
  shared?: boolean;
  seed?: number;
}

/** Two blocks of agents change sides through a door. Gives what came of it. */
export function swapSides({ count, door, radii, tickRate, thickness, shared, seed = 0 }: Swap) {
  const walls = wallWithDoor(door, thickness), random = new Random(seed);
  const { crowd, run } = yard({ walls, radii, agents: count, tickRate });
  const files = Math.ceil(Math.sqrt(count / 2)), pitch = 2 * radii.at(-1)! + 0.4;
  const agents = Array.from({ length: count }, (_, i) => {
    const side = i % 2 ? 1 : -1, place = i >> 1;
    const x = side * (8 + pitch * Math.floor(place / files)) + random.between(-0.1, 0.1);
    const y = pitch * (place % files - files / 2) + random.between(-0.1, 0.1);
    const radius = radii[random.chance(0.7) ? 0 : random.int(0, radii.length - 1)];
    const agent = crowd.add({ position: { x, y }, radius, speed: random.between(3, 4.5) })!;
    const goal = shared ? { x: -25 * side, y: 0 } : { x: -x, y };
    crowd.moveTo(agent, goal);
    return { agent, goal, side };
  });
  const shivers = new Shivers(), depths: number[] = [];
  let ticks = 0, leastClearance = Infinity;
  const seconds = run(60 + 2 * count, () => {
    shivers.watch(crowd, tickRate);
    if (++ticks % tickRate !== 0) return false;
    depths.push(...overlaps(crowd));
    for (const agent of crowd) leastClearance = Math.min(leastClearance, clearance(agent, walls));
    return agents.every(({ agent }) => agent.arrived);
  });
  const restSeconds = run(30, () => [...crowd].every(({ velocity: { x, y } }) => !x && !y));
  return {
    seconds,
    restSeconds,
    leastClearance,
    crossed: agents.filter(({ agent, side }) => agent.position.x * side < 0).length,
    farthest: Math.max(...agents.map(({ agent, goal }) => distance(agent.position, goal))),
    /** For each agent and second. */
    shivers: shivers.count / (ticks / tickRate * count),
    deeplyOverlapping: depths.filter((depth) => depth > 0.25).length / depths.length,
  };
}

/** Plays a swap, asserts that it went well, and gives its measures. */
export function assertSwapsSides(swap: Swap): ReturnType<typeof swapSides> {
  const result = swapSides(swap), largest = swap.radii.at(-1)!;
  // Half of them packed round one goal, or one jostled from its own.
  const reach = largest * (8 + (swap.shared ? 1.5 * Math.sqrt(swap.count / 2) : 0));
  const checks = {
    "all arrive": result.seconds < Infinity && result.crossed === swap.count,
    "all end near their goals": result.farthest < reach,
    "all come to rest": result.restSeconds < 15,
    "none enters a wall": result.leastClearance > -0.005,
    "few shiver": result.shivers < 0.3,
    "few overlap": result.deeplyOverlapping < 0.1,
  };
  for (const [claim, holds] of Object.entries(checks)) {
    assert(holds, `Not so that ${claim}: ${JSON.stringify({ swap, result })}`);
  }
  return result;
}
