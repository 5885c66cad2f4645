import { Recent } from "../../engine/recent.ts";
import { TokenBucket } from "../protocol/token_bucket.ts";
import { AddressLimit, MAX_KEYS, subscriberOf } from "./address_limit.ts";
import type { Applicant, Holder } from "./applicant.ts";

/** The tries that one holder of a resume token has, which cover the retries through a takeover. */
const TRIES = { perSecond: 1, burst: 15 };
/** A grant opens a session and sends it the world, so it costs this many tries. */
const TRIES_PER_GRANT = 5;
/** Enough for each of four players to leave in turn, or for the retries through a takeover. */
const GOODBYES = 32;
/** A browser may try WebSocket and WebTransport at once. */
const CONNECTIONS_PER_RETURN = 2;

/** Whose allowance a join was taken from. */
export type Payer = "holder" | "address";

interface Reservation {
  readonly untilMs: number;
  connections: number;
}

/**
 * How often each may ask to join. Newcomers share their address's allowance. Those who return to a
 * match have their own, since after a restart or a lost link a whole address returns at once.
 */
export class JoinLimits {
  readonly #byAddress: AddressLimit;
  readonly #byHolder = new Recent<TokenBucket>(MAX_KEYS);
  readonly #byGrant = new Recent<TokenBucket>(MAX_KEYS);
  /** What is kept for each address, by holder, the first to lapse first. */
  readonly #reservations = new Recent<Map<string, Reservation>>(MAX_KEYS);
  readonly #ticketMs: number;

  constructor(joinsPerMinute: number, ticketMs: number) {
    this.#byAddress = new AddressLimit(joinsPerMinute);
    this.#ticketMs = ticketMs;
  }

  /**
   * Counts a join as if it will be granted, or gives `undefined` past the limit. `applicant` is
   * `undefined` for one that has shown nothing valid.
   */
  charge(address: string, applicant: Applicant | undefined, nowMs: number): Payer | undefined {
    const allowance = applicant?.match !== undefined && this.#allowanceOf(address, applicant);
    if (allowance && allowance.take(TRIES_PER_GRANT, nowMs)) return "holder";
    return this.#byAddress.allows(address, nowMs) ? "address" : undefined;
  }

  /** Counts a goodbye. Each grant pays for its own, so they are bounded as joins are. */
  allowsLeave(address: string, holder: Holder | undefined, nowMs: number): boolean {
    const grant = holder && `${holderOf(address, holder)} ${holder.epoch} ${holder.serial}`;
    const allowance = grant && this.#byGrant.use(grant, () => new TokenBucket(0, GOODBYES));
    return (allowance && allowance.take(1, nowMs)) || this.#byAddress.allows(address, nowMs);
  }

  /** Makes a join that its holder paid for, and that was refused, count as one try. */
  refund(address: string, applicant: Applicant, nowMs: number): void {
    this.#allowanceOf(address, applicant).take(1 - TRIES_PER_GRANT, nowMs);
  }

  /** Ends the allowance of a token that leads nowhere, or old ones could be hoarded for a flood. */
  revoke(address: string, applicant: Applicant, nowMs: number): void {
    const allowance = this.#allowanceOf(address, applicant);
    allowance.perSecond = 0;
    allowance.refill(0, nowMs);
  }

  /** Lets one whose match has moved connect, however many the address has open. */
  reserveConnections(address: string, applicant: Applicant, nowMs: number): void {
    const reserved = this.#reserved(address, nowMs), holder = holderOf(address, applicant);
    reserved.delete(holder);
    reserved.set(holder, { untilMs: nowMs + this.#ticketMs, connections: CONNECTIONS_PER_RETURN });
  }

  /** Uses up one of those, if there is one. */
  takeConnection(address: string, nowMs: number): boolean {
    const reserved = this.#reserved(address, nowMs);
    for (const [holder, reservation] of reserved) {
      if (--reservation.connections === 0) reserved.delete(holder);
      return true;
    }
    return false;
  }

  #reserved(address: string, nowMs: number): Map<string, Reservation> {
    const reserved = this.#reservations.use(subscriberOf(address), () => new Map());
    for (const [holder, { untilMs }] of reserved) {
      if (untilMs > nowMs) break;
      reserved.delete(holder);
    }
    return reserved;
  }

  #allowanceOf(address: string, applicant: Applicant): TokenBucket {
    const make = () => new TokenBucket(TRIES.perSecond, TRIES.burst);
    return this.#byHolder.use(holderOf(address, applicant), make);
  }
}

/** Not the token, since each grant brings a new one. Release 1's tokens name no spectator. */
function holderOf(address: string, { match, party, spectator }: Holder): string {
  if (party.length > 0) return `${match} player ${party[0].player.id}`;
  return `${match} spectator ${spectator ?? subscriberOf(address)}`;
}
