/**
 * Read-only data that knows which of its numbers are fractions, as a map does. It stands in `data`
 * in plain numbers, and `F` is what a game in fixed point gets for it.
 *
 * @ignore
 */
export abstract class StyledData<F = unknown> {
  /** The same in fixed point. */
  abstract inFixed(): F;
  /** What counts in a game's identity. */
  abstract toJSON(): unknown;
}
