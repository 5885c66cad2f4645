// Names the words of a block for a report. The block may be of another copy of the engine, as old
// as release 1, so this goes by plain members alone.
import { ONE } from "../math/fixed.ts";
import type { Region } from "./layout.ts";
import { type Field, type Fields, sizeOf } from "./row.ts";
import { double, originOf } from "./scalars.ts";

/** One number of a block: a word, or the two of a `field.number`. */
export interface Leaf {
  /** Such as `heroes[2].bag[4].count`, or `state.tiles[y][x]`. */
  readonly name: string;
  /** The index in the block after its last word. */
  readonly end: number;
  /** As the game reads it if it is a number that the game declared, and otherwise the word. */
  value(words: Int32Array): number;
}

/** The leaf that has the word at `at` in the block, which is in `region` or is its count. */
export function leafAt(region: Region, at: number): Leaf {
  const { single, stride, contents } = region, offset = at - region.base;
  const word = (name: string): Leaf => ({ name, end: at + 1, value: (words) => words[at] });
  if (offset < 0) return word(`${region.name}.length`);
  const row = single ? region.name : `${region.name}[${Math.floor(offset / stride)}]`;
  const found = contents && inRecord(contents.fields, single ? offset : offset % stride, row);
  if (!found) return word(`${row}.${region.fields[offset % stride]}`);
  const { name, field: { type, suffixes }, rest } = found,
    leaf = word(name + (suffixes[rest] ?? ""));
  if (type?.kind === "number") {
    return { name, end: at - rest + 2, value: (words) => double.read(words, at - rest) };
  }
  if (type?.kind === "range") {
    return { ...leaf, value: (words) => words[at] + originOf(type.min, type.max) };
  }
  const isScaled = contents.numbers === "plain" && /fixed|vector/.test(type?.kind ?? "");
  return isScaled ? { ...leaf, value: (words) => words[at] / ONE } : leaf;
}

/** The innermost field that has a word, and how far into it the word lies. */
interface Found {
  readonly name: string;
  readonly field: Field;
  readonly rest: number;
}

function inRecord(fields: Fields, offset: number, name: string): Found | undefined {
  for (const [key, field] of Object.entries(fields)) {
    if (offset < sizeOf(field)) return inField(field, offset, `${name}.${key}`);
    offset -= sizeOf(field);
  }
}

function inField(field: Field, offset: number, name: string): Found | undefined {
  const { type } = field;
  if (type?.kind === "record") return inRecord(type.fields, offset, name);
  if (!type || !("item" in type)) return { name, field, rest: offset };
  if (type.kind === "list" && offset-- === 0) return { name: `${name}.length`, field, rest: 0 };
  const size = sizeOf(type.item), index = Math.floor(offset / size);
  const label = type.kind === "grid"
    ? `[${Math.floor(index / type.width)}][${index % type.width}]`
    : `[${index}]`;
  return inField(type.item, offset % size, name + label);
}
