import type { RoomWorld } from "./room_world.ts";
import type { Roster } from "./roster.ts";
import type { Seat } from "./seat.ts";

/** How long those who come from a room's last match wait for the slowest of them. */
const GATHER_MS = 3000;

/** Sees to it that a match does not start without the people whom it is for. */
export class LineUp {
  readonly #world: RoomWorld;
  readonly #roster: Roster;
  readonly #isForBotsAlone: boolean;
  readonly #gathersUntilMs: number;
  #expected: readonly Seat[];

  constructor(
    world: RoomWorld,
    roster: Roster,
    { expected, isForBotsAlone }: { expected: readonly Seat[]; isForBotsAlone: boolean },
    nowMs: number,
  ) {
    this.#world = world;
    this.#roster = roster;
    this.#expected = expected;
    this.#isForBotsAlone = isForBotsAlone;
    this.#gathersUntilMs = nowMs + GATHER_MS;
  }

  /** Call it once the seats are up to date, just before a frame is drafted from them. */
  update(nowMs: number): void {
    if (this.#expected.length > 0) this.#gather(nowMs);
    if (this.#roster.bots.length > 0) this.#readyBots();
  }

  /** Nobody is seated while someone is missing, or the quickest could start and lock the door. */
  #gather(nowMs: number): void {
    const { seats } = this.#roster;
    this.#expected = nowMs < this.#gathersUntilMs
      ? this.#expected.filter((seat) => !seat.isTaken && seats[seat.index] === seat)
      : [];
    if (this.#expected.length === 0) return;
    for (const seat of seats) if (seat && !seat.joined) seat.connected = undefined;
  }

  /**
   * Bots are ready once the people are. A person who is there and not ready holds the start up, so
   * only the frame in which the last of them goes must have the bots take theirs back.
   */
  #readyBots(): void {
    const roster = this.#roster, waits = this.#world.isInLobby && !this.#isForBotsAlone;
    let people = 0, ready = 0;
    for (let index = 0; waits && index < roster.seats.length; index++) {
      const seat = roster.personAt(index), row = seat?.row;
      if (!row || !(seat.connected ?? row.connected)) continue;
      people++;
      if (row.ready) ready++;
    }
    for (const bot of roster.bots) {
      bot.ready = !waits || (people > 0 && ready === people);
      if (waits && people === 0) bot.takeReadyBack();
    }
  }
}
