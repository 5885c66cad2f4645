// Takes a visit from one connection to the next. It has no DOM, and reads no clock.
import type { Connection } from "../../net/connect/connection.ts";
import type { MatchOutcome } from "../../net/protocol/join.ts";
import { cleanName } from "../../net/protocol/names.ts";
import { again, anywhere, arrived, moved, type Visit } from "./visit.ts";

/** A spectator asks this often whether a room has opened again: first, and at the slowest. */
const ASK_MS = 1000, SLOWEST_ASK_MS = 8000;

/** What a visitor needs of the page. */
export interface Surroundings {
  /** Starts to join. It does not throw. */
  connect(visit: Visit): Connection;
  /** Keeps the visit for a reload. */
  keep(visit: Visit): void;
}

/** A place that is being asked for, or is held. */
export interface Attempt {
  readonly visit: Visit;
  readonly connection: Connection;
}

/** Something that has happened, which the visitor would not know from the picture. */
export type News = "seatGivenUp" | "seatLost" | "restarted" | "satOut" | "noSeat" | MatchOutcome;

/**
 * A visitor holds one place, and lets go of it only when the next has been granted. So a move that
 * fails costs nothing, and a room is never left empty by someone who is on the way back into it.
 */
export class Visitor {
  visit: Visit;
  connection: Connection;
  /** The move that is under way, or that has failed and has not been dismissed. */
  next: Attempt | undefined;
  /** Where to go once the finished match has closed, or has offered a rematch. */
  afterwards: "play" | "watch" | undefined;
  news: News | undefined;
  readonly #around: Surroundings;
  #hasInvited = false;
  /** The connection that Play asked for, until it is known whether there is a rematch to agree to. */
  #eager: Connection | undefined;
  /** The newest outcome that the connection has told, and the last that was shown as its own. */
  #told: MatchOutcome | undefined;
  #seen: string | undefined;
  #waitingSinceMs: number | undefined;
  #askedMs = 0;

  constructor(visit: Visit, around: Surroundings) {
    this.#around = around;
    this.visit = visit;
    this.connection = this.#attempt(visit).connection;
  }

  /** Whether it is a spectator whose friends have not opened their room again yet. */
  get isWaiting(): boolean {
    return this.#waitingSinceMs !== undefined;
  }

  /** The next match, while its room is open and offers one. */
  get rematch(): NonNullable<Connection["presence"]>["rematch"] {
    const { closed, presence } = this.connection;
    return closed ? undefined : presence?.rematch;
  }

  /** Changes the name that others see, and nothing else. */
  rename(text: string): void {
    const name = cleanName(text, this.visit.name);
    this.#keep({ ...this.visit, name });
    this.next &&= { ...this.next, visit: { ...this.next.visit, name } };
    for (const it of [this.connection, this.next?.connection]) it?.setName(name);
  }

  /** Someone has been given the room's name, and may come. */
  invite(): void {
    this.#hasInvited = true;
  }

  /** Takes a seat in the room, or gives one up to watch it. */
  takeRole(role: "play" | "watch"): void {
    const { connection: { outcome, presence, closed } } = this, isWatching = role === "watch";
    if (outcome && !closed && !presence?.rematch) this.afterwards = role;
    else if (closed?.reason === "finished") this.go(again(this.visit, isWatching));
    else this.go(moved(this.visit, { isWatching }));
    if (outcome && !isWatching) this.#eager = this.next?.connection;
  }

  /** Agrees to a rematch. Where the room offers none, it meets the others in one of the same name. */
  playAgain(): void {
    if (this.rematch && this.connection.seat !== undefined) this.connection.wantRematch();
    else this.takeRole("play");
  }

  /** Goes to a room by its code. It must be there. */
  enter(room: string): void {
    if (room === this.connection.room && !this.connection.closed) return;
    this.go(moved(this.visit, { room, ifAbsent: "error", isWatching: false }));
  }

  /** Goes to a room by its name, and opens it if it is not there. */
  open(room: string): void {
    this.go(moved(this.visit, { room, ifAbsent: "meet", isWatching: false }));
  }

  /** Goes to any public room. */
  findMatch(isWatching = false): void {
    this.go(anywhere(this.visit, isWatching));
  }

  /** Asks for a place. With the visit that it has, it asks for its old seat. */
  go(visit: Visit): void {
    this.stay();
    // The server might choose the room that is being left, and count the visitor twice.
    const isLeaving = visit.room === undefined;
    if (isLeaving) this.connection.leave();
    this.next = this.#attempt(visit);
    if (isLeaving || !this.#hasPlace) this.#moveOn();
  }

  /** Asks for the same place at once, on a new connection. */
  reconnect(): void {
    this.connection.disconnect();
    this.go(this.visit);
  }

  /** Gives up a move. */
  stay(): void {
    this.next?.connection.leave();
    this.next = this.afterwards = this.#waitingSinceMs = undefined;
  }

  /** Follows what has become of its connections. */
  update(nowMs: number): void {
    if (this.next?.connection.room !== undefined) this.#moveOn();
    this.#followRoom();
    this.#followOutcome();
    this.#agreeIfEager();
    if (this.connection.closed?.reason === "stopped" && !this.next && !this.connection.outcome) {
      this.go(moved(this.visit, {}));
      this.news = "restarted";
    }
    this.#followWish();
    const { visit, connection } = this.next ?? this;
    if (connection.closed && connection.problem?.code === "absent") this.#findAbsent(visit, nowMs);
    else if (connection.closed || connection.room !== undefined) this.#waitingSinceMs = undefined;
  }

  /** Whether there is something to lose: a place, or a final screen. */
  get #hasPlace(): boolean {
    const { room, closed, outcome } = this.connection;
    return room !== undefined && (!closed || outcome !== undefined);
  }

  #attempt(visit: Visit): Attempt {
    const connection = this.#around.connect(visit);
    // A join by resume token names nobody, and the server may not have heard the last rename.
    if (!connection.closed) connection.setName(visit.name);
    connection.on("outcome", (outcome) => this.#told = outcome);
    connection.on("seatLost", () => this.news = "seatLost");
    return { visit, connection };
  }

  #moveOn(): void {
    const { visit, connection } = this.next!, old = this.connection;
    const hadSeat = old.seat !== undefined && !old.closed;
    if (visit.room !== this.visit.room) this.#hasInvited = false;
    old.leave();
    // News is for one who is in a room, and outlasts the tries that it takes to get there.
    if (old.room !== undefined) this.news = hadSeat && visit.isWatching ? "seatGivenUp" : undefined;
    this.next = this.#waitingSinceMs = undefined;
    this.connection = connection;
    this.#keep(visit);
  }

  #followRoom(): void {
    const { visit, connection: { room, seat, presence, closed } } = this;
    if (room === undefined || closed || this.next) return;
    // A server that has forgotten the room sends one who had named none to any other.
    if (visit.ifAbsent === "meet" && room !== visit.room) return this.go(moved(visit, {}));
    const hasCompany = this.#hasInvited ||
      (presence?.people.some((it) => !it.isYou && !it.isBot) ?? false);
    const isWatching = seat === undefined;
    if (isWatching && !visit.isWatching) this.news = "satOut";
    this.#keep(arrived(visit, { room, isWatching, hasCompany }));
  }

  /** An outcome that no final screen has shown is news. */
  #followOutcome(): void {
    const { outcome, room } = this.connection, told = this.#told;
    if (room === undefined) return;
    if (outcome) this.#seen = outcome.match;
    if (told && told.match !== this.#seen) this.news = told;
    this.#told = undefined;
  }

  /** A room offers its rematch a moment after the end, so a wish may have come before the offer. */
  #followWish(): void {
    const { afterwards, connection: { closed, presence, seat } } = this;
    if (!afterwards || !(closed || presence?.rematch)) return;
    this.afterwards = undefined;
    if (afterwards === "play") this.playAgain();
    else if (closed || seat !== undefined) this.takeRole("watch");
  }

  /** One who takes a seat between two matches would otherwise lose it as the next begins. */
  #agreeIfEager(): void {
    const { connection } = this;
    if (connection !== this.#eager || !connection.presence) return;
    if (connection.presence.rematch) connection.wantRematch();
    this.#eager = undefined;
  }

  #findAbsent(visit: Visit, nowMs: number): void {
    if (visit.room === undefined || visit.ifAbsent === "error") return;
    if (visit.ifAbsent === "other") return this.go(anywhere(visit));
    if (!visit.isWatching) {
      // It had joined by an invitation, and its connection still would not open a room.
      if (this.connection.room !== undefined && !this.next) this.go(moved(visit, {}));
      return;
    }
    const sinceMs = this.#waitingSinceMs ??= this.#askedMs = nowMs;
    if (nowMs - this.#askedMs < Math.min(ASK_MS + (nowMs - sinceMs) / 8, SLOWEST_ASK_MS)) return;
    this.go(visit);
    this.#waitingSinceMs = sinceMs;
    this.#askedMs = nowMs;
  }

  #keep(visit: Visit): void {
    if (visit !== this.visit) this.#around.keep(this.visit = visit);
  }
}
