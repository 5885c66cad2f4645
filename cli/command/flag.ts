// The kinds of flag. Import them as a namespace: `flag.integer({ ... })`.
import { type Address, parseAddress } from "../../net/host/address.ts";

/** How a flag is shown in `--help`, and how its text becomes a `V`. */
export interface Flag<V> {
  /** One sentence for `--help`. */
  readonly help: string;
  /** What stands for the value in `--help`; `undefined` for a flag that takes none. */
  readonly placeholder: string | undefined;
  /** What a right value is, to follow "must be". */
  readonly expected: string;
  /** The default, as it would be typed. */
  readonly defaultText: string | undefined;
  /** Whether it may be given many times. In the environment, commas part its values. */
  readonly repeats: boolean;
  /** The value for the texts given, which may be none. Calls `reject` with a wrong one. */
  read(texts: readonly string[], reject: (text: string) => never): V;
}

/** What every kind of flag takes. */
interface Common<D> {
  /** One sentence for `--help`. */
  readonly help: string;
  /** What stands for the value in `--help`, such as `SECONDS`. */
  readonly placeholder?: string;
  /** The value when the flag is not given. Without it, that is `undefined`. */
  readonly default?: D;
}

/** Both ends are allowed. */
interface Range {
  readonly min: number;
  readonly max: number;
}

/** A `V`, which may be missing unless the options `O` have a default. */
type Given<O, V> = O extends { default: string | number } ? V : V | undefined;

/** A flag with a parser of its own, which gives `undefined` for text that is not `expected`. */
export function custom<O extends Common<string | number>, V>(
  options: O & { readonly expected: string; parse(text: string): V | undefined },
): Flag<Given<O, V>> {
  const { help, placeholder = "VALUE", expected, parse } = options;
  const defaultText = options.default?.toString();
  return {
    help,
    placeholder,
    expected,
    defaultText,
    repeats: false,
    read(texts, reject) {
      const text = texts.at(-1) ?? defaultText;
      return (text === undefined ? undefined : parse(text) ?? reject(text)) as Given<O, V>;
    },
  };
}

/** A whole number in a range. */
export function integer<O extends Common<number> & Range>(options: O): Flag<Given<O, number>> {
  const expected = `a whole number from ${options.min} to ${options.max}`;
  return numeric(options, /^-?\d+$/, expected);
}

/** A decimal number in a range. */
export function number<O extends Common<number> & Range>(options: O): Flag<Given<O, number>> {
  const expected = `a number from ${options.min} to ${options.max}`;
  return numeric(options, /^-?(\d+\.?\d*|\.\d+)(e-?\d+)?$/, expected);
}

/** Text, taken as it is typed. */
export function text<O extends Common<string>>(options: O): Flag<Given<O, string>> {
  return custom<O, string>({ placeholder: "TEXT", ...options, expected: "text", parse: String });
}

/** One of a few names. */
export function choice<const C extends string, O extends Common<NoInfer<C>>>(
  choices: readonly C[],
  options: O,
): Flag<Given<O, C>> {
  return custom<O, C>({
    placeholder: choices.join("|"),
    ...options,
    expected: new Intl.ListFormat("en-GB", { type: "disjunction" }).format(choices),
    parse: (text) => choices.find((name) => name === text),
  });
}

/** `HOST:PORT`, with an IPv6 address in brackets. */
export function address<O extends Common<string>>(options: O): Flag<Given<O, Address>> {
  return custom<O, Address>({
    placeholder: "HOST:PORT",
    ...options,
    expected: "a host and a port, such as 127.0.0.1:7777",
    parse: parseAddress,
  });
}

/** The ways to say that something is off. */
export const OFF = /^(0|false|no|off)$/i;

/** A flag with no value, which is off unless given. */
export function toggle({ help }: { readonly help: string }): Flag<boolean> {
  const parse = (text: string): boolean | undefined =>
    /^(1|true|yes|on)$/i.test(text) || (OFF.test(text) ? false : undefined);
  const flag = custom({ help, default: "false", expected: "true or false", parse });
  return { ...flag, placeholder: undefined, defaultText: undefined };
}

/** `flag`, given any number of times. */
export function list<V>(flag: Flag<V | undefined>): Flag<V[]> {
  return {
    ...flag,
    repeats: true,
    read: (texts, reject) => texts.map((text) => flag.read([text], reject)!),
  };
}

function numeric<O extends Common<number> & Range>(
  options: O,
  form: RegExp,
  expected: string,
): Flag<Given<O, number>> {
  const parse = (text: string): number | undefined =>
    form.test(text) && +text >= options.min && +text <= options.max ? +text : undefined;
  return custom<O, number>({ placeholder: "N", ...options, expected, parse });
}
