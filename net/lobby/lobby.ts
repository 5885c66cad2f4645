import type { Rules } from "../../engine/game/rules.ts";
import type { CloseReason } from "../protocol/close.ts";
import { type JoinRefusal, refusal } from "../protocol/join.ts";
import type { Desync, Rematch, Violation } from "../room/listener.ts";
import type { Applicant, Holder } from "./applicant.ts";
import { Endings } from "./endings.ts";
import type { Listing, MatchLabel } from "./listing.ts";
import type { Log } from "./log.ts";
import { nextMatchId } from "./match_id.ts";
import { Reception, type Welcome } from "./reception.ts";
import { type LobbyConfig, type Placed, Rooms, STOPPING } from "./rooms.ts";
import { INHERITED } from "./seat_map.ts";
import type { RemoteShard, ShardListener } from "./shard/messages.ts";
import type { MatchResult, MatchStore, StoreHost } from "./store.ts";
import type { System } from "./system.ts";
import { Usher } from "./usher.ts";

const HAS_NEXT = refusal("ended", "The room has gone on to its next match.");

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

/** The owner of one server's rooms and seats. It decides, and tells the shards that run them. */
export class Lobby {
  readonly endings: Endings;
  readonly #around: LobbySurroundings;
  readonly #rooms: Rooms;
  readonly #usher: Usher;
  readonly #reception: Reception;

  constructor(config: LobbyConfig, around: LobbySurroundings) {
    const { system, store } = this.#around = around;
    const endings = this.endings = new Endings((match) => store?.recall?.(match));
    const rooms = this.#rooms = new Rooms(config, around);
    const usher = this.#usher = new Usher(rooms, system.clock);
    this.#reception = new Reception({ rooms, usher, endings, system, store });
  }

  /** What its shards must report to. */
  readonly listener: Required<ShardListener> = {
    log: (entry) => this.#around.log(entry),
    recorded: (match, chunk) => this.#around.store?.append(match, chunk),
    finished: (result) => this.#finished(result),
    closed: (match, reason) => this.#closed(match, reason),
    arrived: (match, serial) => this.#in(match, (placed) => this.#usher.arrived(placed, serial)),
    lapsed: (match, lapse) => this.#in(match, (placed) => this.#usher.lapsed(placed, lapse)),
    locked: (match, isLocked) => this.#in(match, ({ listing }) => listing.isLocked = isLocked),
    rematch: (match, next) => this.#in(match, (placed) => this.#rematch(placed, next)),
    sessionEnded: () => void this.#rooms.sessions--,
    violated: (label, violation) => this.#violated(label, violation),
    desynced: ({ id, room }, desync) => this.#around.hooks.desync({ ...desync, match: id, room }),
  };

  /** Gives it a place to run rooms. It needs one before anything else. */
  addShard(shard: RemoteShard): void {
    this.#rooms.addShard(shard);
  }

  get game(): Rules {
    return this.#rooms.config.game;
  }

  /** Changes what rooms are like from here on. Its shards must have the same game. */
  configure(config: LobbyConfig): void {
    this.#rooms.config = config;
  }

  /** Its rooms, and who has a seat in each. */
  get rooms(): Listing[] {
    return this.#rooms.all.map(({ listing }) => listing);
  }

  /** Sessions that are open or being opened. */
  get sessions(): number {
    return this.#rooms.sessions;
  }

  /** Why no room can be opened now; `undefined` if one can. */
  get refusalToOpen(): JoinRefusal | undefined {
    return this.#reception.refusalToOpen;
  }

  /** What its hooks have had to drop, where they count it. */
  get hookReport(): HookReport | undefined {
    return this.#around.hooks.report?.();
  }

  /** What the store may ask of this server, which is found at these URLs. */
  storeHost({ publicUrl, peerUrl }: Pick<StoreHost, "publicUrl" | "peerUrl">): StoreHost {
    const { log, hooks, system } = this.#around, rooms = this.#rooms;
    return {
      ...{ game: this.game.identity, hasRematches: !!this.game.rematch, publicUrl, peerUrl, log },
      load: () => ({
        ...{ rooms: rooms.all.length, sessions: rooms.sessions, hasRoom: !rooms.refusalToRun },
        ...rooms.directory.offer(system.clock.now()),
      }),
      restore: (saved) => rooms.restore(saved, (placed) => this.#usher.reopen(placed)),
      release: (match) => rooms.release(match),
      forgoRematches: () => rooms.all.forEach((placed) => rooms.tell(placed, "forgoRematch")),
      report: (result) => hooks.result(result),
      retract: (match) => this.endings.retract(match),
    };
  }

  /** Finds or opens the applicant's room, and opens a session in it. */
  admit(applicant: Applicant): Promise<Welcome | JoinRefusal> {
    return this.#reception.admit(applicant);
  }

  /** Whether a match has its room here. */
  has(match: string): boolean {
    return this.#rooms.get(match) !== undefined;
  }

  /** Frees the seats of a token's players, in its match or in the rematch that keeps them. */
  leave(holder: Holder): JoinRefusal | undefined {
    const match = this.#rooms.directory.sequelOf(holder)?.label.id ?? holder.match!;
    const placed = this.#rooms.get(match);
    if (placed) this.#usher.leave(placed, holder);
    // The store will bring the match back with these seats in it.
    else if (this.#rooms.isStopping && this.#around.store) return STOPPING;
  }

  /** Opens a public room in which the server's own bots play until people have come and gone. */
  async openForBots(): Promise<void> {
    const { bots, settings } = this.#rooms.config;
    const placed = this.#reception.open({ name: undefined, settings }, bots);
    if (!("refused" in placed)) await placed.opened;
  }

  /**
   * Opens no more rooms, gives a fleet `drainMs` to take or finish those that it has, and then has
   * `stopShards` close the rest. Joins are still answered meanwhile.
   */
  async stop({ drainMs, stopShards }: StopOptions): Promise<void> {
    const { store, system } = this.#around;
    this.#rooms.isStopping = true;
    if (drainMs !== undefined && store?.drain) {
      const deadline = new AbortController();
      await store.drain(deadline.signal).finally(
        system.clock.after(drainMs, () => deadline.abort()),
      );
    }
    if (store) await stopShards("restarting", "The server is restarting.");
    else await stopShards("stopped", "The server has stopped.");
  }

  /** What a shard says may have crossed its room's end. */
  #in(match: string, act: (placed: Placed) => unknown): void {
    const placed = this.#rooms.get(match);
    if (placed) act(placed);
  }

  /**
   * The next match takes the name here in the same turn, and in a fleet before the old one closes,
   * so no other room can have it in between. If there can be none, the old one closes all the same.
   */
  async #rematch(old: Placed, { settings, people, watchers }: Rematch): Promise<void> {
    const rooms = this.#rooms, { system, store } = this.#around;
    // It will be restored, or be told to forgo its rematch. Until then it asks again.
    if (rooms.isStopping && store) return;
    const { label, seats, removed } = old.listing;
    const grants = people.filter(({ seat, player }) => seats.seatOf(player.id) === seat)
      .map(({ seat, ...member }) => ({ ...member, index: seat, serial: INHERITED }));
    let refused = rooms.isStopping ? STOPPING : store?.refusalToOpen;
    // A crash in a changeover brings both matches back. A fleet's store knows of another server's.
    if (rooms.directory.sequelOf({ room: label.room, match: label.id })) refused = HAS_NEXT;
    rooms.forget(label.id);
    if (!refused) {
      const id = nextMatchId(system, label.id);
      const next = rooms.open({ label: { ...label, id }, settings, bots: seats.bots, grants });
      Object.assign(next.listing, { removed, watchers });
      this.#usher.recallBots(next);
      refused = await next.opened;
    }
    const detail = refused ? `There can be no rematch. ${refused.message}` : "The match is over.";
    rooms.tell(old, "close", "finished", detail);
  }

  #closed(match: string, reason: CloseReason): void {
    if (reason !== "restarting") this.endings.spend(match);
    this.#rooms.closed(match, reason);
  }

  #finished(result: MatchResult): void {
    const { store, hooks } = this.#around;
    this.#in(result.match, ({ listing }) => listing.isFinished = true);
    this.endings.add(result.match, result);
    if (store) store.finish(result);
    else hooks.result(result);
  }

  #violated({ id: match, room }: MatchLabel, violation: Violation): void {
    const { player, seat } = violation, { hooks, log } = this.#around;
    const remove = (reason = "You were removed from this match."): void => {
      const listing = this.#rooms.directory.sequelOf({ room, match }) ??
        this.#rooms.get(match)?.listing;
      if (!listing || listing.removed.has(player)) return;
      listing.bar(player);
      this.#usher.unseat(this.#rooms.get(listing.label.id)!, player, "removed", String(reason));
      const message = `Room ${room}: Removed the player in seat ${seat}: ${reason}`;
      log({ level: "warn", event: "removed", message, fields: { room, match, seat, player } });
    };
    hooks.violation({ ...violation, match, room, remove });
  }
}
