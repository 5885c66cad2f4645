import type { PlayerIdentity } from "../../engine/game/frame.ts";
import type { Lapse } from "../room/listener.ts";
import type { SeatGrant } from "../room/seat.ts";

/** Who is in a room when it opens, or comes back. */
export interface Occupancy {
  readonly bots: readonly number[];
  readonly people: readonly { readonly seat: number; readonly id: string }[];
}

/**
 * Who has which seat of one room. This is the only record that decides: a room is told of each
 * change, and its world hears of it by a frame.
 *
 * A room may be on another thread, so its report that a player has gone can cross that player's
 * next join. Each grant therefore has a serial number, and a report on any but the newest is void.
 */
export class SeatMap {
  readonly #holders = new Map<string, { readonly seat: number; readonly serial: number }>();
  readonly #bots: readonly number[];
  readonly #capacity: number;
  #serial = 0;

  /** `capacity` counts the bots. */
  constructor(capacity: number, { bots, people }: Occupancy = { bots: [], people: [] }) {
    this.#capacity = capacity;
    this.#bots = bots;
    for (const { seat, id } of people) this.#holders.set(id, { seat, serial: 0 });
  }

  /** How many people have seats. */
  get size(): number {
    return this.#holders.size;
  }

  /** How many more can have one. */
  get free(): number {
    return Math.max(this.#capacity - this.#bots.length - this.size, 0);
  }

  /** The ids of those who have seats. */
  get players(): string[] {
    return [...this.#holders.keys()];
  }

  seatOf(player: string): number | undefined {
    return this.#holders.get(player)?.seat;
  }

  /** The player's own seat again, or else the lowest free one; `undefined` if there is none. */
  give(player: PlayerIdentity): SeatGrant | undefined {
    const seat = this.seatOf(player.id) ?? this.#lowestFree();
    if (seat === undefined) return undefined;
    const serial = ++this.#serial;
    this.#holders.set(player.id, { seat, serial });
    return { index: seat, player, serial };
  }

  /** Frees a player's seat, and gives its index. */
  takeBack(player: string): number | undefined {
    const seat = this.seatOf(player);
    this.#holders.delete(player);
    return seat;
  }

  /** The player whom a lapse is about; `undefined` if that seat has been given or freed since. */
  holderOf(lapse: Lapse): string | undefined {
    for (const [player, { seat, serial }] of this.#holders) {
      if (seat === lapse.index && serial === lapse.serial) return player;
    }
  }

  #lowestFree(): number | undefined {
    if (this.free === 0) return undefined;
    const taken = [...this.#bots, ...Array.from(this.#holders.values(), ({ seat }) => seat)];
    let seat = 0;
    while (taken.includes(seat)) seat++;
    return seat;
  }
}
