import { relative } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { Rules } from "../../engine/game/rules.ts";
import { oneLine, UsageError } from "./errors.ts";
import { noteLoad } from "./first_load.ts";

/** A game that ships with Tickwire. */
export interface BuiltInGame {
  /** Imports it by a literal path, which `deno compile` and bundlers can follow. */
  load(): Promise<unknown>;
  /** Where its module and its page are. */
  readonly folder: URL;
}

/** The games that `--game` knows by name. */
export type BuiltInGames = Readonly<Record<string, BuiltInGame>>;

/** A game, and where it came from. */
export interface LoadedGame {
  readonly game: Rules;
  /** The URL of its module. A worker gets the same game by passing it to {@linkcode loadGame}. */
  readonly module: string;
  /** The URL of the folder that holds the module and any page, with a final slash. */
  readonly folder: string;
}

const ENTRY_FILES = ["mod.ts", "mod.js", "game.ts", "game.js", "index.ts", "index.js"];

/** The built-in games are TypeScript in a checkout and JavaScript in a package, as this file is. */
const BUILT_IN_ENTRY = import.meta.url.endsWith(".ts") ? "mod.ts" : "mod.js";

/**
 * Loads what `--game` names: a built-in game, a module whose default export is a game, or a folder
 * with such a module. Throws a `UsageError` that says what is wrong with it.
 */
export async function loadGame(source: string, builtIn: BuiltInGames = {}): Promise<LoadedGame> {
  const module = await findGame(source, builtIn);
  await noteLoad(module.href);
  try {
    const load = Object.hasOwn(builtIn, source) ? builtIn[source].load() : import(module.href);
    return { game: gameOf(await load), module: module.href, folder: new URL(".", module).href };
  } catch (error) {
    throw failure(source, explain(error, module));
  }
}

/** The URL of the module that `--game` names. Throws a `UsageError` if there is none. */
export async function findGame(source: string, builtIn: BuiltInGames = {}): Promise<URL> {
  if (Object.hasOwn(builtIn, source)) return new URL(BUILT_IN_ENTRY, builtIn[source].folder);
  const module = await findModule(source).catch((error) => {
    throw failure(source, oneLine(error));
  });
  if (module) return module;
  const choices = [...Object.keys(builtIn), "the path of a game's module or folder"];
  throw failure(source, `there is no such file. Give --game ${choices.join(", or ")}.`);
}

/** The game that a module exports. Throws, with a phrase that says why, if it has none. */
export function gameOf(exports: unknown): Rules {
  const game = (exports as { default?: unknown }).default;
  if (game instanceof Rules) return game;
  if (typeof game === "object" && game !== null && "identity" in game) {
    throw new Error("it imports another copy of Tickwire. Run the copy that the game imports.");
  }
  throw new Error("its default export is not a game. Write `export default defineGame({ ... })`.");
}

function failure(source: string, why: string): UsageError {
  return new UsageError(`Cannot load the game ${JSON.stringify(source)}: ${why}`);
}

/** What went wrong, and at which line of the game's own files. */
function explain(error: unknown, module: URL): string {
  const cause = oneLine(error), folder = new URL(".", module).href;
  const places = String((error as Error)?.stack).matchAll(/(file:\S+?):(\d+):\d+/g);
  const [, file, line] = [...places].find(([, url]) => url.startsWith(folder)) ?? [];
  const place = file ? `${relative(".", fileURLToPath(file))}:${line}: ` : "";
  const isMissing = /"(@tickwire\/)?tickwire\b[^"]*" not a dependency/.test(cause);
  return place + cause + (isMissing ? ". Install tickwire in the game's project." : "");
}

async function findModule(source: string): Promise<URL | undefined> {
  const url = source.startsWith("file:") ? new URL(source) : pathToFileURL(source);
  const info = await statIfThere(url);
  if (!info?.isDirectory) return info && url;
  for (const name of ENTRY_FILES) {
    const entry = new URL(name, url.href.replace(/\/?$/, "/"));
    if (await statIfThere(entry)) return entry;
  }
  throw new Error(`the folder has none of ${ENTRY_FILES.join(", ")}. Name the module itself.`);
}

async function statIfThere(url: URL): Promise<Deno.FileInfo | undefined> {
  try {
    return await Deno.stat(url);
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) return undefined;
    throw error;
  }
}
