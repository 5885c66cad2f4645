import { reasonOf } from "../../protocol/one_line.ts";
import type { Build } from "../../record/build.ts";
import type { Clock } from "../clock.ts";
import type { Log } from "../log.ts";
import type { Disk } from "./disk.ts";

const RETRY_MS = 1000;
/** Builds that wait in memory for a failing disk, at most. Past that the oldest is given up. */
const MAX_UNWRITTEN = 16;

/** The builds in one data directory: this server's own, and those of matches that moved here. */
export class StoredBuilds {
  /** The build that this server runs, from when it is on the disk, so that a replay may name it. */
  own: Build | undefined;
  /** Settles when `own` is set, or it is clear that the build which was promised will not come. */
  ready: Promise<void> = Promise.resolve();
  /** Called when `own` has been set. */
  onOwn: () => void = () => {};
  readonly #disk: Disk;
  readonly #clock: Clock;
  readonly #log: Log;
  readonly #unwritten = new Map<
    string,
    { build: Build; written: Promise<boolean>; stop(): void }
  >();
  #isStopped = false;

  constructor(disk: Disk, clock: Clock, log: Log) {
    this.#disk = disk;
    this.#clock = clock;
    this.#log = log;
  }

  setOwn(coming: Build | Promise<Build | undefined>): void {
    this.own = undefined;
    // Whoever bundles says why that failed.
    const ready = this.ready = Promise.resolve(coming).catch(() => {}).then(async (build) => {
      if (!build || !await this.add(build) || this.ready !== ready) return;
      this.own = build;
      this.onOwn();
    });
  }

  /** Writes a build, again and again until the disk takes it. False if it is given up. */
  add(build: Build): Promise<boolean> {
    const { hash } = build, known = this.#unwritten.get(hash);
    if (known || this.#isStopped) return known?.written ?? Promise.resolve(false);
    if (this.#unwritten.size >= MAX_UNWRITTEN) this.#unwritten.values().next().value!.stop();
    const { promise: written, resolve } = Promise.withResolvers<boolean>();
    let cancelRetry: (() => void) | undefined;
    const end = (isWritten: boolean): void => {
      if (this.#unwritten.get(hash)?.written === written) this.#unwritten.delete(hash);
      cancelRetry?.();
      resolve(isWritten);
    };
    const write = (): Promise<void> =>
      this.#disk.writeBuild(build).then(() => end(true), (error) => {
        if (this.#unwritten.get(hash)?.written !== written) return;
        if (!cancelRetry) this.#logFailure(hash, error);
        cancelRetry = this.#clock.after(RETRY_MS, write);
      });
    this.#unwritten.set(hash, { build, written, stop: () => end(false) });
    write();
    return written;
  }

  /** `undefined` unless the build is here, and is what its hash says. */
  async read(hash: string): Promise<Build | undefined> {
    if (this.own?.hash === hash) return this.own;
    return this.#unwritten.get(hash)?.build ??
      await this.#disk.readBuild(hash).catch(() => undefined);
  }

  /** Gives up those that are not yet written. */
  stop(): void {
    this.#isStopped = true;
    for (const { stop } of this.#unwritten.values()) stop();
  }

  #logFailure(build: string, error: unknown): void {
    const message = `Cannot write the build ${build} in ${this.#disk.path}: ${reasonOf(error)}. ` +
      `It is tried again every second.`;
    this.#log({ level: "error", event: "build-unwritten", message, fields: { build } });
  }
}
