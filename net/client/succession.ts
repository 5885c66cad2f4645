import type { MatchOutcome } from "../protocol/join.ts";
import { seatsOf, type Ticket } from "../protocol/ticket.ts";
import type { Member } from "./member.ts";

/** What came with a ticket. */
export interface Granted {
  /** The match that the client was in, if the ticket is for a later one in its room. */
  readonly follows?: string;
  /** How that match ended, or the ticket's own, if that is over. */
  readonly outcome?: MatchOutcome;
  /** The player for whom the join asked one more seat. */
  readonly newcomer?: Member;
}

/** What a ticket means to a client that may have had another. */
export interface Succession {
  readonly isSameMatch: boolean;
  /** Whether it is for the match after the client's, in the same room. */
  readonly isNextMatch: boolean;
  /** Whether the players have the seats that they had. */
  readonly keepsSeats: boolean;
  /** Whether the same play goes on, so that the client's worlds still serve. */
  readonly keepsWorlds: boolean;
}

/** How `ticket` follows the `old` one, for a party of these `members`. */
export function successionOf(
  old: Ticket | undefined,
  ticket: Ticket,
  { follows, members }: Pick<Granted, "follows"> & { readonly members: readonly Member[] },
): Succession {
  const isSameMatch = old?.match === ticket.match, seats = seatsOf(ticket);
  const keepsSeats = isSameMatch && ticket.seatKept !== false &&
    (seats.length === 0 || members.some(({ seat }) => seats.includes(seat)));
  return {
    isSameMatch,
    isNextMatch: !isSameMatch && follows !== undefined,
    keepsSeats,
    keepsWorlds: keepsSeats && ticket.epoch === old.epoch && ticket.vantage === old.vantage,
  };
}
