// Tickwire's navigation, through the public API of a game in plain numbers.
import { defineGame, input, OfflineMatch } from "../../mod.ts";
import { navigation } from "../../navigation.ts";
import type { Level } from "./levels.ts";
import { type Navigator, RADIUS, SPEED, TICK_RATE } from "./navigator.ts";

export function tickwire(level: Level, agents: number): Navigator {
  const game = defineGame({
    name: "navigation-bench",
    version: 1,
    maxPlayers: 1,
    numbers: "plain",
    tickRate: TICK_RATE,
    input: { act: input.button() },
    state: {},
    navigation: navigation({
      radii: [RADIUS],
      level: { tiles: { rows: rowsOf(level), size: 1 } },
      crowd: { agents },
    }),
    step: (world) => world.navigation.crowd.step(),
  });
  const paths = new OfflineMatch(game).world.navigation;
  return {
    name: "tickwire",
    path: ({ from, to }) => paths.findPath(from, to).points,
    crowd(trips) {
      // A match of its own, so that a tick is the same work in every round. The mesh is shared.
      const match = new OfflineMatch(game), { crowd } = match.world.navigation;
      const agents = trips.map(({ from, to }) => {
        const agent = crowd.add({ position: from, speed: SPEED })!;
        crowd.moveTo(agent, to);
        return agent;
      });
      return {
        step: () => match.step(),
        position: (agent) => agents[agent].position,
        remove: (agent) => crowd.remove(agents[agent]),
        [Symbol.dispose]: () => {},
      };
    },
  };
}

/** The top row comes first. */
function rowsOf({ solid, side }: Level): string[] {
  const text = Array.from(solid, (isSolid) => isSolid ? "#" : ".").join("");
  return Array.from({ length: side }, (_, y) => text.slice(y * side, (y + 1) * side)).reverse();
}
