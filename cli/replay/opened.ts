// A replay file, and the code that plays it.
import { dirname, join } from "node:path";
import { builtInGames } from "../../games/built_in.ts";
import { ReplayError } from "../../net/record/error.ts";
import { examine } from "../../net/record/examiner.ts";
import type { ExaminedStint } from "../../net/record/first_difference.ts";
import { Recording } from "../../net/record/recording.ts";
import { openStint, stintsOf, wholeMatch } from "../../net/record/stints.ts";
import { readReplay } from "../../ui/host/play_replay.ts";
import { readBuild, replayerFromSource, sampleReplayer } from "../../ui/host/recorded_code.ts";
import { Sandbox } from "./sandbox.ts";

/** A build may take as long as the match did, since a server kept up with it, and this much more. */
const SPARE_SECONDS = 30;
/** A timer cannot wait much longer. */
export const MAX_TIMEOUT_SECONDS = 1_000_000;
/** Each is a process. */
const MAX_STINTS = 32;

/** A replay file that has been read. */
export interface Opened {
  readonly path: string;
  readonly file: Uint8Array;
  readonly recording: Recording;
}

/** Where the code comes from. */
export interface CodeFlags {
  readonly game?: string;
  readonly builds?: string;
  readonly timeout?: number;
}

/** Rejects with a `ReplayError`. */
export async function open(path: string): Promise<Opened> {
  const file = await readReplay(path);
  return { path, file, recording: new Recording(file) };
}

/** The folder in which a replay's builds should be. */
export function buildsFolder({ path }: Opened, { builds }: CodeFlags): string {
  return builds ?? join(dirname(path), "builds");
}

/**
 * Each part of the match, with what examines it; none if no code is named or known. Processes are
 * left to `cleanup`. Rejects with a `ReplayError` if a build cannot be used.
 */
export async function examined(
  opened: Opened,
  flags: CodeFlags,
  cleanup: AsyncDisposableStack,
): Promise<ExaminedStint[]> {
  const { recording, file } = opened, { game } = flags;
  if (game !== undefined || recording.builds.length === 0) {
    if (game !== undefined) forgoProcesses();
    const replayer = game === undefined
      ? await sampleReplayer(recording, builtInGames)
      : await replayerFromSource(recording, game, builtInGames);
    return replayer ? [{ ...wholeMatch(recording, file), examiner: examine(replayer, file) }] : [];
  }
  const stints = stintsOf(recording, file), examinedStints: ExaminedStint[] = [];
  if (stints.length > MAX_STINTS) {
    throw new ReplayError(`Its build changed more than ${MAX_STINTS} times. Give --game PATH.`);
  }
  const seconds = SPARE_SECONDS + Math.ceil(recording.lastTick / recording.match.tickRate);
  for (const stint of stints) {
    const examiner = await openStint(stint, async (build) => {
      const script = await readBuild(buildsFolder(opened, flags), build!);
      const sandbox = cleanup.use(
        new Sandbox(flags.timeout ?? Math.min(seconds, MAX_TIMEOUT_SECONDS)),
      );
      await sandbox.open(`${build}.js`, script, stint.file);
      return sandbox;
    }, (sandbox) => sandbox.verify(stint.fromTick));
    examinedStints.push({ ...stint, examiner });
  }
  return examinedStints;
}

/** The task may run programs only to start a sandbox. A game's source must not inherit that. */
export function forgoProcesses(): void {
  Deno.permissions.revokeSync({ name: "run" });
}
