/**
 * The types of a game's fields. A new row holds zero, `false`, the first choice, no text and empty
 * lists.
 *
 * @module
 */
import type { Numbers, Vec2 } from "../math/numbers.ts";
import { type Codec, scalarAccessor } from "./codec.ts";
import type { Field, FieldType } from "./row.ts";
import * as scalars from "./scalars.ts";
import { vectorAccessor, vectorCodec } from "./vector_view.ts";
import type { FractionField, VectorField } from "./field_types.ts";

export { array, grid, list, record } from "./shapes.ts";

const MAX_TEXT_BYTES = 1024;

/**
 * A 32-bit integer. A write rounds to the nearest, and throws out of range. In a game of `Fixed` a
 * fraction is lost and an overflow wraps, and the sync test reports both.
 *
 * ```ts
 * import { field, table } from "@tickwire/tickwire";
 *
 * table(8, { health: field.int });
 * ```
 */
export const int: Field<number> = scalar(
  { kind: "int" },
  wrappingOr(scalars.whole(scalars.MIN_INT, scalars.MAX_INT)),
);

/**
 * Any finite number, kept exactly, in two words. Writing NaN or an infinity throws.
 *
 * ```ts
 * import { field, table } from "@tickwire/tickwire";
 *
 * table(8, { health: field.number });
 * ```
 */
export const number: Field<number> = {
  ...scalar({ kind: "number" }, () => scalars.double),
  suffixes: [".high", ".low"],
  meaning: "number",
};

/**
 * A whole number from `min` to `max`. A write rounds to the nearest, and throws out of range. It
 * starts as the one that is nearest to 0.
 *
 * ```ts
 * import { field, table } from "@tickwire/tickwire";
 *
 * table(8, { level: field.range(1, 20) });
 * ```
 */
export function range(min: number, max: number): Field<number> {
  if (![min, max].every((end) => (end | 0) === end) || min > max) {
    throw new RangeError(
      `A range runs from one 32-bit integer up to another, not ${min} to ${max}.`,
    );
  }
  const type = { kind: "range", min, max } as const;
  return { ...scalar(type, () => scalars.whole(min, max)), meaning: type };
}

/**
 * A number from -32,768 to 32,767.99998, in one word. A write rounds to the nearest 1/65,536, and
 * throws out of range. In a game of `Fixed` it holds one of those.
 *
 * ```ts
 * import { field, table } from "@tickwire/tickwire";
 *
 * table(8, { secondsLeft: field.fixed });
 * ```
 */
export const fixed: FractionField = scalar(
  { kind: "fixed" },
  wrappingOr(scalars.steps),
) as FractionField;

/**
 * An `x` and a `y`, each as in `field.fixed`. Reading gives a live view; assigning copies.
 *
 * ```ts
 * import { field, table } from "@tickwire/tickwire";
 *
 * table(8, { position: field.vector, velocity: field.vector });
 * ```
 */
export const vector: VectorField = {
  type: { kind: "vector" },
  suffixes: [".x", ".y"],
  codec: vectorCodec,
  access: vectorAccessor,
} satisfies Field<Vec2> as Field as VectorField;

/**
 * `true` or `false`, in one word. Any truthy value is stored as `true`.
 *
 * ```ts
 * import { field, table } from "@tickwire/tickwire";
 *
 * table(8, { open: field.bool });
 * ```
 */
export const bool: Field<boolean> = scalar({ kind: "bool" }, () => scalars.truth);

/**
 * A handle to a row, a body, a shape or a joint. It starts as `NONE`, which is zero.
 *
 * ```ts
 * import { type BodyId, field, type RowHandle, table } from "@tickwire/tickwire";
 *
 * table(8, { body: field.handle<BodyId>(), target: field.handle<RowHandle>() });
 * ```
 */
export function handle<H extends number>(): Field<H> {
  return anyHandle as Field<H>;
}

/** One object for every handle: the tools of earlier releases know it by that. */
const anyHandle = scalar({ kind: "handle" }, wrappingOr(scalars.checkedHandle));

/**
 * One of a few names. Writing any other throws.
 *
 * ```ts
 * import { field, table } from "@tickwire/tickwire";
 *
 * table(4, { team: field.oneOf("red", "blue") });
 * ```
 */
export function oneOf<const C extends string>(...choices: [C, ...C[]]): Field<C> {
  return { ...scalar({ kind: "oneOf", choices }, () => scalars.choice(choices)), meaning: choices };
}

/**
 * Text, cut to `maxBytes` of UTF-8. Unlike the other fields, it allocates when read or written.
 *
 * ```ts
 * import { field, table } from "@tickwire/tickwire";
 *
 * table(5, { chatLine: field.text(80) });
 * ```
 */
export function text(maxBytes: number): Field<string> {
  if (!Number.isInteger(maxBytes) || maxBytes < 1 || maxBytes > MAX_TEXT_BYTES) {
    throw new RangeError(`A text field holds 1 to ${MAX_TEXT_BYTES} bytes, not ${maxBytes}.`);
  }
  const codec = scalars.utf8(maxBytes);
  return {
    ...scalar({ kind: "text", maxBytes }, () => codec),
    suffixes: Array.from({ length: codec.size }, (_, i) => `[${i}]`),
  };
}

function scalar<T>(type: FieldType, codec: (name: string, numbers: Numbers) => Codec<T>): Field<T> {
  return {
    type,
    suffixes: [""],
    codec,
    access: (offset, name, numbers, member) => scalarAccessor(codec(name, numbers), offset, member),
  };
}

function wrappingOr(plain: Codec<number>): (name: string, numbers: Numbers) => Codec<number> {
  return (name, numbers) => numbers === "plain" ? plain : scalars.wrapping(name);
}
