import type { Random } from "../../../engine/math/random.ts";
import type { Clock } from "../../lobby/clock.ts";
import type { Disk } from "../../lobby/matches/disk.ts";
import type { Build } from "../../record/build.ts";
import { concatBytes } from "../../record/container.ts";

/** A replay's file. */
class File {
  /** How much of it, and whether its name, would outlast a power cut. */
  syncedBytes: number;
  isNameSynced = false;
  #parts: Uint8Array[];

  constructor(bytes: Uint8Array) {
    this.#parts = [bytes];
    this.syncedBytes = bytes.length;
  }

  get bytes(): Uint8Array {
    if (this.#parts.length > 1) this.#parts = [concatBytes(this.#parts)];
    return this.#parts[0];
  }

  append(bytes: Uint8Array): void {
    this.#parts.push(bytes);
  }

  truncate(length: number): void {
    this.#parts = [this.bytes.subarray(0, length)];
    this.syncedBytes = Math.min(this.syncedBytes, length);
  }
}

/** A data directory in memory, which is slow, and can fill up, hang, and lose its power. */
export class SimulatedDisk {
  /** The matches that are marked live. */
  readonly live = new Set<string>();
  readonly sealed = new Set<string>();
  readonly builds = new Map<string, Build>();
  /** The longest that an operation takes. */
  maxDelayMs = 5;
  /** Until then, whatever needs space fails. */
  fullUntilMs = -Infinity;
  /** Until then, no operation ends. */
  hungUntilMs = -Infinity;
  #census: string | undefined;
  readonly #files = new Map<string, File>();
  readonly #random: Random;

  constructor(random: Random) {
    this.#random = random;
  }

  /** Each match's replay, as it is now. Files that were set aside are not among them. */
  get replays(): Map<string, Uint8Array> {
    return new Map(this.#files.entries().map(([match, { bytes }]) => [match, bytes]));
  }

  /** Loses some or all of what has not been synced. Kill its process first. */
  cutPower(): void {
    const random = this.#random;
    for (const [match, file] of this.#files) {
      if (!file.isNameSynced && random.int(0, 1) === 0) this.#files.delete(match);
      else file.truncate(random.int(file.syncedBytes, file.bytes.length));
    }
  }

  /** The directory as one process has it. An operation ends only while that one's `clock` runs. */
  mount(clock: Clock): Disk {
    const files = this.#files, { live, sealed, builds } = this;
    const later = async <T>(operation: () => T): Promise<T> => {
      do await clock.sleep(this.#delayMs(clock)); while (clock.now() < this.hungUntilMs);
      return operation();
    };
    const withSpace = <T>(operation: () => T): Promise<T> =>
      later(() => {
        if (clock.now() < this.fullUntilMs) throw new Error("No space left on device");
        return operation();
      });
    const fileOf = (match: string): File => {
      if (files.has(match)) return files.get(match)!;
      throw new Error("No such file or directory");
    };
    const sync = (file: File, { withName = false } = {}): void => {
      file.syncedBytes = file.bytes.length;
      file.isNameSynced ||= withName;
    };
    const unmark = (match: string): void => {
      live.delete(match);
      sealed.delete(match);
    };
    return {
      path: "data",
      replayPath: (match) => `data/${match}.replay`,
      liveMatches: () =>
        later(() => {
          for (const match of live) if (!files.has(match)) live.delete(match);
          return [...live].sort();
        }),
      readReplay: (match) => later(() => files.get(match)?.bytes),
      createReplay: (match, head, isSealed) =>
        withSpace(() => {
          files.set(match, new File(head));
          live.add(match);
          if (isSealed) sealed.add(match);
          else sealed.delete(match);
        }),
      openReplay: async (match) => {
        const file = await later(() => fileOf(match));
        return { write: (bytes) => withSpace(() => this.#writeSome(file, bytes)), close() {} };
      },
      truncateReplay: (match, length) => later(() => fileOf(match).truncate(length)),
      syncBytes: (match) => later(() => sync(fileOf(match))),
      sync: (match) => later(() => sync(fileOf(match), { withName: true })),
      seal: (match) => later(() => void (live.has(match) && sealed.add(match))),
      isSealed: (match) => later(() => sealed.has(match)),
      probe: () => withSpace(() => {}),
      retire: (match) => later(() => unmark(match)),
      setAside: (match) =>
        later(() => {
          files.delete(match);
          unmark(match);
        }),
      writeBuild: (build) => withSpace(() => void builds.set(build.hash, build)),
      readBuild: (hash) => later(() => builds.get(hash)),
      readCensus: () => later(() => this.#census),
      writeCensus: (text) => withSpace(() => void (this.#census = text)),
      voidCensus: () => later(() => void (this.#census = "")),
      close() {},
    };
  }

  #delayMs(clock: Clock): number {
    return Math.max(this.hungUntilMs - clock.now(), 0) + this.#random.float() * this.maxDelayMs;
  }

  /** Now and then it writes only a part, so that a kill can leave half a record. */
  #writeSome(file: File, bytes: Uint8Array): number {
    const count = this.#random.int(0, 7) > 0 ? bytes.length : this.#random.int(1, bytes.length);
    file.append(bytes.subarray(0, count));
    return count;
  }
}
