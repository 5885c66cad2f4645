import type { Game, Schema } from "../../engine/game/contract.ts";
import type { Connection, ConnectOptions } from "./connection.ts";
import { RemoteClient } from "./remote_client.ts";

/**
 * Joins a match, from a browser, Node or Deno. It returns at once, and plays from then on by a
 * timer of its own. After silence, a server's restart or a move within a fleet it returns to its
 * seat by itself. Throws on an option that is unknown or out of range.
 *
 * ```ts
 * import { connect, defineGame, field, input } from "@tickwire/tickwire";
 * import { startServer } from "@tickwire/tickwire/host";
 *
 * const clicker = defineGame({
 *   name: "clicker",
 *   version: 1,
 *   maxPlayers: 2,
 *   input: { click: input.button() },
 *   state: { total: field.int },
 *   step(world) {
 *     for (const player of world.players) world.state.total += player.input.click.presses;
 *   },
 * });
 * const server = await startServer({ game: clicker, port: 0 });
 *
 * const player = connect(clicker, { server: server.url, name: "Left" });
 * await player.live();
 * player.setInput({ click: true });
 * player.update(); // On each drawn frame. Then draw player.world.
 *
 * await player.leave();
 * await server.stop();
 * ```
 */
export function connect<T extends Schema>(
  game: Game<T>,
  options: ConnectOptions<T> = {},
): Connection<T> {
  return new RemoteClient(game, options);
}
