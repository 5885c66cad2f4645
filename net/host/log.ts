import type { Log, LogEntry } from "../lobby/log.ts";

/** What could move a terminal's cursor, start a line, or turn text round. */
const UNPRINTABLE = /[\p{Cc}\p{Zl}\p{Zp}\u202a-\u202e\u2066-\u2069]/gu;

/** A log on standard output. */
export function printLog(format: "text" | "json"): Log {
  return (entry) => console.log(formatEntry(entry, format, new Date()));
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
