import { reasonOf } from "../../protocol/one_line.ts";
import type { Chunk } from "../../record/recorder.ts";
import { type Clock, every } from "../clock.ts";
import type { Log } from "../log.ts";
import type { Disk } from "./disk.ts";
import { ReplayFile } from "./replay_file.ts";
import { SavedReplay } from "./saved_replay.ts";

/** With the 50 ms for which a room gathers a chunk, this is what a killed process can lose. */
const WRITE_EVERY_MS = 75;
const RETRY_MS = 1000;
/** Ended matches that wait for a failing disk, at most. Past that the oldest is given up. */
const MAX_CLOSING = 256;

/** A file that is being written. */
interface OpenReplay {
  readonly file: ReplayFile;
  /** Those who wait for the next sync. */
  readonly waiters: ((isDurable: boolean) => void)[];
  isWriting: boolean;
  /** When its last write or sync failed, until one succeeds. */
  failedMs?: number;
}

/**
 * Writes the replays of one directory in the background. No call waits for the disk, or throws
 * because of it: a failure is logged, and the write is tried again.
 */
export class ReplayWriter {
  readonly #disk: Disk;
  readonly #clock: Clock;
  readonly #log: Log;
  readonly #replays = new Map<string, OpenReplay>();
  readonly #closing = new Set<string>();
  readonly #stopWriting: () => void;
  /** Closed files are amended one at a time. */
  #amending: Promise<unknown> = Promise.resolve();
  #isFailing = false;
  #isStopped = false;

  constructor(disk: Disk, clock: Clock, log: Log) {
    this.#disk = disk;
    this.#clock = clock;
    this.#log = log;
    this.#stopWriting = every(clock, WRITE_EVERY_MS, () => this.#writeAll());
  }

  /** Makes ready for a match's chunks: for a new file, or to follow `writtenBytes` of an old one. */
  open(match: string, writtenBytes = 0): void {
    this.#giveUp(match);
    const file = new ReplayFile(this.#disk, match, writtenBytes);
    this.#replays.set(match, { file, waiters: [], isWriting: false });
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
  durable(match: string): Promise<boolean> {
    const replay = this.#replays.get(match);
    if (!replay) return Promise.resolve(false);
    const { promise, resolve } = Promise.withResolvers<boolean>();
    replay.waiters.push(resolve);
    this.#write(match, replay);
    return promise;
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
    if (!replay?.isWriting) replay?.file.close();
    for (const resolve of replay?.waiters.splice(0) ?? []) resolve(false);
  }

  #writeAll(): void {
    for (const [match, replay] of this.#replays) {
      const isDue = this.#clock.now() - (replay.failedMs ?? -Infinity) >= RETRY_MS;
      if (isDue && (replay.file.isBehind || replay.waiters.length > 0)) this.#write(match, replay);
    }
  }

  async #write(match: string, replay: OpenReplay): Promise<void> {
    if (replay.isWriting) return;
    replay.isWriting = true;
    // Whoever asks later may have appended more than this write takes.
    const { file, waiters } = replay, served = waiters.length;
    try {
      await file.write();
      if (served > 0) await file.sync();
      else file.syncAtCheckpoint().catch((error) => this.#failed(replay, error));
      for (const resolve of waiters.splice(0, served)) resolve(true);
      this.#succeeded(replay);
    } catch (error) {
      this.#failed(replay, error);
    }
    replay.isWriting = false;
    if (this.#replays.get(match) !== replay) file.close();
  }

  #failed(replay: OpenReplay, error: unknown): void {
    replay.failedMs = this.#clock.now();
    if (this.#isFailing) return;
    this.#isFailing = true;
    const message = `Cannot write replays in ${this.#disk.path}: ${reasonOf(error)}. ` +
      `Play goes on, and results wait for the disk.`;
    this.#log({ level: "error", event: "disk-failed", message });
  }

  #succeeded(replay: OpenReplay): void {
    replay.failedMs = undefined;
    if (!this.#isFailing) return;
    for (const other of this.#replays.values()) if (other.failedMs !== undefined) return;
    this.#isFailing = false;
    const message = `Replays are being written in ${this.#disk.path} again.`;
    this.#log({ level: "info", event: "disk-recovered", message });
  }
}
