// What a development server tells the pages that are open on it.

/** Where it is served. */
export const STATUS_PATH = "/dev/status";

/** A mistake in a game's code. */
export interface Mistake {
  readonly message: string;
  /** `file` is as the author would type it. Lines count from 1. */
  readonly place?: { readonly file: string; readonly line: number; readonly lineText: string };
}

export interface DevStatus {
  /** Differs after each change that a page must be reloaded for. */
  readonly version: string;
  readonly mistake?: Mistake;
  /** Whether the mistake has stopped play. One in the page's own code does not. */
  readonly isPaused: boolean;
  /** What the last edit did that its author may not expect. */
  readonly notices: readonly string[];
}

/** A mistake in one line. */
export function describeMistake({ message, place }: Mistake): string {
  return place ? `${place.file}:${place.line}: ${message}` : message;
}
