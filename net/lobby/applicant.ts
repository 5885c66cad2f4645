import type { Settings } from "../../engine/game/settings.ts";
import type { SeatGrant } from "../room/seat.ts";
import { isServerMade } from "./match_id.ts";

/** One of the players of a connection. */
export interface PartyMember extends Omit<SeatGrant, "index" | "serial"> {
  /** The seat that its resume token was made for. */
  readonly seat?: number;
  /** Whether this join brings it, and no token. */
  readonly isNew?: boolean;
}

/** What a resume token says: who was granted what. */
export interface Holder {
  /** Those who are seated together or not at all. A spectator has none. */
  readonly party: readonly PartyMember[];
  readonly room: string | undefined;
  /** The match that it returns to. */
  readonly match?: string;
  /** The match's epoch when its token was made. Release 1's tokens have none. */
  readonly epoch?: number;
  /** That of the grant which brought its token. */
  readonly serial?: number;
  /** Tells one returning spectator from another. */
  readonly spectator?: number;
  /** What a spectator is shown as, and whether an admission gave that. */
  readonly spectatorName?: string;
  readonly isNameFixed?: boolean;
  /** On whose word the party may have players who show no admission. */
  readonly sponsor?: Sponsor;
}

/** The first player of a party, as far as its guests go. */
export interface Sponsor {
  readonly id: string;
  readonly guests: number;
  /** The team that its admission fixed, which is its guests' too. */
  readonly team?: string;
}

/** Someone who may come in, and where to. */
export interface Applicant extends Holder {
  readonly settings?: Settings;
  /** The one match that its admission is good for, and when that expires, as `Date.now()` counts. */
  readonly only?: { readonly match: string; readonly expiresAtMs: number };
  /** False if it will not open a room. */
  readonly create?: boolean;
  /** Further seats to hold for its friends. */
  readonly reserve?: number;
  readonly presence?: boolean;
  /** The live session that its new players are to be added to. */
  readonly session?: number;
  /** Set by the lobby: it has sent a datagram under a ticket that lost its seat, so it is real. */
  readonly isHeard?: boolean;
}

export function idsOf(party: readonly PartyMember[]): string[] {
  return party.map(({ player }) => player.id);
}

/** The match that it comes or returns to, if an admission named that. */
export function namedMatchOf({ only, match = only?.match }: Applicant): string | undefined {
  return match === undefined || isServerMade(match) ? undefined : match;
}
