import type { Log, LogEntry } from "../lobby/log.ts";
import { Outlet } from "./outlet.ts";

/** What could move a terminal's cursor, start a line, or turn text round. */
const UNPRINTABLE = /[\p{Cc}\p{Zl}\p{Zp}\u202a-\u202e\u2066-\u2069]/gu;

// `console` writes at once, and so would hold every tick up for as long as a pipe is full.
export const STREAMS = {
  stdout: new Outlet((bytes) => Deno.stdout.write(bytes)),
  stderr: new Outlet((bytes) => Deno.stderr.write(bytes)),
};

let refusedEntries = 0;

/** A log on standard output. After a gap, it says how many lines are missing. */
export function printLog(format: "text" | "json", outlet: Outlet = STREAMS.stdout): Log {
  const print = (entry: LogEntry): boolean =>
    outlet.print(formatEntry(entry, format, new Date()), entry.level === "error");
  let told = 0;
  return (entry) => {
    const lines = outlet.dropped - told;
    if (!print(entry) || lines === 0) return;
    const message = `${lines} lines of this log were dropped: its reader or its disk fell behind.`;
    if (print({ level: "warn", event: "log-dropped", message, fields: { lines } })) told += lines;
  };
}

/** An operator's own log, made so that its failure harms nothing. */
export function harmless(log: Log): Log {
  const count = (): void => void refusedEntries++;
  return (entry) => {
    try {
      const written: unknown = log(entry);
      if (written instanceof Promise) written.catch(count);
    } catch {
      count();
    }
  };
}

/** The lines that this thread's logs have lost. */
export function droppedLines(): number {
  return STREAMS.stdout.dropped + STREAMS.stderr.dropped + refusedEntries;
}

/** Resolves when all that was printed has been written, or soon anyway. */
export async function flushLog(): Promise<void> {
  await Promise.all([STREAMS.stdout.flush(), STREAMS.stderr.flush()]);
}

/** An entry as one JSON object, or as a line for a person, in which users' text stays text. */
export function formatEntry(entry: LogEntry, format: "text" | "json", at: Date): string {
  const { level, event, message, fields } = entry, time = at.toISOString();
  if (format === "json") {
    return printable(JSON.stringify({ time, level, event, message, ...fields }));
  }
  const stack = fields?.stack === undefined ? [] : String(fields.stack).split("\n");
  const line = `${time.slice(11, 19)} ${level === "info" ? "" : `${level}: `}${message}`;
  return [line, ...stack].map(printable).join("\n    ");
}

function printable(text: string): string {
  return text.replace(UNPRINTABLE, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`);
}
