import { concatBytes } from "../../record/container.ts";
import type { Chunk } from "../../record/recorder.ts";
import type { Disk, OpenFile } from "./disk.ts";

/** What one match holds for a disk that does not take it. Past that its replay gets a gap. */
export const MAX_BACKLOG_BYTES = 2 ** 20;

/** One match's file, and what waits to be written to it. */
export class ReplayFile {
  readonly #disk: Disk;
  readonly #match: string;
  #handle: OpenFile | undefined;
  /** The file's length; 0 until it exists. */
  #writtenBytes: number;
  /** What must come next, as the file may end in the middle of one of its records. */
  #begun: Uint8Array = new Uint8Array(0);
  #waiting: Chunk[] = [];
  #waitingBytes = 0;
  /** Whether a checkpoint has been taken for writing since the last sync. */
  #wantsSync = false;
  #isSyncing = false;
  #isNameSynced = false;
  #isSealed = false;

  /** `writtenBytes` is the length of a file that is there already, and ends in a whole record. */
  constructor(disk: Disk, match: string, writtenBytes = 0) {
    this.#disk = disk;
    this.#match = match;
    this.#writtenBytes = writtenBytes;
  }

  /** Whether it holds bytes that are not yet written. */
  get isBehind(): boolean {
    return this.#begun.length + this.#waiting.length > 0;
  }

  /** Queues a chunk. False if the older ones had to be dropped for it. */
  append(chunk: Chunk): boolean {
    if (this.#writtenBytes === 0 && !this.isBehind) {
      this.#begun = chunk.bytes;
      return true;
    }
    const overflows = chunk.isCheckpoint && this.#waitingBytes > MAX_BACKLOG_BYTES;
    if (overflows) this.#takeWaiting();
    this.#waiting.push(chunk);
    this.#waitingBytes += chunk.bytes.length;
    return !overflows;
  }

  /** Writes all that it holds now. After a failure it can be called again. One call at a time. */
  async write(): Promise<void> {
    await this.#writeBegun();
    this.#wantsSync ||= this.#waiting.some((chunk) => chunk.isCheckpoint);
    this.#begun = concatBytes(this.#takeWaiting());
    await this.#writeBegun();
  }

  /** Syncs the file if it has got a checkpoint, which bounds what a power cut can lose. */
  async syncAtCheckpoint(): Promise<void> {
    if (!this.#wantsSync || this.#isSyncing) return;
    this.#wantsSync = false;
    this.#isSyncing = true;
    const synced = this.#isNameSynced ? this.#disk.syncBytes(this.#match) : this.sync();
    await synced.finally(() => this.#isSyncing = false);
  }

  /** Not during a write. A file that is not there yet will be sealed from its start. */
  async seal(): Promise<void> {
    if (!this.#isSealed) await this.#disk.seal(this.#match);
    this.#isSealed = true;
  }

  /** Makes what has been written outlast a power cut. */
  async sync(): Promise<void> {
    if (this.#writtenBytes === 0) return;
    this.#wantsSync = false;
    await this.#disk.sync(this.#match);
    this.#isNameSynced = true;
  }

  /** The whole replay as of this call, written or not. */
  async read(): Promise<Uint8Array> {
    const length = this.#writtenBytes;
    const rest = [this.#begun, ...this.#waiting.map((chunk) => chunk.bytes)];
    if (length === 0) return concatBytes(rest);
    const written = await this.#disk.readReplay(this.#match);
    if (!written || written.length < length) {
      throw new Error("Something else has shortened the file.");
    }
    return concatBytes([written.subarray(0, length), ...rest]);
  }

  close(): void {
    this.#handle?.close();
    this.#handle = undefined;
  }

  async #writeBegun(): Promise<void> {
    while (this.#begun.length > 0) {
      let count = this.#begun.length;
      if (this.#writtenBytes === 0) {
        await this.#disk.createReplay(this.#match, this.#begun, this.#isSealed);
      } else {
        this.#handle ??= await this.#disk.openReplay(this.#match);
        count = await this.#handle.write(this.#begun);
      }
      this.#writtenBytes += count;
      this.#begun = this.#begun.subarray(count);
    }
  }

  #takeWaiting(): Uint8Array[] {
    this.#waitingBytes = 0;
    return this.#waiting.splice(0).map((chunk) => chunk.bytes);
  }
}
