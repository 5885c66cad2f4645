import type { InputSchema } from "../../engine/game/input_schema.ts";
import type { Reader, Writer } from "./bits.ts";

/** Whether the inputs at `at` in two arrays are the same. */
export function sameInput(schema: InputSchema, a: Int32Array, b: Int32Array, at: number): boolean {
  for (let i = at; i < at + schema.size; i++) if (a[i] !== b[i]) return false;
  return true;
}

/** For each field of the input at `at`: whether it differs from `base`, and if so its word. */
export function writeInputDelta(
  writer: Writer,
  schema: InputSchema,
  base: Int32Array,
  words: Int32Array,
  at: number,
): void {
  for (let i = 0; i < schema.size; i++) {
    const word = words[at + i];
    if (writer.flag(word !== base[at + i])) {
      writer.bits(word - schema.fields[i].min, schema.bits[i]);
    }
  }
}

/** Changes the input at `at` from the base to what was written. */
export function readInputDelta(
  reader: Reader,
  schema: InputSchema,
  words: Int32Array,
  at: number,
): void {
  for (let i = 0; i < schema.size; i++) {
    if (reader.flag()) words[at + i] = reader.bits(schema.bits[i]) + schema.fields[i].min;
  }
}
