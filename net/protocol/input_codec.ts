import type { InputFormat } from "../../engine/game/input_format.ts";
import type { Reader, Writer } from "./bits.ts";

/** What the first input of a message is coded against: a zero for each of a game's 32 fields. */
export const NEUTRAL: Int32Array = new Int32Array(32);

/** Whether the inputs at `at` in two arrays are the same. */
export function sameInput(format: InputFormat, a: Int32Array, b: Int32Array, at: number): boolean {
  for (let i = at; i < at + format.size; i++) if (a[i] !== b[i]) return false;
  return true;
}

/** For each field of the input at `at`: whether it differs from `base`, and if so its word. */
export function writeInputDelta(
  writer: Writer,
  format: InputFormat,
  base: Int32Array,
  words: Int32Array,
  at: number,
): void {
  for (let i = 0; i < format.size; i++) {
    const word = words[at + i];
    if (writer.flag(word !== base[at + i])) {
      writer.uint(word - format.fields[i].min, format.bits[i]);
    }
  }
}

/** Changes the input at `at` from the base to what was written. */
export function readInputDelta(
  reader: Reader,
  format: InputFormat,
  words: Int32Array,
  at: number,
): void {
  for (let i = 0; i < format.size; i++) {
    if (reader.flag()) words[at + i] = reader.bits(format.bits[i]) + format.fields[i].min;
  }
}
