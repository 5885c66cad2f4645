import { CommandFormat } from "./command_format.ts";
import type { InputField } from "./input.ts";
import type { LagInput } from "./input_lag.ts";

/** The most bytes that one tick's inputs may take. The rest of a frame is for a command or a join. */
export const MAX_INPUT_BYTES = 224;
const MAX_FIELDS = 32;

/** A button's word is its level in the lowest bit, and then a count of presses in three. */
const LEVEL = 0b0001;
const PRESSES = 0b1110;
const ONE_PRESS = 0b0010;

/** The count of presses in a button's word. */
export function pressesOf(word: number): number {
  return word >> 1;
}

/** The words that an input field can have. */
export type WordRange = Pick<InputField, "kind" | "min" | "max">;

/**
 * A match's inputs as the words that travel, which is all that a frame or a datagram knows of them.
 * One player's input is `size` words at some place in an array.
 *
 * Between client and server a button's presses are a wrapping count of all so far. In a frame they
 * are those of that tick.
 */
export class InputFormat {
  readonly seats: number;
  readonly size: number;
  readonly fields: readonly WordRange[];
  /** Bits on the wire for each field. */
  readonly bits: readonly number[];
  /** What else a player can send. */
  readonly commands: CommandFormat;
  /** In a game with lag compensation, what its last fields are for. */
  readonly lag?: LagInput;

  /** Throws unless one tick's inputs of all `seats` fit a datagram. */
  constructor(
    fields: readonly WordRange[],
    seats: number,
    commands: CommandFormat = new CommandFormat(),
  ) {
    this.commands = commands;
    this.seats = seats;
    this.fields = fields;
    this.size = fields.length;
    if (this.size < 1 || this.size > MAX_FIELDS) {
      throw new RangeError(`A game has 1 to ${MAX_FIELDS} input fields, not ${this.size}.`);
    }
    this.bits = fields.map((field) => 32 - Math.clz32(field.max - field.min));

    const valueBits = this.bits.reduce((sum, bits) => sum + bits);
    const bytes = Math.ceil(seats * (valueBits + this.size + 2) / 8);
    if (bytes > MAX_INPUT_BYTES) {
      throw new RangeError(
        `One tick's inputs do not fit a datagram: ${seats} players × (${valueBits} bits of ` +
          `values + ${this.size + 2} flags) = ${bytes} bytes, and ${MAX_INPUT_BYTES} fit. ` +
          `Use fewer players, fields or bits.`,
      );
    }
  }

  /** Sets one field's word. A button that goes down counts one more press. */
  set(field: number, word: number, words: Int32Array, at: number): void {
    const old = words[at + field];
    if (this.fields[field].kind !== "button") words[at + field] = word;
    else words[at + field] = ((old & PRESSES) + (word & ~old) * ONE_PRESS & PRESSES) | word;
  }

  /** Makes it a repeat of itself: levels stay, presses do not. */
  hold(words: Int32Array, at: number): void {
    for (let i = 0; i < this.size; i++) {
      if (this.fields[i].kind === "button") words[at + i] &= LEVEL;
    }
  }

  /** Makes it neutral. An angle stays, or a silent player would spin round. */
  release(words: Int32Array, at: number): void {
    for (let i = 0; i < this.size; i++) if (this.fields[i].kind !== "angle") words[at + i] = 0;
  }

  /** Writes a sampled input as a frame holds it: with the presses made since the input `before`. */
  resolve(sampled: Int32Array, before: Int32Array, words: Int32Array, at: number): void {
    for (let i = 0; i < this.size; i++) {
      const word = sampled[i], isButton = this.fields[i].kind === "button";
      words[at + i] = isButton ? word - (before[i] & PRESSES) & (PRESSES | LEVEL) : word;
    }
  }

  /** Whether every word is one that its field can have. */
  inRange(words: Int32Array): boolean {
    return this.fields.every((field, i) => words[i] >= field.min && words[i] <= field.max);
  }
}
