/** A replay that cannot be read, or that does not play as it was recorded. */
export class ReplayError extends Error {
  /** Always `ReplayError`. */
  override readonly name = "ReplayError";
  /** The first tick that went wrong, where the fault is in the playing and not in the file. */
  readonly tick: number | undefined;

  /** `message` is one or two sentences for a user. */
  constructor(message: string, options: { tick?: number; cause?: unknown } = {}) {
    super(message, options);
    this.tick = options.tick;
  }
}

/** The message of whatever was thrown. It never throws, whatever a game's code came up with. */
export function messageOf(error: unknown): string {
  try {
    return String(error instanceof Error ? error.message : error);
  } catch {
    return "An error with no message.";
  }
}
