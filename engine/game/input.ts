/**
 * The types of a game's input fields. Each travels as one small integer, its word, in which zero is
 * the neutral value.
 *
 * @module
 */
import { type Fixed, ONE } from "../math/fixed.ts";
import { PI } from "../math/trig.ts";
import { checkMembers } from "../members.ts";
import { type Field, nested } from "../state/row.ts";

/** A button, as `step` sees it. */
export interface Button {
  /** Whether it is held. */
  readonly down: boolean;
  /** How often it went down since the last tick, at most 7. A tap between two ticks counts. */
  readonly presses: number;
}

/** One input field: `T` is what `step` reads, and `Control` is what a player sets. */
export interface InputField<T = unknown, Control = unknown, Plain = unknown>
  extends Field<T, Plain> {
  /** The function of `input` that made it, which decides how it is held and released. */
  readonly kind: "button" | "axis" | "angle" | "integer";
  /**
   * Its least word.
   *
   * @ignore
   */
  readonly min: number;
  /**
   * Its greatest word.
   *
   * @ignore
   */
  readonly max: number;
  /**
   * The word nearest to a control's value.
   *
   * @ignore
   */
  toWord(value: Control): number;
}

/** What `input.axis` and `input.angle` give. */
export interface FractionInput extends InputField<Fixed, number, number> {}

/**
 * A button that loses no tap and doubles none. Neutral is up.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { defineGame, input, OfflineMatch } from "@tickwire/tickwire";
 *
 * const game = defineGame({
 *   name: "example",
 *   version: 1,
 *   maxPlayers: 1,
 *   input: { fire: input.button() },
 *   step() {},
 * });
 * const match = new OfflineMatch(game);
 * const player = match.addPlayer();
 * match.step();
 * player.setInput({ fire: true });
 * player.setInput({ fire: false });
 * match.step();
 * const { down, presses } = match.world.players.at(0)!.input.fire;
 * assertEquals([down, presses], [false, 1]);
 * ```
 */
export function button(): InputField<Button, boolean> {
  const down = derived((word) => (word & 1) === 1);
  const presses = derived((word) => word >> 1);
  // Both members read the one word, which the last of them owns.
  const view = nested({ down: { ...down, suffixes: [] }, presses });
  return { ...view, suffixes: [""], kind: "button", min: 0, max: 15, toWord: (on) => on ? 1 : 0 };
}

/**
 * A stick or a pair of keys, from -1 to 1, in `bits` bits (2 to 16). Neutral is 0.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { defineGame, input, OfflineMatch } from "@tickwire/tickwire";
 *
 * const game = defineGame({
 *   name: "example",
 *   version: 1,
 *   maxPlayers: 1,
 *   numbers: "plain",
 *   input: { steer: input.axis(4) },
 *   step() {},
 * });
 * const match = new OfflineMatch(game);
 * match.addPlayer().setInput({ steer: -1 });
 * match.step(2);
 * assertEquals(match.world.players.at(0)!.input.steer, -1);
 * ```
 */
export function axis(bits = 8): FractionInput {
  const max = 2 ** (checkedBits(bits) - 1) - 1;
  const read = derived((word) => (word * ONE / max | 0) as Fixed, (word) => word / max);
  return { ...read, kind: "axis", min: -max, max, toWord: (v) => nearest(v * max, -max, max) };
}

/**
 * A direction in radians, from -π up to π, in `bits` bits (2 to 16). Neutral keeps the last one.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { defineGame, input, OfflineMatch } from "@tickwire/tickwire";
 *
 * const game = defineGame({
 *   name: "example",
 *   version: 1,
 *   maxPlayers: 1,
 *   numbers: "plain",
 *   input: { aim: input.angle(12) },
 *   step() {},
 * });
 * const match = new OfflineMatch(game);
 * match.addPlayer().setInput({ aim: Math.PI / 2 });
 * match.step(2);
 * assertEquals(match.world.players.at(0)!.input.aim, Math.PI / 2);
 * ```
 */
export function angle(bits = 10): FractionInput {
  const half = 2 ** (checkedBits(bits) - 1);
  const read = derived((word) => (word * PI / half | 0) as Fixed, (word) => word * Math.PI / half);
  const toWord = (radians: number): number =>
    Math.round(radians / Math.PI * half) << 32 - bits >> 32 - bits;
  return { ...read, kind: "angle", min: -half, max: half - 1, toWord };
}

/**
 * A whole number from `min` to `max`, at most 65,535 apart. Neutral is the one nearest to 0.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { defineGame, input, OfflineMatch } from "@tickwire/tickwire";
 *
 * const game = defineGame({
 *   name: "example",
 *   version: 1,
 *   maxPlayers: 1,
 *   input: { weapon: input.integer(1, 5) },
 *   step() {},
 * });
 * const match = new OfflineMatch(game);
 * match.addPlayer().setInput({ weapon: 9 });
 * match.step(2);
 * assertEquals(match.world.players.at(0)!.input.weapon, 5);
 * ```
 */
export function integer(
  min: number,
  max: number,
  options: { neutral?: number } = {},
): InputField<number, number> {
  checkMembers(options, { of: "the options of input.integer", names: ["neutral"] }, false);
  const neutral = options.neutral ?? nearest(0, min, max);
  const whole = [min, max, neutral].every((value) => (value | 0) === value);
  if (!whole || !(min < max && max - min < 65536 && min <= neutral && neutral <= max)) {
    throw new RangeError(
      `An integer input from ${min} to ${max} with neutral ${neutral} cannot be: it takes whole ` +
        `numbers, 1 to 65535 apart, with the neutral one in range.`,
    );
  }
  const toWord = (value: number): number =>
    Number.isNaN(value) ? 0 : nearest(value, min, max) - neutral;
  const read = derived((word) => word + neutral);
  return {
    ...read,
    meaning: neutral,
    kind: "integer",
    min: min - neutral,
    max: max - neutral,
    toWord,
  };
}

/** A field that is worked out from its word, by `toPlain` in a game of plain numbers. */
function derived<T, Plain = T>(
  fromWord: (word: number) => T,
  toPlain: (word: number) => T | Plain = fromWord,
): Field<T, Plain> {
  return {
    suffixes: [""],
    access(offset, _name, numbers) {
      const read = (numbers === "plain" ? toPlain : fromWord) as typeof fromWord;
      return {
        get() {
          return read(this.$words[this.$at + offset]);
        },
      };
    },
  };
}

function nearest(value: number, min: number, max: number): number {
  return Math.min(Math.max(Math.round(value), min), max) | 0;
}

function checkedBits(bits: number): number {
  if (Number.isInteger(bits) && bits >= 2 && bits <= 16) return bits;
  throw new RangeError(`An input field takes 2 to 16 bits, not ${bits}.`);
}
