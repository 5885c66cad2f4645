import type { LocalSeat } from "../../engine/game/local_seat.ts";
import { invariant, invariants } from "../../engine/state/invariant.ts";
import type { CloseReason } from "../protocol/close.ts";
import type { Credentials } from "../protocol/ticket.ts";
import { BotSeat } from "./bot_seat.ts";
import type { RoomContext } from "./context.ts";
import { Seat, type SeatGrant } from "./seat.ts";
import { Session } from "./session.ts";

/** Closed sessions that one seat keeps, to tell their clients why. */
const MAX_CLOSED_SESSIONS_PER_SEAT = 2;

/** Why a seat is taken back. */
export type UnseatReason = "left" | "removed" | "restarting";

/** Who is in a room: the occupants that it has been given, and the sessions that it has opened. */
export class Roster {
  readonly seats: (Seat | undefined)[];
  bots: BotSeat[];
  readonly sessions = new Map<number, Session>();
  readonly #room: RoomContext;

  /** The players of a restored world get their seats kept, as after any silence. */
  constructor(room: RoomContext, bots: readonly LocalSeat[], nowMs: number) {
    const { players } = room.history.world.seating;
    this.#room = room;
    this.seats = Array.from({ length: players.capacity }, () => undefined);
    this.bots = bots.map((bot) => this.seats[bot.seat] = new BotSeat(room, bot, nowMs));
    for (const { seat, id, name } of players) {
      this.seats[seat] ??= new Seat(
        room,
        { index: seat, player: { id, name, data: "" }, serial: 0 },
        nowMs,
      );
      this.seats[seat].joined = true;
    }
  }

  get hasPeople(): boolean {
    return this.seats.some((_, index) => this.personAt(index));
  }

  /** Whether the world still has someone whose seat has been taken back. */
  get hasLeavers(): boolean {
    const { players } = this.#room.history.world.seating;
    return this.seats.some((seat, index) => !seat?.joined && players.has(index));
  }

  get spectators(): number {
    return [...this.sessions.values()].filter((session) => !session.seat).length;
  }

  /** The person in a seat. */
  personAt(index: number): Seat | undefined {
    const seat = this.seats[index];
    return seat instanceof BotSeat ? undefined : seat;
  }

  /** Gives a seat to a player, who may have it already. */
  seat(grant: SeatGrant, nowMs: number): Seat {
    if (invariants.enabled) {
      const holder = this.seats[grant.index]?.player ?? grant.player;
      invariant(holder.id === grant.player.id, "a seat is taken back before it is given again");
    }
    const held = this.personAt(grant.index);
    held?.renew(grant.serial, nowMs);
    return this.seats[grant.index] = held ?? new Seat(this.#room, grant, nowMs);
  }

  /** Puts bots in seats that are free. */
  seatBots(bots: readonly LocalSeat[]): void {
    for (const bot of bots) this.bots.push(this.seats[bot.seat] = new BotSeat(this.#room, bot, 0));
  }

  dismissBots(isDismissed: (seat: number) => boolean): void {
    for (const { index } of this.bots) if (isDismissed(index)) this.seats[index] = undefined;
    this.bots = this.bots.filter(({ index }) => this.seats[index]);
  }

  /** Takes a seat from its player, and tells the player's clients why. */
  unseat(index: number, reason: CloseReason, detail: string): void {
    const seat = this.personAt(index);
    if (!seat) return;
    this.seats[index] = undefined;
    for (const session of this.sessions.values()) {
      if (session.seat === seat) session.close(reason, detail);
    }
  }

  /** Opens a session. A seat's present one plays on until the new one proves its address. */
  open(credentials: Credentials, seat: Seat | undefined, nowMs: number): void {
    const others = [...this.sessions.values()].filter((session) => seat && session.seat === seat);
    const surplus = others.filter(({ closed }) => closed).slice(0, -MAX_CLOSED_SESSIONS_PER_SEAT);
    for (const session of others) {
      if (!session.proven || surplus.includes(session)) this.#end(session);
    }
    this.sessions.set(credentials.session, new Session(this.#room, credentials, seat, nowMs));
  }

  /** Ends the sessions whose time is up, and reports the seats whose time is. */
  sweep(nowMs: number): void {
    // Sessions first: a client that comes back to a lapsed seat must join, not hear that it left.
    for (const session of this.sessions.values()) if (session.isOver(nowMs)) this.#end(session);
    for (const seat of this.seats) if (seat?.isExpired(nowMs)) seat.lapse();
  }

  #end(session: Session): void {
    this.sessions.delete(session.id);
    this.#room.listener.sessionEnded?.(session.id);
  }
}
