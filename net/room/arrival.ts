import type { SeatGrant } from "./seat.ts";

/** Who is to be let in: players who have been given seats, or else a spectator. */
export interface Arrival {
  /** Up to four, in the party's order. */
  readonly grants?: readonly SeatGrant[];
  /** Whether the client says that it was here before. */
  readonly returning?: boolean;
  /** Whether it speaks presence and wishes. */
  readonly presence?: boolean;
  readonly spectatorName?: string;
  /** Whether an admission gave that name. */
  readonly isNameFixed?: boolean;
  /** The client's open session, to be given these seats in place of a new one. */
  readonly session?: number;
  /** Whether its session is to wait at the door, until it is released or unseated. */
  readonly isHeld?: boolean;
}

/**
 * Why a room takes no one: it is `full` of spectators, its game is `unwatchable`, it is `locked`, or
 * it is `closed` or finished.
 */
export type Refusal = "full" | "unwatchable" | "locked" | "closed";
