import type { Game } from "../../engine/game/contract.ts";
import type { Settings, SettingSpecs } from "../../engine/game/settings.ts";
import { printLog } from "../../net/host/log.ts";
import type { ServerOptions } from "../../net/host/server/options.ts";
import { readTextFile } from "../../net/host/text_file.ts";
import { type FlagValues, UsageError } from "../command/mod.ts";
import type { SERVER_FLAGS } from "./flags.ts";

/** Reads the files that a server's flags name, and gives its options for any game. */
export async function readServerOptions(
  { setting, allowOrigin, secretFile, cert, key, ...flags }: FlagValues<typeof SERVER_FLAGS>,
  { writesMaps = false } = {},
): Promise<(game: Game) => ServerOptions> {
  // The task cannot know whether a directory will be named, so it grants writing beforehand.
  if (flags.data === undefined && !writesMaps) Deno.permissions.revokeSync({ name: "write" });
  // Likewise FFI, which would let the game's code out of every other permission.
  if (flags.udp !== "batch") Deno.permissions.revokeSync({ name: "ffi" });
  const secret = await readSecret(secretFile), tlsFiles = pairOf(cert, key);
  const log = printLog(flags.log);
  return (game) => {
    const settings = typedSettings(game.schema.settings ?? {}, setting);
    return { ...flags, game, settings, allowOrigins: allowOrigin, secret, tlsFiles, log };
  };
}

/** Each value as the type that the game declares. One that is not is left for the game to refuse. */
function typedSettings(specs: SettingSpecs, pairs: string[][]): Settings {
  return Object.fromEntries(pairs.map(([name, text]) => {
    const isText = Object.hasOwn(specs, name) && "oneOf" in specs[name];
    return [name, !isText && /^(-?(0|[1-9]\d*)|true|false)$/.test(text) ? JSON.parse(text) : text];
  }));
}

/**
 * There is no flag for the secret itself, since other users can read a process's arguments. Unlike
 * other variables it is taken as it is: the server knows its other spellings.
 */
async function readSecret(file: string | undefined): Promise<string | undefined> {
  if (file === undefined) return Deno.env.get("TICKWIRE_SECRET");
  const secret = (await readTextFile("--secret-file", file)).trim();
  // Otherwise the server would start with a secret that no backend has, and refuse everyone.
  if (!/[\p{Cc}\ufffd]|^TICKWIRE_SECRET=/u.test(secret)) return secret;
  throw new UsageError(
    `--secret-file ${JSON.stringify(file)} must hold only the secret, as one line of UTF-8.`,
  );
}

function pairOf(cert: string | undefined, key: string | undefined) {
  if (cert === undefined && key === undefined) return undefined;
  if (cert === undefined || key === undefined) {
    throw new UsageError("--cert and --key go together. Give both.");
  }
  return { cert, key };
}
