import { reasonOf } from "../../protocol/one_line.ts";
import type { Clock } from "../clock.ts";
import type { Disk } from "../matches/disk.ts";
import { ReplayWriter } from "../matches/replay_writer.ts";
import { readSavedReplay, type SavedReplay } from "../matches/saved_replay.ts";
import type { StoreHost } from "../store.ts";

/**
 * The replays on the disk of a fleet's server. One whose match has left unfinished, by a crash or a
 * handover, is in doubt. Only the registry can say what it is: the start of a match that went on
 * elsewhere, or its only copy.
 */
export class LocalCopies {
  /** For each copy that is in doubt, the last fence under which this disk had its match. */
  readonly fences = new Map<string, number>();
  readonly writer: ReplayWriter;
  readonly #disk: Disk;
  readonly #host: StoreHost;

  constructor(disk: Disk, host: StoreHost, clock: Clock) {
    this.#disk = disk;
    this.#host = host;
    this.writer = new ReplayWriter(disk, clock, host.log);
  }

  /** Finds those that earlier processes left in doubt. */
  async scan(): Promise<void> {
    for (const match of await this.#disk.liveMatches()) {
      const saved = await this.read(match);
      if (saved) this.fences.set(match, saved.epoch);
    }
  }

  /** Starts a new copy of a match that has come here. */
  open(match: string): void {
    this.fences.delete(match);
    this.writer.open(match);
  }

  /** A copy that cannot be read, or is another game's, is logged and left alone. */
  async read(match: string): Promise<SavedReplay | undefined> {
    const { game, log } = this.#host;
    try {
      return await readSavedReplay(this.#disk, match, game);
    } catch (error) {
      this.fences.delete(match);
      const path = this.#disk.replayPath(match);
      const message = `Cannot read ${path}, which is kept: ${reasonOf(error)}.`;
      log({ level: "error", event: "restore-failed", message, fields: { match } });
    }
  }

  /** The match went on elsewhere, where its whole replay is. */
  async setAside(match: string): Promise<void> {
    this.fences.delete(match);
    await this.#disk.setAside(match);
  }

  /** The match will not go on, so this is its replay. */
  async keep(match: string): Promise<void> {
    this.fences.delete(match);
    await this.#disk.retire(match);
  }
}
