import type { Chunk } from "../../record/recorder.ts";
import { type Clock, every } from "../clock.ts";
import type { Log } from "../log.ts";
import type { Disk } from "./disk.ts";
import { DiskHealth, STALL_MS, STALLED } from "./disk_health.ts";
import { ReplayFile } from "./replay_file.ts";
import { SavedReplay } from "./saved_replay.ts";

/** With the 50 ms for which a room gathers a chunk, this is what a killed process can lose. */
const WRITE_EVERY_MS = 75;
const RETRY_MS = 1000;
/** Ended matches that wait for a failing disk, at most. Past that the oldest is given up. */
const MAX_CLOSING = 256;

/** What became of a write: all is `durable`, or only the `sealed` mark is, or it was given up. */
export type Outcome = "durable" | "sealed" | undefined;

interface Waiter {
  /** When the match is to be sealed. With a seal, it waits for no bytes that the disk refuses. */
  readonly seals: "never" | "on failure" | "always";
  resolve(outcome: Outcome): void;
}

/** A file that is being written. */
interface OpenReplay {
  readonly file: ReplayFile;
  /** Those who wait for the next write and its sync. */
  waiters: Waiter[];
  /** When the write that is under way began. */
  writingSinceMs?: number;
  /** When its last write or sync failed, until one succeeds. */
  failedMs?: number;
  isClosed?: boolean;
}

/**
 * Writes the replays of one directory in the background. No call waits for the disk, or throws
 * because of it: a failure is logged, and the write is tried again.
 */
export class ReplayWriter {
  readonly health: DiskHealth;
  readonly #disk: Disk;
  readonly #clock: Clock;
  readonly #log: Log;
  readonly #replays = new Map<string, OpenReplay>();
  readonly #closing = new Set<string>();
  readonly #stopWriting: () => void;
  /** Closed files are amended one at a time. */
  #amending: Promise<unknown> = Promise.resolve();
  #isStopped = false;

  constructor(disk: Disk, clock: Clock, log: Log) {
    this.#disk = disk;
    this.#clock = clock;
    this.#log = log;
    this.health = new DiskHealth(disk, clock, log);
    this.#stopWriting = every(clock, WRITE_EVERY_MS, () => this.#writeAll());
  }

  /** Makes ready for a match's chunks: for a new file, or to follow `writtenBytes` of an old one. */
  open(match: string, writtenBytes = 0): void {
    this.#giveUp(match);
    const file = new ReplayFile(this.#disk, match, writtenBytes);
    this.#replays.set(match, { file, waiters: [] });
  }

  /** Whether a match's file is open. */
  has(match: string): boolean {
    return this.#replays.has(match);
  }

  append(match: string, chunk: Chunk): void {
    if (this.#replays.get(match)?.file.append(chunk) !== false) return;
    const message = `The replay of ${match} will have a gap: the disk has not taken it in time.`;
    this.#log({ level: "error", event: "replay-gap", message, fields: { match } });
  }

  /** Appends to a replay, even one that is closed, unless that is gone or ends in half a record. */
  amend(match: string, chunk: Chunk): Promise<void> {
    if (this.#replays.has(match)) return Promise.resolve(this.append(match, chunk));
    const amended = this.#amending.then(() => this.#amendClosed(match, chunk));
    this.#amending = amended.catch(() => {});
    return amended;
  }

  /** Resolves once every chunk so far would outlast a power cut; with false if it is given up. */
  async durable(match: string): Promise<boolean> {
    return await this.#wait(match, "never") !== undefined;
  }

  /** As {@linkcode durable}, but on a disk that takes no more bytes a seal will do. */
  durableOrSealed(match: string): Promise<Outcome> {
    return this.#wait(match, "on failure");
  }

  /** Writes what the disk will take, and then seals the match. */
  seal(match: string): Promise<Outcome> {
    return this.#wait(match, "always");
  }

  /** A match's whole replay as of this call; `undefined` if it cannot be read. */
  async read(match: string): Promise<Uint8Array | undefined> {
    return await this.#replays.get(match)?.file.read().catch(() => undefined);
  }

  /** Follows a match's last chunk, and resolves as {@linkcode durable} does. It can still be read. */
  end(match: string): Promise<boolean> {
    const closing = this.#closing, [oldest] = closing;
    if (this.#replays.has(match)) closing.add(match);
    if (closing.size > MAX_CLOSING) this.#giveUp(oldest);
    return this.durable(match);
  }

  /** Ends a match's replay, and closes its file. */
  async close(match: string): Promise<boolean> {
    const replay = this.#replays.get(match);
    if (!replay) return false;
    let isDurable;
    do isDurable = await this.end(match); while (isDurable && replay.file.isBehind);
    if (this.#replays.get(match) === replay) this.#forget(match);
    return isDurable;
  }

  /** Gives up every match that is still open. */
  stop(): void {
    this.#isStopped = true;
    this.#stopWriting();
    this.health.stop();
    for (const match of this.#replays.keys()) this.#giveUp(match);
  }

  /** Each try reads the file again: meanwhile it may have been moved, or its match have come back. */
  async #amendClosed(match: string, chunk: Chunk): Promise<void> {
    while (!this.#isStopped) {
      const bytes = await this.#disk.readReplay(match);
      if (!bytes || this.#replays.has(match) || new SavedReplay(match, bytes).isTorn) return;
      const file = new ReplayFile(this.#disk, match, bytes.length);
      file.append(chunk);
      try {
        await file.write();
        return await file.sync();
      } catch {
        await this.#clock.sleep(RETRY_MS);
      } finally {
        file.close();
      }
    }
  }

  /** Closes a match's file, whatever is still to be written. */
  #giveUp(match: string): void {
    if (this.#replays.get(match)?.file.isBehind) {
      const message = `The end of the replay of ${match} is lost: the disk did not take it.`;
      this.#log({ level: "error", event: "replay-lost", message, fields: { match } });
    }
    this.#forget(match);
  }

  #forget(match: string): void {
    const replay = this.#replays.get(match);
    this.#replays.delete(match);
    this.#closing.delete(match);
    if (!replay) return;
    replay.isClosed = true;
    this.health.settled(replay);
    if (replay.writingSinceMs === undefined) replay.file.close();
    for (const { resolve } of replay.waiters.splice(0)) resolve(undefined);
  }

  #wait(match: string, seals: Waiter["seals"]): Promise<Outcome> {
    const replay = this.#replays.get(match);
    if (!replay) return Promise.resolve(undefined);
    const { promise, resolve } = Promise.withResolvers<Outcome>();
    replay.waiters.push({ seals, resolve });
    this.#write(replay);
    return promise;
  }

  #writeAll(): void {
    const nowMs = this.#clock.now();
    for (const replay of this.#replays.values()) {
      const { file, waiters, writingSinceMs = nowMs, failedMs = -Infinity } = replay;
      if (nowMs - writingSinceMs >= STALL_MS) this.#failed(replay, STALLED);
      const hasWork = file.isBehind || waiters.length > 0;
      if (hasWork && nowMs - failedMs >= RETRY_MS) this.#write(replay);
    }
  }

  async #write(replay: OpenReplay): Promise<void> {
    if (replay.writingSinceMs !== undefined) return;
    replay.writingSinceMs = this.#clock.now();
    // Whoever asks later may have appended more than this write takes.
    const { file } = replay, served = [...replay.waiters];
    const succeeds = (work: Promise<void>): Promise<boolean> =>
      work.then(() => true, (error) => (this.#failed(replay, error), false));

    const isDurable = await succeeds(file.write()) &&
      (served.length === 0 || await succeeds(file.sync()));
    if (isDurable) succeeds(file.syncAtCheckpoint());
    const sealers = served.filter(({ seals }) =>
      isDurable ? seals === "always" : seals !== "never"
    );
    const isSealed = sealers.length > 0 && !replay.isClosed && await succeeds(file.seal());
    const done = served.filter((it) => sealers.includes(it) ? isSealed : isDurable);
    if (isDurable && done.length === served.length) {
      replay.failedMs = undefined;
      this.health.settled(replay);
    }
    replay.waiters = replay.waiters.filter((it) => !done.includes(it));
    replay.writingSinceMs = undefined;
    for (const { resolve } of done) resolve(isDurable ? "durable" : "sealed");
    if (replay.isClosed) file.close();
  }

  #failed(replay: OpenReplay, error: unknown): void {
    if (replay.failedMs === undefined && !replay.isClosed) this.health.refused(replay, error);
    replay.failedMs = this.#clock.now();
  }
}
