import type { LocalSeat } from "../../engine/game/local_seat.ts";
import { invariant, invariants } from "../../engine/state/invariant.ts";
import type { Credentials } from "../protocol/ticket.ts";
import type { Arrival } from "./arrival.ts";
import { BotSeat } from "./bot_seat.ts";
import type { RoomContext } from "./context.ts";
import type { RoomSetup } from "./room_setup.ts";
import { Seat, type SeatGrant } from "./seat.ts";
import { type Belongings, Session } from "./session.ts";
import type { Attendance } from "./vacancy.ts";
import type { Vantage } from "./views/vantage.ts";

/** Closed sessions that one seat keeps, to tell their clients why. */
const MAX_CLOSED_SESSIONS_PER_SEAT = 2;

/** Why a seat is taken back. */
export type UnseatReason = "left" | "removed" | "restarting";

/** Who is in a room: the occupants that it has been given, and the sessions that it has opened. */
export class Roster {
  readonly seats: (Seat | undefined)[];
  bots: BotSeat[] = [];
  readonly sessions = new Map<number, Session>();
  readonly #room: RoomContext;

  /** The players of a restored world get their seats kept, as after any silence. */
  constructor(room: RoomContext, { bots = [], seniority = [] }: RoomSetup, nowMs: number) {
    const { players } = room.history.world.seating;
    this.#room = room;
    this.seats = Array.from({ length: players.capacity }, () => undefined);
    this.seatBots(bots);
    const seniors = seniority.flatMap((seat) => players.at(seat) ?? []);
    for (const { seat, id, name } of [...seniors, ...players]) {
      const grant = { index: seat, player: { id, name, data: "" }, serial: 0 };
      (this.seats[seat] ??= new Seat(room, grant, nowMs)).joined = true;
    }
  }

  /** The people who have taken their seats, with whoever has had one longest first. */
  get players(): Seat[] {
    return this.seats.filter((seat, index): seat is Seat => !!this.personAt(index) && seat!.isTaken)
      .sort((a, b) => a.nameplate.key - b.nameplate.key);
  }

  get spectators(): number {
    return [...this.sessions.values()].filter((session) => session.spectator).length;
  }

  /** In a game with views, those of the sessions that are open, be they silent or not. */
  get vantages(): Set<Vantage> {
    const vantages = new Set<Vantage>();
    for (const { closed, vantage } of this.sessions.values()) {
      if (vantage && !closed) vantages.add(vantage);
    }
    return vantages;
  }

  attendance(nowMs: number): Attendance {
    const { seats } = this, { players } = this.#room.history.world.seating;
    let hasVisitors = false;
    for (let index = 0; index < seats.length; index++) {
      const person = this.personAt(index);
      // One whose seat has been taken back is still to leave the world.
      if (person?.isTaken || (!seats[index]?.joined && players.has(index))) return "players";
      hasVisitors ||= person !== undefined;
    }
    for (const it of this.sessions.values()) {
      hasVisitors ||= !!it.spectator && it.isAttending(nowMs);
    }
    return hasVisitors ? "visitors" : "nobody";
  }

  /** The person in a seat. */
  personAt(index: number): Seat | undefined {
    const seat = this.seats[index];
    return seat instanceof BotSeat ? undefined : seat;
  }

  /** Gives a seat to a player, who may have it already. A bot that has it gives it up. */
  seat(grant: SeatGrant, { returning = false, presence }: Arrival, nowMs: number): Seat {
    const held = this.personAt(grant.index);
    if (invariants.enabled) {
      const { id } = (held ?? grant).player;
      invariant(id === grant.player.id, "a seat is taken back before it is given again");
    }
    this.dismissBots((index) => index === grant.index);
    held?.renew(grant, returning, nowMs);
    const seat = this.seats[grant.index] = held ?? new Seat(this.#room, grant, nowMs);
    seat.hasPresence = presence ?? false;
    return seat;
  }

  /** Puts bots in seats that are free. */
  seatBots(bots: readonly LocalSeat[]): void {
    for (const bot of bots) this.bots.push(this.seats[bot.seat] = new BotSeat(this.#room, bot));
  }

  dismissBots(isDismissed: (seat: number) => boolean): void {
    for (const { index } of this.bots) if (isDismissed(index)) this.seats[index] = undefined;
    this.bots = this.bots.filter(({ index }) => this.seats[index]);
  }

  /** Takes a seat from its player. A client whose last seat it was is told why. */
  unseat(index: number, reason: UnseatReason, detail: string): void {
    const seat = this.personAt(index);
    if (!seat) return;
    this.seats[index] = undefined;
    for (const session of this.#sessionsOf([seat])) session.unseat(seat, reason, detail);
  }

  /**
   * Turns away those who have come to the door, and are not in the world yet. A seat that is only
   * kept from the last match is freed too, so that its player can come to watch.
   */
  turnAway(detail: string): void {
    for (let index = 0; index < this.seats.length; index++) {
      const seat = this.personAt(index);
      if (!seat || seat.joined || (!seat.isTaken && this.#sessionsOf([seat]).length > 0)) continue;
      this.unseat(index, "removed", detail);
      seat.lapse();
    }
  }

  /** Ends the match for the clients that know nothing of an intermission, and frees their seats. */
  dismissThoseWithoutPresence(detail: string): void {
    for (const session of this.sessions.values()) {
      if (!session.presence) session.close("finished", detail);
    }
    for (const seat of this.seats) if (seat?.hasPresence === false) seat.lapse();
  }

  /**
   * Gives `seats` to the open session that the arrival names, if that has one of them, and else to
   * a new one. A seat's present session plays on until the new one proves its address.
   */
  open(credentials: Credentials, arrival: Arrival, seats: readonly Seat[], nowMs: number): Session {
    const others = this.#sessionsOf(seats);
    const kept = others.find(({ id, closed }) => id === arrival.session && !closed);
    const belongings = kept ?? this.#belongingsOf(seats);
    const surplus = others.filter(({ closed }) => closed).slice(0, -MAX_CLOSED_SESSIONS_PER_SEAT);
    for (const session of others) {
      if (session !== kept && (!session.proven || surplus.includes(session))) this.#end(session);
    }
    const session = kept ?? new Session(this.#room, { ...belongings, credentials }, arrival, nowMs);
    session.hold(seats, arrival.isHeld ?? false);
    if (session.vantage) session.vantage.seats = session.party.seats;
    this.sessions.set(session.id, session);
    return session;
  }

  /** Ends the sessions whose time is up, and reports the seats whose time is. */
  sweep(nowMs: number): void {
    // Sessions first: a client that comes back to a lapsed seat must join, not hear that it left.
    for (const session of this.sessions.values()) if (session.isOver(nowMs)) this.#end(session);
    for (const seat of this.seats) if (seat?.isExpired(nowMs)) seat.lapse();
  }

  /** Those of an open session with these very seats, or else new ones. Spectators share a vantage. */
  #belongingsOf(seats: readonly Seat[]): Belongings {
    const { views, postOffice } = this.#room;
    const earlier = [...this.sessions.values()].find(({ closed, party }) =>
      !closed && party.seats.length === seats.length &&
      seats.every((it) => party.seats.includes(it))
    );
    return {
      vantage: earlier?.vantage ?? views?.openVantage(seats),
      mailbox: (seats.length > 0 ? earlier?.mailbox : undefined) ?? postOffice?.openMailbox(),
    };
  }

  #sessionsOf(seats: readonly Seat[]): Session[] {
    const all = [...this.sessions.values()];
    return all.filter(({ party }) => party.seats.some((seat) => seats.includes(seat)));
  }

  #end(session: Session): void {
    this.sessions.delete(session.id);
    this.#room.listener.sessionEnded?.(session.id);
  }
}
