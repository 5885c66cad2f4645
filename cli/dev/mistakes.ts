// Finds the line of the author's that an error comes from, and tells it.
import { relative } from "node:path";
import { fileURLToPath } from "node:url";
import { oneLine } from "../../net/host/errors.ts";
import type { Log } from "../../net/lobby/log.ts";
import { describeMistake, type Mistake } from "../../ui/dev/status.ts";
import { type Bundle, isOwnModule, ownModule } from "../../ui/host/bundle.ts";

/** The first error of a bundle, if it has one. */
export function mistakeIn({ errors: [error] }: Bundle): Mistake | undefined {
  if (!error?.place) return error && { message: error.text };
  const { file, line, lineText } = error.place;
  return { message: error.text, place: { file: relative(".", file), line, lineText } };
}

/** What the game threw, at the innermost place in its stack that is the author's. */
export function mistakeOf(error: unknown, stack = (error as Error | undefined)?.stack): Mistake {
  const message = oneLine(error), ownCommands = new URL(".", ownModule("cli/init")).href;
  const [, url, line] = [...String(stack).matchAll(/^\s+at .*?(file:.+):(\d+):\d+\)?$/gm)]
    .find(([, url]) => !isOwnModule(url) && !url.startsWith(ownCommands)) ?? [];
  if (url === undefined) return { message };
  const file = fileURLToPath(url);
  return {
    message,
    place: { file: relative(".", file), line: +line, lineText: lineOf(file, +line) },
  };
}

function lineOf(file: string, line: number): string {
  try {
    return Deno.readTextFileSync(file).split(/\r?\n/)[line - 1] ?? "";
  } catch {
    return "";
  }
}

/** Prints a mistake with its line. */
export function logMistake(log: Log, mistake: Mistake): void {
  const { file, line, lineText } = mistake.place ?? {}, stack = lineText?.trim() || undefined;
  log({
    level: "error",
    event: "mistake",
    message: describeMistake(mistake),
    fields: { file, line, stack },
  });
}

export function isSame(a: Mistake, b: Mistake | undefined): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}
