import type { Game, Schema } from "../../engine/game/contract.ts";
import { rulesOf } from "../../engine/game/rules.ts";
import type { SimulatedMatch, SimulateOptions } from "./simulated_match.ts";
import { Simulator } from "./simulator.ts";

// deno-fmt-ignore
const OPTIONS = [
  "players", "network", "seed", "tickRate", "settings", "isPrivate", "client", "bots", "serverBots",
  "rematch",
] as const;

/**
 * Starts a match between a real room and real clients on a seeded bad network. An hour of it takes
 * seconds, and the same seed gives the same match.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { defineGame, field, input } from "@tickwire/tickwire";
 * import { simulate } from "@tickwire/tickwire/testing";
 *
 * const game = defineGame({
 *   name: "clicker",
 *   version: 1,
 *   maxPlayers: 4,
 *   input: { click: input.button() },
 *   state: { total: field.int },
 *   step(world) {
 *     for (const player of world.players) world.state.total += player.input.click.presses;
 *   },
 * });
 * const match = simulate(game, { players: 4, network: "mobile", seed: 7 });
 * match.run({ seconds: 2 });
 * match.cut(2, { seconds: 5 });
 * match.run({ seconds: 8 });
 * assertEquals(match.clients[2].status, "live");
 * assertEquals(match.report().desyncs, 0);
 * ```
 */
export function simulate<T extends Schema>(
  game: Game<T>,
  options: SimulateOptions = {},
): SimulatedMatch<T> {
  rulesOf(game).checkOptions(options, "simulate", OPTIONS);
  return new Simulator(game, { ...options, record: true, watchesFeel: true });
}
