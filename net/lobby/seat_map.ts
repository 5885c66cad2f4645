import type { Lapse } from "../room/listener.ts";
import type { SeatGrant } from "../room/seat.ts";
import type { PartyMember } from "./applicant.ts";

/** Who is in a room when it opens, or comes back. */
export interface Occupancy {
  readonly bots: readonly number[];
  readonly people: readonly { readonly seat: number; readonly id: string }[];
}

/** The serial of a seat that was there when its room opened, and has not been granted since. */
export const INHERITED = 0;

/**
 * Who has which seat of one room. This is the only record that decides: a room is told of each
 * change, and its world hears of it by a frame.
 *
 * A room may be on another thread, so its report that a player has gone can cross that player's
 * next join. Each grant therefore has a serial number, and a report on any but the newest is void.
 */
export class SeatMap {
  /** The seats of the server's own bots. It is replaced when they change. */
  bots: readonly number[];
  readonly #holders = new Map<string, { readonly seat: number; readonly serial: number }>();
  readonly #capacity: number;
  readonly #botsYield: boolean;
  #serial = INHERITED;

  /** `capacity` counts the bots. If `botsYield`, their seats are free for people. */
  constructor(
    capacity: number,
    { bots, people }: Occupancy = { bots: [], people: [] },
    botsYield = false,
  ) {
    this.#capacity = capacity;
    this.#botsYield = botsYield;
    this.bots = bots;
    for (const { seat, id } of people) this.#holders.set(id, { seat, serial: INHERITED });
  }

  /** How many people have seats. */
  get size(): number {
    return this.#holders.size;
  }

  /** How many more can have one. */
  get free(): number {
    return Math.max(this.#capacity - (this.#botsYield ? 0 : this.bots.length) - this.size, 0);
  }

  /** The ids of those who have seats. */
  get players(): string[] {
    return [...this.#holders.keys()];
  }

  seatOf(player: string): number | undefined {
    return this.#holders.get(player)?.seat;
  }

  /** That of the player's newest grant. */
  serialOf(player: string): number | undefined {
    return this.#holders.get(player)?.serial;
  }

  /** How many of these have no seat. */
  lacking(party: readonly PartyMember[]): number {
    return party.filter(({ player }) => !this.#holders.has(player.id)).length;
  }

  /** Each one's own seat again, or else the lowest free one: for all under one serial, or none. */
  giveAll(party: readonly PartyMember[]): SeatGrant[] | undefined {
    if (this.lacking(party) > this.free) return undefined;
    const serial = ++this.#serial;
    return party.map(({ player, shownName, isNameFixed }) => {
      const seat = this.seatOf(player.id) ?? this.#lowestEmpty() ?? this.#dismissBot();
      this.#holders.set(player.id, { seat, serial });
      return { index: seat, player, serial, shownName, isNameFixed };
    });
  }

  /** Frees a player's seat, and gives its index. */
  takeBack(player: string): number | undefined {
    const seat = this.seatOf(player);
    this.#holders.delete(player);
    return seat;
  }

  /** Seats bots that yield until there are `count`, or no seat is empty. */
  recallBots(count: number): void {
    for (let seat; this.#botsYield && this.bots.length < count;) {
      if ((seat = this.#lowestEmpty()) === undefined) return;
      this.bots = [...this.bots, seat];
    }
  }

  /** The player whom a lapse is about; `undefined` if that seat has been given or freed since. */
  holderOf(lapse: Lapse): string | undefined {
    for (const [player, { seat, serial }] of this.#holders) {
      if (seat === lapse.index && serial === lapse.serial) return player;
    }
  }

  #lowestEmpty(): number | undefined {
    const taken = [...this.bots, ...Array.from(this.#holders.values(), ({ seat }) => seat)];
    if (taken.length >= this.#capacity) return undefined;
    let seat = 0;
    while (taken.includes(seat)) seat++;
    return seat;
  }

  #dismissBot(): number {
    const seat = this.bots.at(-1)!;
    this.bots = this.bots.slice(0, -1);
    return seat;
  }
}
