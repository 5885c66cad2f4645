// A match's life on one server, whichever store keeps it:
//
//     open ──▶ running ──▶ finished ──▶ reported ──▶ gone
//
// It may leave at any stage. It is retired if it is over and owes no result; otherwise it is
// suspended, and starts again at `open`, here or elsewhere, in a new epoch.
import { forgetOldest } from "../../../engine/recent.ts";
import { identityMismatch } from "../../../engine/game/rules.ts";
import type { CloseReason } from "../../protocol/close.ts";
import { reasonOf } from "../../protocol/one_line.ts";
import { buildChunk, type RecordedBuild } from "../../record/build.ts";
import type { Chunk } from "../../record/recorder.ts";
import { type Clock, within } from "../clock.ts";
import type { MatchResult, StoreHost } from "../store.ts";
import { type FoundMatch, type ReplayStore, unstored } from "./replay_store.ts";
import { epochChunk, type SavedReplay, stopChunk } from "./saved_replay.ts";
import type { StoredBuilds } from "./stored_builds.ts";
import type { TaskGroup } from "./task_group.ts";
import { Trials } from "./trials.ts";

/** How long a restore or a stop waits for its store. */
export const STORE_PATIENCE_MS = 5000;
/** How long a stop waits for a build that some replay has yet to name. Docker allows 10 s. */
const BUILD_PATIENCE_MS = 8000;
/** A match that this many restores in a row could not run is given up, before it harms another. */
const MAX_ATTEMPTS = 4;
/** Matches that are remembered for a build that has not come. The oldest is forgotten first. */
const MAX_UNNAMED = 4096;

/** One epoch of a match that this server owns. */
interface OwnedMatch {
  readonly id: string;
  epoch: number;
  stage: "open" | "running" | "finished" | "reported" | "gone";
  /** Whether its last chunk has come. Its result may be reported before that, or after. */
  isClosed: boolean;
  /** Settles when its result has been reported, or will not be in this epoch. */
  reporting?: Promise<void>;
  /** Its result, until a store or the log has that. */
  unsaved?: MatchResult;
  /** Called at each chunk from its room, and when it closes. */
  onPlayed?(): void;
  /** Those that its replay names. */
  builds: readonly RecordedBuild[];
}

/** What a life cycle works with, besides its store. */
export interface LifeCycleParts {
  readonly host: StoreHost;
  readonly clock: Clock;
  readonly tasks: TaskGroup;
  /** `undefined` on a server that keeps no replays. */
  readonly builds: StoredBuilds | undefined;
}

/** Takes each of a server's matches through its stages. */
export class LifeCycle {
  /** The matches whose rooms are open here, or are being opened. */
  readonly rooms = new Set<string>();
  readonly #store: ReplayStore;
  readonly #parts: LifeCycleParts;
  readonly #owned = new Map<string, OwnedMatch>();
  /** Those that ran before this server's build was ready, gone or not. */
  readonly #unnamed = new Map<string, OwnedMatch>();
  readonly #trials = new Trials();
  #isStopping = false;
  #waitForBuild: Promise<void> | undefined;

  constructor(store: ReplayStore, parts: LifeCycleParts) {
    this.#store = store;
    this.#parts = parts;
    if (!parts.builds) return;
    parts.builds.onOwn = () => this.#unnamed.forEach((match) => this.#nameBuild(match));
  }

  /** The hashes of the builds that the replays of this server's matches name. */
  get namedBuilds(): Set<string> {
    return new Set(this.#owned.values().flatMap(({ builds }) => builds.map(({ hash }) => hash)));
  }

  /** Results that wait for the store, or for the hook. */
  get waitingResults(): number {
    return this.#owned.values().filter(({ stage }) => stage === "finished").toArray().length;
  }

  /** Starts a new match, for which the store has made a place. */
  open(id: string, epoch: number): void {
    this.#own(id).epoch = epoch;
    this.rooms.add(id);
  }

  /** Brings a match back, or finishes what is left to do for it. False if that failed. */
  async restore(found: FoundMatch): Promise<boolean> {
    const match = this.#own(found.id), { host } = this.#parts;
    let saved: SavedReplay | undefined, attempt = found.claim?.claims ?? 1;
    try {
      saved = await found.load();
      const { recording, result } = saved;
      match.epoch = found.claim?.fence ?? saved.epoch + 1;
      match.builds = recording.builds;
      attempt = saved.failedRestores + 1;
      if (result) this.finish(result);
      const mismatch = identityMismatch(host.game, recording.match.game);
      if (recording.isOver) this.close(match.id, "finished");
      else if (result && (mismatch || found.claim?.isInDoubt)) this.#end(match, saved);
      else if (mismatch) throw new OtherRules(`it was recorded with ${mismatch}`);
      else if (attempt > MAX_ATTEMPTS) {
        throw new Error(`${MAX_ATTEMPTS} tries in a row have failed`);
      } else await this.#resume(match, saved, found);
      return true;
    } catch (error) {
      // Edited rules may keep their version, and then show only by playing the replay differently.
      // In a fleet another server may still have the old ones.
      const hasDiverged = !found.claim && (error as Error | undefined)?.name === "ReplayError";
      const isFinal = error instanceof OtherRules || attempt > MAX_ATTEMPTS ||
        (hasDiverged && saved !== undefined);
      this.#logFailure(found, isFinal, error);
      if (isFinal) this.#end(match, saved, reasonOf(error));
      else {
        this.#close(match, () => {
          const suspended = this.#suspend(match, { hasFailed: true });
          if (error instanceof StoreBusy) found.onWait?.(suspended);
          return suspended;
        });
      }
      return false;
    }
  }

  append(id: string, chunk: Chunk): void {
    const match = this.#owned.get(id);
    if (!match || match.isClosed) return;
    this.#store.append(id, chunk);
    match.onPlayed?.();
    if (!chunk.isCheckpoint) return;
    // Stores drop what lies before a checkpoint, when they trim or fall behind, so it is said again.
    for (const build of match.builds) this.#store.append(id, buildChunk(build));
    if (match.stage === "open") this.#run(match);
  }

  /** Reports a result once it is durable. A restored room finishes again, and the first one stands. */
  finish(result: MatchResult): void {
    const match = this.#owned.get(result.match);
    if (!match || match.isClosed || match.reporting) return;
    match.stage = "finished";
    match.reporting = this.#report(match, result);
  }

  close(id: string, reason: CloseReason): void {
    const match = this.#owned.get(id);
    if (!match) return;
    this.#close(match, () => {
      return reason === "restarting" ? this.#suspend(match) : this.#retire(match);
    });
  }

  /** Waits until every replay names this server's build, if one is coming, but only once for long. */
  async untilNamed(): Promise<void> {
    const { builds, clock, host } = this.#parts;
    if (!builds || this.#unnamed.size === 0) return;
    const isSettled = builds.ready.then(() => true);
    await (this.#waitForBuild ??= within(clock, BUILD_PATIENCE_MS, isSettled).then((isInTime) => {
      const message = "The build was not ready at the stop, so the last replays may need --game.";
      if (!isInTime) host.log({ level: "warn", event: "build-failed", message });
    }));
  }

  /** Waits, for a while, for the matches that are leaving. */
  async stop(): Promise<void> {
    this.#isStopping = true;
    await this.untilNamed();
    await this.#parts.tasks.join(STORE_PATIENCE_MS);
    for (const match of this.#owned.values()) this.#logUnsaved(match, "the server has stopped");
    this.#parts.builds?.stop();
  }

  #own(id: string): OwnedMatch {
    const match: OwnedMatch = { id, epoch: 0, stage: "open", isClosed: false, builds: [] };
    this.#owned.set(id, match);
    this.#unnamed.delete(id);
    return match;
  }

  async #report(match: OwnedMatch, result: MatchResult): Promise<void> {
    const { host, clock } = this.#parts;
    match.unsaved = result;
    const late = () => this.#logUnsaved(match, "the store has not taken it yet");
    const outcome = await this.#store.commitResult(result)
      .finally(clock.after(STORE_PATIENCE_MS, late));
    if (outcome === "durable") match.unsaved = undefined;
    if (!outcome) host.retract?.(match.id);
    this.#logUnsaved(match, outcome ? "the disk is full" : "this server no longer has the match");
    const isReported = outcome && await host.report(result);
    if (isReported && match.stage === "finished") match.stage = "reported";
  }

  #logUnsaved(match: OwnedMatch, why: string): void {
    if (match.unsaved) this.#parts.host.log(unstored(match.unsaved, why));
    match.unsaved = undefined;
  }

  /** The try counts against the match from when its epoch is stored until its first tick is. */
  async #resume(match: OwnedMatch, saved: SavedReplay, { claim }: FoundMatch): Promise<void> {
    const { id, epoch } = match, { host, clock } = this.#parts, store = this.#store;
    const endTrial = await this.#trials.begin(saved.failedRestores);
    const played = new Promise<void>((resolve) => match.onPlayed = resolve);
    try {
      if (this.#isStopping) throw new Error("The server is stopping.");
      store.append(id, epochChunk(epoch));
      // No client may hear of an epoch that a crash could give out again. A fence is durable already.
      if (!await within(clock, STORE_PATIENCE_MS, store.commit(id)) && !claim) {
        store.append(id, stopChunk("restarting"));
        throw new StoreBusy("its new epoch cannot be written");
      }
      this.rooms.add(id);
      await host.restore({ label: saved.label, epoch, bytes: saved.abridged });
    } catch (error) {
      endTrial();
      throw error;
    }
    this.#run(match);
    const proven = played.then(() => match.isClosed || store.commit(id));
    within(clock, STORE_PATIENCE_MS, proven).then(endTrial);
  }

  /** Only now is it known that this build can run the match. */
  #run(match: OwnedMatch): void {
    if (match.stage === "open") match.stage = "running";
    this.#nameBuild(match);
  }

  #nameBuild(match: OwnedMatch): void {
    const { id, epoch } = match, { builds, tasks } = this.#parts, unnamed = this.#unnamed;
    if (!builds) return;
    if (!builds.own) {
      unnamed.set(id, match);
      forgetOldest(unnamed, MAX_UNNAMED);
      return;
    }
    const build = { hash: builds.own.hash, epoch };
    unnamed.delete(id);
    if (match.builds.at(-1)?.hash !== build.hash) match.builds = [...match.builds, build];
    tasks.add(this.#store.amend(id, buildChunk(build)));
  }

  /** Ends a match that will never have a room again, as its room would have. */
  #end(match: OwnedMatch, saved: SavedReplay | undefined, cause?: string): void {
    this.#close(match, () => {
      if (saved) this.#store.append(match.id, stopChunk(saved.result ? "finished" : "stopped"));
      return this.#retire(match, cause);
    });
  }

  #close(match: OwnedMatch, leave: () => Promise<void>): void {
    if (match.isClosed) return;
    match.isClosed = true;
    this.rooms.delete(match.id);
    match.onPlayed?.();
    this.#parts.tasks.add(leave());
  }

  async #retire(match: OwnedMatch, cause?: string): Promise<void> {
    const isDurable = await this.#store.commitEnd(match.id, cause);
    await match.reporting;
    if (!isDurable || match.stage === "finished") return await this.#suspend(match);
    await this.#letGo(match, this.#store.retire(match.id));
  }

  #suspend(match: OwnedMatch, { hasFailed = false } = {}): Promise<void> {
    return this.#letGo(match, this.#store.suspend(match.id, hasFailed));
  }

  /** Its builds count as named until the store is done, which may still be sending its replay. */
  async #letGo(match: OwnedMatch, leaving: Promise<void>): Promise<void> {
    match.stage = "gone";
    await leaving.finally(() =>
      this.#owned.get(match.id) === match && this.#owned.delete(match.id)
    );
  }

  #logFailure({ id: match, name, claim }: FoundMatch, isFinal: boolean, error: unknown): void {
    const room = claim?.room, outcome = isFinal ? "given up" : claim ? "left to others" : "kept";
    const message = `${claim ? `Room ${room}: ` : ""}Cannot restore ${name}, ` +
      `which is ${outcome}: ${reasonOf(error)}.`;
    const fields = claim ? { room, match } : { match };
    this.#parts.host.log({ level: "error", event: "restore-failed", message, fields });
  }
}

/** The match was made by a version of the game that this server is not. */
class OtherRules extends Error {}

/** The store takes nothing for now, which is no fault of the match. */
class StoreBusy extends Error {}
