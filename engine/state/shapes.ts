// The fields that are made of other fields.
import type { Numbers } from "../math/numbers.ts";
import { checkMembers } from "../members.ts";
import { arrayCodec } from "./array.ts";
import { checkSource, type Codec, viewAccessor } from "./codec.ts";
import type { ArrayField, GridField, RecordField } from "./field_types.ts";
import { gridCodec } from "./grid.ts";
import { type Field, type Fields, type FieldType, RowType, sizeOf } from "./row.ts";
import type { PlaceView } from "./view.ts";

/** The most words in one field: 64 MiB. */
const MAX_WORDS = 1 << 24;

/**
 * Exactly `length` items, which read as an array does. Assigning an array or an item copies it.
 *
 * ```ts
 * import { field, table } from "@tickwire/tickwire";
 *
 * table(8, { cooldowns: field.array(4, field.number) });
 * ```
 */
export function array<F extends Field>(length: number, item: F): ArrayField<F> {
  const type = { kind: "array", length, item } as const;
  const size = counted("An array's length", length) * sizeOfPart("An array's item", item);
  return shape(type, size, (name, numbers) => arrayCodec(type, item.codec!(name, numbers)));
}

/**
 * Up to `capacity` items, which read as an array does. Adding to a full list throws, unless
 * `whenFull` is `drop`: then `push` drops the first item, and `unshift` the last.
 *
 * ```ts
 * import { field, table } from "@tickwire/tickwire";
 *
 * table(8, {
 *   path: field.list(32, field.vector),
 *   lastMoves: field.list(8, field.oneOf("punch", "kick"), { whenFull: "drop" }),
 * });
 * ```
 */
export function list<F extends Field>(
  capacity: number,
  item: F,
  options: { readonly whenFull?: "throw" | "drop" } = {},
): ArrayField<F> {
  checkMembers(options, { of: "a list's options", names: ["whenFull"] }, true);
  const { whenFull = "throw" } = options,
    type = { kind: "list", capacity, item, whenFull } as const;
  if (whenFull !== "throw" && whenFull !== "drop") {
    throw new RangeError(
      `A list's whenFull is "throw" or "drop", not ${JSON.stringify(whenFull)}.`,
    );
  }
  const size = 1 + counted("A list's capacity", capacity) * sizeOfPart("A list's item", item);
  return shape(type, size, (name, numbers) => arrayCodec(type, item.codec!(name, numbers)));
}

/**
 * Members by name, which read as an object's do. Assigning an object copies it.
 *
 * ```ts
 * import { field, table } from "@tickwire/tickwire";
 *
 * const slot = field.record({ item: field.oneOf("none", "potion"), count: field.range(0, 99) });
 * table(8, { hand: slot, bag: field.array(6, slot) });
 * ```
 */
export function record<F extends Fields>(fields: F): RecordField<F> {
  let size = 0;
  for (const [key, member] of Object.entries(fields)) {
    if (key[0] === "$") {
      throw new TypeError(`A record's member cannot start with $, as ${key} does.`);
    }
    size += sizeOfPart(`A record's member ${key}`, member);
  }
  if (size === 0) throw new TypeError("A record needs at least one member.");
  return shape({ kind: "record", fields }, size, (name, numbers) => {
    return recordCodec(new RowType(name, fields, numbers));
  });
}

/**
 * `width` × `height` cells, for a map that changes in play. As a single field of the state, a large
 * one costs a rollback and a hash only the parts that have changed.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { defineGame, field, input, OfflineMatch } from "@tickwire/tickwire";
 *
 * const game = defineGame({
 *   name: "example",
 *   version: 1,
 *   maxPlayers: 1,
 *   input: { act: input.button() },
 *   state: { tiles: field.grid(64, 48, field.oneOf("air", "rock")) },
 *   setup: ({ state }) => state.tiles.fill("rock"),
 *   step: ({ state, tick }) => state.tiles.set(tick % 64, 5, "air"),
 * });
 * const match = new OfflineMatch(game);
 * match.step(2);
 * const { tiles } = match.world.state;
 * assertEquals([tiles.get(2, 5), tiles.get(3, 5), tiles.get(-1, 5)], ["air", "rock", undefined]);
 * ```
 */
export function grid<F extends Field>(width: number, height: number, item: F): GridField<F> {
  const type = { kind: "grid", width, height, item } as const;
  const cells = counted("A grid's width", width) * counted("A grid's height", height);
  const size = cells * sizeOfPart("A grid's item", item);
  return shape(type, size, (name, numbers) => gridCodec(type, item.codec!(name, numbers), name));
}

function shape<F extends Field>(
  type: FieldType,
  size: number,
  codec: (name: string, numbers: Numbers) => Codec,
): F {
  if (size > MAX_WORDS) {
    throw new RangeError(
      `A field has at most ${MAX_WORDS} words, and this ${type.kind} has ${size}.`,
    );
  }
  const access: Field["access"] = (offset, name, numbers, member) =>
    viewAccessor(codec(name, numbers), offset, member);
  const field: Field = { type, size, suffixes: [], meaning: declaration(type), codec, access };
  return field as F;
}

/** A type with its parts spelt out, so that no two that differ have the same JSON. */
function declaration(type: FieldType): object {
  if ("item" in type) return { ...type, item: declaration(type.item.type!) };
  if (type.kind !== "record") return type;
  return { fields: Object.entries(type.fields).map(([key, it]) => [key, declaration(it.type!)]) };
}

function recordCodec(type: RowType): Codec<Record<string, unknown>> {
  let size = 0;
  const members = Object.entries(type.fields).map(([key, field]) => {
    const codec = field.codec!(`${type.name}.${key}`, type.numbers), offset = size;
    size += codec.size;
    return { key, codec, offset };
  });
  const holds = `{ ${Object.keys(type.fields).join(", ")} }`;
  return {
    size,
    read(words, at) {
      const copy: Record<string, unknown> = {};
      for (const { key, codec, offset } of members) copy[key] = codec.read(words, at + offset);
      return copy;
    },
    write(words, at, value) {
      const unfit = checkSource(value, holds);
      if (unfit !== undefined) return unfit;
      for (let i = 0; i < members.length; i++) {
        const { key, codec, offset } = members[i], member = value[key];
        if (member === undefined) return ` holds ${holds}, and was given no ${key}.`;
        const complaint = codec.write(words, at + offset, member);
        if (complaint !== undefined) return `.${key}${complaint}`;
      }
    },
    view: (...place) => Object.preventExtensions(type.view(...place)) as unknown as PlaceView,
  };
}

function counted(what: string, count: number): number {
  if (Number.isInteger(count) && count >= 1) return count;
  throw new RangeError(`${what} is a whole number from 1, not ${count}.`);
}

function sizeOfPart(what: string, part: Field): number {
  if (typeof part?.codec === "function") return sizeOf(part);
  throw new TypeError(`${what} has no type. Give it one, such as field.int or field.record({…}).`);
}
