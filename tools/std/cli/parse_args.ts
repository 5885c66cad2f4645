// An offline stand-in for `@std/cli/parse-args`, with only the options that Tickwire uses.
import { parseArgs as tokenize } from "node:util";

/** How to read the arguments. */
export interface ParseOptions {
  /** Flags that take no value. One that is not given is `false`. */
  boolean?: readonly string[];
  /** Flags whose value stays text; `_` keeps the operands as text. */
  string?: readonly string[];
  /** Flags whose values are gathered in an array. */
  collect?: readonly string[];
  /** Called for each undeclared flag, and with no key for each operand. `false` drops it. */
  unknown?: (arg: string, key?: string, value?: unknown) => unknown;
}

/** The flags by name, and the operands as `_`. */
export interface Args {
  _: (string | number)[];
  [flag: string]: unknown;
}

/** Reads command-line arguments. */
export function parseArgs(args: readonly string[], options: ParseOptions = {}): Args {
  const { boolean = [], string = [], collect = [], unknown = () => true } = options;
  const parsed: Args = { _: [] };
  const typed = (key: string, text: string): string | number =>
    !string.includes(key) && text.trim() !== "" && Number.isFinite(+text) ? +text : text;

  const end = args.includes("--") ? args.indexOf("--") : args.length;
  const { tokens } = tokenize({ args: args.slice(0, end), strict: false, tokens: true });
  for (let i = 0; i < tokens.length; i++) {
    const token = tokens[i];
    if (token.kind === "positional" && unknown(token.value) !== false) {
      parsed._.push(typed("_", token.value));
    }
    if (token.kind !== "option") continue;

    const key = token.name;
    const isBoolean = boolean.includes(key);
    const next = tokens[i + 1];
    let text = token.value;
    if (text === undefined && next?.kind === "positional") {
      const takesNext = isBoolean ? /^(true|false)$/.test(next.value) : next.value !== "-";
      if (takesNext) [text, i] = [next.value, i + 1];
    }
    let value: unknown = string.includes(key) ? "" : true;
    if (text !== undefined) value = isBoolean ? text !== "false" : typed(key, text);

    const declared = isBoolean || string.includes(key) || collect.includes(key);
    if (!declared && unknown(args[token.index], key, value) === false) continue;
    parsed[key] = collect.includes(key) ? [...(parsed[key] as unknown[] ?? []), value] : value;
  }

  for (const key of boolean) parsed[key] ??= collect.includes(key) ? [] : false;
  for (const key of string) if (collect.includes(key)) parsed[key] ??= [];
  parsed._.push(...args.slice(end + 1));
  return parsed;
}
