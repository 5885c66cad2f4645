import { LossyLink } from "../simulator/lossy_link.ts";
import { conditionsOf, type Network } from "../simulator/profiles.ts";

/** Both directions of a bad network, between a real client and its transport. */
export class SimulatedLink {
  readonly up: LossyLink;
  readonly down: LossyLink;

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

  change(network: Network): void {
    this.up.conditions = this.down.conditions = conditionsOf(network);
  }
}
