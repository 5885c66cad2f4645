/** A match whose restores have come to nothing this often in a row may be what kills its server. */
const SUSPECT_AFTER = 2;

/**
 * Decides which restores may be under way together. A crash counts against every match that had not
 * yet played a tick, so a suspect is tried alone: then the count that gives it up is its own doing.
 */
export class Trials {
  #running = 0;
  #isSuspectRunning = false;
  readonly #waiting: { readonly isSuspect: boolean; begin(): void }[] = [];

  /** Waits for the turn of a match with so many `failures`, and gives the function that ends it. */
  async begin(failures: number): Promise<() => void> {
    await new Promise<void>((begin) => {
      this.#waiting.push({ isSuspect: failures >= SUSPECT_AFTER, begin });
      this.#admit();
    });
    return () => {
      this.#running--;
      this.#isSuspectRunning = false;
      this.#admit();
    };
  }

  #admit(): void {
    while (this.#waiting.length > 0 && !this.#isSuspectRunning) {
      const { isSuspect, begin } = this.#waiting[0];
      if (isSuspect && this.#running > 0) return;
      this.#waiting.shift();
      this.#running++;
      this.#isSuspectRunning = isSuspect;
      begin();
    }
  }
}
