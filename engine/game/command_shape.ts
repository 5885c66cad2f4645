// The declaration of a typed command as plain data, which a replay can store and a codec can follow.
import { HANDLE_BITS } from "../state/handles.ts";
import { type Field, type Fields, isField } from "../state/row.ts";

/** What a command's field can hold. */
export type CommandShape =
  | { readonly kind: "int" | "fixed" | "number" | "bool" | "handle" }
  | { readonly kind: "range"; readonly min: number; readonly max: number }
  | { readonly kind: "oneOf"; readonly choices: readonly string[] }
  | { readonly kind: "text"; readonly maxBytes: number }
  | { readonly kind: "array"; readonly length: number; readonly item: CommandShape }
  | { readonly kind: "list"; readonly capacity: number; readonly item: CommandShape }
  | { readonly kind: "record"; readonly fields: Readonly<Record<string, CommandShape>> };

const FIXED: CommandShape = { kind: "fixed" };
/** A varint of 32 bits, at most. */
const VARINT_BITS = 40;
/** What a run of handles takes beside the handles: the least of each half, and two widths. */
export const WIDTH_BITS = 5, HANDLE_RUN_BITS = HANDLE_BITS + 2 * WIDTH_BITS;

/** The shape of a record of `fields`. `name` is for errors. */
export function recordShape(fields: Fields, name: string): CommandShape {
  if (isField(fields)) {
    throw new TypeError(`${name} takes its fields by name, as in { to: field.vector }.`);
  }
  const shapes = Object.entries(fields).map(([key, it]) => [key, shapeOf(it, `${name}.${key}`)]);
  return { kind: "record", fields: Object.fromEntries(shapes) };
}

function shapeOf(field: Field, name: string): CommandShape {
  const type = field?.type;
  if (!type) throw new TypeError(`${name} has no type. Give it one, such as field.range(0, 9).`);
  switch (type.kind) {
    case "vector":
      return { kind: "record", fields: { x: FIXED, y: FIXED } };
    case "record":
      return recordShape(type.fields, name);
    case "array":
    case "list":
      return { ...type, item: shapeOf(type.item, `${name}[]`) };
    case "grid":
      throw new TypeError(`${name} is a grid, which a command cannot hold. Use field.array.`);
    default:
      return type as CommandShape;
  }
}

/** The bits that it takes to write any whole number from 0 to `max`. */
export function bitsFor(max: number): number {
  return 32 - Math.clz32(max);
}

/**
 * The most bits that a value of `shape` takes on the wire, and at least one, so that it also bounds
 * how many values there are. NaN if that is no shape, as in a damaged replay.
 */
export function maxBits(shape: CommandShape): number {
  switch (shape.kind) {
    case "bool":
      return 1;
    case "handle":
      return HANDLE_BITS;
    case "fixed":
      return 32;
    case "int":
      return VARINT_BITS;
    case "number":
      return 64;
    case "range":
      return bitsOfCount(shape.max - shape.min);
    case "oneOf":
      return Array.isArray(shape.choices) ? bitsOfCount(shape.choices.length - 1) : NaN;
    case "text":
      // Up to a whole byte, and a length.
      return 7 + 16 + 8 * count(shape.maxBytes);
    case "array":
      return itemsBits(shape.item, shape.length);
    case "list":
      return bitsOfCount(shape.capacity) + itemsBits(shape.item, shape.capacity);
    case "record":
      return Math.max(Object.values(shape.fields).reduce((sum, it) => sum + maxBits(it), 0), 1);
    default:
      return NaN;
  }
}

function itemsBits(item: CommandShape, length: number): number {
  return (item.kind === "handle" ? HANDLE_RUN_BITS : 1) + count(length) * maxBits(item);
}

function bitsOfCount(max: number): number {
  return Number.isNaN(count(max)) ? NaN : Math.max(bitsFor(max), 1);
}

function count(value: number): number {
  return value >>> 0 === value ? value : NaN;
}
