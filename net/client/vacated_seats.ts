import type { Presence } from "./presence.ts";

/** What a session knows of the traffic between it and its room. */
export interface Traffic {
  /** The newest tick that the server is known to have sealed. */
  readonly serverTick: number;
  readonly presence: Presence | undefined;
  /** Whether the room has yet to acknowledge the client's newest wishes. */
  readonly isWishing: boolean;
}

/**
 * The seats that a session has just given up. Datagrams name a player only by seat, so a newcomer in
 * one would get the last holder's inputs, commands and name, until those are no longer on their way.
 */
export class VacatedSeats {
  readonly #seats = new Set<number | undefined>();
  #lastSampledTick = 0;

  get isDraining(): boolean {
    return this.#seats.size > 0;
  }

  add(seat: number, lastSampledTick: number): void {
    this.#seats.add(seat);
    this.#lastSampledTick = lastSampledTick;
  }

  /** Forgets them once both ends have heard the last of their holders. */
  update({ serverTick, presence, isWishing }: Traffic): void {
    const isListed = presence?.people.some(({ isYou, seat }) => isYou && this.#seats.has(seat));
    if (serverTick > this.#lastSampledTick && !isListed && !isWishing) this.clear();
  }

  /** A new session has new keys, so nothing that was sent before reaches it. */
  clear(): void {
    this.#seats.clear();
  }
}
