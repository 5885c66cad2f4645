import { identityMismatch } from "../../../engine/game/rules.ts";
import type { CloseReason } from "../../protocol/close.ts";
import { type JoinRefusal, refusal } from "../../protocol/join.ts";
import type { Build } from "../../record/build.ts";
import type { Chunk } from "../../record/recorder.ts";
import type { Clock } from "../clock.ts";
import type { Log } from "../log.ts";
import type { JoinTarget, MatchLabel, MatchResult, MatchStore, StoreHost } from "../store.ts";
import type { Disk } from "./disk.ts";
import { LifeCycle } from "./life_cycle.ts";
import { givenUp, type ReplayStore } from "./replay_store.ts";
import { ReplayWriter } from "./replay_writer.ts";
import { readSavedReplay, type SavedReplay } from "./saved_replay.ts";
import { StoredBuilds } from "./stored_builds.ts";
import { forEachAtOnce, TaskGroup } from "./task_group.ts";

/** Matches that are restored at once: enough to overlap their syncs, and few files in memory. */
const RESTORES_AT_ONCE = 8;

/** What a journal works with, besides its disk. */
export interface JournalOptions {
  readonly clock: Clock;
  readonly log: Log;
  readonly resumeKey: Uint8Array;
}

/** Keeps a lone server's matches on its disk, and brings them back after a stop or a crash. */
export class Journal implements MatchStore {
  readonly resumeKey: Uint8Array;
  readonly #disk: Disk;
  readonly #clock: Clock;
  readonly #writer: ReplayWriter;
  readonly #builds: StoredBuilds;
  /** Why each match was given up. Only a start gives any up, so it does not grow afterwards. */
  readonly #causes = new Map<string, string>();
  /** These are there once it has started. */
  #host!: StoreHost;
  #matches!: LifeCycle;

  constructor(disk: Disk, { clock, log, resumeKey }: JournalOptions) {
    this.resumeKey = resumeKey;
    this.#disk = disk;
    this.#clock = clock;
    this.#writer = new ReplayWriter(disk, clock, log);
    this.#builds = new StoredBuilds(disk, clock, log);
  }

  async start(host: StoreHost): Promise<void> {
    const clock = this.#clock, tasks = new TaskGroup(clock, host.log);
    this.#host = host;
    this.#matches = new LifeCycle(this.#replayStore(), {
      host,
      clock,
      tasks,
      builds: this.#builds,
    });
    await forEachAtOnce(await this.#disk.liveMatches(), RESTORES_AT_ONCE, (id) => {
      const name = this.#disk.replayPath(id);
      return this.#matches.restore({ id, name, load: () => this.#load(id) });
    });
  }

  create({ id }: MatchLabel): Promise<number> {
    this.#writer.open(id);
    this.#matches.open(id, 1);
    return Promise.resolve(1);
  }

  append(match: string, chunk: Chunk): void {
    this.#matches.append(match, chunk);
  }

  finish(result: MatchResult): void {
    this.#matches.finish(result);
  }

  close(match: string, reason: CloseReason): void {
    this.#matches.close(match, reason);
  }

  /** Every join is this server's. But one who returns to a match that was given up hears why. */
  route({ match, game }: JoinTarget): Promise<JoinRefusal | undefined> {
    if (match === undefined || this.#matches.rooms.has(match)) return Promise.resolve(undefined);
    const cause = this.#causes.get(match), ours = this.#host.game;
    if (cause !== undefined) return Promise.resolve(givenUp(cause));
    // It finished, or an earlier process gave it up. Either way, an update would not bring it back.
    const mismatch = game.name === ours.name && identityMismatch(ours, game);
    if (!mismatch) return Promise.resolve(undefined);
    return Promise.resolve(refusal("ended", `That match is over. It was played with ${mismatch}.`));
  }

  /** Its rooms play on while the stop waits for the build. */
  drain(): Promise<void> {
    return this.#matches.untilNamed();
  }

  setBuild(build: Build | Promise<Build | undefined>): void {
    this.#builds.setOwn(build);
  }

  readBuild(hash: string): Promise<Build | undefined> {
    return this.#builds.read(hash);
  }

  async stop(): Promise<void> {
    await this.#matches?.stop();
    this.#builds.stop();
    this.#writer.stop();
    this.#disk.close();
  }

  async #load(match: string): Promise<SavedReplay> {
    const { game, log } = this.#host, saved = await readSavedReplay(this.#disk, match, game);
    const { whole, recording } = saved;
    if (saved.isTorn) {
      await this.#disk.truncateReplay(match, whole.length);
      const goesOn = !recording.isOver && !identityMismatch(game, recording.match.game);
      const message = `${this.#disk.replayPath(match)} was cut short. ` +
        `It ${goesOn ? "goes on from" : "ends on"} tick ${recording.lastTick}.`;
      log({ level: "warn", event: "replay-cut", message, fields: { match } });
    }
    this.#writer.open(match, whole.length);
    return saved;
  }

  #replayStore(): ReplayStore {
    const writer = this.#writer;
    return {
      append: (match, chunk) => writer.append(match, chunk),
      amend: (match, chunk) => writer.amend(match, chunk),
      commit: (match) => writer.durable(match),
      commitResult: (match) => writer.durable(match),
      commitEnd: (match, cause) => {
        if (cause !== undefined) this.#causes.set(match, cause);
        return writer.close(match);
      },
      retire: (match) => this.#disk.retire(match),
      suspend: async (match) => void await writer.close(match),
    };
  }
}
