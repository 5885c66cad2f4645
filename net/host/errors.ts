export { oneLine, reasonOf } from "../protocol/one_line.ts";

/** A run that failed, for a reason that the message tells its user. The exit status is 1. */
export class RunError extends Error {
  override readonly name: string = "RunError";
  /** The process's exit status. */
  readonly exitStatus: number = 1;
}

/** A wrong call. The exit status is 2. */
export class UsageError extends RunError {
  override readonly name: string = "UsageError";
  override readonly exitStatus: number = 2;
}

/** The name that is typed for a key, without its dashes. */
export function flagName(key: string): string {
  return key.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
}
