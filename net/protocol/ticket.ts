import type { MatchConfig } from "../../engine/game/match_config.ts";

/** The players that one session can hold. */
export const MAX_LOCAL_PLAYERS = 4;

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
  /** Where the session has several players: the seat of each, in the join's order. */
  readonly seats?: readonly number[];
  /** Set if the join asked for presence. Only then does either end use its messages. */
  readonly presence?: boolean;
  /** Set if the room passes inputs on early. Only then may the client ask for hints. */
  readonly hints?: boolean;
  /** In a game with views: a world from an earlier ticket of this epoch goes on if it had the same. */
  readonly vantage?: number;
  /** In a game with chat: the numbers of lines go on from an earlier ticket that had the same. */
  readonly mailbox?: number;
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

/** The seats of a ticket's players, the first player's first. A spectator has none. */
export function seatsOf({ seat, seats }: Pick<Ticket, "seat" | "seats">): readonly number[] {
  return seats ?? (seat === undefined ? [] : [seat]);
}

/** What a host draws from a secure generator for each new session. */
export type Credentials = Pick<Ticket, "session" | "clientKey" | "serverKey">;
