import type { Game } from "../../engine/game/contract.ts";
import type { Rules } from "../../engine/game/rules.ts";
import { resolveSettings, type Settings } from "../../engine/game/settings.ts";
import { ENDED, type JoinRefusal, refusal } from "../protocol/join.ts";
import type { Applicant } from "./applicant.ts";
import type { Moment } from "./bookings.ts";
import { Listing, type MatchLabel } from "./listing.ts";
import { follows, isServerMade } from "./match_id.ts";
import type { SeatMap } from "./seat_map.ts";

const STRANGER: Applicant = { party: [], room: undefined };

/** A room that would have to be opened. */
export interface NewRoom {
  /** `undefined` for a public room, whose name the server chooses. */
  readonly name: string | undefined;
  /** The id that an admission has given its match. */
  readonly match?: string;
  readonly settings: Settings;
}

/** What a new room's settings follow from, besides its first player's wishes. */
export interface RoomDefaults {
  readonly game: Game & Partial<Pick<Rules, "rematch">>;
  /** The operator's, over the game's own defaults. */
  readonly settings: Settings;
}

/** What a server's rooms have for players who name none. */
export interface Offer {
  /** Seats that they could be given beside people who have come. */
  readonly openSeats: number;
  /** And in rooms that have only tickets so far, or nobody. */
  readonly quietSeats?: number;
  /** Its people and their rooms: a load that no unused ticket adds to. */
  readonly provenLoad?: number;
}

/** One server's rooms. It decides where each applicant goes. */
export class Directory {
  readonly #byMatch = new Map<string, Listing>();
  /** A match may be restored after its name has gone to another. Newcomers go to the first here. */
  readonly #byName = new Map<string, Listing>();

  offer(nowMs: number): Offer {
    const offer = { openSeats: 0, quietSeats: 0, provenLoad: 0 };
    for (const { bookings, takesStrangers } of this.#byMatch.values()) {
      const people = bookings.people(nowMs);
      if (people > 0) offer.provenLoad += people + 1;
      if (!takesStrangers) continue;
      const seats = bookings.vacancies(STRANGER, { nowMs, graceMs: 0 });
      offer[people > 0 ? "openSeats" : "quietSeats"] += seats;
    }
    return offer;
  }

  get(match: string): Listing | undefined {
    return this.#byMatch.get(match);
  }

  named(room: string | undefined): Listing | undefined {
    return room === undefined ? undefined : this.#byName.get(room);
  }

  /** The rematch that a token leads to, if its room has gone on to one. */
  sequelOf({ room, match }: Pick<Applicant, "room" | "match">): Listing | undefined {
    const named = this.named(room);
    return named && match !== undefined && follows(named.label.id, match) ? named : undefined;
  }

  /** The room in which a player holds a seat. */
  roomOf(player: string, except?: Listing): Listing | undefined {
    for (const listing of this.#byMatch.values()) {
      if (listing !== except && listing.seats.seatOf(player) !== undefined) return listing;
    }
  }

  add(label: MatchLabel, settings: Settings, seats: SeatMap): Listing {
    const listing = new Listing(label, settings, seats), namesake = this.named(label.room);
    this.#byMatch.set(label.id, listing);
    if (!namesake || follows(label.id, namesake.label.id)) this.#byName.set(label.room, listing);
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

  choose(
    applicant: Applicant,
    defaults: RoomDefaults,
    moment: Moment = { nowMs: 0, graceMs: Infinity },
  ): Listing | NewRoom | JoinRefusal {
    const { party, room, match, only, settings: asked } = applicant, id = match ?? only?.match;
    const listing = id === undefined ? this.named(room) : this.get(id);
    if (match !== undefined && !listing) return ENDED;
    if (party.length === 0) {
      const watched = room === undefined ? this.#liveliest(moment.nowMs) : listing;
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
    if (listing) {
      const hasRematch = !!defaults.game.rematch && isServerMade(listing.label.id);
      return listing.whyNot(applicant, moment, hasRematch) ?? listing;
    }
    const found = room === undefined && this.#matchmake(applicant, settings, moment);
    if (found) return found;
    if (applicant.create === false) {
      return refusal("absent", `There is no room ${room ?? "with a free seat"}.`);
    }
    if (!this.named(room)) return { name: room, match: id, settings };
    return refusal("unavailable", `The room ${room} has another match. Try again later.`);
  }

  /** The public room with the most people in it, of those that have these settings and seats. */
  company(applicant: Applicant, settings: Settings, moment: Moment): Listing | undefined {
    const wanted = JSON.stringify(settings);
    const suits = (it: Listing) =>
      it.takesStrangers && it.fits(applicant, moment) && !it.bars(applicant) &&
      JSON.stringify(it.settings) === wanted;
    return this.#liveliest(moment.nowMs, suits);
  }

  #matchmake(applicant: Applicant, settings: Settings, moment: Moment): Listing | undefined {
    const { id } = applicant.party[0].player;
    const own = this.roomOf(id) ??
      this.#byMatch.values().find(({ bookings }) => bookings.expects(id, moment.nowMs));
    if (own && !own.isFinished && !own.whyNot(applicant, moment, false)) return own;
    return this.company(applicant, settings, moment);
  }

  /** Filling the fullest first lets the others empty and close. Tickets only break a tie. */
  #liveliest(nowMs: number, suits = (_: Listing) => true): Listing | undefined {
    let best: Listing | undefined, most = -1;
    for (const listing of this.#byMatch.values()) {
      if (!listing.label.isPublic || listing.isFinished || !suits(listing)) continue;
      const people = listing.bookings.people(nowMs);
      if (people < most || (people === most && listing.seats.size <= best!.seats.size)) continue;
      [best, most] = [listing, people];
    }
    return best;
  }
}
