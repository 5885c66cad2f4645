// What a build exports. Builds are stored, and every later release loads them, so this can be added
// to and never changed: docs/formats.md describes it, and tests/record/fixtures holds one.
import type { Game } from "../../engine/game/contract.ts";
import * as field from "../../engine/state/field.ts";
import { wordsAt } from "./compare.ts";
import { describeTick, type TickDescription, type TickSource } from "./inspect.ts";
import type { SidedPlayback } from "./playback.ts";
import { Playhead } from "./playhead.ts";
import { Recording } from "./recording.ts";
import { Replay } from "./replay.ts";
import { verify } from "./verify.ts";

/**
 * A game joined to the engine that runs it, which may be of any release. Where a replay is at
 * fault, it throws an error that has the `name` and `tick` of a `ReplayError`.
 */
export interface Replayer {
  /** With `seat`, as that player saw it. A build from before views has nothing to hide. */
  play(file: Uint8Array, seat?: number): SidedPlayback;
  /**
   * Checks all from the last checkpoint that is not after `fromTick`. If the match ended in a fault
   * that repeats, it gives what the game threw.
   */
  verify(file: Uint8Array, fromTick: number): { thrown: unknown } | undefined;
  /** A tick of one of its playbacks, in real units. */
  describe(source: TickSource): TickDescription;
  /** Every word in use on `tick`, by name. A checkpoint's are had even if no play leads there. */
  words(file: Uint8Array, tick: number): Record<string, number> | undefined;
}

/** A game of this copy of the engine. */
export function replayerOf(game: Game): Replayer {
  return {
    play(file, seat) {
      const replay = Replay.open(file);
      return seat === undefined ? replay.play(game) : replay.playAs(game, seat);
    },
    verify: (file, fromTick) => verify(new Recording(file), game, fromTick),
    describe: (source) => describeTick(source, field),
    words: (file, tick) => wordsAt(new Playhead(new Recording(file), game), tick),
  };
}
