import type { PlayerIdentity } from "../../engine/game/frame.ts";
import type { Rules } from "../../engine/game/rules.ts";
import type { Settings } from "../../engine/game/settings.ts";
import type { CloseReason } from "../protocol/close.ts";
import { type JoinRefusal, refusal, serverFull } from "../protocol/join.ts";
import { oneLine } from "../protocol/one_line.ts";
import type { Desync, Lapse, Violation } from "../room/listener.ts";
import type { SeatGrant } from "../room/seat.ts";
import { Directory, type Listing, type MatchLabel, type NewRoom } from "./directory.ts";
import type { Applicant } from "./gate.ts";
import type { Log } from "./log.ts";
import { type Occupancy, SeatMap } from "./seat_map.ts";
import type { Admitted, RemoteShard, ShardListener } from "./shard/messages.ts";
import { causeOf } from "./shard/time_limit.ts";
import type { MatchResult, MatchStore, SavedMatch, StoreHost } from "./store.ts";
import { newMatchId } from "./match_id.ts";
import { randomName, type System } from "./system.ts";

const STOPPING = refusal("unavailable", "The server is stopping. Try again soon.");
const SESSIONS_FULL = serverFull("The server is full. Try again later.");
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

type OfMatch<T> = T & { readonly match: string; readonly room: string };

/** What the operator is told. */
export interface LobbyHooks {
  /** Resolves with whether the result was taken. */
  result(result: MatchResult): Promise<boolean>;
  violation(report: OfMatch<Violation> & { remove(reason?: string): void }): void;
  desync(report: OfMatch<Desync>): void;
  report?(): HookReport;
}

/** How the operator's hooks are doing, each by its name. */
export interface HookReport {
  /** Reports that it has been given, and is not done with. */
  readonly waiting: Readonly<Record<string, number>>;
  readonly failed: Readonly<Record<string, number>>;
  readonly dropped: Readonly<Record<string, number>>;
}

/** What a lobby works with. */
export interface LobbySurroundings {
  readonly system: System;
  readonly log: Log;
  readonly hooks: LobbyHooks;
  readonly store: MatchStore | undefined;
}

/** How a server stops. */
export interface StopOptions {
  /** `undefined` for a server that has failed, and cannot hand anything over. */
  readonly drainMs: number | undefined;
  stopShards(reason: "stopped" | "restarting", detail: string): Promise<unknown>;
}

interface Placed {
  readonly listing: Listing;
  readonly shard: RemoteShard;
  /** Settles once the shard runs it, or with the reason why it never will. */
  opened: Promise<JoinRefusal | undefined>;
}

/** The owner of one server's rooms and seats. It decides, and tells the shards that run them. */
export class Lobby {
  /** Sessions that are open or being opened. */
  sessions = 0;
  #config: LobbyConfig;
  readonly #around: LobbySurroundings;
  readonly #directory = new Directory();
  readonly #placed = new Map<string, Placed>();
  /** How many rooms each shard has, or is about to. */
  readonly #shards = new Map<RemoteShard, number>();
  #isStopping = false;

  constructor(config: LobbyConfig, around: LobbySurroundings) {
    this.#config = config;
    this.#around = around;
  }

  /** What its shards must report to. */
  readonly listener: ShardListener = {
    log: (entry) => this.#around.log(entry),
    recorded: (match, chunk) => this.#around.store?.append(match, chunk),
    finished: (result) => this.#finished(result),
    closed: (match, reason) => this.#closed(match, reason),
    lapsed: (match, lapse) => this.#lapsed(match, lapse),
    sessionEnded: () => void this.sessions--,
    violated: (label, violation) => this.#violated(label, violation),
    desynced: ({ id, room }, desync) => this.#around.hooks.desync({ ...desync, match: id, room }),
  };

  /** Gives it a place to run rooms. It needs one before anything else. */
  addShard(shard: RemoteShard): void {
    this.#shards.set(shard, 0);
  }

  get game(): Rules {
    return this.#config.game;
  }

  /** Changes what rooms are like from here on. Its shards must have the same game. */
  configure(config: LobbyConfig): void {
    this.#config = config;
  }

  /** Its rooms, and who has a seat in each. */
  get rooms(): Listing[] {
    return Array.from(this.#placed.values(), ({ listing }) => listing);
  }

  /** Why no room can be opened now; `undefined` if one can. */
  get refusalToOpen(): JoinRefusal | undefined {
    return this.#refusalToRun ?? this.#around.store?.refusalToOpen;
  }

  /** What its hooks have had to drop, where they count it. */
  get hookReport(): HookReport | undefined {
    return this.#around.hooks.report?.();
  }

  get #refusalToRun(): JoinRefusal | undefined {
    if (this.#isStopping) return STOPPING;
    if (this.#placed.size >= this.#config.maxRooms) {
      return serverFull("The server has all the rooms that it may have. Try again later.");
    }
    if (this.sessions >= this.#config.maxSessions) return SESSIONS_FULL;
    if (this.#leastLoaded().isAvailable) return undefined;
    return NO_TIME;
  }

  /** What the store may ask of this server, which is found at these URLs. */
  storeHost({ publicUrl, peerUrl }: Pick<StoreHost, "publicUrl" | "peerUrl">): StoreHost {
    const { log, hooks } = this.#around;
    return {
      ...{ game: this.#config.game.identity, publicUrl, peerUrl, log },
      load: () => {
        const { sessions } = this, { openSeats } = this.#directory;
        return { rooms: this.#placed.size, sessions, openSeats, hasRoom: !this.#refusalToRun };
      },
      restore: (saved) => this.#restore(saved),
      release: (match) => this.#release(match),
      report: (result) => hooks.result(result),
    };
  }

  /** Finds or opens the applicant's room, and opens a session in it. */
  async admit(applicant: Applicant): Promise<(Admitted & { room: string }) | JoinRefusal> {
    const { player } = applicant, choice = this.#directory.choose(applicant, this.#config);
    const returning = applicant.match !== undefined;
    // A match that a stopping server has closed is not over if a store will bring it back.
    const mayReturn = this.#isStopping && this.#around.store && returning;
    if ("refused" in choice) return mayReturn && choice.refused === "ended" ? STOPPING : choice;
    // Nothing waits between the choice and the seat, so racing joins see each other.
    const bots = Math.min(this.#config.bots, this.#config.players - 1);
    const placed = "label" in choice
      ? this.#placed.get(choice.label.id)!
      : this.#open(choice, bots);
    if ("refused" in placed) return placed;
    const { listing: { label: { id: match, room }, seats }, shard } = placed;
    const holdsSeat = player !== undefined && seats.seatOf(player.id) !== undefined;
    if (!holdsSeat && this.sessions >= this.#config.maxSessions) return SESSIONS_FULL;
    const grant = player && this.#give(placed, player);
    this.sessions++;

    const answer = await placed.opened ?? await shard.call("admit", match, { grant, returning });
    if (typeof answer === "object" && "ticket" in answer) return { ...answer, room };
    this.sessions--;
    if (grant) this.#lapsed(match, grant);
    if (answer === "closed") return refusal("unavailable", `${room} has just closed. Try again.`);
    if (answer === "busy") {
      return refusal("unavailable", "The server is too busy. Try again later.");
    }
    if (answer !== "full") return answer;
    return refusal("full", `The room ${room} has no place for a spectator.`);
  }

  /** Opens a public room in which the server's own bots play until people have come and gone. */
  async openForBots(): Promise<void> {
    const { bots, settings } = this.#config;
    const placed = this.#open({ name: undefined, settings }, bots);
    if (!("refused" in placed)) await placed.opened;
  }

  /**
   * Opens no more rooms, gives a fleet `drainMs` to take or finish those that it has, and then has
   * `stopShards` close the rest. Joins are still answered meanwhile.
   */
  async stop({ drainMs, stopShards }: StopOptions): Promise<void> {
    const { store, system } = this.#around;
    this.#isStopping = true;
    if (drainMs !== undefined && store?.drain) {
      const deadline = new AbortController();
      await store.drain(deadline.signal).finally(
        system.clock.after(drainMs, () => deadline.abort()),
      );
    }
    if (store) await stopShards("restarting", "The server is restarting.");
    else await stopShards("stopped", "The server has stopped.");
  }

  #open({ name, settings }: NewRoom, botCount: number): Placed | JoinRefusal {
    const { refusalToOpen } = this, { system } = this.#around;
    if (refusalToOpen) return refusalToOpen;
    const room = name ?? randomName(system, 8);
    const label = { id: newMatchId(system), room, isPublic: name === undefined };
    const bots = Array.from({ length: botCount }, (_, seat) => seat);
    const placed = this.#place(label, this.#leastLoaded(), { settings, bots, people: [] });
    placed.opened = this.#start(placed, bots);
    return placed;
  }

  async #start({ listing, shard }: Placed, bots: number[]): Promise<JoinRefusal | undefined> {
    const { store, log } = this.#around, { label, settings } = listing;
    const fields = { room: label.room, match: label.id };
    const epoch = await store?.create(label) ?? 1;
    if (typeof epoch !== "number") {
      this.#forget(label.id);
      return epoch;
    }
    try {
      if (!await shard.call("open", { label, epoch, settings, bots })) {
        this.#closed(label.id, "stopped");
        return this.#isStopping ? STOPPING : NO_TIME;
      }
      log({ level: "info", event: "opened", message: `Room ${label.room}: Opened.`, fields });
    } catch (error) {
      const message = `Room ${label.room}: The game failed while setting up: ${oneLine(error)}`;
      const facts = { tick: 0, stack: (error as Error).stack, cause: causeOf(error) };
      log({ level: "error", event: "fault", message, fields: { ...fields, ...facts } });
      this.#closed(label.id, "fault");
      return refusal("fault", "The game failed while setting up. The server's log says why.");
    }
  }

  async #restore(saved: SavedMatch): Promise<void> {
    if (this.#isStopping) throw new Error("The server is stopping.");
    const { label, epoch } = saved, shard = this.#leastLoaded();
    // Counted at once, or rooms that are restored together would all go to one shard.
    this.#count(shard, 1);
    const restored = await shard.call("restore", saved).finally(() => this.#count(shard, -1));
    for (const { id } of restored.people) this.#unseatElsewhere(id);
    this.#place(label, shard, restored);
    const { tick } = restored, fields = { room: label.room, match: label.id, epoch, tick };
    const message = `Room ${label.room}: Restored on tick ${tick}.`;
    this.#around.log({ level: "info", event: "restored", message, fields });
  }

  async #release(match: string): Promise<void> {
    const placed = this.#placed.get(match);
    await placed?.opened;
    await placed?.shard.call("close", match, "restarting", "The match is moving.");
  }

  /** The shard with the fewest rooms, of those that are available if any is. */
  #leastLoaded(): RemoteShard {
    const byRooms = [...this.#shards].sort(([, a], [, b]) => a - b).map(([shard]) => shard);
    return byRooms.find((shard) => shard.isAvailable) ?? byRooms[0];
  }

  #count(shard: RemoteShard, rooms: number): void {
    this.#shards.set(shard, this.#shards.get(shard)! + rooms);
  }

  #place(label: MatchLabel, shard: RemoteShard, room: Occupancy & { settings: Settings }): Placed {
    const seats = new SeatMap(this.#config.players, room);
    const listing = this.#directory.add(label, room.settings, seats);
    const placed = { listing, shard, opened: Promise.resolve(undefined) };
    this.#placed.set(label.id, placed);
    this.#count(shard, 1);
    return placed;
  }

  #forget(match: string): void {
    const placed = this.#placed.get(match);
    if (!placed) return;
    this.#placed.delete(match);
    this.#directory.delete(placed.listing);
    this.#count(placed.shard, -1);
  }

  /** The directory has seen to it that there is a seat. */
  #give({ listing: { seats } }: Placed, player: PlayerIdentity): SeatGrant {
    if (seats.seatOf(player.id) === undefined) this.#unseatElsewhere(player.id);
    return seats.give(player)!;
  }

  /** One player holds one seat. */
  #unseatElsewhere(player: string): void {
    const former = this.#directory.roomOf(player);
    if (former) this.#unseat(former.label.id, player, "removed", "You joined another room.");
  }

  #lapsed(match: string, lapse: Lapse): void {
    const player = this.#placed.get(match)?.listing.seats.holderOf(lapse);
    if (player !== undefined) this.#unseat(match, player, "left", "The seat was given up.");
  }

  #unseat(match: string, player: string, reason: "left" | "removed", detail: string): void {
    const { listing, shard, opened } = this.#placed.get(match)!;
    const seat = listing.seats.takeBack(player);
    if (seat === undefined) return;
    // Behind `opened`, as every admission is, so that it cannot overtake the grant that it undoes.
    opened.then(() => shard.call("unseat", match, seat, reason, detail)).catch(ignoreDeadWorker);
  }

  #closed(match: string, reason: CloseReason): void {
    this.#forget(match);
    this.#around.store?.close(match, reason);
  }

  #finished(result: MatchResult): void {
    const { store, hooks } = this.#around, placed = this.#placed.get(result.match);
    if (placed) placed.listing.isFinished = true;
    if (store) store.finish(result);
    else hooks.result(result);
  }

  #violated({ id: match, room }: MatchLabel, violation: Violation): void {
    const { player, seat } = violation, { hooks, log } = this.#around;
    const remove = (reason = "You were removed from this match."): void => {
      const listing = this.#placed.get(match)?.listing;
      if (!listing || listing.removed.has(player)) return;
      this.#directory.bar(listing, player);
      this.#unseat(match, player, "removed", String(reason));
      const message = `Room ${room}: Removed the player in seat ${seat}: ${reason}`;
      log({ level: "warn", event: "removed", message, fields: { room, match, seat, player } });
    };
    hooks.violation({ ...violation, match, room, remove });
  }
}

/** A worker's death is reported once, by whoever started it. */
function ignoreDeadWorker(): void {}
