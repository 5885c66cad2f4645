import type { Numbers } from "../math/numbers.ts";
import { suggest } from "../members.ts";
import { RowType, type Values } from "../state/row.ts";
import { CommandFormat } from "./command_format.ts";
import type { CommandSpecs } from "./commands.ts";
import type { InputField } from "./input.ts";
import { InputFormat } from "./input_format.ts";
import type { LagInput } from "./input_lag.ts";

/** A game's input fields, by name. */
export type InputFields = Readonly<Record<string, InputField>>;

/** Values for some of the input fields: a boolean for a button, an ordinary number for the rest. */
export type Controls<I extends InputFields = InputFields> = {
  [K in keyof I]?: Parameters<I[K]["toWord"]>[0];
};

/** A game's input fields: their words, and what those mean to `step` and to a player. */
export class InputSchema extends InputFormat {
  declare readonly fields: readonly InputField[];
  /** The game's own fields. Any that are hidden from it come after them. */
  readonly declared: InputFields;
  override readonly lag: LagInput | undefined;
  readonly names: readonly string[];
  readonly #type: RowType<InputFields>;

  constructor(
    fields: InputFields,
    seats: number,
    numbers: Numbers = "fixed",
    commands: CommandSpecs = {},
    lag?: LagInput,
  ) {
    const names = Object.keys(fields), hidden = lag?.fields ?? {};
    const untyped = names.find((name) => typeof fields[name]?.toWord !== "function");
    if (untyped) throw new TypeError(`input.${untyped} has no type. Give it one: input.button().`);
    super(Object.values({ ...fields, ...hidden }), seats, CommandFormat.of(commands, numbers));
    this.declared = fields;
    this.lag = lag;
    this.names = [...names, ...Object.keys(hidden)];
    this.#type = new RowType("input", fields, numbers);
  }

  /** The input at `words[at]`, as `step` would see it. */
  view(words: Int32Array, at: number): Values<InputFields> {
    return this.#type.view(words, at);
  }

  /** Sets the named fields. */
  apply(controls: Controls, words: Int32Array, at: number): void {
    for (const name in controls) {
      const i = this.names.indexOf(name);
      if (i < 0) {
        const hint = suggest(name, Object.keys(this.declared));
        throw new TypeError(`The game has no input "${name}". ${hint}`);
      }
      if (controls[name] !== undefined) {
        this.set(i, this.fields[i].toWord(controls[name]), words, at);
      }
    }
  }
}
