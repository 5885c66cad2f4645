import { unescape } from "node:querystring";
import { fileURLToPath } from "node:url";

/** A position in a source file as its author sees it. Lines and columns count from 1. */
export interface Place {
  readonly url: string;
  readonly line: number;
  readonly column: number;
}

const ROOT = canonical(new URL("../../", import.meta.url).href);
/** Not all that lies under the root: the samples do, and so may a game written in a checkout. */
const LIBRARY = /^((engine|net|ui|cli)\/|(mod|browser|host|testing|deps|games\/built_in)\.[jt]s$)/;

/** Whether a module is a part of Tickwire itself. */
export function isTickwire(url: string): boolean {
  const href = canonical(url);
  return href.startsWith(ROOT) && LIBRARY.test(href.slice(ROOT.length));
}

/** One spelling of a file's URL. Deno's stack traces escape a space in some, and not in others. */
function canonical(url: string): string {
  if (!url.startsWith("file:")) return url;
  return new URL(unescape(url).replace(/[%#?]/g, encodeURIComponent)).href;
}

/** The innermost place in an error's stack that is not Tickwire's. */
export function placeOf(error: unknown): Place | undefined {
  const stack = error instanceof Error ? error.stack ?? "" : "";
  const calls = stack.matchAll(/^\s+at (?:.*\()?((?:file|https?):.*):(\d+):(\d+)\)?$/gm);
  for (const [, url, line, column] of calls) {
    if (!isTickwire(url)) {
      return { url: canonical(url), line: Number(line), column: Number(column) };
    }
  }
}

/** The innermost place that is not Tickwire's among the callers of `callee`, which is running. */
export function callerPlace(callee: (...args: never[]) => unknown): Place | undefined {
  // Each line of a trace is looked up in a source map, and a table may take thousands of calls. The
  // place is nearly always one of the first two.
  const usual = Error.stackTraceLimit;
  Error.stackTraceLimit = 2;
  const error = new Error();
  Error.captureStackTrace(error, callee);
  Error.stackTraceLimit = usual;
  return placeOf(error) ?? placeOf(new Error());
}

/** `path:line:column`, which a terminal or an editor can open. */
export function formatPlace({ url, line, column }: Place): string {
  const path = url.startsWith("file:") ? fileURLToPath(url) : url, here = Deno.cwd();
  const isBelow = path.startsWith(here) && /[\\/]/.test(path[here.length]);
  return `${isBelow ? path.slice(here.length + 1) : path}:${line}:${column}`;
}

/** ` at path:line:column`, or nothing for a place that is not known. */
export function at(place: Place | undefined): string {
  return place ? ` at ${formatPlace(place)}` : "";
}

/** Orders places by file, and then as they are read. */
export function comparePlaces(a: Place, b: Place): number {
  if (a.url !== b.url) return a.url < b.url ? -1 : 1;
  return a.line - b.line || a.column - b.column;
}
