/** The cut comes this share later than the limit, so that work which is in time is clear of it. */
export const CUT_MARGIN = 0.05;

/** Cuts off code that does not return. It must stop nothing but a game's code. */
export interface Watchdog {
  /**
   * Calls `work`, and throws what that throws. False if `limitMs` passed first: `work` has then been
   * left wherever it was, perhaps at its very end, and no `catch` or `finally` in it has run. The
   * time is the wall's, so a pause of the process cuts off sound code too.
   */
  run(limitMs: number, work: () => void): boolean;
}
