import { type JoinRefusal, refusal } from "../../protocol/join.ts";
import { reasonOf } from "../../protocol/one_line.ts";
import { type Clock, every } from "../clock.ts";
import type { Log } from "../log.ts";
import type { Disk } from "./disk.ts";

/** A disk that takes this long over one write counts as failing. */
export const STALL_MS = 5000;
export const STALLED = `no answer in ${STALL_MS / 1000} s`;
/** How often it is tried. One that takes appends may still have no place for a new file. */
const PROBE_EVERY_MS = 1000;

const NO_SPACE = refusal("unavailable", "The server cannot write to its disk. Try again later.");

/**
 * Whether a disk would take another match. Any write can show that it would not, but it takes a probe
 * to show that it would again: a full disk may have space left in one file.
 */
export class DiskHealth {
  isFailing = false;
  readonly #disk: Disk;
  readonly #clock: Clock;
  readonly #log: Log;
  /** The files that it has refused, and not taken since. */
  readonly #refused = new Set<object>();
  #isProbing = false;
  #stopProbing: (() => void) | undefined;

  constructor(disk: Disk, clock: Clock, log: Log) {
    this.#disk = disk;
    this.#clock = clock;
    this.#log = log;
  }

  /** Why no room should be opened; `undefined` if one may. */
  get refusal(): JoinRefusal | undefined {
    return this.isFailing ? NO_SPACE : undefined;
  }

  start(): void {
    this.#stopProbing = every(this.#clock, PROBE_EVERY_MS, () => this.#probe());
    this.#probe();
  }

  stop(): void {
    this.#stopProbing?.();
    this.#stopProbing = undefined;
  }

  refused(file: object, error: unknown): void {
    // A file that someone has deleted says nothing of the disk, and will never be taken.
    if ((error as Error | undefined)?.name !== "NotFound") this.#refused.add(file);
    this.#failed(error);
  }

  /** The file has been taken, or given up. */
  settled(file: object): void {
    this.#refused.delete(file);
  }

  #failed(error: unknown): void {
    if (this.isFailing) return;
    this.isFailing = true;
    const message = `Cannot write replays in ${this.#disk.path}: ${reasonOf(error)}. ` +
      `Play goes on, and new rooms wait for the disk.`;
    this.#log({ level: "error", event: "disk-failed", message });
  }

  async #probe(): Promise<void> {
    if (this.#isProbing) return;
    this.#isProbing = true;
    const wasFailing = this.isFailing;
    const cancel = this.#clock.after(STALL_MS, () => this.#failed(STALLED));
    try {
      await this.#disk.probe();
      if (wasFailing && this.#refused.size === 0) this.#recovered();
    } catch (error) {
      if (this.#stopProbing) this.#failed(error);
    }
    cancel();
    this.#isProbing = false;
  }

  #recovered(): void {
    this.isFailing = false;
    const message = `Replays are being written in ${this.#disk.path} again.`;
    this.#log({ level: "info", event: "disk-recovered", message });
  }
}
