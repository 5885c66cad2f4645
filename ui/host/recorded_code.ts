// Finds the code that plays a replay: its build, a game's source, or one of release 1's samples.
import { join } from "node:path";
import { identityMismatch } from "../../engine/game/rules.ts";
import { oneLine, UsageError } from "../../net/host/errors.ts";
import { type BuiltInGames, findGame, loadGame } from "../../net/host/load_game.ts";
import { ReplayError } from "../../net/record/error.ts";
import type { Recording } from "../../net/record/recording.ts";
import { type Replayer, replayerOf } from "../../net/record/replayer.ts";
import { checkBuild } from "./build_file.ts";
import { loadRedirected, loadSample, RELEASE_1_SIMULATION } from "./release_1/replayer.ts";

/** How a game fails to load for no reason but where its Tickwire is. */
const MISLED_IMPORT = /another copy|not found|not a dependency/;

/** The text of the build in `folder`. Rejects with a `ReplayError` if it is missing or altered. */
export async function readBuild(folder: string, hash: string): Promise<string> {
  const path = join(folder, `${hash}.js`);
  const bytes = await Deno.readFile(path).catch((error) => {
    if (error instanceof Deno.errors.NotFound) return undefined;
    throw new ReplayError(`The replay's build ${path} cannot be read: ${oneLine(error)}`);
  });
  await checkBuild(hash, bytes, path);
  return new TextDecoder().decode(bytes);
}

/**
 * The game that `source` names, as `--game` does. Where release 1 may have recorded the match and
 * today's engine does not make that game of it, it is loaded on release 1's.
 */
export async function replayerFromSource(
  { match: { game: recorded } }: Recording,
  source: string,
  builtIn: BuiltInGames = {},
): Promise<Replayer> {
  const mayBeOld = recorded.simulation === RELEASE_1_SIMULATION;
  let loaded;
  try {
    loaded = await loadGame(source, builtIn);
  } catch (error) {
    if (!mayBeOld) throw error;
    const { href } = await findGame(source, builtIn);
    return (await loadRedirected(href).catch((oldError) => {
      if (!MISLED_IMPORT.test(oneLine(error))) throw error;
      throw new UsageError(`Cannot load the game ${JSON.stringify(source)}: ${oneLine(oldError)}`);
    })).replayer;
  }
  const { game, module } = loaded, today = replayerOf(game);
  const mayAgree = mayBeOld && game.name === recorded.name;
  if (!mayAgree || !identityMismatch(game.identity, recorded)) return today;
  const old = Object.hasOwn(builtIn, source)
    ? await loadSample(recorded)
    : await loadRedirected(module).catch(() => undefined);
  return old?.replayer ?? today;
}

/** For a replay that names no build: the sample that made it, if one did. */
export async function sampleReplayer(
  recording: Recording,
  builtIn: BuiltInGames = {},
): Promise<Replayer | undefined> {
  const { game } = recording.match, old = await loadSample(game);
  if (old || !Object.hasOwn(builtIn, game.name)) return old?.replayer;
  return replayerOf((await loadGame(game.name, builtIn)).game);
}
