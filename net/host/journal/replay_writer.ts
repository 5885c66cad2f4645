import type { Chunk } from "../../record/recorder.ts";
import type { Log } from "../../lobby/log.ts";
import { type DataDirectory, reasonOf } from "./data_directory.ts";
import { ReplayFile } from "./replay_file.ts";

/** With the 50 ms for which a room gathers a chunk, this is what a killed process can lose. */
const WRITE_EVERY_MS = 75;
const RETRY_MS = 1000;
/** Ended matches that wait for a failing disk, at most. Past that the oldest is given up. */
const MAX_CLOSING = 256;

interface Entry {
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
  readonly #directory: DataDirectory;
  readonly #log: Log;
  readonly #entries = new Map<string, Entry>();
  readonly #closing = new Set<string>();
  readonly #timer = setInterval(() => this.#writeAll(), WRITE_EVERY_MS);
  #isFailing = false;

  constructor(directory: DataDirectory, log: Log) {
    this.#directory = directory;
    this.#log = log;
  }

  /** Makes ready for a match's chunks: for a new file, or to follow `writtenBytes` of an old one. */
  open(match: string, writtenBytes = 0): void {
    this.#giveUp(match);
    const file = new ReplayFile(this.#directory, match, writtenBytes);
    this.#entries.set(match, { file, waiters: [], isWriting: false });
  }

  append(match: string, chunk: Chunk): void {
    if (this.#entries.get(match)?.file.append(chunk) !== false) return;
    const message = `The replay of ${match} will have a gap: the disk has not taken it in time.`;
    this.#log({ level: "error", event: "replay-gap", message, fields: { match } });
  }

  /** Resolves once every chunk so far would outlast a power cut; with false if it is given up. */
  durable(match: string): Promise<boolean> {
    const entry = this.#entries.get(match);
    if (!entry) return Promise.resolve(false);
    const { promise, resolve } = Promise.withResolvers<boolean>();
    entry.waiters.push(resolve);
    this.#write(match, entry);
    return promise;
  }

  /** A match's whole replay as of this call; `undefined` if it cannot be read. */
  async read(match: string): Promise<Uint8Array | undefined> {
    return await this.#entries.get(match)?.file.read().catch(() => undefined);
  }

  /** Follows a match's last chunk, and resolves as {@linkcode durable} does. */
  async close(match: string): Promise<boolean> {
    const entry = this.#entries.get(match), [oldest] = this.#closing;
    if (!entry) return false;
    if (this.#closing.size >= MAX_CLOSING) this.#giveUp(oldest);
    this.#closing.add(match);
    const isDurable = await this.durable(match);
    if (this.#entries.get(match) === entry) this.#forget(match);
    return isDurable;
  }

  /** Gives up every match that is still open. */
  stop(): void {
    clearInterval(this.#timer);
    for (const match of this.#entries.keys()) this.#giveUp(match);
  }

  /** Closes a match's file, whatever is still to be written. */
  #giveUp(match: string): void {
    if (this.#entries.get(match)?.file.isBehind) {
      const message = `The end of the replay of ${match} is lost: the disk did not take it.`;
      this.#log({ level: "error", event: "replay-lost", message, fields: { match } });
    }
    this.#forget(match);
  }

  #forget(match: string): void {
    const entry = this.#entries.get(match);
    this.#entries.delete(match);
    this.#closing.delete(match);
    if (!entry?.isWriting) entry?.file.close();
    for (const resolve of entry?.waiters.splice(0) ?? []) resolve(false);
  }

  #writeAll(): void {
    for (const [match, entry] of this.#entries) {
      const isDue = performance.now() - (entry.failedMs ?? -Infinity) >= RETRY_MS;
      if (isDue && (entry.file.isBehind || entry.waiters.length > 0)) this.#write(match, entry);
    }
  }

  async #write(match: string, entry: Entry): Promise<void> {
    if (entry.isWriting) return;
    entry.isWriting = true;
    // Whoever asks later may have appended more than this write takes.
    const { file, waiters } = entry, served = waiters.length;
    try {
      await file.write();
      if (served > 0) await file.sync();
      else file.syncAtCheckpoint().catch((error) => this.#failed(entry, error));
      for (const resolve of waiters.splice(0, served)) resolve(true);
      this.#succeeded(entry);
    } catch (error) {
      this.#failed(entry, error);
    }
    entry.isWriting = false;
    if (this.#entries.get(match) !== entry) file.close();
  }

  #failed(entry: Entry, error: unknown): void {
    entry.failedMs = performance.now();
    if (this.#isFailing) return;
    this.#isFailing = true;
    const message = `Cannot write replays in ${this.#directory.path}: ${reasonOf(error)}. ` +
      `Play goes on, and results wait for the disk.`;
    this.#log({ level: "error", event: "disk-failed", message });
  }

  #succeeded(entry: Entry): void {
    entry.failedMs = undefined;
    if (!this.#isFailing) return;
    for (const other of this.#entries.values()) if (other.failedMs !== undefined) return;
    this.#isFailing = false;
    const message = `Replays are being written in ${this.#directory.path} again.`;
    this.#log({ level: "info", event: "disk-recovered", message });
  }
}
