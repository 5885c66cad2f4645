import type { Settings, SettingSpecs } from "../../engine/game/settings.ts";
import { oneLine, onStopSignal, runCommand, UsageError } from "../command/mod.ts";
import { type BuiltInGames, loadGame } from "../../net/host/load_game.ts";
import { printLog } from "../../net/host/log.ts";
import { SERVER_FLAGS } from "./flags.ts";
import { startServer } from "../../host.ts";

const SPEC = {
  name: "deno run server",
  summary: "Runs matches over UDP, WebSocket and WebTransport, and serves the game's page.",
  flags: SERVER_FLAGS,
  environment: true,
  notes: "With TICKWIRE_SECRET set, every player needs an admission that is signed with it.",
};

/** The server command: flags in, a running server out, until SIGINT or SIGTERM. */
export function runServerCommand(builtInGames: BuiltInGames, args = Deno.args): Promise<never> {
  return runCommand(SPEC, async ({ setting, allowOrigin, secretFile, cert, key, ...flags }) => {
    const signalled = new Promise(onStopSignal);
    // The task cannot know whether a directory will be named, so it grants writing beforehand.
    if (flags.data === undefined) Deno.permissions.revokeSync({ name: "write" });
    const { game, module } = await loadGame(flags.game, builtInGames);
    const server = await startServer({
      ...flags,
      game: new URL(module),
      settings: typedSettings(game.schema.settings ?? {}, setting),
      allowOrigins: allowOrigin,
      secret: await readSecret(secretFile),
      tls: await readTls(cert, key),
      log: printLog(flags.log),
    });
    signalled.then(server.stop);
    await server.stopped;
  }, args);
}

/** Each value as the type that the game declares. One that is not is left for the game to refuse. */
function typedSettings(specs: SettingSpecs, pairs: string[][]): Settings {
  return Object.fromEntries(pairs.map(([name, text]) => {
    const isText = Object.hasOwn(specs, name) && "oneOf" in specs[name];
    return [name, !isText && /^(-?(0|[1-9]\d*)|true|false)$/.test(text) ? JSON.parse(text) : text];
  }));
}

/** There is no flag for the secret itself, since other users can read a process's arguments. */
async function readSecret(file: string | undefined): Promise<string | undefined> {
  if (file === undefined) return Deno.env.get("TICKWIRE_SECRET");
  const secret = (await read("--secret-file", file)).trim();
  // Otherwise the server would start with a secret that no backend has, and refuse everyone.
  if (!/[\p{Cc}\ufffd]|^TICKWIRE_SECRET=/u.test(secret)) return secret;
  throw new UsageError(
    `--secret-file ${JSON.stringify(file)} must hold only the secret, as one line of UTF-8.`,
  );
}

async function readTls(cert: string | undefined, key: string | undefined) {
  if (cert === undefined && key === undefined) return undefined;
  if (cert === undefined || key === undefined) {
    throw new UsageError("--cert and --key go together. Give both.");
  }
  return { cert: await read("--cert", cert), key: await read("--key", key) };
}

async function read(flag: string, file: string): Promise<string> {
  try {
    return await Deno.readTextFile(file);
  } catch (error) {
    const cause = error instanceof Deno.errors.NotFound ? "there is no such file" : oneLine(error);
    throw new UsageError(`Cannot read ${flag} ${JSON.stringify(file)}: ${cause}. Check the path.`);
  }
}
