// What the netcode knows of lag compensation. The code is in `engine/rewind`, which only a game that
// asks for it imports.
import type { InputField } from "./input.ts";

/** The words of one input, of which the hidden ones are the last. */
export interface InputWords {
  readonly size: number;
  readonly fields: readonly Pick<InputField, "kind">[];
}

/**
 * The room's time at which a player's picture stands: 41.25 is a quarter of the way from world 41 to
 * world 42.
 */
export interface PictureTime {
  /** That of what is not predicted, if any of it is not. */
  readonly seenTick: number | undefined;
  /** That of what is, if any is. */
  readonly predictedTick: number | undefined;
}

/** Notes in one player's inputs which picture their hands answered. */
export interface LagStamper {
  /** Set for a bot, which reads a whole tick where a person sees a blend of two. */
  seesWholeTicks: boolean;
  /** Call it before each change of the picture, with the controls as they stand. */
  watch(controls: Int32Array, picture: PictureTime): void;
  /** The input for `tick`: the controls, with their lag. The next call overwrites it. */
  stamp(controls: Int32Array, tick: number, tickMs: number): Int32Array;
}

/**
 * The hidden fields that end each input of a game with lag compensation, and the means to fill them.
 *
 * @ignore
 */
export interface LagInput {
  /** The fields. */
  readonly fields: Readonly<Record<string, InputField>>;
  /** Makes what fills them for one player. */
  createStamper(format: InputWords): LagStamper;
  /**
   * Gives presses that were made in a missed input the aim and the picture of that input. `earlier`
   * gives the inputs, as they were sampled, from this tick's (0) back to the first that was missed.
   */
  backdate(
    format: InputWords,
    frame: { readonly words: Int32Array; readonly at: number; readonly tickMs: number },
    earlier: (ticksAgo: number) => Int32Array | undefined,
  ): void;
}
