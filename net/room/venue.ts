import { MAX_TICK } from "../protocol/limits.ts";
import type { Credentials, Ticket } from "../protocol/ticket.ts";
import { Afterplay, MATCH_OVER } from "./afterplay.ts";
import type { Arrival, Refusal } from "./arrival.ts";
import type { RoomContext } from "./context.ts";
import { FINISH_MS } from "./intermission.ts";
import { LineUp } from "./line_up.ts";
import { PresenceBoard } from "./presence_board.ts";
import type { RoomSetup } from "./room_setup.ts";
import type { RoomWorld } from "./room_world.ts";
import type { Roster } from "./roster.ts";
import type { Seat } from "./seat.ts";
import { Vacancy } from "./vacancy.ts";

/** A room as a place: whom it lets in, what it shows them, and when it is over. Times are the room's. */
export class Venue {
  readonly lineUp: LineUp;
  /** Set once the match has finished. */
  afterplay: Afterplay | undefined;
  readonly #match: string;
  readonly #room: RoomContext;
  readonly #roster: Roster;
  readonly #world: RoomWorld;
  readonly #heading: { readonly room: string; readonly isPrivate: boolean; isLocked: boolean };
  readonly #board: PresenceBoard;
  readonly #vacancy: Vacancy;
  /** The seats that are kept from the room's last match. */
  readonly #expected: readonly Seat[];
  #isLast: boolean;

  constructor(room: RoomContext, roster: Roster, setup: RoomSetup, nowMs: number) {
    const { id, world, name = id, isPrivate = false, isForBotsAlone = false } = setup;
    const expected = (setup.expected ?? []).map((it) => roster.seat(it, { presence: true }, nowMs));
    this.lineUp = new LineUp(world, roster, { expected, isForBotsAlone }, nowMs);
    this.#expected = expected;
    this.#match = id;
    this.#room = room;
    this.#roster = roster;
    this.#world = world;
    this.#heading = { room: name, isPrivate, isLocked: false };
    this.#board = new PresenceBoard(room, roster);
    this.#isLast = setup.isLast ?? false;
    // A restored world may be from just before its first player's frame, and that player returns.
    const patienceMs = setup.awaitsPeople ?? world.tick === 0 ? Infinity : room.options.ticketMs;
    this.#vacancy = new Vacancy(nowMs, roster.attendance(nowMs) === "nobody" ? patienceMs : 0);
  }

  /** Whether the game has locked it. An intermission is open to all. */
  get isLocked(): boolean {
    return !!this.#world.seating.door?.isLocked && !this.#world.isFinished;
  }

  admit(arrival: Arrival, credentials: Credentials, nowMs: number): Ticket | Refusal {
    const roster = this.#roster, world = this.#world, { options, epoch } = this.#room;
    const { grants = [], returning, presence } = arrival, refusal = this.#refusalOf(arrival);
    if (refusal) return refusal;
    const [grant] = grants, held = grant && roster.personAt(grant.index);
    const isKept = held && (held.isTaken || this.#expected.includes(held));
    const seats = grants.map((it) => roster.seat(it, arrival, nowMs));
    const session = roster.open(credentials, arrival, seats, nowMs);
    if (grant) this.#vacancy.waitAtMost(0);
    else if (!roster.seats.some(Boolean)) this.#vacancy.waitAtMost(nowMs + options.ticketMs);
    return {
      ...credentials,
      ...grants.length > 1 && { seats: grants.map(({ index }) => index) },
      ...session.presence && presence && { presence },
      ...grant && world.hasHints && { hints: true },
      ...session.vantage && { vantage: session.vantage.id },
      ...session.mailbox && { mailbox: session.mailbox.id },
      session: session.id,
      match: this.#match,
      epoch,
      config: world.config,
      seat: grant?.index,
      // A seat that is only reserved may be from a join whose answer was lost, after the old expired.
      seatKept: isKept || (grant && returning ? false : undefined),
      holdTicks: options.holdTicks,
      redundancy: options.redundancy,
    };
  }

  /** Lets in the session that was held with the grants of this serial. */
  release(serial: number): void {
    for (const session of this.#roster.sessions.values()) {
      if (session.party.serial === serial) session.isHeld = false;
    }
  }

  /** Keeps it from closing for being empty, for this long. */
  keepOpen(forMs: number): void {
    this.#vacancy.keepOpen(this.#world.tick * this.#world.tickMs + forMs);
  }

  /** Has it close soon after the match finishes, with no intermission, or none any longer. */
  forgoRematch(): void {
    this.#isLast = true;
  }

  /** Follows a tick. If the room should close, it gives the words for that. */
  update(nowMs: number): string | undefined {
    const world = this.#world, roster = this.#roster, { listener } = this.#room;
    const { isLocked } = this, heading = this.#heading;
    if (isLocked !== heading.isLocked) listener.locked?.(heading.isLocked = isLocked);
    if (isLocked) roster.turnAway("The room was locked before you got in.");
    if (world.isFinished && !this.afterplay) {
      this.afterplay = new Afterplay(this.#room, roster);
      listener.finished?.();
    }
    if (this.#isLast) this.afterplay?.forgoIntermission();
    if (world.tick === MAX_TICK) return MATCH_OVER;
    if (this.afterplay?.update(nowMs) === false) {
      return this.#playsOut(nowMs) ? undefined : MATCH_OVER;
    }
    if (this.#vacancy.isAbandoned(roster.attendance(nowMs), world.tick * world.tickMs)) {
      return "The last player left.";
    }
    if (this.#board.isDue(nowMs)) this.#board.update(heading, this.afterplay, nowMs);
  }

  /** Ends the match for all but the delayed spectators who have yet to see its end. False if none has. */
  #playsOut(nowMs: number): boolean {
    const { sinceMs } = this.afterplay!, sessions = [...this.#roster.sessions.values()];
    const watchers = sessions.filter((it) =>
      it.isAttending(nowMs) && sinceMs < FINISH_MS + (it.vantage?.behindMs ?? 0)
    );
    if (watchers.length === 0) return false;
    for (const it of sessions) if (!watchers.includes(it)) it.close("finished", MATCH_OVER);
    return true;
  }

  #refusalOf({ grants = [], presence }: Arrival): Refusal | undefined {
    const roster = this.#roster, world = this.#world;
    const held = grants.map(({ index }) => roster.personAt(index));
    if (world.isFinished && !(presence && world.rematch && !this.#isLast)) {
      if (this.afterplay?.isLate || held.length === 0 || !held.every(Boolean)) return "closed";
    }
    // A refusal costs a party all of its seats. So one that has a player inside is let through, and
    // the others are turned away as they come.
    if (this.isLocked && held.length > 0 && !held.some((seat) => seat?.joined)) return "locked";
    if (grants.length === 0 && this.#room.views?.admitsSpectators === false) return "unwatchable";
    const { maxSpectators } = this.#room.options;
    return grants.length === 0 && roster.spectators >= maxSpectators ? "full" : undefined;
  }
}
