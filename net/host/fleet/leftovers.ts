import { type DataDirectory, reasonOf } from "../journal/data_directory.ts";
import { SavedReplay } from "../journal/saved_match.ts";
import type { Log } from "../../lobby/log.ts";

/**
 * The replays in a server's directory whose matches left it unfinished, by a crash or a handover.
 * Only Redis can say what each is: the start of a match that went on elsewhere, or its only copy.
 */
export class Leftovers {
  /** For each match, the last fence under which this directory had it. */
  readonly fences = new Map<string, number>();
  readonly #directory: DataDirectory;
  readonly #log: Log;

  constructor(directory: DataDirectory, log: Log) {
    this.#directory = directory;
    this.#log = log;
  }

  /** Finds those of earlier processes. */
  async scan(): Promise<void> {
    for (const match of await this.#directory.liveMatches()) {
      const saved = await this.read(match);
      if (saved) this.fences.set(match, saved.epoch);
    }
  }

  /** A replay that cannot be read is logged, and left alone. */
  async read(match: string): Promise<SavedReplay | undefined> {
    const path = this.#directory.replayPath(match);
    try {
      return new SavedReplay(match, await Deno.readFile(path));
    } catch (error) {
      this.fences.delete(match);
      const message = `Cannot read ${path}, which is kept: ${reasonOf(error)}.`;
      this.#log({ level: "error", event: "restore-failed", message, fields: { match } });
    }
  }

  /** The match went on elsewhere, where its whole replay is. */
  async setAside(match: string): Promise<void> {
    this.fences.delete(match);
    await this.#directory.setAside(match);
  }

  /** The match will not go on, so this is its replay. */
  async keep(match: string): Promise<void> {
    this.fences.delete(match);
    await this.#directory.retire(match);
  }
}
