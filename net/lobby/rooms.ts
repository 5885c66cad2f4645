import type { Rules } from "../../engine/game/rules.ts";
import type { Settings } from "../../engine/game/settings.ts";
import type { CloseReason } from "../protocol/close.ts";
import { type JoinRefusal, refusal, serverFull } from "../protocol/join.ts";
import { oneLine } from "../protocol/one_line.ts";
import { Directory } from "./directory.ts";
import type { Listing, MatchLabel } from "./listing.ts";
import type { Log } from "./log.ts";
import { type Occupancy, SeatMap } from "./seat_map.ts";
import type { Opening, RemoteShard, ShardCalls } from "./shard/messages.ts";
import { causeOf } from "./shard/time_limit.ts";
import type { MatchStore, SavedMatch } from "./store.ts";

export const STOPPING = refusal("unavailable", "The server is stopping. Try again soon.");
export const SESSIONS_FULL = serverFull("The server is full. Try again later.");
export const ROOMS_FULL = serverFull(
  "The server has all the rooms that it may have. Try again later.",
);
const NO_TIME = refusal("unavailable", "The server is too busy to open a room. Try again later.");

/** What a server's rooms are like, and how much of them it may have. */
export interface LobbyConfig {
  readonly game: Rules;
  /** The operator's settings for new rooms. */
  readonly settings: Settings;
  /** Seats in a room, and how many of them the server's own bots take. */
  readonly players: number;
  readonly bots: number;
  readonly maxRooms: number;
  readonly maxSessions: number;
}

/** A room, and where it runs. */
export interface Placed {
  readonly listing: Listing;
  readonly shard: RemoteShard;
  /** Settles once the shard runs it, or with the reason why it never will. */
  opened: Promise<JoinRefusal | undefined>;
}

/** The calls that are about one match, and have no answer. */
type Notice = "unseat" | "release" | "setBots" | "keepOpen" | "forgoRematch" | "close";
type AfterMatch<M extends Notice> = ShardCalls[M] extends (match: string, ...rest: infer R) => void
  ? R
  : never;

/** One server's open rooms: it gives each a place in the store, and a shard to run on. */
export class Rooms {
  readonly directory = new Directory();
  config: LobbyConfig;
  /** Sessions that are open or being opened. */
  sessions = 0;
  isStopping = false;
  readonly #store: MatchStore | undefined;
  readonly #log: Log;
  readonly #placed = new Map<string, Placed>();
  /** How many rooms each shard has, or is about to. */
  readonly #shards = new Map<RemoteShard, number>();

  constructor(config: LobbyConfig, { store, log }: { store: MatchStore | undefined; log: Log }) {
    this.config = config;
    this.#store = store;
    this.#log = log;
  }

  addShard(shard: RemoteShard): void {
    this.#shards.set(shard, 0);
  }

  get all(): Placed[] {
    return [...this.#placed.values()];
  }

  get(match: string): Placed | undefined {
    return this.#placed.get(match);
  }

  /** Why no other room could run now, even if the store would keep it. */
  get refusalToRun(): JoinRefusal | undefined {
    if (this.isStopping) return STOPPING;
    if (this.#placed.size >= this.config.maxRooms) return ROOMS_FULL;
    if (this.sessions >= this.config.maxSessions) return SESSIONS_FULL;
    return this.#leastLoaded().isAvailable ? undefined : NO_TIME;
  }

  /** Lists a new match at once, and has it opened. */
  open(opening: Omit<Opening, "epoch">): Placed {
    const { label, settings, bots, grants = [] } = opening;
    const people = grants.map(({ index, player }) => ({ seat: index, id: player.id }));
    const placed = this.#place(label, this.#leastLoaded(), { settings, bots, people });
    placed.opened = this.#start(placed, opening);
    return placed;
  }

  /** Runs a saved match, and calls `listed` before any join can see it. */
  async restore(saved: SavedMatch, listed: (placed: Placed) => void): Promise<void> {
    if (this.isStopping) throw new Error("The server is stopping.");
    const { label, epoch } = saved, shard = this.#leastLoaded();
    // Counted at once, or rooms that are restored together would all go to one shard.
    this.#count(shard, 1);
    const restored = await shard.call("restore", saved).finally(() => this.#count(shard, -1));
    const placed = this.#place(label, shard, restored);
    const { tick, isLocked = false, isFinished = false } = restored;
    Object.assign(placed.listing, { epoch, isLocked, isFinished });
    listed(placed);
    const fields = { room: label.room, match: label.id, epoch, tick };
    const message = `Room ${label.room}: Restored on tick ${tick}.`;
    this.#log({ level: "info", event: "restored", message, fields });
  }

  async release(match: string): Promise<void> {
    const placed = this.#placed.get(match);
    await placed?.opened;
    await placed?.shard.call("close", match, "restarting", "The match is moving.");
  }

  /** Behind `opened`, as every admission is, so that it cannot overtake a grant that it undoes. */
  tell<M extends Notice>(
    { listing, shard, opened }: Placed,
    call: M,
    ...rest: AfterMatch<M>
  ): void {
    const args = [listing.label.id, ...rest] as unknown as Parameters<ShardCalls[M]>;
    opened.then(() => shard.call(call, ...args)).catch(ignoreDeadWorker);
  }

  /** Takes a match off the list. Its room may still have to close. */
  forget(match: string): void {
    const placed = this.#placed.get(match);
    if (!placed) return;
    this.#placed.delete(match);
    this.directory.delete(placed.listing);
    this.#count(placed.shard, -1);
  }

  closed(match: string, reason: CloseReason): void {
    this.forget(match);
    this.#store?.close(match, reason);
  }

  async #start(
    { listing, shard }: Placed,
    opening: Omit<Opening, "epoch">,
  ): Promise<JoinRefusal | undefined> {
    const { label } = listing, log = this.#log, fields = { room: label.room, match: label.id };
    const epoch = await this.#store?.create(label) ?? 1;
    if (typeof epoch !== "number") {
      this.forget(label.id);
      return epoch;
    }
    listing.epoch = epoch;
    try {
      if (!await shard.call("open", { ...opening, epoch })) {
        this.closed(label.id, "stopped");
        return this.isStopping ? STOPPING : NO_TIME;
      }
      log({ level: "info", event: "opened", message: `Room ${label.room}: Opened.`, fields });
    } catch (error) {
      const message = `Room ${label.room}: The game failed while setting up: ${oneLine(error)}`;
      const facts = { tick: 0, stack: (error as Error).stack, cause: causeOf(error) };
      log({ level: "error", event: "fault", message, fields: { ...fields, ...facts } });
      this.closed(label.id, "fault");
      return refusal("fault", "The game failed while setting up. The server's log says why.");
    }
  }

  #place(label: MatchLabel, shard: RemoteShard, room: Occupancy & { settings: Settings }): Placed {
    const { players, game } = this.config;
    const seats = new SeatMap(players, room, game.schema.botsYield);
    const listing = this.directory.add(label, room.settings, seats);
    const placed = { listing, shard, opened: Promise.resolve(undefined) };
    this.#placed.set(label.id, placed);
    this.#count(shard, 1);
    return placed;
  }

  /** The shard with the fewest rooms, of those that are available if any is. */
  #leastLoaded(): RemoteShard {
    const byRooms = [...this.#shards].sort(([, a], [, b]) => a - b).map(([shard]) => shard);
    return byRooms.find((shard) => shard.isAvailable) ?? byRooms[0];
  }

  #count(shard: RemoteShard, rooms: number): void {
    this.#shards.set(shard, this.#shards.get(shard)! + rooms);
  }
}

/** A worker's death is reported once, by whoever started it. */
function ignoreDeadWorker(): void {}
