import type { HeldDatagram } from "../protocol/link.ts";
import { LossyLink } from "../simulator/lossy_link.ts";
import { conditionsOf, type Network } from "../simulator/profiles.ts";

/** A datagram on its way down: when it was read from the real socket, and how long it may have lain. */
interface Heard {
  readonly length: number;
  readonly datagram: Uint8Array;
  readonly readMs: number;
  readonly unreadMs: number;
}

/**
 * Both directions of a bad network, between a real client and its transport. It shares the client's
 * thread, so a datagram may come out late. Either way, it tells by how much.
 */
export class SimulatedLink {
  readonly up: LossyLink<HeldDatagram>;
  readonly #down: LossyLink<Heard>;

  constructor(network: Network, seed: number) {
    this.up = new LossyLink(network, seed);
    this.#down = new LossyLink(network, ~seed);
  }

  /** When a datagram next comes out, at either end. */
  get nextMs(): number {
    return Math.min(this.up.nextArrivalMs, this.#down.nextArrivalMs);
  }

  get cutUntilMs(): number {
    return this.up.cutUntilMs;
  }

  set cutUntilMs(untilMs: number) {
    this.up.cutUntilMs = this.#down.cutUntilMs = untilMs;
  }

  /** The next datagram that has gone up by `nowMs`, to be sent at once. */
  takeUp(nowMs: number): Uint8Array | undefined {
    const lateMs = nowMs - this.up.nextArrivalMs;
    return this.up.take(nowMs)?.release(lateMs);
  }

  sendDown(datagram: Uint8Array, nowMs: number, unreadMs: number): void {
    this.#down.send({ length: datagram.length, datagram, readMs: nowMs, unreadMs }, nowMs);
  }

  /** The next datagram that has come down by `nowMs`, and when it did. */
  takeDown(nowMs: number): Heard & { readonly atMs: number } | undefined {
    const atMs = this.#down.nextArrivalMs, heard = this.#down.take(nowMs);
    return heard && { ...heard, atMs };
  }

  change(network: Network): void {
    this.up.conditions = this.#down.conditions = conditionsOf(network);
  }
}
