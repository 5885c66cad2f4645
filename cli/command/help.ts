import { flagName } from "../../net/host/errors.ts";
import type { CommandSpec } from "./parse.ts";

const WIDTH = 100;
/** Where each flag's help starts. A longer flag gets a line to itself. */
const FLAG_COLUMN = 32;

/** What `--help` prints. */
export function helpText(spec: CommandSpec): string {
  const rows = Object.entries(spec.flags).map(([key, flag]) => {
    const facts = [flag.help];
    if (flag.repeats) facts.push("May be repeated.");
    if (flag.defaultText !== undefined) facts.push(`Default: ${flag.defaultText}.`);
    return row(`--${flagName(key)} ${flag.placeholder ?? ""}`, facts.join(" "));
  });
  const environment =
    "Every flag can come from the environment: --some-flag is TICKWIRE_SOME_FLAG.";
  return [
    wrap(spec.summary, WIDTH).join("\n"),
    `Usage: ${spec.name} [flags] ${spec.operands ?? ""}`.trimEnd(),
    [...rows, row("--help", "Show this text.")].join("\n"),
    spec.environment && environment,
    spec.notes,
    "Exit status: 0 for success, 1 for a failed run, 2 for a wrong call.",
  ].filter(Boolean).join("\n\n");
}

function row(flag: string, help: string): string {
  const indent = "\n" + " ".repeat(FLAG_COLUMN);
  const head = `  ${flag.trimEnd()}`;
  const start = head.length + 2 > FLAG_COLUMN ? head + indent : head.padEnd(FLAG_COLUMN);
  return start + wrap(help, WIDTH - FLAG_COLUMN).join(indent);
}

function wrap(text: string, width: number): string[] {
  const lines: string[] = [];
  for (const word of text.split(/\s+/)) {
    const last = lines.length - 1;
    if (last >= 0 && lines[last].length + word.length < width) lines[last] += ` ${word}`;
    else lines.push(word);
  }
  return lines;
}
