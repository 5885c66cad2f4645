// Nothing in a join tells a player from someone who will never connect, and to wait for each ticket
// in turn would make a rush crawl. So a ticket is given at once, and it is the first datagram that
// counts: whoever sends one waits at the door while better company may yet have a seat, and then
// is let in, or is sent to take the place of a ticket that is still unused.
import type { Lapse } from "../room/listener.ts";
import type { UnseatReason } from "../room/roster.ts";
import type { SeatGrant } from "../room/seat.ts";
import { type Applicant, type Holder, idsOf } from "./applicant.ts";
import type { Booking } from "./bookings.ts";
import type { Clock } from "./clock.ts";
import type { Placed, Rooms } from "./rooms.ts";
import { INHERITED } from "./seat_map.ts";

/**
 * How long an unused ticket keeps its seat from one who has nowhere better to go, and so the longest
 * that anyone waits. A fleet's server gives another two seconds to answer a join.
 */
export const GRACE_MS = 1500;
/** And from a newcomer who could as well have a new room. On a slow link, a rush needs this long. */
export const LONG_GRACE_MS = 5000;
/** How often one who waits looks again. */
export const POLL_MS = 25;
/** How long seats are held for a player's friends, and for one who is sent from another room. */
const RESERVE_MS = 30_000, TRANSFER_MS = 6000;
/** Whoever has lost a seat unused comes back by way of that room, so it stays open this long. */
const RETURN_MS = 15_000;
const MOVED = "You joined another room.";

/** Gives seats and takes them back, and tells each room. */
export class Usher {
  readonly #rooms: Rooms;
  readonly #clock: Clock;

  constructor(rooms: Rooms, clock: Clock) {
    this.#rooms = rooms;
    this.#clock = clock;
  }

  /** Seats a party, for which the directory has found places. */
  seat(placed: Placed, applicant: Applicant): { grants: SeatGrant[]; isHeld: boolean } {
    const { listing } = placed, { seats, bookings } = listing, nowMs = this.#clock.now();
    const { party, reserve = 0 } = applicant, ids = idsOf(party), [first] = ids;
    const seated = ids.filter((id) => seats.seatOf(id) !== undefined);
    const earlier = bookings.of(seated[0]), isExpected = bookings.expects(first, nowMs);
    for (const id of ids) {
      const former = seated.includes(id) ? undefined : this.#elsewhere(placed, id);
      if (former) this.unseat(former, id, "removed", MOVED);
    }
    if (applicant.match !== undefined) this.#dropUnclaimed(placed, applicant);
    this.#makeRoom(placed, applicant);
    const grants = this.#withBots(placed, () => seats.giveAll(party)!), { serial } = grants[0];
    bookings.redeem(applicant, ids.length - seated.length, nowMs);
    if (reserve > 0 && seated.length === 0) {
      const untilMs = nowMs + RESERVE_MS;
      bookings.reserve({ owner: first, isForFriends: true, seats: reserve, untilMs }, nowMs);
    }
    // One who reserves tells friends the room's name, and so cannot be sent to another.
    const isHeld = applicant.room === undefined && reserve === 0 && !isExpected;
    const isHeard = isExpected || !!applicant.isHeard;
    const booking = seated.length === 0
      ? { serial, applicant, sinceMs: nowMs, isHeld, isHeard }
      : earlier && { ...earlier, serial, applicant: { ...earlier.applicant, party } };
    bookings.book(ids, booking);
    return { grants, isHeld: booking?.isHeld ?? false };
  }

  /** Takes the first datagram under a grant. */
  async arrived(placed: Placed, serial: number): Promise<void> {
    const { bookings, label } = placed.listing, booking = bookings.hear(serial);
    if (!booking) return;
    const lastMs = this.#clock.now() + GRACE_MS;
    while (booking.isHeld && !this.#settle(placed, booking, this.#clock.now() >= lastMs)) {
      await this.#clock.sleep(POLL_MS);
      if (this.#rooms.get(label.id) !== placed || bookings.playersOf(booking).length === 0) return;
    }
    const players = bookings.playersOf(booking);
    bookings.book(players, undefined);
    if (booking.isHeld && players.length > 0) this.#rooms.tell(placed, "release", serial);
  }

  /** Frees the seats of those who say goodbye with this token, unless they have had a newer. */
  leave(placed: Placed, { party, match, epoch, serial }: Holder): void {
    const { seats, label } = placed.listing;
    const isOfThisEpoch = match === label.id && epoch === placed.listing.epoch;
    for (const id of idsOf(party)) {
      const newest = seats.serialOf(id);
      if (newest === INHERITED || (isOfThisEpoch && newest === serial)) this.#giveUp(placed, id);
    }
  }

  lapsed(placed: Placed, lapse: Lapse): void {
    const player = placed.listing.seats.holderOf(lapse);
    if (player !== undefined) this.#giveUp(placed, player);
  }

  /** Takes in a restored room. If its match has finished, those who have gone on stay where they are. */
  reopen(placed: Placed): void {
    const { seats, isFinished } = placed.listing;
    for (const player of seats.players) {
      const other = this.#elsewhere(placed, player);
      if (other) this.unseat(isFinished ? placed : other, player, "removed", MOVED);
    }
    this.recallBots(placed);
  }

  unseat(placed: Placed, player: string, reason: UnseatReason, detail: string): void {
    const { seats, bookings } = placed.listing, seat = seats.takeBack(player);
    if (seat === undefined) return;
    bookings.cancel(player);
    this.#rooms.tell(placed, "unseat", seat, reason, detail);
    this.recallBots(placed);
  }

  /** Gives empty seats back to bots that yield. */
  recallBots(placed: Placed): void {
    const { seats, isFinished } = placed.listing;
    if (!isFinished) this.#withBots(placed, () => seats.recallBots(this.#rooms.config.bots));
  }

  /** One player holds one seat. */
  #elsewhere({ listing }: Placed, player: string): Placed | undefined {
    const other = this.#rooms.directory.roomOf(player, listing);
    return other && this.#rooms.get(other.label.id);
  }

  #giveUp(placed: Placed, player: string): void {
    this.unseat(placed, player, "left", "The seat was given up.");
  }

  /** False while a party at the door should wait on. One that is sent away has no seats here. */
  #settle(here: Placed, booking: Booking, isLastLook: boolean): boolean {
    const { bookings, settings } = here.listing, { applicant } = booking;
    const { directory } = this.#rooms, nowMs = this.#clock.now(), atOnce = { nowMs, graceMs: 0 };
    if (bookings.vacancies(applicant, atOnce) === 0) return true;
    const best = directory.company(applicant, settings, atOnce);
    if (!best || best.bookings.people(nowMs) <= bookings.people(nowMs)) return true;
    if (!isLastLook && !best.fits(applicant, { nowMs, graceMs: GRACE_MS })) return false;
    const owner = applicant.party[0].player.id, seats = applicant.party.length;
    this.#displace(here, booking);
    this.#makeRoom(this.#rooms.get(best.label.id)!, applicant);
    const untilMs = nowMs + TRANSFER_MS;
    best.bookings.reserve({ owner, isForFriends: false, seats, untilMs }, nowMs);
    return true;
  }

  /** Takes seats from unused tickets, the oldest first, until there are enough. */
  #makeRoom(placed: Placed, applicant: Applicant): void {
    const { listing } = placed, asItIs = { nowMs: this.#clock.now(), graceMs: Infinity };
    while (!listing.fits(applicant, asItIs)) {
      this.#displace(placed, listing.bookings.oldestUnused(applicant)!);
    }
  }

  #displace(placed: Placed, booking: Booking): void {
    const { bookings } = placed.listing;
    bookings.displace(booking);
    this.#rooms.tell(placed, "keepOpen", RETURN_MS);
    for (const player of bookings.playersOf(booking)) this.unseat(placed, player, "restarting", "");
  }

  /** A party that returns without one who was granted with it never heard of that grant. */
  #dropUnclaimed(placed: Placed, { party }: Applicant): void {
    const { seats } = placed.listing, ids = idsOf(party), serial = seats.serialOf(ids[0]);
    if (serial === undefined || serial === INHERITED) return;
    for (const id of seats.players) {
      if (seats.serialOf(id) === serial && !ids.includes(id)) this.#giveUp(placed, id);
    }
  }

  #withBots<T>(placed: Placed, change: () => T): T {
    const { seats } = placed.listing, { bots } = seats, result = change();
    if (seats.bots !== bots) this.#rooms.tell(placed, "setBots", seats.bots);
    return result;
  }
}
