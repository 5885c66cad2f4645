import { identityMismatch } from "../../../engine/game/rules.ts";
import type { CloseReason } from "../../protocol/close.ts";
import type { Chunk } from "../../record/recorder.ts";
import type { Log } from "../../lobby/log.ts";
import type { MatchLabel, MatchResult, MatchStore, StoreHost } from "../../lobby/store.ts";
import { within } from "../../lobby/clock.ts";
import { systemClock } from "../system_clock.ts";
import { Chores } from "./chores.ts";
import { type DataDirectory, reasonOf } from "./data_directory.ts";
import { ReplayWriter } from "./replay_writer.ts";
import { epochChunk, SavedReplay } from "./saved_match.ts";

/** How long a start or a stop waits for the disk. */
const PATIENCE_MS = 5000;
/** Matches that are restored at once: enough to overlap their syncs, and few files in memory. */
const RESTORES_AT_ONCE = 8;

/** Keeps one server's matches in a directory, and brings them back after a stop or a crash. */
export class Journal implements MatchStore {
  readonly resumeKey: Uint8Array;
  readonly #directory: DataDirectory;
  readonly #writer: ReplayWriter;
  readonly #chores: Chores;
  /** For each finished match, whether its result has reached the hook. */
  readonly #reports = new Map<string, Promise<boolean>>();
  #host!: StoreHost;

  constructor(directory: DataDirectory, resumeKey: Uint8Array, log: Log) {
    this.resumeKey = resumeKey;
    this.#directory = directory;
    this.#writer = new ReplayWriter(directory, log);
    this.#chores = new Chores(log);
  }

  async start(host: StoreHost): Promise<void> {
    this.#host = host;
    const matches = (await this.#directory.liveMatches()).values();
    await Promise.all(Array.from({ length: RESTORES_AT_ONCE }, async () => {
      for (const match of matches) await this.#restore(match).catch(this.#leave(match));
    }));
  }

  create({ id }: MatchLabel): Promise<number> {
    this.#writer.open(id);
    return Promise.resolve(1);
  }

  append(match: string, chunk: Chunk): void {
    this.#writer.append(match, chunk);
  }

  finish(result: MatchResult): void {
    if (this.#reports.has(result.match)) return;
    const durable = this.#writer.durable(result.match);
    this.#reports.set(result.match, durable.then((is) => is && this.#host.report(result)));
  }

  close(match: string, reason: CloseReason): void {
    this.#chores.add(this.#close(match, reason !== "restarting"));
  }

  async stop(): Promise<void> {
    await this.#chores.finish(PATIENCE_MS);
    this.#writer.stop();
    this.#directory.close();
  }

  async #close(match: string, isOver: boolean): Promise<void> {
    const isDurable = await this.#writer.close(match);
    const isReported = await this.#reports.get(match) ?? true;
    this.#reports.delete(match);
    if (isOver && isDurable && isReported) await this.#directory.retire(match);
  }

  async #restore(match: string): Promise<void> {
    const path = this.#directory.replayPath(match), file = await Deno.readFile(path);
    const saved = new SavedReplay(match, file), { recording, result, whole } = saved;
    this.#writer.open(match, whole.length);
    if (result) this.finish(result);
    const mismatch = identityMismatch(this.#host.game, recording.match.game);
    if (recording.isOver || (result && mismatch)) return this.close(match, "finished");

    if (mismatch) throw new Error(`it was recorded with ${mismatch}`);
    if (whole.length < file.length) {
      await Deno.truncate(path, whole.length);
      const message = `${path} was cut short. It goes on from tick ${recording.lastTick}.`;
      this.#host.log({ level: "warn", event: "replay-cut", message, fields: { match } });
    }
    const epoch = saved.epoch + 1;
    this.#writer.append(match, epochChunk(epoch));
    if (!await within(systemClock, PATIENCE_MS, this.#writer.durable(match))) {
      throw new Error("its new epoch cannot be written");
    }
    await this.#host.restore({ label: saved.label, epoch, bytes: saved.abridged });
  }

  /** The match stays marked, for a later start with a mended file or the right game. */
  #leave(match: string): (error: unknown) => void {
    return (error) => {
      this.close(match, "restarting");
      const message = `Cannot restore ${this.#directory.replayPath(match)}, which is kept: ` +
        `${reasonOf(error)}.`;
      this.#host.log({ level: "error", event: "restore-failed", message, fields: { match } });
    };
  }
}
