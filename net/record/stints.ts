// A match can be restored under any build of the same identity, though its code be edited. Each
// build then answers only for the ticks that it ran.
import { concatBytes, readRecords } from "./container.ts";
import type { Recording } from "./recording.ts";

/** The part of a match that one build ran. */
export interface Stint {
  /** `undefined` if the replay names no build. */
  readonly build: string | undefined;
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

/** At least one stint, in order. The first build stands in for any unnamed code before it. */
export function stintsOf(recording: Recording, file: Uint8Array): Stint[] {
  const [first, ...later] = recording.builds;
  const stints = [{ ...wholeMatch(recording, file), build: first?.hash }];
  for (const { hash, epoch } of later) {
    const restore = recording.restores.findLast((it) => it.epoch <= epoch);
    let stint = stints.pop()!;
    if (restore && restore.tick > stint.fromTick) {
      stints.push({ ...stint, lastTick: restore.tick, file: file.subarray(0, restore.offset) });
      stint = { ...stint, fromTick: restore.tick };
    }
    stints.push({ ...stint, build: hash });
  }
  return stints;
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
