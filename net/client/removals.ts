type Key = string | number;

/** A partial prediction's tick, what it began with, and what it has on that tick. */
interface Listing {
  readonly tick: number;
  readonly covered: ReadonlyMap<Key, unknown>;
  readonly listed: ReadonlyMap<Key, unknown>;
}

/**
 * What a partial prediction has removed, until the confirmed world has come as far. A bullet that was
 * seen to burst may still be flying there, and would be back if it then left what is covered.
 */
export class Removals {
  /** The confirmed and the predicted tick on which each was first missed. */
  readonly #spans = new Map<Key, { readonly from: number; readonly until: number }>();

  has(key: Key): boolean {
    return this.#spans.has(key);
  }

  /** Call it on each drawn frame, with the confirmed world's tick. */
  update(tick: number, ahead: Listing | undefined): void {
    const spans = this.#spans;
    for (const [key, { from, until }] of spans) {
      if (tick < from || tick >= until || ahead?.listed.has(key)) spans.delete(key);
    }
    ahead?.covered.forEach((_, key) => {
      if (!ahead.listed.has(key) && !spans.has(key)) {
        spans.set(key, { from: tick, until: ahead.tick });
      }
    });
  }
}
