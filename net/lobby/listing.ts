import { forgetOldest } from "../../engine/recent.ts";
import type { Settings } from "../../engine/game/settings.ts";
import { ENDED, type JoinRefusal, refusal } from "../protocol/join.ts";
import { type Applicant, namedMatchOf } from "./applicant.ts";
import { Bookings, type Moment } from "./bookings.ts";
import { isServerMade } from "./match_id.ts";
import type { SeatMap } from "./seat_map.ts";

/** Removed players that a room remembers. The oldest is forgotten first. */
const MAX_REMOVED = 1024;

/** What a server knows of a match, apart from its world. It is kept with the match. */
export interface MatchLabel {
  /** Unique, and safe as a file's name. Unless an admission gave it, it sorts by when it began. */
  readonly id: string;
  /** Its room's name. */
  readonly room: string;
  /** Whether a player who names no room may be put in it. */
  readonly isPublic: boolean;
}

/** A room, as far as getting into it goes. */
export class Listing {
  readonly label: MatchLabel;
  readonly settings: Settings;
  readonly seats: SeatMap;
  readonly bookings: Bookings;
  /** That of its tickets, once its store has given one. */
  epoch: number | undefined;
  /** A rematch has those of the match before it. */
  removed = new Set<string>();
  /** The players of the match before who would not play again. They come along to watch. */
  watchers: readonly string[] = [];
  isFinished = false;
  isLocked = false;

  constructor(label: MatchLabel, settings: Settings, seats: SeatMap) {
    this.label = label;
    this.settings = settings;
    this.seats = seats;
    this.bookings = new Bookings(seats);
  }

  /** Whether a player who names no room may be put in it now. */
  get takesStrangers(): boolean {
    return this.label.isPublic && !this.isFinished && !this.isLocked;
  }

  /** Keeps a player out from now on. */
  bar(player: string): void {
    this.removed.add(player);
    forgetOldest(this.removed, MAX_REMOVED);
  }

  /** The seats that an applicant needs here, beyond those that it has. */
  needs({ party, reserve = 0 }: Applicant): number {
    const lacking = this.seats.lacking(party);
    return lacking === party.length ? lacking + reserve : lacking;
  }

  fits(applicant: Applicant, moment: Moment): boolean {
    return this.needs(applicant) <= this.bookings.vacancies(applicant, moment);
  }

  bars({ party }: Applicant): boolean {
    return party.some(({ player }) => this.removed.has(player.id));
  }

  /** A lock admits no one new to the world. A party that has lost only some of its seats returns. */
  locksOut({ party }: Applicant): boolean {
    const lacking = this.seats.lacking(party);
    if (!this.isLocked || this.isFinished || lacking === 0) return false;
    return lacking === party.length || party.some(({ isNew }) => isNew);
  }

  /** Why a party cannot be seated here. Where there is a rematch, presence lets it in after the end. */
  whyNot(applicant: Applicant, moment: Moment, hasRematch: boolean): JoinRefusal | undefined {
    const { id, room } = this.label, needs = this.needs(applicant);
    if (this.bars(applicant)) return refusal("removed", "You were removed from this match.");
    if (needs === 0) return undefined;
    if (!isServerMade(id) && namedMatchOf(applicant) !== id) {
      return refusal("locked", `The match in ${room} is for those whose admissions name it.`);
    }
    if (this.isFinished && !(hasRematch && applicant.presence)) {
      if (applicant.match !== undefined || applicant.only) return ENDED;
      const why = hasRematch
        ? `The room ${room} is between two matches`
        : `The match in ${room} is just ending`;
      return refusal("unavailable", `${why}. Try again in a moment.`);
    }
    if (this.locksOut(applicant)) return lockedOut(room, applicant);
    if (this.fits(applicant, moment)) return undefined;
    const lack = needs === 1 ? "is full" : `has no ${needs} free seats`;
    return refusal("full", `The room ${room} ${lack}. Choose another, or watch.`);
  }
}

export function lockedOut(room: string, { party, match }: Applicant): JoinRefusal {
  const hadSeat = match !== undefined && !party.some(({ isNew }) => isNew);
  const why = hadSeat ? "Your seat has been given up, and the room" : "The room";
  return refusal("locked", `${why} ${room} is locked. Choose another, or watch.`);
}
