import type { Rules } from "../../engine/game/rules.ts";
import type { Simulation } from "../../engine/game/simulation.ts";
import { MAX_LOCAL_PLAYERS } from "../protocol/ticket.ts";
import { type Company, Member, NO_SEAT } from "./member.ts";
import type { PlayerOptions } from "./seated_player.ts";
import { VacatedSeats } from "./vacated_seats.ts";

export const PLAYER_OPTIONS = ["name", "team", "admission"] as const;

/** What a party needs of the server's lobby. One is carried out at a time, and none during a join. */
export interface Errand {
  /** To get a seat for `member`, or to give its seat up. */
  readonly kind: "add" | "drop";
  readonly member: Member;
}

interface OpenErrand extends Errand {
  readonly promise: Promise<void>;
  readonly settle: (failure?: Error) => void;
}

/** How a ticket's seats are matched with the players. */
export interface Placing {
  /** Whether those who have seats keep their numbers. If not, they go by the party's order. */
  readonly keepsSeats: boolean;
  /** Whether seats that no one asked for are players, as after a reload. If not, they are given up. */
  readonly adopts: boolean;
  /** The player for whom the join asked a seat. */
  readonly newcomer?: Member;
}

/** The players at one client, who are sampled on the same ticks. It always has at least one. */
export class Party implements Company {
  /** Those who play, oldest first. Each change makes a new array. */
  members: readonly Member[];
  /** The newest tick that has been sampled. */
  newestTick = 0;
  /**
   * The room's time, in ticks, at which the last update showed what is not predicted: tick T less
   * a half is midway from world T - 1 to world T. `undefined` if all of the picture was predicted.
   */
  seenTick: number | undefined;
  /** The same for what is predicted. `undefined` if none of the picture was. */
  predictedTick: number | undefined;
  /** How often the names that its players wish for have changed. */
  renames = 0;
  readonly vacated = new VacatedSeats();
  readonly #rules: Rules;
  readonly #leaveAll: () => Promise<void>;
  /** Those whom the server is thought to have, which includes one who has just left. */
  #enrolled: readonly Member[];
  #announced: readonly Member[];
  #errands: readonly OpenErrand[] = [];
  #tickMs: number;
  /** The first tick that was sampled after the last ticket, and so is sealed after its grant. */
  #placedTick = Infinity;
  #isDisbanded = false;
  readonly #changed: () => void;

  constructor(
    rules: Rules,
    players: readonly PlayerOptions[],
    client: { leave(): Promise<void>; changed(): void },
  ) {
    this.#rules = rules;
    this.#tickMs = 1000 / rules.tickRate;
    this.#checkSize(players.length);
    this.members = this.#enrolled = this.#announced = players.map((options) =>
      new Member(rules, this, options)
    );
    this.#leaveAll = client.leave;
    this.#changed = client.changed;
  }

  /** What to do next. Seats are given up first, since another player may be waiting for one. */
  get errand(): Errand | undefined {
    return this.#errands.find(isDrop) ?? (this.vacated.isDraining ? undefined : this.#errands[0]);
  }

  /** Resolves once the server has seated one more player. */
  async add(options: PlayerOptions): Promise<Member> {
    this.#rules.checkOptions(options, "addPlayer", PLAYER_OPTIONS);
    if (this.#isDisbanded) throw closedError();
    this.#checkSize(this.members.length + this.#errands.filter((it) => !isDrop(it)).length + 1);
    const member = new Member(this.#rules, this, options);
    await this.#open("add", member);
    return member;
  }

  drop(member: Member): Promise<void> {
    if (this.members.length === 1 && this.members[0] === member) return this.#leaveAll();
    if (member.hasLeft) return this.#errandOf(member)?.promise ?? Promise.resolve();
    const done = this.#dismiss(member);
    this.#gather();
    this.announce();
    return done;
  }

  /** Ends an errand, if it is still open. A seat is out of the party's hands even if a drop fails. */
  settle({ kind, member }: Errand, failure?: Error): void {
    if (this.#errandOf(member)?.kind !== kind) return;
    if (kind === "drop") this.#strikeOff(member);
    else this.#close(member, failure);
  }

  /** The players for a join as newcomers. Those who have left have no seat to give up any more. */
  enrol(): readonly Member[] {
    for (const { member } of this.#errands.filter(isDrop)) this.#strikeOff(member);
    return this.members;
  }

  /** Gives out a ticket's seats. A player for whom it has none is out of the party. It tells no one. */
  place(seats: readonly number[], { keepsSeats, adopts, newcomer }: Placing): void {
    // A server that is too old for parties answers with the one seat that there was.
    const newSeat = newcomer && seats.length > 1 ? seats.at(-1) : undefined;
    const others = seats.filter((seat) => seat !== newSeat), enrolled = this.#enrolled;
    const isByNumber = keepsSeats || others.length !== enrolled.length;
    const staying = isByNumber ? enrolled.filter(({ seat }) => others.includes(seat)) : [];
    const free = others.filter((seat) => !staying.some((it) => it.seat === seat));
    for (const member of enrolled) {
      if (!staying.includes(member)) this.#move(member, free.shift() ?? NO_SEAT);
    }
    for (const seat of free) {
      const member = this.#admit(new Member(this.#rules, this, {}), seat);
      if (!adopts) this.#dismiss(member);
    }
    if (newcomer) {
      if (newSeat !== undefined) this.#admit(newcomer, newSeat);
      this.#close(newcomer, newSeat === undefined ? unseatedError() : undefined);
    }
    this.#placedTick = Infinity;
    // A spectator is a party of one who has no seat.
    const first = this.#enrolled.find((it) => !it.hasLeft && it.seat !== NO_SEAT) ??
      this.members[0];
    for (const member of this.#enrolled) {
      if (member.seat === NO_SEAT && member !== first) this.#strikeOff(member);
    }
    this.#gather();
  }

  /** Takes the seats that presence has for it. The server may take one and leave the others. */
  heed(seats: readonly (number | undefined)[]): void {
    if (!this.members.some(({ seat }) => seats.includes(seat))) return;
    for (const member of this.members) {
      if (seats.includes(member.seat)) member.isListed = true;
      else if (member.isListed) this.#strikeOff(member);
    }
    this.#gather();
    this.announce();
  }

  /** Drops those whom the lock has caught on their way in. Presence may never have listed them. */
  heedLock({ tick, phase, players, seating }: Simulation): void {
    if (!seating.door?.isLocked || phase === "finished" || tick < this.#placedTick) return;
    const outside = this.members.filter(({ seat }) => !players.at(seat));
    // A session that has nobody inside is closed by the server.
    if (outside.length < this.members.length) outside.forEach((member) => this.drop(member));
  }

  /** Tells the client if the members have changed. */
  announce(): void {
    if (this.#announced === this.members) return;
    this.#announced = this.members;
    this.#changed();
  }

  /** Forgets what was meant for a match that is over. The controls stay as they are held. */
  forgetMatch(): void {
    for (const member of this.members) {
      member.commands.clear();
      member.ready = member.isListed = false;
    }
  }

  /** Forgets every sample, for a match whose ticks are counted afresh. */
  restartTicks(tickMs: number): void {
    this.#tickMs = tickMs;
    this.newestTick = 0;
    for (const member of this.members) {
      member.inputs.restart(tickMs);
      member.commands.forgetTicks();
      member.countFromTick = 0;
    }
  }

  /** Samples everyone's controls for each new tick from `firstTick` to `lastTick`. */
  sample(firstTick: number, lastTick: number, nowMs: number): void {
    const { members } = this;
    for (let i = 0; i < members.length; i++) {
      members[i].inputs.sample(firstTick, lastTick, nowMs, this);
    }
    if (firstTick > lastTick) return;
    this.newestTick = Math.max(this.newestTick, lastTick);
    this.#placedTick = Math.min(this.#placedTick, this.newestTick);
  }

  /** The client is closed, so no errand will be run. */
  disband(): void {
    this.#isDisbanded = true;
    for (const member of this.members) member.hasLeft = true;
    for (const errand of this.#errands) errand.settle(isDrop(errand) ? undefined : closedError());
    this.#errands = [];
  }

  #move(member: Member, seat: number): void {
    member.seat = seat;
    member.isListed = false;
    member.commands.restart();
  }

  #admit(member: Member, seat: number): Member {
    const { inputs } = member, { newestTick } = this;
    member.seat = seat;
    member.countFromTick = newestTick + 1;
    // The server counts presses from the oldest input that it has, so one is taken before any press.
    inputs.restart(this.#tickMs);
    inputs.sample(newestTick, newestTick, 0);
    this.#enrolled = [...this.#enrolled, member];
    return member;
  }

  #dismiss(member: Member): Promise<void> {
    member.hasLeft = true;
    return this.#open("drop", member);
  }

  /** The server no longer has this player. */
  #strikeOff(member: Member): void {
    this.vacated.add(member.seat, this.newestTick);
    if (member.wishedName !== undefined) this.renames++;
    member.hasLeft = true;
    member.seat = NO_SEAT;
    this.#enrolled = this.#enrolled.filter((it) => it !== member);
    this.#close(member);
  }

  #gather(): void {
    const members = this.#enrolled.filter((it) => !it.hasLeft), before = this.members;
    if (members.length === before.length && members.every((it, i) => it === before[i])) return;
    this.members = members;
  }

  #open(kind: Errand["kind"], member: Member): Promise<void> {
    let settle!: OpenErrand["settle"];
    const promise = new Promise<void>((resolve, reject) => {
      settle = (failure) => failure ? reject(failure) : resolve();
    });
    this.#errands = [...this.#errands, { kind, member, promise, settle }];
    return promise;
  }

  #close(member: Member, failure?: Error): void {
    this.#errandOf(member)?.settle(failure);
    this.#errands = this.#errands.filter((it) => it.member !== member);
  }

  #errandOf(member: Member): OpenErrand | undefined {
    return this.#errands.find((it) => it.member === member);
  }

  #checkSize(size: number): void {
    const most = Math.min(MAX_LOCAL_PLAYERS, this.#rules.maxPlayers);
    if (size <= most) return;
    const message = `A connection to ${this.#rules.name} has up to ${most} players, not ${size}.`;
    throw new RangeError(message, { cause: { code: "full", message } });
  }
}

function isDrop({ kind }: Errand): boolean {
  return kind === "drop";
}

/** Why no player could be added, with the code as its `cause`. */
export function refusalError(code: string, message: string): Error {
  return new Error(message, { cause: { code, message } });
}

function closedError(): Error {
  return refusalError("ended", "The connection is closed, so no player can be added.");
}

function unseatedError(): Error {
  return refusalError("protocol", "The server gave no further seat. It may be too old for that.");
}
