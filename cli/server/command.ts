import { startServer } from "../../host.ts";
import { type BuiltInGames, loadGame } from "../../net/host/load_game.ts";
import { onStopSignal, runCommand } from "../command/mod.ts";
import { SERVER_FLAGS } from "./flags.ts";
import { readServerOptions } from "./options.ts";

const SPEC = {
  name: "deno run server",
  summary: "Runs matches over UDP, WebSocket and WebTransport, and serves the game's page.",
  flags: SERVER_FLAGS,
  environment: true,
  notes: "With TICKWIRE_SECRET set, every player needs an admission that is signed with it.",
};

/** The server command: flags in, a running server out, until SIGINT or SIGTERM. */
export function runServerCommand(builtInGames: BuiltInGames, args = Deno.args): Promise<never> {
  return runCommand(SPEC, async (flags) => {
    const signalled = new Promise(onStopSignal), optionsFor = await readServerOptions(flags);
    const { game, module } = await loadGame(flags.game, builtInGames);
    const server = await startServer({ ...optionsFor(game), game: new URL(module) });
    signalled.then(server.stop);
    await server.stopped;
  }, args);
}
