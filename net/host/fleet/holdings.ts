import { setTimeout as sleep } from "node:timers/promises";
import { identityMismatch } from "../../../engine/game/rules.ts";
import type { CloseReason } from "../../protocol/close.ts";
import { oneLine } from "../errors.ts";
import { Chores } from "../journal/chores.ts";
import type { DataDirectory } from "../journal/data_directory.ts";
import { ReplayWriter } from "../journal/replay_writer.ts";
import { epochChunk, SavedReplay } from "../journal/saved_match.ts";
import type { Chunk, MatchLabel, MatchResult, StoreHost } from "../../lobby/store.ts";
import { within } from "../../lobby/clock.ts";
import { systemClock } from "../system_clock.ts";
import { Leftovers } from "./leftovers.ts";
import { Mirror } from "./mirror.ts";
import type { Registry } from "./registry.ts";
import type { LocalMatches } from "./router.ts";
import { gameKey } from "./routing.ts";
import { Shipper } from "./shipper.ts";

/** A match that this many servers in a row could not run is given up, before it harms another. */
const MAX_CLAIMS = 4;
/** How long a join waits for a match that is arriving or leaving. */
const JOIN_PATIENCE_MS = 500;
/** How long a stop waits for Redis and the disk. */
const STOP_PATIENCE_MS = 5000;
const RETRY_MS = 250;

/** The matches that one server of a fleet owns: how each arrives, is kept, and leaves. */
export class Holdings implements LocalMatches {
  readonly mirrors = new Map<string, Mirror>();
  /** Those whose rooms are open. The others wait for Redis, or for their results to be taken. */
  readonly running = new Set<string>();
  readonly #registry: Registry;
  readonly #host: StoreHost;
  readonly #disk: { directory: DataDirectory; writer: ReplayWriter; left: Leftovers } | undefined;
  readonly #shipper: Shipper;
  readonly #chores: Chores;
  /** For each match that is arriving or leaving, when that will be done. */
  readonly #moves = new Map<string, Promise<unknown>>();
  /** For each finished match, whether its result has reached the hook. */
  readonly #reports = new Map<string, Promise<boolean>>();

  constructor(registry: Registry, host: StoreHost, directory: DataDirectory | undefined) {
    const { log } = host;
    this.#registry = registry;
    this.#host = host;
    this.#disk = directory &&
      { directory, writer: new ReplayWriter(directory, log), left: new Leftovers(directory, log) };
    this.#shipper = new Shipper(registry, this.mirrors, this.#disk?.writer);
    this.#chores = new Chores(log);
  }

  async start(): Promise<void> {
    await this.#disk?.left.scan();
  }

  runs(match: string): boolean {
    return this.running.has(match);
  }

  async settled(match: string): Promise<boolean> {
    const move = this.#moves.get(match);
    if (move) await within(systemClock, JOIN_PATIENCE_MS, move);
    return move !== undefined;
  }

  /** Makes a place for a new match, whose `fence` Redis has given. */
  open(label: MatchLabel, fence: number): void {
    this.#hold(label, fence).hasRun = true;
    this.running.add(label.id);
  }

  append(match: string, chunk: Chunk): void {
    this.mirrors.get(match)?.append(chunk);
    this.#disk?.writer.append(match, chunk);
  }

  /** Only a write under the newest fence makes a result durable, so a deposed owner reports none. */
  finish(result: MatchResult): void {
    const mirror = this.mirrors.get(result.match);
    if (!mirror || this.#reports.has(result.match)) return;
    mirror.needs = this.#host.game.name;
    const stored = this.#shipper.flush(mirror);
    this.#reports.set(result.match, stored.then((is) => is && this.#host.report(result)));
  }

  close(match: string, reason: CloseReason): void {
    const mirror = this.mirrors.get(match);
    this.running.delete(match);
    if (!mirror) return;
    if (reason === "restarting") this.#move(match, () => this.#leave(mirror, false));
    else this.#chores.add(this.#leave(mirror, true));
  }

  adopt(match: string): Promise<void> {
    return this.#arrive(match, async () => {
      const claim = await this.#registry.claim(match);
      if (!claim) return;
      const { fence, room, claims, replay } = claim;
      const mirror = this.#hold({ id: match, room }, fence);
      mirror.acknowledge(replay.length);
      await this.#restore(mirror, replay, claims);
    });
  }

  /** Stops a match here and leaves it vacant, or tells the players of one that has a newer owner. */
  release(match: string): Promise<void> {
    return this.#move(match, () => this.#host.release(match));
  }

  /** Closes each room that another server has taken over. */
  dropLost(): void {
    for (const match of this.running) {
      const { isAbandoned, label: { room } } = this.mirrors.get(match)!;
      if (!isAbandoned || this.#moves.has(match)) continue;
      const message = `Room ${room}: Another server has taken it over. Its players are sent there.`;
      this.#host.log({ level: "warn", event: "fenced", message, fields: { room, match } });
      this.release(match);
    }
  }

  /** Settles each leftover replay that Redis can speak for. One that it has lost may be revived. */
  async tidy(mayRevive: boolean): Promise<void> {
    const left = this.#disk?.left;
    await Promise.all([...left?.fences ?? []].map(async ([match, fence]) => {
      const newest = await this.#registry.fenceOf(match);
      if (newest === undefined || left!.fences.get(match) !== fence) return;
      if (newest > fence) await this.#arrive(match, () => left!.setAside(match));
      else if (newest === 0 && mayRevive) await this.#arrive(match, () => this.#revive(match));
    }));
  }

  /** Waits for what is being written, for a while, and then gives up the rest. */
  async stop(): Promise<void> {
    await this.#chores.finish(STOP_PATIENCE_MS);
    for (const mirror of this.mirrors.values()) mirror.abandon();
    this.#shipper.stop();
    await this.tidy(false);
    this.#disk?.writer.stop();
  }

  #hold(label: Mirror["label"], fence: number): Mirror {
    const mirror = new Mirror(label, fence, gameKey(this.#host.game));
    this.mirrors.set(label.id, mirror);
    this.#disk?.left.fences.delete(label.id);
    this.#disk?.writer.open(label.id);
    return mirror;
  }

  async #revive(match: string): Promise<void> {
    const { left } = this.#disk!, saved = await left.read(match);
    if (!saved) return;
    const { recording, label, epoch, whole } = saved;
    const canRun = !recording.isOver && !identityMismatch(this.#host.game, recording.match.game);
    if (!canRun && !recording.result) return await left.keep(match);
    const fence = await this.#registry.create(label, epoch);
    if (fence) await this.#restore(this.#hold(label, fence), whole, 1);
  }

  async #restore(mirror: Mirror, replay: Uint8Array, claims: number): Promise<void> {
    const host = this.#host, { fence: epoch, label: { id: match, room } } = mirror;
    // Its first server died before it had written anything, so no one has played in it.
    if (replay.length === 0) return this.close(match, "finished");
    try {
      // A file of its own, even of a replay that turns out to be damaged: it is the evidence.
      this.#disk?.writer.append(match, { bytes: replay, isCheckpoint: false });
      const saved = new SavedReplay(match, replay), { recording, result, label } = saved;
      mirror.resume({ ...saved, length: replay.length });
      if (result) this.finish(result);
      if (recording.isOver || identityMismatch(host.game, recording.match.game)) {
        return this.close(match, "finished");
      }
      if (claims > MAX_CLAIMS) throw new Error(`${MAX_CLAIMS} servers have failed to run it`);
      this.append(match, epochChunk(epoch));
      this.running.add(match);
      await host.restore({ label, epoch, bytes: saved.abridged });
      mirror.hasRun = true;
    } catch (error) {
      const isFinal = claims > MAX_CLAIMS, outcome = isFinal ? "is given up" : "is left to others";
      const message = `Room ${room}: Cannot restore ${match}, which ${outcome}: ${oneLine(error)}`;
      host.log({ level: "error", event: "restore-failed", message, fields: { room, match } });
      this.close(match, isFinal ? "fault" : "restarting");
    }
  }

  async #leave(mirror: Mirror, isOver: boolean): Promise<void> {
    const match = mirror.label.id, registry = this.#registry, disk = this.#disk;
    await this.#shipper.flush(mirror);
    const isDone = isOver && await (this.#reports.get(match) ?? true);
    // A Redis that has come back empty is given the match again, before it is told this.
    while (await this.#shipper.flush(mirror)) {
      if (await (isDone ? registry.retire(mirror) : registry.vacate(mirror))) break;
      await sleep(RETRY_MS);
    }
    const isLost = mirror.isAbandoned;
    this.mirrors.delete(match);
    this.#reports.delete(match);
    if (!disk) return;
    // The file is written to its end before the match can come back and start another.
    await this.#move(match, async () => {
      await within(systemClock, STOP_PATIENCE_MS, disk.writer.close(match));
      if (isDone && !isLost) await disk.directory.retire(match);
      else disk.left.fences.set(match, mirror.fence);
    });
  }

  /** Does `work` unless the match is here or on its way. */
  async #arrive(match: string, work: () => Promise<unknown>): Promise<void> {
    if (!this.mirrors.has(match) && !this.#moves.has(match)) await this.#move(match, work);
  }

  /** Holds joins for the match back until `work` is done, and any other such work too. */
  async #move(match: string, work: () => Promise<unknown>): Promise<void> {
    const done = this.#chores.add(work());
    const all = Promise.all([this.#moves.get(match), done]);
    this.#moves.set(match, all);
    all.then(() => this.#moves.get(match) === all && this.#moves.delete(match));
    await done;
  }
}
