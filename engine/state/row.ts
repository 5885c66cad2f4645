import type { Fixed } from "../math/fixed.ts";
import type { Numbers } from "../math/numbers.ts";

/** Where a row's words are. Authors never see these members. */
export interface RowAddress {
  readonly $words: Int32Array;
  readonly $at: number;
  /** Views of the nested fields, by offset. They are made once, so reading allocates nothing. */
  readonly $views: (object | undefined)[];
}

/**
 * How a field is read from a row and written to it.
 *
 * @ignore
 */
export interface Accessor<T> {
  /** Decodes the field from its words. */
  get(this: RowAddress): T;
  /** Encodes `value` into its words. A read-only field has none. */
  set?(this: RowAddress, value: T): void;
}

/**
 * The type of one member of a row, which holds a `T`. Where a game of plain numbers sees another
 * type, that is `Plain`. Take one from `field`.
 */
export interface Field<T = unknown, Plain = unknown> {
  /**
   * Never set: it gives `Plain` a place.
   *
   * @ignore
   */
  readonly plain?: Plain;
  /**
   * What follows the member's name in the name of each of its words.
   *
   * @ignore
   */
  readonly suffixes: readonly string[];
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
  access(offset: number, name: string, numbers: Numbers): Accessor<T>;
}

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

/** What reads and writes a block's words. A log or JSON shows their values, not the block. */
export abstract class LiveView {
  /** The values as a plain object that no later tick changes. */
  abstract toJSON(): object;

  [Symbol.for("nodejs.util.inspect.custom")](): object {
    return this.toJSON();
  }
}

/** The members of one kind of row, and the class of its views. */
export class RowType<F extends Fields = Fields> {
  /** The name of each word. */
  readonly wordNames: string[] = [];
  readonly #class: new (words: Int32Array, at: number) => RowAddress;

  constructor(name: string, fields: F, numbers: Numbers = "fixed") {
    // One class for each kind of row, shared by all worlds, keeps property reads monomorphic.
    this.#class = class extends LiveView implements RowAddress {
      readonly $words: Int32Array;
      readonly $at: number;
      readonly $views: (object | undefined)[] = [];

      constructor(words: Int32Array, at: number) {
        super();
        this.$words = words;
        this.$at = at;
      }

      toJSON(): object {
        // `world.state` has its tables as properties of its own.
        const keys = [...Object.keys(this).filter((key) => key[0] !== "$"), ...Object.keys(fields)];
        return Object.fromEntries(keys.map((key) => [key, detach(Reflect.get(this, key))]));
      }
    };
    for (const [key, field] of Object.entries(fields)) {
      if (typeof field?.access !== "function") {
        throw new TypeError(`${name}.${key} has no type. Give it one, such as field.int.`);
      }
      const accessor = field.access(this.wordNames.length, `${name}.${key}`, numbers);
      Object.defineProperty(this.#class.prototype, key, accessor);
      this.wordNames.push(...field.suffixes.map((suffix) => key + suffix));
    }
  }

  /** A live view of the row that starts at `words[at]`. */
  view(words: Int32Array, at: number): Values<F> {
    return new this.#class(words, at) as unknown as Values<F>;
  }
}

/** A read-only field that is a row of its own, as a player's input is. */
export function nested<F extends Fields>(fields: F): Field<Values<F>> {
  return {
    suffixes: new RowType("", fields).wordNames.map((word) => `.${word}`),
    access(offset, name, numbers) {
      const type = new RowType(name, fields, numbers);
      return {
        get() {
          return (this.$views[offset] ??= type.view(this.$words, this.$at + offset)) as Values<F>;
        },
      };
    },
  };
}

/** A live view's values as plain data, or any other value as it is. */
export function detach<T>(value: T): T {
  return value instanceof LiveView ? value.toJSON() as T : value;
}
