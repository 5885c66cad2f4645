import type { Simulation } from "../../engine/game/simulation.ts";
import type { JsonRecords } from "./records.ts";

/** How a finished world's match ended, as JSON keeps it. Throws what the game's `result` throws. */
export function outcomeOf(world: Simulation): JsonRecords["result"] {
  const players = Array.from(world.players, ({ seat, id, name, team }) => {
    return { seat, id, name, ...team === undefined ? {} : { team } };
  });
  return { tick: world.tick, players, result: JSON.parse(JSON.stringify(world.result() ?? null)) };
}
