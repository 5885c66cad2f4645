import { LossyLink } from "../simulator/lossy_link.ts";
import { conditionsOf, type Network } from "../simulator/profiles.ts";

/** Both directions of a bad network, between a real client and its transport. */
export class SimulatedLink {
  readonly up: LossyLink;
  readonly down: LossyLink;
  /** How long each datagram on its way down may have lain in the real socket. */
  readonly #unreadMs = new WeakMap<Uint8Array, number>();

  constructor(network: Network, seed: number) {
    this.up = new LossyLink(network, seed);
    this.down = new LossyLink(network, ~seed);
  }

  /** When a datagram next comes out, at either end. */
  get nextMs(): number {
    return Math.min(this.up.nextArrivalMs, this.down.nextArrivalMs);
  }

  get cutUntilMs(): number {
    return this.up.cutUntilMs;
  }

  set cutUntilMs(untilMs: number) {
    this.up.cutUntilMs = this.down.cutUntilMs = untilMs;
  }

  sendDown(datagram: Uint8Array, nowMs: number, unreadMs: number): void {
    if (unreadMs > 0) this.#unreadMs.set(datagram, unreadMs);
    this.down.send(datagram, nowMs);
  }

  /** The next datagram that has come down by `nowMs`, and when it did. */
  takeDown(nowMs: number): { datagram: Uint8Array; atMs: number; unreadMs: number } | undefined {
    const atMs = this.down.nextArrivalMs, datagram = this.down.take(nowMs);
    return datagram && { datagram, atMs, unreadMs: this.#unreadMs.get(datagram) ?? 0 };
  }

  change(network: Network): void {
    this.up.conditions = this.down.conditions = conditionsOf(network);
  }
}
