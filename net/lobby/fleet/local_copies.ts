import { reasonOf } from "../../protocol/one_line.ts";
import { type Clock, within } from "../clock.ts";
import type { LogEntry } from "../log.ts";
import type { Disk } from "../matches/disk.ts";
import { unstored } from "../matches/replay_store.ts";
import { ReplayWriter } from "../matches/replay_writer.ts";
import { readSavedReplay, SavedReplay } from "../matches/saved_replay.ts";
import type { StoreHost } from "../store.ts";
import { CensusFile } from "./census_file.ts";

/** How long a match waits for the disk, in a fleet, where the registry has it too. */
export const DISK_PATIENCE_MS = 1000;

/** What is known of a copy whose match has left, or was left by an earlier process. */
export interface LeftCopy {
  /** The last under which this disk had the match. */
  readonly fence: number;
  /** Whether it came to its result, or another end, here. */
  readonly hasEnded: boolean;
}

/**
 * The replays on the disk of a fleet's server. Of one whose match has left, by a crash or a handover,
 * only the registry can say what it is: the start of a match that went on elsewhere, or its last
 * copy. Where the registry has forgotten, a seal or the saved census may show it to be the last.
 */
export class LocalCopies {
  readonly left = new Map<string, LeftCopy>();
  readonly writer: ReplayWriter;
  readonly census: CensusFile;
  readonly #disk: Disk;
  readonly #host: StoreHost;
  readonly #clock: Clock;

  constructor(disk: Disk, host: StoreHost, clock: Clock) {
    this.#disk = disk;
    this.#host = host;
    this.#clock = clock;
    this.writer = new ReplayWriter(disk, clock, host.log);
    this.census = new CensusFile(disk);
  }

  /** Finds those that earlier processes left. */
  async scan(): Promise<void> {
    await this.census.load();
    for (const match of await this.#disk.liveMatches()) {
      const saved = await this.read(match);
      if (saved) this.left.set(match, { fence: saved.epoch, hasEnded: saved.hasEnded });
    }
  }

  /** Starts a new copy of a match that has come here, or goes on after `writtenBytes` of the old. */
  open(match: string, writtenBytes = 0): void {
    this.left.delete(match);
    this.writer.open(match, writtenBytes);
  }

  /**
   * Seals a match whose end the registry has. A slow disk is waited for only while the next process
   * might play the match on from it, and if it is given up meanwhile, this gives false.
   */
  async seal(match: string): Promise<boolean> {
    const sealed = this.writer.seal(match).then((outcome) => outcome !== undefined);
    let isSealed;
    do isSealed = await within(this.#clock, DISK_PATIENCE_MS, sealed); while (
      isSealed === undefined && this.census.mayRestore(match)
    );
    return isSealed || !this.census.mayRestore(match);
  }

  isSealed(match: string): Promise<boolean> {
    return this.#disk.isSealed(match);
  }

  /** Whether a match's replay is here with its result, or may be, for all that the disk says. */
  async mayHaveResult(match: string): Promise<boolean> {
    const read = async (): Promise<boolean> => {
      const file = await this.#disk.readReplay(match);
      return file !== undefined && new SavedReplay(match, file).result !== undefined;
    };
    return await within(this.#clock, DISK_PATIENCE_MS, read().catch(() => undefined)) ?? true;
  }

  /** Drops the half record that a copy may end in. */
  async trim(saved: SavedReplay): Promise<void> {
    if (saved.isTorn) await this.#disk.truncateReplay(saved.label.id, saved.whole.length);
  }

  /** Sets aside a copy of which no one can say whether its match went on. */
  async giveUp({ label: { id: match, room }, result }: SavedReplay): Promise<void> {
    const { log } = this.#host, why = "it may have gone on elsewhere";
    log(
      result
        ? unstored(result, `Redis has forgotten it, and ${why}`)
        : matchLost({ match, room }, why),
    );
    await this.setAside(match);
  }

  /** A copy that cannot be read, or is another game's, is logged and left alone. */
  async read(match: string): Promise<SavedReplay | undefined> {
    const { game, log } = this.#host;
    try {
      return await readSavedReplay(this.#disk, match, game);
    } catch (error) {
      this.left.delete(match);
      const path = this.#disk.replayPath(match);
      const message = `Cannot read ${path}, which is kept: ${reasonOf(error)}.`;
      log({ level: "error", event: "restore-failed", message, fields: { match } });
    }
  }

  /** The match went on elsewhere, where its whole replay is. */
  async setAside(match: string): Promise<void> {
    this.left.delete(match);
    await this.#disk.setAside(match);
  }

  /** The match will not go on, so this is its replay. */
  async keep(match: string): Promise<void> {
    this.left.delete(match);
    await this.#disk.retire(match);
  }
}

/** What is logged of a match that is not played on, lest it get a second result. */
export function matchLost({ match, room }: { match: string; room: string }, why: string): LogEntry {
  const message = `Room ${room}: Its match is not played on, as Redis has lost data, and ${why}.`;
  return { level: "error", event: "match-lost", message, fields: { room, match } };
}
