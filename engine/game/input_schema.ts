import { RowType, type Values } from "../state/row.ts";
import type { InputField } from "./input.ts";

/** A game's input fields, by name. */
export type InputFields = Readonly<Record<string, InputField>>;

/** Values for some of the input fields: a boolean for a button, an ordinary number for the rest. */
export type Controls<I extends InputFields = InputFields> = {
  [K in keyof I]?: Parameters<I[K]["toWord"]>[0];
};

/** The most bytes that one tick's inputs may take. The rest of a frame is for a command or a join. */
export const MAX_INPUT_BYTES = 224;
const MAX_FIELDS = 32;

/**
 * What can be done with one player's input, which is `size` words at some place in an array.
 *
 * A button's word is its level, then three bits. Between client and server those are a wrapping
 * count of all presses; in a frame they are the presses of that tick.
 */
export class InputSchema {
  readonly size: number;
  readonly names: readonly string[];
  readonly fields: readonly InputField[];
  /** Bits on the wire for each field. */
  readonly bits: readonly number[];
  readonly #type: RowType<InputFields>;

  constructor(fields: InputFields, maxPlayers: number) {
    this.names = Object.keys(fields);
    this.fields = Object.values(fields);
    this.size = this.fields.length;
    const untyped = this.names.find((name) => typeof fields[name]?.toWord !== "function");
    if (untyped) throw new TypeError(`input.${untyped} has no type. Give it one: input.button().`);
    if (this.size < 1 || this.size > MAX_FIELDS) {
      throw new RangeError(`A game has 1 to ${MAX_FIELDS} input fields, not ${this.size}.`);
    }
    this.bits = this.fields.map((field) => 32 - Math.clz32(field.max - field.min));
    this.#type = new RowType("input", fields);

    const valueBits = this.bits.reduce((sum, bits) => sum + bits);
    const bytes = Math.ceil(maxPlayers * (valueBits + this.size + 2) / 8);
    if (bytes > MAX_INPUT_BYTES) {
      throw new RangeError(
        `One tick's inputs do not fit a datagram: ${maxPlayers} players × (${valueBits} bits of ` +
          `values + ${this.size + 2} flags) = ${bytes} bytes, and ${MAX_INPUT_BYTES} fit. ` +
          `Use fewer players, fields or bits.`,
      );
    }
  }

  /** The input at `words[at]`, as `step` would see it. */
  view(words: Int32Array, at: number): Values<InputFields> {
    return this.#type.view(words, at);
  }

  /** Sets the named fields. A button that goes down counts one more press. */
  apply(controls: Controls, words: Int32Array, at: number): void {
    for (const name in controls) {
      const i = this.names.indexOf(name);
      if (i < 0) {
        throw new TypeError(`No input is called "${name}": there is ${this.names.join(", ")}.`);
      }
      if (controls[name] === undefined) continue;
      const word = this.fields[i].toWord(controls[name]), old = words[at + i];
      if (this.fields[i].kind !== "button") words[at + i] = word;
      else words[at + i] = ((old & 14) + (word & ~old) * 2 & 14) | word;
    }
  }

  /** Makes it a repeat of itself: levels stay, presses do not. */
  hold(words: Int32Array, at: number): void {
    for (let i = 0; i < this.size; i++) if (this.fields[i].kind === "button") words[at + i] &= 1;
  }

  /** Makes it neutral. An angle stays, or a silent player would spin round. */
  release(words: Int32Array, at: number): void {
    for (let i = 0; i < this.size; i++) if (this.fields[i].kind !== "angle") words[at + i] = 0;
  }

  /** Writes a sampled input as a frame holds it: with the presses made since the input `before`. */
  resolve(sampled: Int32Array, before: Int32Array, words: Int32Array, at: number): void {
    for (let i = 0; i < this.size; i++) {
      const word = sampled[i];
      words[at + i] = this.fields[i].kind === "button" ? word - (before[i] & 14) & 15 : word;
    }
  }

  /** Whether every word is one that its field can have. */
  inRange(words: Int32Array): boolean {
    return this.fields.every((field, i) => words[i] >= field.min && words[i] <= field.max);
  }
}
