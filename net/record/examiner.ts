// Questions about a replay's worlds, with answers in plain JSON data, so that the code which gives
// them can be in another process. That process loads this file, so it imports next to nothing.
import type { Frame } from "../../engine/game/frame.ts";
import { messageOf, ReplayError } from "./error.ts";
import { digestOf } from "./field_digest.ts";
import type { TickDescription } from "./inspect.ts";
import type { SidedPlayback } from "./playback.ts";
import type { Replayer } from "./replayer.ts";
import type { Branch } from "./tree.ts";

/** Each method rejects with a `ReplayError` if the replay does not play as far as it asks. */
export interface Examiner {
  /** As a `Replayer`'s. It gives the stack of a fault that repeats. */
  verify(fromTick: number): Promise<string | undefined>;
  /** `frame` is the recorded frame of that tick. With `seat`, it is all as that player saw it. */
  describe(tick: number, frame?: Frame, seat?: number): Promise<TickDescription>;
  words(tick: number): Promise<Record<string, number> | undefined>;
  /** The digest of each world from `tick` to `lastTick`, without the `ignored` fields. */
  digests(tick: number, lastTick: number, ignored: readonly string[]): Promise<number[]>;
}

/** Examines `file` in this process. */
export function examine(replayer: Replayer, file: Uint8Array): Examiner {
  const playbacks = new Map<number | undefined, SidedPlayback>();

  /** The last move is a step, so that there are events and a world before. */
  function reach(tick: number, seat?: number): SidedPlayback {
    const playback = playbacks.get(seat) ?? replayer.play(file, seat);
    playbacks.set(seat, playback);
    playback.seek(tick - 1);
    if (playback.world.tick < tick) playback.step();
    if (playback.world.tick === tick) return playback;
    throw new ReplayError(`Tick ${tick} was not recorded.`, { tick });
  }

  return {
    verify: answering((fromTick) => {
      const repeat = replayer.verify(file, fromTick);
      return repeat && stackOf(repeat.thrown);
    }),
    describe: answering((tick, recorded, seat) => {
      // What is left out comes from another process as `null`.
      const { world, previous, events, seenFrame } = reach(tick, seat ?? undefined);
      const frame = recorded && (seenFrame ?? recorded);
      return replayer.describe({ world, previous, frame, events: events() });
    }),
    words: answering((tick) => replayer.words(file, tick)),
    digests: answering((tick, lastTick, ignored) => {
      const tree = (at: number): Branch => replayer.describe({ world: reach(at).world }).world;
      const skipped = new Set(ignored);
      return Array.from(
        { length: lastTick - tick + 1 },
        (_, i) => digestOf(tree(tick + i), skipped),
      );
    }),
  };
}

/** What a game threw, with where, if it says. */
export function stackOf(thrown: unknown): string {
  return thrown instanceof Error && thrown.stack || messageOf(thrown);
}

/** Runs code of any release. Its `ReplayError` is of another class, and so is thrown again as ours. */
export function withOwnErrors<R>(act: () => R): R {
  try {
    return act();
  } catch (error) {
    const { name, message, tick, cause } = Object(error) as ReplayError;
    throw name === "ReplayError" ? new ReplayError(message, { tick, cause }) : error;
  }
}

function answering<A extends unknown[], R>(answer: (...args: A) => R): (...args: A) => Promise<R> {
  return (...args) => new Promise((resolve) => resolve(withOwnErrors(() => answer(...args))));
}
