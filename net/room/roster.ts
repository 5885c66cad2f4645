import { MAX_ID_BYTES, MAX_JOIN_DATA_BYTES, MAX_NAME_BYTES } from "../../engine/game/frame.ts";
import { asStored } from "../../engine/state/text.ts";
import type { CloseReason } from "../protocol/close.ts";
import type { Credentials } from "../protocol/ticket.ts";
import type { PlayerIdentity } from "./room_options.ts";
import { Seat } from "./seat.ts";
import { type RoomContext, Session } from "./session.ts";

/** Closed sessions that one seat keeps, to tell their clients why. */
const MAX_CLOSED_SESSIONS_PER_SEAT = 2;

/** Who is in a room: its seats, and the sessions of its players and spectators. */
export class Roster {
  readonly seats: (Seat | undefined)[];
  readonly sessions = new Map<number, Session>();
  readonly #room: RoomContext;

  /** The players of a restored world get their seats kept, as after any silence. */
  constructor(room: RoomContext, nowMs: number) {
    const { players } = room.history.world;
    this.#room = room;
    this.seats = Array.from({ length: players.capacity }, (_, index) => {
      const player = players.at(index);
      return player && new Seat(room, index, { id: player.id, name: player.name, data: "" }, nowMs);
    });
  }

  get freeSeats(): number {
    return this.seats.filter((seat) => !seat).length;
  }

  get spectators(): number {
    return [...this.sessions.values()].filter((session) => !session.seat).length;
  }

  /** The seat that the player with this id holds. */
  seatOf(id: string): Seat | undefined {
    const stored = asStored(id, MAX_ID_BYTES);
    return this.seats.find((seat) => seat?.player.id === stored && !seat.leaving);
  }

  /** The player's own seat, or else a free one; `undefined` if there is none. */
  reserve({ id, name, data }: PlayerIdentity, nowMs: number): Seat | undefined {
    const held = this.seatOf(id), index = this.seats.indexOf(undefined);
    if (held && !held.joined) held.heardMs = nowMs;
    if (held || index < 0) return held;
    return this.seats[index] = new Seat(this.#room, index, {
      id: asStored(id, MAX_ID_BYTES),
      name: asStored(name, MAX_NAME_BYTES),
      data: asStored(data, MAX_JOIN_DATA_BYTES),
    }, nowMs);
  }

  /** Opens a session. A seat's present one plays on until the new one proves its address. */
  open(credentials: Credentials, seat: Seat | undefined, nowMs: number): void {
    const others = [...this.sessions.values()].filter((session) => seat && session.seat === seat);
    const closed = others.filter((session) => session.closed).slice(
      0,
      -MAX_CLOSED_SESSIONS_PER_SEAT,
    );
    for (const session of others) {
      if (!session.proven || closed.includes(session)) this.#end(session);
    }
    this.sessions.set(credentials.session, new Session(this.#room, credentials, seat, nowMs));
  }

  /** Gives a seat up. It is free once a frame has said so. */
  release(seat: Seat, reason: CloseReason, detail: string): void {
    seat.leaving = true;
    for (const session of this.sessions.values()) {
      if (session.seat === seat) session.close(reason, detail);
    }
  }

  /** Frees the seats and sessions whose time is up. */
  sweep(nowMs: number): void {
    const { keepSeatMs, ticketMs } = this.#room.options;
    for (const session of this.sessions.values()) if (session.isOver(nowMs)) this.#end(session);
    for (const seat of this.seats) {
      if (!seat) continue;
      const isExpired = nowMs - seat.heardMs > (seat.joined ? keepSeatMs : ticketMs);
      if (!seat.leaving && !isExpired) continue;
      this.release(seat, "left", "The seat was given up.");
      if (!seat.joined) this.seats[seat.index] = undefined;
    }
  }

  #end(session: Session): void {
    this.sessions.delete(session.id);
    this.#room.listener.sessionEnded?.(session.id);
  }
}
