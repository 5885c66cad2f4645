import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { reasonOf } from "../../net/host/errors.ts";
import { importText } from "../../net/host/import_text.ts";
import { ReplayError } from "../../net/record/error.ts";
import { withOwnErrors } from "../../net/record/examiner.ts";
import { Recording } from "../../net/record/recording.ts";
import type { Playback } from "../../net/record/replay.ts";
import type { Replayer } from "../../net/record/replayer.ts";
import { openStint, type Stint, stintAt, stintsOf, wholeMatch } from "../../net/record/stints.ts";
import type { BuildModule } from "./build_file.ts";
import type { PlayReplayOptions } from "./play_replay_options.ts";
import { readBuild, replayerFromSource, sampleReplayer } from "./recorded_code.ts";

/** What `playReplay` of `host.ts` does. */
export async function playReplay(
  replay: Uint8Array | string | URL,
  { game, builds }: PlayReplayOptions,
): Promise<Playback> {
  const file = replay instanceof Uint8Array ? replay : await readReplay(replay);
  const recording = new Recording(file);
  const beside = replay instanceof Uint8Array ? undefined : join(dirname(pathOf(replay)), "builds");
  const folder = builds === undefined ? beside : pathOf(builds);

  async function replayerOf(build: string | undefined): Promise<Replayer> {
    if (game !== undefined) return await replayerFromSource(recording, `${game}`);
    if (build === undefined) {
      const sample = await sampleReplayer(recording);
      if (sample) return sample;
      throw new ReplayError("The replay names no build. Give `game`: the source that made it.");
    }
    if (folder === undefined) {
      throw new ReplayError(
        `The replay needs its build. Give \`builds\`: the folder of ${build}.js.`,
      );
    }
    return (await importText<BuildModule>(await readBuild(folder, build), `${build}.js`)).replayer;
  }

  const stints = game === undefined ? stintsOf(recording, file) : [wholeMatch(recording, file)];
  return joined(
    await Promise.all(stints.map(async (stint) => {
      const replayer = await openStint(stint, replayerOf, (guess) => {
        withOwnErrors(() => guess.verify(stint.file, stint.fromTick));
      });
      return { ...stint, playback: withOwnErrors(() => replayer.play(stint.file)) };
    })),
  );
}

/** The file at `path`. Rejects with a `ReplayError`. */
export function readReplay(path: string | URL): Promise<Uint8Array> {
  return Deno.readFile(path).catch((error) => {
    throw new ReplayError(`The file cannot be read: ${reasonOf(error)}.`);
  });
}

/** One playback, in which each build plays the ticks that it ran. */
function joined(stints: readonly (Stint & { playback: Playback })[]): Playback {
  let { playback } = stints[0];
  return {
    get world() {
      return playback.world;
    },
    get previous() {
      return playback.previous;
    },
    step: () =>
      withOwnErrors(() => {
        const { tick } = playback.world, next = stintAt(stints, tick + 1).playback;
        if (next !== playback) (playback = next).seek(tick);
        return playback.step();
      }),
    seek: (tick) =>
      withOwnErrors(() => (playback = stintAt(stints, tick || 0).playback).seek(tick)),
    events: () => playback.events(),
  };
}

function pathOf(place: string | URL): string {
  return place instanceof URL ? fileURLToPath(place) : place;
}
