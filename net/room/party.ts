import type { ClientMessage, Input } from "../protocol/client_messages.ts";
import type { Seat } from "./seat.ts";

/** The seats that one session plays, or will once its address is proven. A spectator's has none. */
export class Party {
  readonly seats: Seat[] = [];
  /** The serial of the grant by which it has each seat, or last had it, by the seat's index. */
  readonly #serials = new Map<number, number>();

  /** Takes a seat under its newest grant. False if it had that seat already. */
  hold(seat: Seat): boolean {
    this.#serials.set(seat.index, seat.serial);
    return !this.seats.includes(seat) && this.seats.push(seat) > 0;
  }

  drop(seat: Seat): void {
    this.seats.splice(this.seats.indexOf(seat), 1);
  }

  /** The serial of the grants by which it has its seats. */
  get serial(): number | undefined {
    return this.#serials.get(this.seats[0]?.index);
  }

  /** Its client has said goodbye. */
  quit(): void {
    // The seats' owner may answer each at once, by taking it from this very list.
    for (const seat of [...this.seats]) seat.quit(this.#serials.get(seat.index)!);
  }

  /** The Ack's `serverLastInputTick`: the least over its seats. */
  lastInputTick(sealedTick: number): number {
    let least = Infinity;
    for (const seat of this.seats) least = Math.min(least, seat.lastInputTick);
    return least < Infinity ? least : sealedTick;
  }

  /** Hands a datagram's inputs and commands to their seats. */
  receive(messages: readonly ClientMessage[], nowMs: number): void {
    // Of several seats, each is heard by its own Input alone: the client may know nothing of one.
    if (this.#serials.size === 1) this.seats[0].tenure.hear(nowMs);
    let first: Input | undefined;
    for (const message of messages) {
      if (message.type === "input") {
        const seat = this.#seatAt(message.seat);
        first ??= message;
        seat?.tenure.hear(nowMs);
        seat?.receiveInput(message);
      } else if (message.type === "intent") {
        this.#seatAt(message.seat)?.receiveIntent(message);
      } else if (message.type === "command" || message.type === "typedCommand") {
        const index = message.seat ?? (this.#serials.size > 1 ? first : undefined)?.seat;
        (index === undefined ? this.seats[0] : this.#seatAt(index))?.receiveCommand(message, nowMs);
      }
    }
  }

  #seatAt(index: number): Seat | undefined {
    for (const seat of this.seats) if (seat.index === index) return seat;
    // What is for a seat that it once had may have been on its way.
    if (!this.#serials.has(index)) this.seats[0]?.violate("seat");
  }
}
