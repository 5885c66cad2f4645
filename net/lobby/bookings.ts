// A join costs its sender nothing, so a ticket is only a claim until a datagram has come under it.
// These are one room's claims: seats that are booked and not yet taken, and seats that are held.
import { forgetOldest } from "../../engine/recent.ts";
import { type Applicant, idsOf } from "./applicant.ts";
import type { SeatMap } from "./seat_map.ts";

/** Displaced bookings that a room remembers. The oldest is forgotten first. */
const MAX_DISPLACED = 1024;

/** A grant whose players have yet to come in. */
export interface Booking {
  readonly serial: number;
  /** What it asked for, should it have to be placed again. */
  readonly applicant: Applicant;
  /** When its players were first given these seats. Joining again does not renew it. */
  readonly sinceMs: number;
  /** Whether it waits at the door, to be let in or sent to better company. */
  readonly isHeld: boolean;
  /** Whether a datagram has come from its client. It then gives way to no one. */
  isHeard: boolean;
}

/** Free seats that are kept for some. */
export interface Reservation {
  /** The player who asked for them, or is on the way to them. */
  readonly owner: string;
  /** Whether they are for anyone who names the room, or for the owner's own party. */
  readonly isForFriends: boolean;
  readonly untilMs: number;
  seats: number;
}

/** When seats are counted, and how long by then an unused ticket may have kept its own. */
export interface Moment {
  readonly nowMs: number;
  readonly graceMs: number;
}

export class Bookings {
  /** By player, the oldest first. */
  readonly #open = new Map<string, Booking>();
  readonly #displaced = new Map<string, Booking>();
  #reservations: Reservation[] = [];
  readonly #seats: SeatMap;

  constructor(seats: SeatMap) {
    this.#seats = seats;
  }

  /** The company that a newcomer can count on: those who are in, and those whom they expect. */
  people(nowMs: number): number {
    let count = this.#seats.size;
    for (const booking of this.#open.values()) if (isInDoubt(booking)) count--;
    for (const { owner, seats, untilMs } of this.#reservations) {
      if (untilMs > nowMs && !isInDoubt(this.#open.get(owner))) count += seats;
    }
    return count;
  }

  /** The seats that `applicant` could have, if unused tickets past their grace gave way. */
  vacancies(applicant: Applicant, { nowMs, graceMs }: Moment): number {
    const givesWay = (booking?: Booking) =>
      booking && yieldsTo(booking, applicant) && nowMs - booking.sinceMs >= graceMs;
    let count = this.#seats.free;
    for (const booking of this.#open.values()) if (givesWay(booking)) count++;
    for (const it of this.#reservations) {
      const isKept = it.untilMs > nowMs && !isFor(it, applicant);
      if (isKept && !givesWay(this.#open.get(it.owner))) count -= it.seats;
    }
    return Math.max(count, 0);
  }

  of(player: string): Booking | undefined {
    return this.#open.get(player);
  }

  /** The booking that lost this player's seat here before it was used. */
  displacedOf(player: string): Booking | undefined {
    return this.#displaced.get(player);
  }

  /** The next to give way to `applicant`. */
  oldestUnused(applicant: Applicant): Booking | undefined {
    return this.#open.values().find((booking) => yieldsTo(booking, applicant));
  }

  /** The players who have a seat under `booking`. */
  playersOf(booking: Booking): string[] {
    return idsOf(booking.applicant.party).filter((id) => this.#open.get(id) === booking);
  }

  /** Whether seats are kept for this player's own party. */
  expects(player: string, nowMs: number): boolean {
    return this.#reservations.some((it) =>
      it.owner === player && !it.isForFriends && it.untilMs > nowMs
    );
  }

  /** Notes a grant to these players. Those who come with one who is in need no booking. */
  book(players: readonly string[], booking: Booking | undefined): void {
    for (const player of players) {
      this.#displaced.delete(player);
      if (booking) this.#open.set(player, booking);
      else this.#open.delete(player);
    }
  }

  /** Notes a datagram under a grant, and gives its booking if that still has its seats. */
  hear(serial: number): Booking | undefined {
    const isIt = (booking: Booking) => booking.serial === serial;
    const open = this.#open.values().find(isIt),
      heard = open ?? this.#displaced.values().find(isIt);
    if (heard) heard.isHeard = true;
    return open;
  }

  /** Remembers a booking whose seats are about to be taken back. */
  displace(booking: Booking): void {
    for (const player of this.playersOf(booking)) this.#displaced.set(player, booking);
    forgetOldest(this.#displaced, MAX_DISPLACED);
  }

  /** Drops the booking of one who has no seat any more, and the seats that were kept at their word. */
  cancel(player: string): void {
    this.#open.delete(player);
    this.#reservations = this.#reservations.filter(({ owner }) => owner !== player);
  }

  /** Each owner has one, so there are no more than seats. */
  reserve(reservation: Reservation, nowMs: number): void {
    const others = this.#reservations
      .filter((it) => it.owner !== reservation.owner && it.seats > 0 && it.untilMs > nowMs);
    this.#reservations = [...others, reservation];
  }

  /** Counts `seats` that `applicant` has taken against those that were kept for it. */
  redeem(applicant: Applicant, seats: number, nowMs: number): void {
    for (const it of this.#reservations) {
      const taken = it.untilMs > nowMs && isFor(it, applicant) ? Math.min(seats, it.seats) : 0;
      it.seats -= taken;
      seats -= taken;
    }
    this.#reservations = this.#reservations.filter((it) => it.seats > 0);
  }
}

function isInDoubt(booking: Booking | undefined): boolean {
  return booking !== undefined && (!booking.isHeard || booking.isHeld);
}

function yieldsTo({ isHeard, applicant: own }: Booking, { party }: Applicant): boolean {
  return !isHeard && !own.party.some((a) => party.some((b) => a.player.id === b.player.id));
}

function isFor({ owner, isForFriends }: Reservation, applicant: Applicant): boolean {
  const { party, room, reserve } = applicant;
  return owner === party[0]?.player.id || (isForFriends && room !== undefined && !reserve);
}
