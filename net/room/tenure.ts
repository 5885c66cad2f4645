import type { RoomOptions } from "./room_options.ts";

/** A player who is silent for this long is lost, and is sent nothing more until heard again. */
export const LOST_AFTER_MS = 2000;
/** Time for a client with a new ticket to prove its address: two round trips on any link. */
const GRACE_MS = 3000;

/** Decides how long a silent player is waited for. Times are the room's. */
export class Tenure {
  wasHeard = false;
  /** Whether its connection has said goodbye, and only a newer ticket speaks for the player. */
  hasQuit = false;
  readonly #options: RoomOptions;
  /** When it was last heard, or else granted. */
  #heardMs: number;
  /** When it was last granted again. */
  #grantedMs = -Infinity;

  constructor(options: RoomOptions, nowMs: number) {
    this.#options = options;
    this.#heardMs = nowMs;
  }

  hear(nowMs: number): void {
    this.#heardMs = nowMs;
    this.wasHeard = true;
  }

  /** Takes a newer grant. That counts as a sign of life only until the world has the player. */
  renew(hasJoined: boolean, nowMs: number): void {
    this.#grantedMs = nowMs;
    if (!hasJoined) this.#heardMs = nowMs;
  }

  isSilent(nowMs: number): boolean {
    return nowMs - this.#heardMs >= LOST_AFTER_MS;
  }

  isPresent(nowMs: number): boolean {
    return this.wasHeard && !this.isSilent(nowMs);
  }

  /** Whether its player is here, or may be on the way, as to a room that has been restored. */
  isAwaited(nowMs: number): boolean {
    return this.wasHeard ? !this.isSilent(nowMs) : nowMs - this.#heardMs < this.#options.ticketMs;
  }

  /** Whether its player has been silent for longer than a seat is kept. */
  isExpired(hasJoined: boolean, nowMs: number): boolean {
    const { keepSeatMs, ticketMs } = this.#options;
    if (!hasJoined) return nowMs - this.#heardMs > ticketMs;
    if (this.hasQuit && nowMs - this.#grantedMs > ticketMs) return true;
    // A ticket that is granted as the time runs out gets its chance, but no run of them adds more.
    const dueMs = this.#heardMs + keepSeatMs;
    return nowMs > Math.min(Math.max(dueMs, this.#grantedMs + GRACE_MS), dueMs + GRACE_MS);
  }
}
