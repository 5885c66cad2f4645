import { commands, declarations, entryPoints, ROOT } from "../package/build.js";
import { listExports } from "./exports.ts";

/** Where the listing is committed. */
export const LISTING_FILE = new URL("../../docs/api.txt", import.meta.url);

const PREFACE = `Tickwire's public API: every export, and every command's flags.
What is here must keep working. A test fails when the code differs; \`deno task api\` rewrites it.`;

const CHOICES = /(?<=^\[flags\] )\w+(\|\w+)+|(?<=^type \w+ = )"?\w+"?( \| "?\w+"?)+(?=;$)/;

/** The public API as text: a section for each entry point and command, a line for each fact. */
export async function listApi(): Promise<string> {
  const helps = Object.entries(commands).map(async ([name, { flags, script }]) => {
    const args = ["run", ...flags, script, "--help"];
    const run = new Deno.Command(Deno.execPath(), { args, cwd: ROOT, stderr: "inherit" });
    const { success, stdout } = await run.output();
    if (!success) throw new Error(`${name} --help failed.`);
    return [`tickwire ${name}`, listFlags(new TextDecoder().decode(stdout))] as const;
  });
  const sections = [...listExports(declarations(), entryPoints), ...await Promise.all(helps)];
  const texts = sections.map(([title, lines]) => [`# ${title}`, "", ...lines].join("\n"));
  return [PREFACE, ...texts].join("\n\n") + "\n";
}

/** The usage line, and each flag with its placeholder and default, but not its prose. */
function listFlags(help: string): string[] {
  const usage = /^Usage: .*?(\[flags\].*)$/m.exec(help)![1];
  const rows = help.matchAll(/^ {2}(--\S+(?: \S+)?)(.*(?:\n {4,}.*)*)/gm);
  const flags = Array.from(rows, ([, flag, prose]) => {
    const fallback = /Default: (.*?)(, |\.$)/.exec(prose.replace(/\s+/g, " "))?.[1];
    return fallback === undefined ? flag : `${flag} = ${fallback}`;
  });
  return [usage, ...flags.sort()];
}

/** What `before` promises and `after` does not, each line with its section and its declaration. */
export function missingFrom(after: string, before: string): string[] {
  const kept = new Set([after, inFixed(after)].flatMap(facts).flatMap(narrowings));
  return facts(before).filter((fact) => !kept.has(fact));
}

/** A listing for either style of numbers, as a game that has `Fixed` reads it. */
function inFixed(listing: string): string {
  return listing
    .replace(/<(in out )?N extends number( = Fixed)?>|, N extends number = Fixed/g, "")
    .replaceAll("VectorOf<N>", "Vector")
    .replace(/<(N|Real<T>)>|, (N|Real<T>)(?=>)/g, "")
    .replace(/\bN\b|Real<T>/g, "Fixed")
    .replace(/ [&|] Zero\b/g, "")
    .replaceAll("Ordinary", "number");
}

/** A fact, and the one that it implies, with a parameter required. */
function narrowings(fact: string): string[] {
  return [fact, fact.replace(/(?<=[(,] ?\w+)\?:/, ":")];
}

function facts(listing: string): string[] {
  let section = "", owner = "";
  return listing.split("\n").flatMap((line) => {
    if (line.startsWith("# ")) section = line.slice(2);
    if (!line.startsWith(" ")) owner = /[\w.]+(?=[<(:]| =| extends| \{)/.exec(line)?.[0] ?? "";
    // A parameter's name is no promise. Each member of a union, or action of a command, is one.
    const fact = line.replace(/\{ [\w, ]+ \}(?=\??:)/, "options");
    if (line.startsWith(" ")) return `${section}, ${owner}: ${fact.trim()}`;
    const [choices] = CHOICES.exec(fact) ?? [""];
    return choices.split("|").map((it) => `${section}: ${fact.replace(choices, it.trim())}`);
  });
}
