import type { Occupant } from "../../engine/game/frame_maker.ts";
import { invariant, invariants } from "../../engine/state/invariant.ts";
import type { CloseReason } from "../protocol/close.ts";
import type { Credentials } from "../protocol/ticket.ts";
import type { RoomContext } from "./context.ts";
import { Seat, type SeatGrant } from "./seat.ts";
import { Session } from "./session.ts";

/** Closed sessions that one seat keeps, to tell their clients why. */
const MAX_CLOSED_SESSIONS_PER_SEAT = 2;

/** One of the server's own bots. It needs no session, and never leaves. */
export interface HouseBot extends Occupant {
  readonly seat: number;
  /** Looks at the world. Throws what the game's bot throws. */
  think(): void;
}

/** Who is in a room: the occupants that it has been given, and the sessions that it has opened. */
export class Roster {
  readonly seats: (Seat | HouseBot | undefined)[];
  readonly sessions = new Map<number, Session>();
  readonly #room: RoomContext;

  /** The players of a restored world get their seats kept, as after any silence. */
  constructor(room: RoomContext, bots: readonly HouseBot[], nowMs: number) {
    const { players } = room.history.world.seating;
    this.#room = room;
    this.seats = Array.from({ length: players.capacity }, () => undefined);
    for (const bot of bots) this.seats[bot.seat] = bot;
    for (const { seat, id, name } of players) {
      this.seats[seat] ??= new Seat(
        room,
        { seat, player: { id, name, data: "" }, grant: 0 },
        nowMs,
      );
      this.seats[seat].joined = true;
    }
  }

  get hasPeople(): boolean {
    return this.seats.some((seat) => seat instanceof Seat);
  }

  get spectators(): number {
    return [...this.sessions.values()].filter((session) => !session.seat).length;
  }

  /** The person in a seat. */
  personAt(index: number): Seat | undefined {
    const seat = this.seats[index];
    return seat instanceof Seat ? seat : undefined;
  }

  /** Gives a seat to a player, who may have it already. */
  seat(grant: SeatGrant, nowMs: number): Seat {
    if (invariants.enabled) {
      const holder = this.seats[grant.seat]?.player ?? grant.player;
      invariant(holder.id === grant.player.id, "a seat is taken back before it is given again");
    }
    const held = this.personAt(grant.seat);
    held?.renew(grant.grant, nowMs);
    return this.seats[grant.seat] = held ?? new Seat(this.#room, grant, nowMs);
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

  /** Brings each occupant up to the moment at which a frame is made. */
  update(nowMs: number): void {
    for (const seat of this.seats) {
      if (seat instanceof Seat) seat.update(nowMs);
      else seat?.think();
    }
  }

  /** Ends the sessions whose time is up. */
  sweep(nowMs: number): void {
    for (const session of this.sessions.values()) if (session.isOver(nowMs)) this.#end(session);
  }

  #end(session: Session): void {
    this.sessions.delete(session.id);
    this.#room.listener.sessionEnded?.(session.id);
  }
}
