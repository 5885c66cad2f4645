/**
 * Assertions of what the engine relies on, for the places where a wrong answer would be silent
 * until two machines disagreed. They are for our own faults: bad input gets an error of its own.
 *
 * They are off unless the tests or the sync test turn them on. Guard each one with the switch, so
 * that while it is off neither the condition nor the message is computed:
 *
 * ```ts ignore
 * if (invariants.enabled) invariant(frame.tick === world.tick + 1, "frames come in order");
 * ```
 *
 * A check changes no state, and allocates nothing while it holds.
 *
 * @module
 */

/** The switch, for this thread. */
export const invariants = { enabled: false };

/** The engine has broken one of its own rules, and the world can no longer be trusted. */
export class InvariantError extends Error {
  override name = "InvariantError";
}

/**
 * Throws an {@linkcode InvariantError} unless `holds`. `rule` says what should be true. Name what
 * it is about in `subject`, not in a template, which would be built even when the rule holds.
 */
export function invariant(holds: boolean, rule: string, subject?: string): asserts holds {
  if (holds) return;
  const where = subject === undefined ? "" : ` in ${subject}`;
  throw new InvariantError(`An invariant is broken${where}: ${rule}.`);
}

/** Calls `run`, which is not async, with the switch at `enabled`, and then puts it back. */
export function withInvariants<T>(enabled: boolean, run: () => T): T {
  const before = invariants.enabled;
  invariants.enabled = enabled;
  try {
    return run();
  } finally {
    invariants.enabled = before;
  }
}
