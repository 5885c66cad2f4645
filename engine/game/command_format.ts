import { ONE } from "../math/fixed.ts";
import { type Numbers, toFixed } from "../math/numbers.ts";
import { checkMembers, complain, suggest } from "../members.ts";
import { misfit } from "../state/codec.ts";
import { HANDLE_BITS } from "../state/handles.ts";
import { asStored, encodeText } from "../state/text.ts";
import { bitsFor, type CommandShape, maxBits, recordShape } from "./command_shape.ts";
import type { CommandBody, CommandSpecs } from "./commands.ts";

/** Bytes in a command, at most: of UTF-8, or of a typed command's fields. */
export const MAX_COMMAND_BYTES = 256;
/** Commands that one player may have sent and not yet seen in a frame. */
export const MAX_PENDING_COMMANDS = 64;

const INT = { min: -(2 ** 31), max: 2 ** 31 - 1 };

/** A game's typed commands, as plain data. It joins the checksum, and a replay stores it. */
export interface DeclaredCommands {
  readonly numbers: Numbers;
  /** In the order of their codes on the wire. */
  readonly types: readonly { readonly name: string; readonly shape: CommandShape }[];
}

/** The commands that a match can have: text, and the typed ones that its game declares. */
export class CommandFormat {
  /** `undefined` where there is only text. */
  readonly declared: DeclaredCommands | undefined;
  readonly numbers: Numbers;
  readonly names: readonly string[];
  readonly shapes: readonly CommandShape[];
  /** Bits on the wire for the choice of a name. */
  readonly nameBits: number;

  /** Throws unless each typed command fits a frame at its largest. */
  constructor({ numbers, types }: DeclaredCommands = { numbers: "fixed", types: [] }) {
    this.declared = types.length > 0 ? { numbers, types } : undefined;
    this.numbers = numbers;
    this.names = types.map(({ name }) => name);
    this.shapes = types.map(({ shape }) => shape);
    this.nameBits = bitsFor(Math.max(types.length - 1, 0));
    for (const { name, shape } of types) {
      const bytes = Math.ceil((this.nameBits + maxBits(shape)) / 8);
      if (bytes <= MAX_COMMAND_BYTES) continue;
      throw new RangeError(
        `commands.${name} can take ${bytes} bytes, and ${MAX_COMMAND_BYTES} fit. Shorten a list ` +
          `and send several, or use field.range, which takes only the bits that it needs.`,
      );
    }
  }

  /** The format of what a game declares. */
  static of(specs: CommandSpecs, numbers: Numbers): CommandFormat {
    const types = Object.entries(specs)
      .map(([name, fields]) => ({ name, shape: recordShape(fields, `commands.${name}`) }));
    return new CommandFormat({ numbers, types });
  }

  /** What `sendCommand` was called with, as `step` will see it. Throws if that cannot be sent. */
  check(textOrType: string, data?: unknown): CommandBody {
    // Release 1 ignored a second argument, and a callback is handed one: an index, or an event.
    const mayBeOld = this.numbers === "fixed" && this.names.length === 0;
    if (typeof data === "object" && !mayBeOld) return this.checkTyped(textOrType, data);
    if (typeof textOrType !== "string") {
      throw new TypeError("sendCommand takes text, or the name of a command and then its fields.");
    }
    // Only warnings, since a player may type the name of a command into a chat.
    if (this.names.includes(textOrType)) {
      const call = `sendCommand(${JSON.stringify(textOrType)}`;
      complain(`${call}) sends text. For the typed command, write ${call}, { ... }).`, false);
    } else if (data?.constructor === Object) {
      complain("sendCommand was given fields, but the game declares no commands.", false);
    }
    const bytes = encodeText(textOrType).length;
    if (bytes <= MAX_COMMAND_BYTES) return { text: textOrType };
    throw new RangeError(
      `A command has at most ${MAX_COMMAND_BYTES} bytes, and this has ${bytes}.`,
    );
  }

  /** A typed command with a frozen copy of `data`, rounded as its fields round. */
  checkTyped(type: string, data: unknown): CommandBody {
    const shape = this.shapes[this.names.indexOf(type)];
    if (!shape) {
      const remedy = suggest(String(type), this.names);
      throw new TypeError(`The game has no command ${JSON.stringify(type)}. ${remedy}`);
    }
    // Deeper down, others are ignored as the state ignores them: an entity will do for a vector.
    if (shape.kind === "record" && typeof data === "object" && data !== null) {
      checkMembers(data, { of: `the command ${type}`, names: Object.keys(shape.fields) }, true);
    }
    return { text: "", type, data: this.#copy(data, shape, type) };
  }

  #copy(value: unknown, shape: CommandShape, name: string): unknown {
    switch (shape.kind) {
      case "int":
        return this.#whole(value, INT, name);
      case "range":
        return this.#whole(value, shape, name);
      case "fixed":
        if (this.numbers === "fixed") return ensure(value, isWord(value), name, "a Fixed");
        return toFixed(ensure(value, typeof value === "number", name, "a number"), name) / ONE;
      case "number":
        return ensure(value, Number.isFinite(value), name, "a finite number");
      case "handle":
        return ensure(value, isWord(value) && value >>> HANDLE_BITS === 0, name, "a handle");
      case "bool":
        return ensure(value, typeof value === "boolean", name, "true or false");
      case "oneOf": {
        const { choices } = shape;
        return ensure(value, choices.includes(value as string), name, choices.join(" or "));
      }
      case "text":
        return asStored(ensure(value, typeof value === "string", name, "text"), shape.maxBytes);
      case "array":
        return this.#items(value, shape.item, name, { min: shape.length, max: shape.length });
      case "list":
        return this.#items(value, shape.item, name, { min: 0, max: shape.capacity });
      case "record":
        return this.#record(value, shape.fields, name);
    }
  }

  #whole(value: unknown, { min, max }: Bounds, name: string): number {
    const rounds = this.numbers === "plain" && typeof value === "number";
    const whole = rounds ? Math.round(value) : value;
    if (isWord(whole) && whole >= min && whole <= max) return whole + 0;
    throw outOfRange(name, `a whole number from ${min} to ${max}`, value);
  }

  #items(value: unknown, item: CommandShape, name: string, { min, max }: Bounds): unknown {
    const isList = typeof value === "object" && value !== null && Symbol.iterator in value;
    const items = Array.from(ensure<Iterable<unknown>>(value, isList, name, "an array"));
    if (items.length < min || items.length > max) {
      throw outOfRange(name, `${min < max ? "up to " : ""}${max} items`, items.length);
    }
    return Object.freeze(items.map((it, i) => this.#copy(it, item, `${name}[${i}]`)));
  }

  #record(value: unknown, fields: Readonly<Record<string, CommandShape>>, name: string): unknown {
    const names = Object.keys(fields), isObject = typeof value === "object" && value !== null;
    const members = ensure<Record<string, unknown>>(
      value,
      isObject,
      name,
      `{ ${names.join(", ")} }`,
    );
    const copies = names.map((
      key,
    ) => [key, this.#copy(members[key], fields[key], `${name}.${key}`)]);
    return Object.freeze(Object.fromEntries(copies));
  }
}

interface Bounds {
  readonly min: number;
  readonly max: number;
}

function isWord(value: unknown): value is number {
  return typeof value === "number" && (value | 0) === value;
}

function outOfRange(name: string, holds: string, value: unknown): RangeError {
  return new RangeError(name + misfit(holds, value));
}

/** `value` if it `isRight`, with -0 as 0, which is all that the wire can say. */
function ensure<V>(value: unknown, isRight: boolean, name: string, holds: string): V {
  if (!isRight) throw outOfRange(name, holds, value);
  return (value === 0 ? 0 : value) as V;
}
