// A match can be restored under any build of the same identity, though its code be edited. Each
// build then answers only for the ticks that it ran.
import { concatBytes, readRecords } from "./container.ts";
import { ReplayError } from "./error.ts";
import type { Recording } from "./recording.ts";

/** The part of a match that one build ran. */
export interface Stint {
  /** `undefined` if the replay names no build. */
  readonly build: string | undefined;
  /**
   * For ticks that name no build, as when a server was killed before it had made one: the builds
   * before and after them, either of which may be their code. `build` is the first.
   */
  readonly guesses?: readonly string[];
  /** The tick of the world that it started from. */
  readonly fromTick: number;
  readonly lastTick: number;
  /** The replay as it was when this build left it. */
  readonly file: Uint8Array;
}

/** The whole match, as one game would play it. */
export function wholeMatch(recording: Recording, file: Uint8Array): Stint {
  return { build: undefined, fromTick: 0, lastTick: recording.lastTick, file };
}

/** At least one stint, in order. */
export function stintsOf(recording: Recording, file: Uint8Array): Stint[] {
  const { builds, restores, match, lastTick } = recording, stints: Stint[] = [];
  if (builds.length === 0) return [wholeMatch(recording, file)];
  [{ epoch: match.epoch, tick: 0 }, ...restores].forEach(({ epoch, tick: fromTick }, i) => {
    const next = restores[i], named = recording.buildOf(epoch);
    const end = {
      lastTick: next?.tick ?? lastTick,
      file: next ? file.subarray(0, next.offset) : file,
    };
    // An epoch that made no tick needs no code, unless it is all that there is.
    if (end.lastTick === fromTick && (next || stints.length > 0)) return;
    const neighbours = [
      builds.findLast((it) => it.epoch < epoch),
      builds.find((it) => it.epoch > epoch),
    ];
    const guesses = named ? undefined : [...new Set(neighbours.flatMap((it) => it?.hash ?? []))];
    const last = stints.at(-1);
    const goesOn = last &&
      (named ? !last.guesses && last.build === named : `${last.guesses}` === `${guesses}`);
    if (goesOn) stints[stints.length - 1] = { ...last, ...end };
    else stints.push({ build: named ?? guesses![0], guesses, fromTick, ...end });
  });
  return stints;
}

/**
 * What `open` makes of the build that plays a stint. Where that is not known, it is the first guess
 * under which `verify` passes. Rejects with a `ReplayError` if there is none.
 */
export async function openStint<T>(
  stint: Stint,
  open: (build: string | undefined) => Promise<T>,
  verify: (opened: T) => unknown,
): Promise<T> {
  if (!stint.guesses) return await open(stint.build);
  let failure: ReplayError | undefined;
  for (const build of stint.guesses) {
    const opened = await open(build);
    try {
      await verify(opened);
      return opened;
    } catch (error) {
      if (!(error instanceof ReplayError)) throw error;
      failure ??= error;
    }
  }
  throw new ReplayError(
    `Ticks ${stint.fromTick + 1} to ${stint.lastTick} were run by code that has no build. ` +
      `With the nearest one: ${failure!.message}`,
    { tick: failure!.tick },
  );
}

/** The stint in which the world of `tick` was made. */
export function stintAt<S extends Stint>(stints: readonly S[], tick: number): S {
  return stints.find(({ lastTick }) => tick <= lastTick) ?? stints.at(-1)!;
}

/** A replay that its build can play from end to end: what other builds ran before it is a gap. */
export function fileOfStint(recording: Recording, { file, fromTick }: Stint): Uint8Array {
  const checkpoint = recording.checkpointBy(fromTick), [head, ...records] = readRecords(file);
  if (!checkpoint?.tick) return file;
  // The first record that ends after the checkpoint's State starts is the checkpoint.
  const stateAt = checkpoint.state.byteOffset - file.byteOffset;
  const { offset } = records.find(({ end }) => end > stateAt)!;
  return concatBytes([file.subarray(0, head.end), file.subarray(offset)]);
}
