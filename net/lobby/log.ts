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
