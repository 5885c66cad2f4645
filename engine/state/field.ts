/**
 * The types of a table's fields. A new row holds zero, `false`, the first choice or no text.
 *
 * @module
 */
import type { Fixed } from "../math/fixed.ts";
import type { Vec2 } from "../math/numbers.ts";
import type { Vector } from "../math/vector.ts";
import { wrapForField } from "../math/wrap.ts";
import type { Field } from "./row.ts";
import { decodeText, encodeText } from "./text.ts";
import { VectorView } from "./vector_view.ts";

const MAX_TEXT_BYTES = 1024;

/**
 * A 32-bit integer. A fraction is lost and an overflow wraps; the sync test reports both.
 *
 * ```ts
 * import { field, table } from "@tickwire/tickwire";
 *
 * table(8, { health: field.int });
 * ```
 */
export const int: Field<number> = {
  suffixes: [""],
  access: (offset, name) => ({
    get() {
      return this.$words[this.$at + offset];
    },
    set(value) {
      this.$words[this.$at + offset] = wrapForField(value, name);
    },
  }),
};

/**
 * A Q16.16 number: one made by `fixed()` or `fx`, not a plain decimal.
 *
 * ```ts
 * import { field, table } from "@tickwire/tickwire";
 *
 * table(8, { secondsLeft: field.fixed });
 * ```
 */
export const fixed: Field<Fixed, number> = { ...int } as Field<Fixed, number>;

/**
 * A fixed-point vector. Reading gives a live view; assigning copies.
 *
 * ```ts
 * import { field, table } from "@tickwire/tickwire";
 *
 * table(8, { position: field.vector, velocity: field.vector });
 * ```
 */
export const vector: Field<Vector, Vec2> = {
  suffixes: [".x", ".y"],
  access: (offset, name) => ({
    get() {
      const at = this.$at + offset;
      return (this.$views[offset] ??= new VectorView(this.$words, at, name)) as Vector;
    },
    set({ x, y }) {
      this.$words[this.$at + offset] = wrapForField(x, name);
      this.$words[this.$at + offset + 1] = wrapForField(y, name);
    },
  }),
};

/**
 * `true` or `false`, in one word. Any truthy value is stored as `true`.
 *
 * ```ts
 * import { field, table } from "@tickwire/tickwire";
 *
 * table(8, { open: field.bool });
 * ```
 */
export const bool: Field<boolean> = {
  suffixes: [""],
  access: (offset) => ({
    get() {
      return this.$words[this.$at + offset] !== 0;
    },
    set(value) {
      this.$words[this.$at + offset] = value ? 1 : 0;
    },
  }),
};

/**
 * A handle to a row, a body, a shape or a joint. Zero is none.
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

/** Its words are those of `int`. Tools tell the two apart by which object a field is. */
const anyHandle: Field<number> = { ...int };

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
  return {
    suffixes: [""],
    meaning: choices,
    access: (offset, name) => ({
      get() {
        return choices[this.$words[this.$at + offset]];
      },
      set(value) {
        const index = choices.indexOf(value);
        if (index < 0) throw new RangeError(`${name} is ${choices.join(" or ")}, not ${value}.`);
        this.$words[this.$at + offset] = index;
      },
    }),
  };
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
  const wordCount = Math.ceil(maxBytes / 4);
  return {
    suffixes: Array.from({ length: wordCount }, (_, i) => `[${i}]`),
    access: (offset) => ({
      get() {
        const at = this.$at + offset;
        const bytes = new Uint8Array(maxBytes).map((_, i) => this.$words[at + (i >> 2)] >> i * 8);
        const end = bytes.indexOf(0);
        return decodeText(end < 0 ? bytes : bytes.subarray(0, end));
      },
      set(value) {
        const at = this.$at + offset;
        this.$words.fill(0, at, at + wordCount);
        encodeText(value, maxBytes).forEach((byte, i) =>
          this.$words[at + (i >> 2)] |= byte << i * 8
        );
      },
    }),
  };
}
