import { parseArgs } from "@std/cli/parse-args";
import { nearestName } from "../../engine/members.ts";
import { flagName, UsageError } from "../../net/host/errors.ts";
import type { Flag } from "./flag.ts";
import { valuesOf } from "./variable.ts";

/** A command's flags. The key `tickRate` is typed as `--tick-rate`. */
export type Flags = Readonly<Record<string, Flag<unknown>>>;

/** The values that the flags `F` give. */
export type FlagValues<F extends Flags> = {
  readonly [K in keyof F]: F[K] extends Flag<infer V> ? V : never;
};

/** How a command is called. */
export interface CommandSpec<F extends Flags = Flags> {
  /** What a user types to run it, such as `deno run bot`. */
  readonly name: string;
  /** What it does, for the top of `--help`. */
  readonly summary: string;
  /** Its flags, in the order that `--help` shows them. */
  readonly flags: F;
  /** Its operands as `--help` shows them, such as `FILE...`. Without this it takes none. */
  readonly operands?: string;
  /** Whether `TICKWIRE_TICK_RATE` stands in for a missing `--tick-rate`, and so on. */
  readonly environment?: boolean;
  /** Text for the end of `--help`, printed as it is. */
  readonly notes?: string;
}

/** A command line that has passed its checks, with defaults filled in. */
export interface Call<F extends Flags> {
  readonly flags: FlagValues<F>;
  readonly operands: string[];
}

/** Checks `args` against `spec`. Throws a {@linkcode UsageError} for the first thing wrong. */
export function parseCall<F extends Flags>(
  spec: CommandSpec<F>,
  args: readonly string[],
  readVariable: (name: string) => string | undefined = (name) => Deno.env.get(name),
): Call<F> {
  const keys = Object.keys(spec.flags);
  const names = keys.map(flagName);
  const toggles = keys.filter((key) => !spec.flags[key].placeholder).map(flagName);
  const parsed = parseArgs(joinValues(args, names, toggles), {
    string: ["_", ...names],
    collect: names,
    unknown(arg, key) {
      if (key !== undefined) throw unknownFlag(arg.split("=")[0], names);
    },
  });

  const operands = parsed._.map(String);
  if (operands.length > 0 && spec.operands === undefined) {
    throw new UsageError(`Unexpected ${JSON.stringify(operands[0])}. See --help for the flags.`);
  }

  const values = keys.map((key, i) => {
    const flag = spec.flags[key];
    let source = `--${names[i]}`;
    let texts = parsed[names[i]] as string[];
    if (texts.includes("")) throw new UsageError(`${source} needs a value: ${flag.expected}.`);
    if (texts.length === 0 && spec.environment) {
      source = `TICKWIRE_${names[i].toUpperCase().replaceAll("-", "_")}`;
      texts = valuesOf(source, readVariable(source), flag.repeats);
    }
    const value = flag.read(texts, (text) => {
      throw new UsageError(`${source} must be ${flag.expected}, not ${JSON.stringify(text)}.`);
    });
    return [key, value];
  });
  return { flags: Object.fromEntries(values), operands };
}

/**
 * Writes a toggle as `--json=true`, and a negative number or PEM as `--port=-1`. Left alone, the
 * first would swallow an operand, and the others would be printed as an unknown flag.
 */
function joinValues(args: readonly string[], names: string[], toggles: string[]): string[] {
  const joined: string[] = [];
  for (let i = 0; i < args.length; i++) {
    if (args[i] === "--") return [...joined, ...args.slice(i)];
    const name = args[i].startsWith("--") ? args[i].slice(2) : "";
    if (toggles.includes(name)) joined.push(`--${name}=true`);
    else if (names.includes(name) && /^-([\d.]|----BEGIN)/.test(args[i + 1] ?? "")) {
      joined.push(`--${name}=${args[++i]}`);
    } else joined.push(args[i]);
  }
  return joined;
}

function unknownFlag(typed: string, names: string[]): UsageError {
  const nearest = nearestName(typed.replace(/^-+/, ""), names);
  const remedy = nearest ? `Did you mean --${nearest}?` : "See --help for the flags.";
  return new UsageError(`Unknown flag ${typed}. ${remedy}`);
}
