import type { MatchConfig } from "../../engine/game/match_config.ts";

/** All that a client needs to play in a room. It holds keys, so it is never logged or stored. */
export interface Ticket {
  /** The match's id, which stays through a restart or a move. */
  readonly match: string;
  /** Rises each time the room is restored. */
  readonly epoch: number;
  /** What tick 0 follows from. */
  readonly config: MatchConfig;
  /** The seat; `undefined` for a spectator. */
  readonly seat: number | undefined;
  /** For a player who was here before, whether the seat is the old one; else `undefined`. */
  readonly seatKept: boolean | undefined;
  /** How long the room repeats a missing input. */
  readonly holdTicks: number;
  /** A fixed k, or `auto`. */
  readonly redundancy: number | "auto";
  /** The session's id: an unsigned 32-bit integer. */
  readonly session: number;
  /** The key of the client's datagrams. */
  readonly clientKey: Uint8Array;
  /** The key of the server's datagrams. */
  readonly serverKey: Uint8Array;
}

/** What a host draws from a secure generator for each new session. */
export type Credentials = Pick<Ticket, "session" | "clientKey" | "serverKey">;
