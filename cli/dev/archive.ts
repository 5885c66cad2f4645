import { oneLine } from "../../net/host/errors.ts";
import { DataDirectory } from "../../net/host/journal/data_directory.ts";
import { systemClock } from "../../net/host/system_clock.ts";
import type { Log } from "../../net/lobby/log.ts";
import { ReplayWriter } from "../../net/lobby/matches/replay_writer.ts";
import { TaskGroup } from "../../net/lobby/matches/task_group.ts";
import { type Build, buildChunk } from "../../net/record/build.ts";
import type { Chunk } from "../../net/record/container.ts";

/** How long a stop waits for the last build, and the disk. */
const STOP_MS = 15_000;

/** Writes a development server's replays into `--data`. None of them is ever restored. */
export class Archive {
  readonly #disk: DataDirectory;
  readonly #writer: ReplayWriter;
  readonly #tasks: TaskGroup;
  readonly #log: Log;
  /** The build of the present rules, once it is on the disk. */
  #build: Promise<Build | undefined> = Promise.resolve(undefined);

  private constructor(disk: DataDirectory, log: Log) {
    this.#disk = disk;
    this.#log = log;
    this.#writer = new ReplayWriter(disk, systemClock, log);
    this.#tasks = new TaskGroup(systemClock, log);
  }

  static async open(path: string, log: Log): Promise<Archive> {
    return new Archive(await DataDirectory.open(path), log);
  }

  /** The replays that are opened from here on name this build, if it comes. */
  setBuild(coming: Promise<Build | undefined>): void {
    this.#build = coming.then(async (build) => {
      if (build) await this.#disk.writeBuild(build);
      return build;
    }).catch((error) => {
      const message = `Replays of these rules will name no build: ${oneLine(error)}`;
      this.#log({ level: "warn", event: "build-failed", message });
      return undefined;
    });
  }

  readBuild(hash: string): Promise<Build | undefined> {
    return this.#disk.readBuild(hash);
  }

  /** Starts a replay with its first chunk. */
  open(id: string, epoch: number, head: Chunk): void {
    this.#writer.open(id);
    this.#writer.append(id, head);
    this.#tasks.add(this.#nameBuild(id, epoch));
  }

  append(id: string, chunk: Chunk): void {
    this.#writer.append(id, chunk);
  }

  close(id: string): void {
    this.#tasks.add(this.#writer.close(id).then(() => this.#disk.retire(id)));
  }

  async stop(): Promise<void> {
    await this.#tasks.join(STOP_MS);
    this.#writer.stop();
    this.#disk.close();
  }

  async #nameBuild(id: string, epoch: number): Promise<void> {
    const build = await this.#build;
    if (build) await this.#writer.amend(id, buildChunk({ hash: build.hash, epoch }));
  }
}
