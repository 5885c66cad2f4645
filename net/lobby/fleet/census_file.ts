import type { Disk } from "../matches/disk.ts";
import type { SavedCensus } from "./company.ts";

/** Keeps a server's last census on its disk, in the background. */
export class CensusFile {
  /** The one that an earlier process left. */
  found: SavedCensus | undefined;
  /** When that process last knew of another server. `Infinity` if its census is void. */
  companyMs: number | undefined;
  readonly #disk: Disk;
  /** The disk holds one of these two. */
  #written: SavedCensus | undefined;
  #writing: SavedCensus | undefined;

  constructor(disk: Disk) {
    this.#disk = disk;
  }

  async load(): Promise<void> {
    try {
      const text = await this.#disk.readCensus();
      if (text === undefined) return;
      const census: SavedCensus = JSON.parse(text);
      if (!census.fences || !census.peers) throw new Error("It is damaged.");
      this.found = this.#written = census;
      this.companyMs = census.companyMs;
    } catch {
      this.companyMs = Infinity;
    }
  }

  /** Whether the next process might play this match on from the disk. */
  mayRestore(match: string): boolean {
    return [this.#written, this.#writing].some((it) => it?.isAlone && match in it.fences);
  }

  /** Writes it if it is news. With `keepsLeft`, it is no news that matches have left. */
  async save(census: SavedCensus, { keepsLeft }: { keepsLeft: boolean }): Promise<void> {
    const written = this.#written;
    if (this.#writing) return;
    // One who is alone with no match has nothing to add, and the found one may yet be needed.
    const isIdle = census.isAlone && Object.keys(census.fences).length === 0;
    if (isIdle && written === this.found) return;
    const isOwn = written?.process === census.process;
    if (keepsLeft && isOwn && JSON.stringify(written.peers) === JSON.stringify(census.peers)) {
      census = { ...census, fences: { ...written.fences, ...census.fences } };
    }
    const text = JSON.stringify(census);
    if (text === JSON.stringify(written)) return;
    this.#writing = census;
    try {
      await this.#disk.writeCensus(text);
      this.#written = census;
    } catch {
      // The disk's health is logged elsewhere. What it holds must not outlive its truth.
      await this.#disk.voidCensus().then(() => this.#written = undefined, () => {});
    }
    this.#writing = undefined;
  }
}
