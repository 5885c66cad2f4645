// A typed command on the wire: the choice of its name, then its fields in order, each in the bits
// that its declaration needs. `maxBits` bounds what this writes.
import type { CommandFormat } from "../../engine/game/command_format.ts";
import { bitsFor, type CommandShape, WIDTH_BITS } from "../../engine/game/command_shape.ts";
import type { CommandBody } from "../../engine/game/commands.ts";
import { ONE } from "../../engine/math/fixed.ts";
import { HANDLE_BITS } from "../../engine/state/handles.ts";
import { SLOT_BITS } from "../../engine/state/table.ts";
import { MalformedError, type Reader, type Writer } from "./bits.ts";

/**
 * A row's handle is a slot and a generation. Those of one selection lie close together in each, so a
 * run of handles gives each half as its least value, and then every handle's distance from that.
 */
const HALVES = [{ shift: 0, bits: SLOT_BITS }, { shift: SLOT_BITS, bits: HANDLE_BITS - SLOT_BITS }];

const double = new DataView(new ArrayBuffer(8));

/** Appends a typed command that `format` has checked. */
export function writeTypedCommand(
  writer: Writer,
  { type, data }: CommandBody,
  format: CommandFormat,
): void {
  const index = format.names.indexOf(type!);
  writer.uint(index, format.nameBits);
  write(writer, data, format.shapes[index], stepsOf(format));
}

/** Throws a {@linkcode MalformedError} unless what follows is a command that a game could send. */
export function readTypedCommand(reader: Reader, format: CommandFormat): CommandBody {
  const type = reader.choice(format.names, format.nameBits);
  const data = read(reader, format.shapes[format.names.indexOf(type)], stepsOf(format));
  try {
    return format.checkTyped(type, data);
  } catch (error) {
    throw new MalformedError((error as Error).message);
  }
}

/** Steps of Q16.16 in what a game calls 1. */
function stepsOf({ numbers }: CommandFormat): number {
  return numbers === "plain" ? ONE : 1;
}

function write(writer: Writer, value: unknown, shape: CommandShape, steps: number): void {
  const number = value as number, items = value as readonly unknown[];
  switch (shape.kind) {
    case "bool":
      return void writer.flag(value as boolean);
    case "handle":
      return writer.uint(number, HANDLE_BITS);
    case "fixed":
      return writer.bits(number * steps, 32);
    case "int":
      return writer.zigzag(number);
    case "number":
      double.setFloat64(0, number, true);
      writer.bits(double.getInt32(0, true), 32);
      return writer.bits(double.getInt32(4, true), 32);
    case "range":
      return writer.uint(number - shape.min, bitsFor(shape.max - shape.min));
    case "oneOf":
      return writer.choice(value, shape.choices, bitsFor(shape.choices.length - 1));
    case "text":
      return writer.text(value as string, shape.maxBytes);
    case "list":
    case "array":
      if (shape.kind === "list") writer.uint(items.length, bitsFor(shape.capacity));
      if (shape.item.kind === "handle") return writeHandles(writer, items as number[]);
      return items.forEach((item) => write(writer, item, shape.item, steps));
    case "record":
      for (const [key, field] of Object.entries(shape.fields)) {
        write(writer, (value as Record<string, unknown>)[key], field, steps);
      }
  }
}

function read(reader: Reader, shape: CommandShape, steps: number): unknown {
  switch (shape.kind) {
    case "bool":
      return reader.flag();
    case "handle":
      return reader.bits(HANDLE_BITS);
    case "fixed":
      return (reader.bits(32) | 0) / steps;
    case "int":
      return reader.zigzag();
    case "number":
      double.setInt32(0, reader.bits(32), true);
      double.setInt32(4, reader.bits(32), true);
      return double.getFloat64(0, true);
    case "range":
      return shape.min + reader.bits(bitsFor(shape.max - shape.min));
    case "oneOf":
      return reader.choice(shape.choices, bitsFor(shape.choices.length - 1));
    case "text":
      return reader.text(shape.maxBytes);
    case "list":
    case "array": {
      const length = shape.kind === "list" ? reader.bits(bitsFor(shape.capacity)) : shape.length;
      if (shape.item.kind === "handle") return readHandles(reader, length);
      return Array.from({ length }, () => read(reader, shape.item, steps));
    }
    case "record":
      return Object.fromEntries(
        Object.entries(shape.fields).map(([key, field]) => [key, read(reader, field, steps)]),
      );
  }
}

function writeHandles(writer: Writer, handles: readonly number[]): void {
  if (handles.length === 0) return;
  for (const { shift, bits } of HALVES) {
    const halves = handles.map((handle) => handle >> shift & (1 << bits) - 1);
    const least = Math.min(...halves), width = bitsFor(Math.max(...halves) - least);
    writer.uint(least, bits);
    writer.uint(width, WIDTH_BITS);
    for (const half of halves) writer.uint(half - least, width);
  }
}

function readHandles(reader: Reader, length: number): number[] {
  const handles = new Array<number>(length).fill(0);
  if (length === 0) return handles;
  for (const { shift, bits } of HALVES) {
    const least = reader.bits(bits), width = reader.bits(WIDTH_BITS);
    for (let i = 0; i < length; i++) handles[i] += (least + reader.bits(width)) * 2 ** shift;
  }
  return handles;
}
