import type { Game } from "../../engine/game/contract.ts";
import { resolveSettings, type Settings } from "../../engine/game/settings.ts";
import { ENDED, type JoinRefusal, refusal } from "../protocol/join.ts";
import type { Applicant } from "./gate.ts";
import type { SeatMap } from "./seat_map.ts";

/** Removed players that a room remembers. The oldest is forgotten first. */
const MAX_REMOVED = 1024;

/** What a server knows of a match, apart from its world. It is kept with the match. */
export interface MatchLabel {
  /** Unique, safe as a file's name, and sorted by when the match began. */
  readonly id: string;
  /** Its room's name. */
  readonly room: string;
  /** Whether a player who names no room may be put in it. */
  readonly isPublic: boolean;
}

/** A room, as far as choosing one goes. */
export interface Listing {
  readonly label: MatchLabel;
  readonly settings: Settings;
  readonly seats: SeatMap;
  readonly removed: Set<string>;
  isFinished: boolean;
}

/** A room that would have to be opened. */
export interface NewRoom {
  /** `undefined` for a public room, whose name the server chooses. */
  readonly name: string | undefined;
  readonly settings: Settings;
}

/** What a new room's settings follow from, besides its first player's wishes. */
export interface RoomDefaults {
  readonly game: Game;
  /** The operator's, over the game's own defaults. */
  readonly settings: Settings;
}

/** One server's rooms. It decides where each applicant goes. */
export class Directory {
  readonly #byMatch = new Map<string, Listing>();
  /** A match may be restored after its name has gone to another. Newcomers go to the first here. */
  readonly #byName = new Map<string, Listing>();

  /** Seats that a player who names no room could be given. */
  get openSeats(): number {
    let free = 0;
    for (const { label, isFinished, seats } of this.#byMatch.values()) {
      if (label.isPublic && !isFinished) free += seats.free;
    }
    return free;
  }

  named(room: string): Listing | undefined {
    return this.#byName.get(room);
  }

  /** The room in which a player holds a seat. */
  roomOf(player: string): Listing | undefined {
    for (const listing of this.#byMatch.values()) {
      if (listing.seats.seatOf(player) !== undefined) return listing;
    }
  }

  add(label: MatchLabel, settings: Settings, seats: SeatMap): Listing {
    const listing = { label, settings, seats, removed: new Set<string>(), isFinished: false };
    this.#byMatch.set(label.id, listing);
    if (!this.#byName.has(label.room)) this.#byName.set(label.room, listing);
    return listing;
  }

  delete(listing: Listing): void {
    const { id, room } = listing.label;
    this.#byMatch.delete(id);
    if (this.named(room) !== listing) return;
    const namesake = this.#byMatch.values().find(({ label }) => label.room === room);
    if (namesake) this.#byName.set(room, namesake);
    else this.#byName.delete(room);
  }

  /** Keeps a player out of this match from now on. */
  bar({ removed }: Listing, player: string): void {
    if (removed.size === MAX_REMOVED) removed.delete(removed.values().next().value!);
    removed.add(player);
  }

  choose(applicant: Applicant, defaults: RoomDefaults): Listing | NewRoom | JoinRefusal {
    const { player, room, match, settings: asked } = applicant;
    const named = room === undefined ? undefined : this.named(room);
    const listing = match === undefined ? named : this.#byMatch.get(match);
    if (match !== undefined && !listing) return ENDED;
    if (!player) {
      const watched = room === undefined ? this.#fullestPublic(() => true) : listing;
      return watched ?? refusal("absent", `There is no room ${room ? `${room} ` : ""}to watch.`);
    }
    let settings;
    try {
      settings = resolveSettings(defaults.game.schema.settings ?? {}, {
        ...defaults.settings,
        ...asked,
      });
    } catch (error) {
      return refusal("settings", (error as Error).message.slice(0, 400));
    }
    if (listing) return whyNot(listing, player.id) ?? listing;
    if (room !== undefined) return { name: room, settings };
    const held = this.roomOf(player.id), wanted = JSON.stringify(settings);
    if (held && !held.isFinished) return held;
    const suits = (it: Listing) => !whyNot(it, player.id) && JSON.stringify(it.settings) === wanted;
    return this.#fullestPublic(suits) ?? { name: undefined, settings };
  }

  /** Filling the fullest first lets the others empty and close. */
  #fullestPublic(suits: (listing: Listing) => boolean): Listing | undefined {
    let best: Listing | undefined;
    for (const listing of this.#byMatch.values()) {
      if (!listing.label.isPublic || listing.isFinished || !suits(listing)) continue;
      if (!best || listing.seats.size > best.seats.size) best = listing;
    }
    return best;
  }
}

function whyNot(listing: Listing, player: string): JoinRefusal | undefined {
  const { label: { room }, seats } = listing;
  if (listing.removed.has(player)) return refusal("removed", "You were removed from this match.");
  if (seats.seatOf(player) !== undefined) return undefined;
  if (listing.isFinished) {
    return refusal("unavailable", `The match in ${room} is just ending. Try again in a moment.`);
  }
  if (seats.free > 0) return undefined;
  return refusal("full", `The room ${room} is full. Choose another, or watch.`);
}
