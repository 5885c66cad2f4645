/** Where a row's words are. Authors never see these members. */
export interface Cursor {
  readonly $words: Int32Array;
  readonly $at: number;
  /** Views of the nested fields, by offset. They are made once, so reading allocates nothing. */
  readonly $views: (object | undefined)[];
}

/** How a field is read from a row and written to it. */
export interface Accessor<T> {
  /** Reads it. */
  get(this: Cursor): T;
  /** Writes it. */
  set?(this: Cursor, value: T): void;
}

/** The type of one member of a row. */
export interface Field<T = unknown> {
  /** What follows the member's name in the name of each of its words. */
  readonly suffixes: readonly string[];
  /** Plain data on what its words stand for, where peers could disagree. It joins the checksum. */
  readonly meaning?: unknown;
  /** The accessor for this field at `offset` in a row. `name` is for error messages. */
  access(offset: number, name: string): Accessor<T>;
}

/** The members of a row, by name. */
export type Fields = Readonly<Record<string, Field>>;

/** The values that `F` describes. */
export type Values<F extends Fields> = {
  -readonly [K in keyof F]: F[K] extends Field<infer T> ? T : never;
};

/** The members of one kind of row, and a class whose properties read and write a block's words. */
export class RowType<F extends Fields = Fields> {
  /** The name of each word. */
  readonly wordNames: string[] = [];
  readonly #keys: string[];
  readonly #class: new (words: Int32Array, at: number) => Cursor;

  constructor(name: string, fields: F) {
    // One class for each kind of row, shared by all worlds, keeps a game's property reads monomorphic.
    this.#class = class implements Cursor {
      readonly $words: Int32Array;
      readonly $at: number;
      readonly $views: (object | undefined)[] = [];
      constructor(words: Int32Array, at: number) {
        this.$words = words;
        this.$at = at;
      }
    };
    this.#keys = Object.keys(fields);
    for (const [key, field] of Object.entries(fields)) {
      if (typeof field?.access !== "function") {
        throw new TypeError(`${name}.${key} has no type. Give it one, such as field.int.`);
      }
      const accessor = field.access(this.wordNames.length, `${name}.${key}`);
      Object.defineProperty(this.#class.prototype, key, accessor);
      this.wordNames.push(...field.suffixes.map((suffix) => key + suffix));
    }
  }

  /** A live view of the row that starts at `words[at]`. */
  view(words: Int32Array, at: number): Values<F> {
    return new this.#class(words, at) as unknown as Values<F>;
  }

  /** The row's values as a plain object that no later tick changes. */
  copy(row: Values<F>): Values<F> {
    return Object.fromEntries(this.#keys.map((key) => [key, detach(row[key])])) as Values<F>;
  }
}

/** A field that is a row of its own, as a vector is. Assigning to it copies each member. */
export function nested<F extends Fields>(fields: F): Field<Values<F>> {
  const keys = Object.keys(fields) as (keyof F)[];
  const type = new RowType("", fields);
  return {
    suffixes: type.wordNames.map((word) => `.${word}`),
    access(offset) {
      function get(this: Cursor): Values<F> {
        return (this.$views[offset] ??= type.view(this.$words, this.$at + offset)) as Values<F>;
      }
      function set(this: Cursor, value: Values<F>): void {
        const view = get.call(this);
        for (let i = 0; i < keys.length; i++) view[keys[i]] = value[keys[i]];
      }
      return { get, set };
    },
  };
}

function detach(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  const keys = Object.getOwnPropertyNames(Object.getPrototypeOf(value));
  return Object.fromEntries(
    keys.filter((key) => key !== "constructor").map((
      key,
    ) => [key, detach(Reflect.get(value, key))]),
  );
}
