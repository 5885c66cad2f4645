import { TokenBucket } from "../protocol/token_bucket.ts";
import { AddressLimit, Recent, subscriberOf } from "./address_limit.ts";
import type { Applicant } from "./gate.ts";

/** What one holder of a resume token may ask, which covers the retries through a takeover. */
const RETURNS = { perSecond: 2, burst: 20 };
/** A browser may try WebSocket and WebTransport at once. */
const CONNECTIONS_PER_RETURN = 2;

/**
 * How often each may ask to join. Newcomers share their address's allowance. Those who return to a
 * match have their own, since after a restart everyone behind one address returns at once.
 */
export class JoinLimits {
  readonly #byAddress: AddressLimit;
  readonly #byHolder = new Recent<TokenBucket>();
  /** When each connection that is kept for an address lapses, the earliest first. */
  readonly #reservedUntilMs = new Recent<number[]>();
  readonly #ticketMs: number;

  constructor(joinsPerMinute: number, ticketMs: number) {
    this.#byAddress = new AddressLimit(joinsPerMinute);
    this.#ticketMs = ticketMs;
  }

  /** Counts a join. `applicant` is `undefined` for one that has shown nothing valid. */
  allows(address: string, applicant: Applicant | undefined, nowMs: number): boolean {
    const isWithinOwn = applicant?.match !== undefined &&
      this.#allowanceOf(address, applicant).take(1, nowMs);
    return isWithinOwn || this.#byAddress.allows(address, nowMs);
  }

  /** Ends the allowance of a token that leads nowhere, or old ones could be hoarded for a flood. */
  revoke(address: string, applicant: Applicant, nowMs: number): void {
    const allowance = this.#allowanceOf(address, applicant);
    allowance.perSecond = 0;
    allowance.refill(0, nowMs);
  }

  /** Lets one who has been given a ticket back connect, however many the address has open. */
  reserveConnections(address: string, nowMs: number): void {
    const untilMs = Array<number>(CONNECTIONS_PER_RETURN).fill(nowMs + this.#ticketMs);
    this.#reserved(address, nowMs).push(...untilMs);
  }

  /** Uses up one of those, if there is one. */
  takeConnection(address: string, nowMs: number): boolean {
    return this.#reserved(address, nowMs).shift() !== undefined;
  }

  #reserved(address: string, nowMs: number): number[] {
    const untilMs = this.#reservedUntilMs.use(subscriberOf(address), () => []);
    while (untilMs[0] <= nowMs) untilMs.shift();
    return untilMs;
  }

  /** Not by the token, since each grant brings a new one. A spectator has no id, only an address. */
  #allowanceOf(address: string, { match, player }: Applicant): TokenBucket {
    const holder = player ? `${match} player ${player.id}` : `${match} ${subscriberOf(address)}`;
    return this.#byHolder.use(holder, () => new TokenBucket(RETURNS.perSecond, RETURNS.burst));
  }
}
