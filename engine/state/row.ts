import type { Fixed } from "../math/fixed.ts";
import type { Numbers } from "../math/numbers.ts";
import type { Accessor, Codec, Member } from "./codec.ts";
import type { PagedWords } from "./pages.ts";
import { type Address, detach, expose, PlaceView } from "./view.ts";

export { detach };

/**
 * The type of one member of a row, which holds a `T`. Where a game of plain numbers sees another
 * type, that is `Plain`. Take one from `field`.
 */
export interface Field<T = unknown, Plain = unknown> {
  /** What it holds, for tools to walk. An input has `kind` in its place. */
  readonly type?: FieldType;
  /**
   * Never set: it gives `Plain` a place.
   *
   * @ignore
   */
  readonly plain?: Plain;
  /**
   * What follows the member's name in the name of each of its words. A shape has none.
   *
   * @ignore
   */
  readonly suffixes: readonly string[];
  /**
   * The words of a shape, which are too many to name beforehand.
   *
   * @ignore
   */
  readonly size?: number;
  /**
   * Plain data on what its words stand for, where peers could disagree. It joins the checksum.
   *
   * @ignore
   */
  readonly meaning?: unknown;
  /**
   * The accessor for this field at `offset` in a row. `name` is for error messages.
   *
   * @ignore
   */
  access(offset: number, name: string, numbers: Numbers, member: Member): Accessor<T>;
  /**
   * Its codec, with which a shape holds it. `name` is for the sync test. An input has none.
   *
   * @ignore
   */
  codec?(name: string, numbers: Numbers): Codec<T>;
}

/** What a field holds: its `kind`, and the arguments with which it was declared. */
export type FieldType =
  | { readonly kind: "int" | "fixed" | "number" | "bool" | "handle" | "vector" }
  | { readonly kind: "range"; readonly min: number; readonly max: number }
  | { readonly kind: "oneOf"; readonly choices: readonly string[] }
  | { readonly kind: "text"; readonly maxBytes: number }
  | { readonly kind: "array"; readonly length: number; readonly item: Field }
  | {
    readonly kind: "list";
    readonly capacity: number;
    readonly item: Field;
    readonly whenFull: "throw" | "drop";
  }
  | { readonly kind: "record"; readonly fields: Fields }
  | {
    readonly kind: "grid";
    readonly width: number;
    readonly height: number;
    readonly item: Field;
  };

/** The members of a row, by name. */
export type Fields = Readonly<Record<string, Field>>;

/** What the field `F` holds, in a game whose fractions are `N`: `Fixed`, or a plain `number`. */
export type Value<F, N extends number = Fixed> = F extends Field<infer T, infer Plain>
  ? number extends N ? unknown extends Plain ? T : Plain : T
  : never;

/** The values that `F` describes. */
export type Values<F extends Fields, N extends number = Fixed> = {
  -readonly [K in keyof F]: Value<F[K], N>;
};

/** Whether an author's value is a field. */
export function isField(value: unknown): boolean {
  return typeof (value as Field | undefined)?.access === "function";
}

/** How many words a field takes. */
export function sizeOf(field: Field): number {
  return field.size ?? field.suffixes.length;
}

/** A run of words. */
export interface Span {
  readonly at: number;
  readonly size: number;
}

/** A view of a row, a record or a world's single fields, as the engine sees it. */
export interface RowView extends Address {
  readonly $type: RowType;
}

/** The members of one kind of row, and the class of its views. */
export class RowType<F extends Fields = Fields> {
  readonly name: string;
  readonly fields: F;
  readonly numbers: Numbers;
  /** The name of each word. Those of a shape all have the shape's: `words.ts` tells them apart. */
  readonly wordNames: string[] = [];
  /** Where each member lies in a row. */
  readonly spans: Map<string, Span> = new Map();
  readonly #class: new (...place: ConstructorParameters<typeof PlaceView>) => PlaceView;

  constructor(name: string, fields: F, numbers: Numbers = "fixed") {
    this.name = name;
    this.fields = fields;
    this.numbers = numbers;
    const keys = Object.keys(fields), accessors: PropertyDescriptorMap = {};
    keys.forEach((key, slot) => {
      const field = fields[key], names = this.wordNames;
      if (!isField(field)) {
        throw new TypeError(`${name}.${key} has no type. Give it one, such as field.int.`);
      }
      accessors[key] = field.access(names.length, `${name}.${key}`, numbers, { key, slot });
      this.spans.set(key, { at: names.length, size: sizeOf(field) });
      for (let i = 0; i < sizeOf(field); i++) names.push(key + (field.suffixes[i] ?? ""));
    });
    // One class for each kind of row, shared by all worlds, keeps property reads monomorphic.
    this.#class = class extends PlaceView {
      constructor(words: Int32Array, at: number, name: string, pages: PagedWords | undefined) {
        super(words, at, name, pages);
        expose(this, accessors);
      }

      toJSON(): object {
        // The tables of `world.state` come first: a replay holds a result as text.
        const all = [...Object.keys(this).filter((key) => !keys.includes(key)), ...keys];
        return Object.fromEntries(all.map((key) => [key, detach(Reflect.get(this, key))]));
      }
    };
    Object.defineProperty(this.#class.prototype, "$type", { value: this });
  }

  /** A live view of the row that starts at `words[at]`. An error calls it `name`. */
  view(words: Int32Array, at: number, name = this.name, pages?: PagedWords): Values<F> {
    return new this.#class(words, at, name, pages) as unknown as Values<F>;
  }
}

/** A read-only field that is a row of its own, as a player's input is. */
export function nested<F extends Fields>(fields: F): Field<Values<F>> {
  return {
    suffixes: new RowType("", fields).wordNames.map((word) => `.${word}`),
    access(offset, name, numbers, { slot }) {
      const type = new RowType<Fields>(name, fields, numbers);
      return {
        get() {
          const views = this.$views as object[];
          return (views[slot] ??= type.view(this.$words, this.$at + offset)) as Values<F>;
        },
      };
    },
  };
}
