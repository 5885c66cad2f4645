// Release 1's engine behind the interface of a build.
import type { Game } from "../../../engine/game/contract.ts";
import { type GameIdentity, identityMismatch } from "../../../engine/game/rules.ts";
import { importText } from "../../../net/host/import_text.ts";
import { wordsAt } from "../../../net/record/compare.ts";
import { messageOf, ReplayError } from "../../../net/record/error.ts";
import { describeTick } from "../../../net/record/inspect.ts";
import type { Playhead } from "../../../net/record/playhead.ts";
import type { Playback } from "../../../net/record/replay.ts";
import type { Replayer } from "../../../net/record/replayer.ts";
import type { FieldTypes } from "../../../net/record/world_tree.ts";
import { bundle } from "../bundle.ts";
import { loadPinned } from "./pinned.ts";

/** What is used of release 1. Its types are written out, since today's may change. */
interface Modules {
  "mod.ts": { Replay: { open(file: Uint8Array): { play(game: Game): Playback } } };
  "engine/state/field.ts": FieldTypes;
  "engine/game/rules.ts": { rulesOf(game: unknown): Game & { identity: GameIdentity } };
  "net/record/recording.ts": { Recording: new (file: Uint8Array) => unknown };
  "net/record/cursor.ts": { Cursor: new (recording: unknown, game: Game) => Playhead };
  "net/record/verify.ts": {
    verify(recording: unknown, game: Game): ReturnType<Replayer["verify"]>;
  };
}

/** Release 1's simulation version. */
export const RELEASE_1_SIMULATION = 1;

/** A game of release 1, and what plays its replays. */
export interface OldGame {
  readonly identity: GameIdentity;
  readonly replayer: Replayer;
}

/** The sample that has this identity in release 1, if one has. */
export async function loadSample(identity: GameIdentity): Promise<OldGame | undefined> {
  if (identity.simulation !== RELEASE_1_SIMULATION) return undefined;
  const { modules, pages } = await loadPinned();
  if (!Object.hasOwn(pages, identity.name)) return undefined;
  const sample = await bind(modules[`games/${identity.name}/mod.ts`].default);
  return identityMismatch(sample.identity, identity) ? undefined : sample;
}

/** The game whose module is at `url`, on release 1's engine. It runs with this process's rights. */
export async function loadRedirected(url: string): Promise<OldGame> {
  await loadPinned();
  const source = `export { default } from ${JSON.stringify(url)};`;
  const { script, problem } = await bundle(source, { readable: true, release1: "process" });
  try {
    if (problem !== undefined) throw new Error(problem);
    return await bind((await importText<{ default: unknown }>(script, "game.js")).default);
  } catch (cause) {
    const message = `on release 1's engine, ${messageOf(cause)}`;
    throw new ReplayError(message, { cause });
  }
}

async function bind(exported: unknown): Promise<OldGame> {
  const modules = (await loadPinned()).modules as unknown as Modules;
  const game = modules["engine/game/rules.ts"].rulesOf(exported);
  const { Recording } = modules["net/record/recording.ts"];
  const { Cursor } = modules["net/record/cursor.ts"];
  const replayer: Replayer = {
    play: (file) => modules["mod.ts"].Replay.open(file).play(game),
    verify: (file) => modules["net/record/verify.ts"].verify(new Recording(file), game),
    describe: (source) => describeTick(source, modules["engine/state/field.ts"]),
    words: (file, tick) => wordsAt(new Cursor(new Recording(file), game), tick),
  };
  return { identity: game.identity, replayer };
}
