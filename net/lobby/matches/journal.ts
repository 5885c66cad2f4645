import { identityMismatch } from "../../../engine/game/rules.ts";
import type { CloseReason } from "../../protocol/close.ts";
import { ENDED, type JoinRefusal, refusal } from "../../protocol/join.ts";
import type { Build } from "../../record/build.ts";
import type { Chunk } from "../../record/recorder.ts";
import type { Clock } from "../clock.ts";
import { endingOf } from "../endings.ts";
import type { Log } from "../log.ts";
import type {
  JoinTarget,
  MatchLabel,
  MatchResult,
  MatchStore,
  StoreHost,
  StoreReport,
} from "../store.ts";
import type { Disk } from "./disk.ts";
import { LifeCycle } from "./life_cycle.ts";
import { Mishaps } from "./mishaps.ts";
import { givenUp, type ReplayStore } from "./replay_store.ts";
import { ReplayWriter } from "./replay_writer.ts";
import { readSavedReplay, SavedReplay } from "./saved_replay.ts";
import { StoredBuilds } from "./stored_builds.ts";
import { forEachAtOnce, TaskGroup } from "./task_group.ts";

/** Matches that are restored at once: enough to overlap their syncs, and few files in memory. */
const RESTORES_AT_ONCE = 8;

const WAITING = refusal("unavailable", "The match waits for the server's disk. Try again later.");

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
  /** The matches that could not be restored on a failing disk, and will be when it is well. */
  readonly #waiting = new Set<string>();
  readonly #mishaps = new Mishaps();
  #isStopping = false;
  /** These are there once it has started. */
  #host!: StoreHost;
  #matches!: LifeCycle;

  constructor(disk: Disk, { clock, log, resumeKey }: JournalOptions) {
    this.resumeKey = resumeKey;
    this.#disk = disk;
    this.#clock = clock;
    this.#writer = new ReplayWriter(disk, clock, this.#mishaps.counting(log));
    this.#builds = new StoredBuilds(disk, clock, log);
  }

  get refusalToOpen(): JoinRefusal | undefined {
    return this.#writer.health.refusal;
  }

  report(): StoreReport {
    const failing = { disk: this.#writer.health.isFailing }, mishaps = this.#mishaps.counts;
    return { failing, mishaps, waitingResults: this.#matches.waitingResults };
  }

  async start(server: StoreHost): Promise<void> {
    const host = this.#host = { ...server, log: this.#mishaps.counting(server.log) };
    const clock = this.#clock, tasks = new TaskGroup(clock, host.log), builds = this.#builds;
    this.#matches = new LifeCycle(this.#replayStore(), { host, clock, tasks, builds });
    this.#writer.health.start();
    await forEachAtOnce(await this.#survey(), RESTORES_AT_ONCE, (id) => this.#restore(id));
  }

  create({ id }: MatchLabel): Promise<number | JoinRefusal> {
    // An admission may name a match again whose room has only just failed to open.
    if (this.#writer.has(id)) return Promise.resolve(WAITING);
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
    if (this.#waiting.has(match)) return Promise.resolve(WAITING);
    const cause = this.#causes.get(match), ours = this.#host.game;
    if (cause !== undefined) return Promise.resolve(givenUp(cause));
    // It finished, or an earlier process gave it up. Either way, an update would not bring it back.
    const mismatch = game.name === ours.name && identityMismatch(ours, game);
    if (!mismatch) return Promise.resolve(undefined);
    return Promise.resolve(refusal("ended", `That match is over. It was played with ${mismatch}.`));
  }

  /** A replay is the record of its match's end, for as long as the operator leaves it there. */
  async recall(match: string): Promise<JoinRefusal | undefined> {
    if (this.#matches.rooms.has(match)) return undefined;
    const file = await this.#disk.readReplay(match).catch(() => null);
    if (file === null || this.#waiting.has(match)) return WAITING;
    if (file === undefined) return undefined;
    try {
      const saved = new SavedReplay(match, file);
      // One that this stop has suspended goes on after the next start.
      return this.#isStopping && !saved.hasEnded ? WAITING : endingOf(saved.result);
    } catch {
      return ENDED;
    }
  }

  /** Its rooms play on while the stop waits for the build. */
  drain(): Promise<void> {
    this.#isStopping = true;
    return this.#matches.untilNamed();
  }

  setBuild(build: Build | Promise<Build | undefined>): void {
    this.#builds.setOwn(build);
  }

  readBuild(hash: string): Promise<Build | undefined> {
    return this.#builds.read(hash);
  }

  async stop(): Promise<void> {
    this.#isStopping = true;
    await this.#matches?.stop();
    this.#builds.stop();
    this.#writer.stop();
    this.#disk.close();
  }

  /** The matches to restore. Those that have failed most come first, before any other can crash. */
  async #survey(): Promise<string[]> {
    const disk = this.#disk, { game, log } = this.#host, failures = new Map<string, number>();
    await forEachAtOnce(await disk.liveMatches(), RESTORES_AT_ONCE, async (match) => {
      // Its restore will say why it cannot be read.
      const saved = await readSavedReplay(disk, match, game).catch(() => undefined);
      if (!saved || saved.hasEnded || !await disk.isSealed(match)) {
        return void failures.set(match, saved?.failedRestores ?? 0);
      }
      const message = `${disk.replayPath(match)} lacks its end, which the disk did not take. ` +
        `The match is over.`;
      log({ level: "error", event: "replay-lost", message, fields: { match } });
      await disk.retire(match).catch(() => {});
    });
    return [...failures.keys()].sort().sort((a, b) => failures.get(b)! - failures.get(a)!);
  }

  async #restore(id: string): Promise<void> {
    const name = this.#disk.replayPath(id), load = () => this.#load(id);
    let isWaiting = false;
    const onWait = (ready: Promise<void>): void => {
      isWaiting = true;
      this.#waiting.add(id);
      ready.then(() => this.#isStopping ? undefined : this.#restore(id));
    };
    await this.#matches.restore({ id, name, load, onWait });
    if (!isWaiting) this.#waiting.delete(id);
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
      commitResult: ({ match }) => writer.durableOrSealed(match),
      commitEnd: (match, cause) => {
        if (cause !== undefined) this.#causes.set(match, cause);
        // Or a match that faulted on a full disk would be restored.
        writer.durableOrSealed(match);
        return writer.close(match);
      },
      retire: (match) => this.#disk.retire(match),
      suspend: async (match) => void await writer.close(match),
    };
  }
}
