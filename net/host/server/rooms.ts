import type { Settings } from "../../../engine/game/settings.ts";
import type { CloseReason } from "../../protocol/close.ts";
import { type JoinRefusal, refusal } from "../../protocol/join.ts";
import { Directory, type Listing, type NewRoom } from "../../lobby/directory.ts";
import type { Applicant } from "../../lobby/gate.ts";
import type { Violation } from "../../room/room_options.ts";
import { oneLine } from "../errors.ts";
import type { Log } from "../../lobby/log.ts";
import type { MatchLabel, MatchResult, MatchStore, SavedMatch } from "../../lobby/store.ts";
import type { Config } from "./config.ts";
import { newMatchId, randomName } from "./entropy.ts";
import type { Hooks } from "./hooks.ts";
import type { Admitted, ShardListener } from "./shard_types.ts";
import { type ShardHandle, Shards } from "./shards.ts";

/** What rooms report to. */
export interface RoomsSurroundings {
  readonly log: Log;
  readonly hooks: Hooks;
  readonly store: MatchStore | undefined;
  tunnelled(tunnel: number, datagram: Uint8Array): void;
  workerDied(error: Error): void;
}

interface Placed {
  readonly listing: Listing;
  readonly shard: ShardHandle;
  /** Settles once the shard runs it, or with the reason why it never will. */
  opened?: Promise<JoinRefusal | undefined>;
}

/** The main thread's view of all rooms: it opens them, lets people in, and hears from them. */
export class Rooms {
  readonly shards: Shards;
  /** Sessions that are open or being opened. */
  sessions = 0;
  /** Once set, no room is opened. */
  isDraining = false;
  readonly #config: Config;
  readonly #around: RoomsSurroundings;
  readonly #directory: Directory;
  readonly #placed = new Map<string, Placed>();

  constructor(config: Config, around: RoomsSurroundings) {
    this.#config = config;
    this.#around = around;
    this.#directory = new Directory(config.game.schema.settings ?? {}, config.settings);
    this.shards = new Shards(config, this.#listener(), around.workerDied);
  }

  get size(): number {
    return this.#placed.size;
  }

  get openSeats(): number {
    return this.#directory.openSeats;
  }

  /** Why no room can be opened now; `undefined` if one can. */
  get refusalToOpen(): JoinRefusal | undefined {
    if (this.isDraining) return STOPPING;
    if (this.size >= this.#config.maxRooms) {
      return refusal("full", "The server has all the rooms that it may have. Try again later.");
    }
    if (this.sessions >= this.#config.maxSessions) return SESSIONS_FULL;
    if (this.shards.leastLoaded) return undefined;
    return refusal("unavailable", "The server is too busy to open a room. Try again later.");
  }

  /** Finds or opens the applicant's room, and opens a session in it. */
  async admit(applicant: Applicant): Promise<(Admitted & { room: string }) | JoinRefusal> {
    const { player } = applicant, choice = this.#directory.choose(applicant);
    // A match that a stopping server has closed is not over if a store will bring it back.
    const mayReturn = this.isDraining && this.#around.store && applicant.match !== undefined;
    if ("refused" in choice) return mayReturn && choice.refused === "ended" ? STOPPING : choice;
    // Nothing waits between the choice and the seat, so racing joins see each other.
    const bots = Math.min(this.#config.bots, this.#config.players - 1);
    const placed = "label" in choice
      ? this.#placed.get(choice.label.id)!
      : this.#open(choice, bots);
    if ("refused" in placed) return placed;
    const { listing, shard } = placed, { id: match, room } = listing.label;
    const holdsSeat = player !== undefined && listing.players.has(player.id);
    if (!holdsSeat && this.sessions >= this.#config.maxSessions) return SESSIONS_FULL;
    if (player) this.#seat(listing, player.id);
    this.sessions++;

    const entry = { player, returning: applicant.match !== undefined };
    const answer = await placed.opened ?? await shard.call("admit", match, entry);
    if (typeof answer === "object" && "ticket" in answer) {
      // The shard may have reported this player's former seat as given up meanwhile.
      if (player && this.#placed.get(match) === placed) this.#seat(listing, player.id);
      return { ...answer, room };
    }
    this.sessions--;
    if (player && !holdsSeat) this.#directory.vacate(listing, player.id);
    if (answer === "closed") return refusal("unavailable", `${room} has just closed. Try again.`);
    if (answer !== "full") return answer;
    return refusal(
      "full",
      `The room ${room} has no place for a ${player ? "player" : "spectator"}.`,
    );
  }

  /** Opens a public room in which the server's own bots play until people have come and gone. */
  async openForBots(): Promise<void> {
    const { bots, settings } = this.#config,
      placed = this.#open({ name: undefined, settings }, bots);
    if (!("refused" in placed)) await placed.opened;
  }

  async restore(saved: SavedMatch): Promise<void> {
    if (this.isDraining) throw new Error("The server is stopping.");
    const { label, epoch } = saved, shard = this.shards.leastLoaded ?? this.shards.all[0];
    // Counted at once, or rooms that are restored together would all go to one shard.
    shard.rooms++;
    const restored = await shard.call("restore", saved).finally(() => shard.rooms--);
    const { listing } = this.#place(label, shard, restored);
    for (const player of restored.players) this.#seat(listing, player);
    const { tick } = restored, fields = { room: label.room, match: label.id, epoch, tick };
    const message = `Room ${label.room}: Restored on tick ${tick}.`;
    this.#around.log({ level: "info", event: "restored", message, fields });
  }

  /** Stops a match here, and tells its clients to join again. */
  async release(match: string): Promise<void> {
    const placed = this.#placed.get(match);
    await placed?.opened;
    await placed?.shard.call("close", match, "restarting", "The match is moving.");
  }

  #open({ name, settings }: NewRoom, bots: number): Placed | JoinRefusal {
    const { refusalToOpen } = this;
    if (refusalToOpen) return refusalToOpen;
    const label = { id: newMatchId(), room: name ?? randomName(8), isPublic: name === undefined };
    const placed = this.#place(label, this.shards.leastLoaded!, { settings, bots });
    placed.opened = this.#start(placed, bots);
    return placed;
  }

  async #start({ listing, shard }: Placed, bots: number): Promise<JoinRefusal | undefined> {
    const { store, log } = this.#around, { label, settings } = listing;
    const fields = { room: label.room, match: label.id };
    const epoch = await store?.create(label) ?? 1;
    if (typeof epoch !== "number") {
      this.#forget(label.id);
      return epoch;
    }
    try {
      await shard.call("open", { label, epoch, settings, bots });
      log({ level: "info", event: "opened", message: `Room ${label.room}: Opened.`, fields });
    } catch (error) {
      const message = `Room ${label.room}: The game failed while setting up: ${oneLine(error)}`;
      const { stack } = error as Error;
      log({ level: "error", event: "fault", message, fields: { ...fields, tick: 0, stack } });
      this.#closed(label.id, "fault");
      return refusal("fault", "The game failed while setting up. The server's log says why.");
    }
  }

  #place(
    label: MatchLabel,
    shard: ShardHandle,
    { settings, bots }: { readonly settings: Settings; readonly bots: number },
  ): Placed {
    const listing = this.#directory.add(label, settings, this.#config.players - bots);
    const placed = { listing, shard };
    this.#placed.set(label.id, placed);
    shard.rooms++;
    return placed;
  }

  #forget(match: string): void {
    const placed = this.#placed.get(match);
    if (!placed) return;
    this.#placed.delete(match);
    this.#directory.delete(placed.listing);
    placed.shard.rooms--;
  }

  /** One player holds one seat, so any other is given up. */
  #seat(listing: Listing, player: string): void {
    const former = this.#directory.seat(listing, player);
    if (former) this.#unseat(former.label.id, player, "You joined another room.");
  }

  #unseat(match: string, player: string, detail: string): void {
    this.#placed.get(match)?.shard.call("remove", match, player, detail).catch(ignoreDeadWorker);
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
      this.#unseat(match, player, String(reason));
      const message = `Room ${room}: Removed the player in seat ${seat}: ${reason}`;
      log({ level: "warn", event: "removed", message, fields: { room, match, seat, player } });
    };
    hooks.violation({ ...violation, match, room, remove });
  }

  #listener(): ShardListener {
    const { log, hooks, store, tunnelled } = this.#around;
    return {
      log,
      tunnelled,
      recorded: (match, chunk) => store?.append(match, chunk),
      finished: (result) => this.#finished(result),
      closed: (match, reason) => this.#closed(match, reason),
      vacated: (match, player) => {
        const placed = this.#placed.get(match);
        if (placed) this.#directory.vacate(placed.listing, player);
      },
      sessionEnded: () => void this.sessions--,
      violated: (label, violation) => this.#violated(label, violation),
      desynced: ({ id, room }, desync) => hooks.desync({ ...desync, match: id, room }),
    };
  }
}

const STOPPING = refusal("unavailable", "The server is stopping. Try again soon.");
const SESSIONS_FULL = refusal("full", "The server is full. Try again later.");

/** A worker's death is reported once, by `workerDied`. */
function ignoreDeadWorker(): void {}
