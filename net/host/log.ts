/** Facts about an event, for a program to read. Never a key, a token or a secret. */
export type LogFields = Readonly<Record<string, string | number | boolean | undefined>>;

/** One line of a server's log. */
export interface LogEntry {
  /** How much it matters. */
  readonly level: "info" | "warn" | "error";
  /** A stable name for what happened, such as `joined`. */
  readonly event: string;
  /** What happened, for a person. */
  readonly message: string;
  /** The facts, for a program. A `stack` is printed under the message. */
  readonly fields?: LogFields;
}

/** Takes a log's lines. */
export type Log = (entry: LogEntry) => void;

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
