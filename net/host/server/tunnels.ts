import { sessionOf } from "../../protocol/encryption.ts";
import { AddressCount } from "../../lobby/address_limit.ts";
import { TokenBucket } from "../../protocol/token_bucket.ts";
import type { Tunnel, TunnelPeer } from "./tunnel.ts";
import type { Config } from "./config.ts";
import { connectionsPerAddress } from "./numbers.ts";

/** Only a client with keys is ever answered, so one that has not been for this long has none. */
const IDLE_MS = 10_000;

type TunnelLimits = Pick<
  Config,
  "maxSessions" | "maxConnectionsPerAddress" | "maxDatagramsPerSecond"
>;

interface OpenTunnel {
  readonly peer: TunnelPeer;
  answeredMs: number;
}

/** The connections that carry datagrams through the main thread: WebSocket and WebTransport. */
export class Tunnels {
  /** Datagrams that never reached a shard. */
  readonly drops = { size: 0, rate: 0 };
  readonly #limits: TunnelLimits;
  readonly #deliver: (session: number, tunnel: number, datagram: Uint8Array) => void;
  readonly #open = new Map<number, OpenTunnel>();
  readonly #byAddress = new AddressCount();
  #nextId = 0;

  constructor(
    limits: TunnelLimits,
    deliver: (session: number, tunnel: number, datagram: Uint8Array) => void,
  ) {
    this.#limits = limits;
    this.#deliver = deliver;
  }

  get size(): number {
    return this.#open.size;
  }

  /** More messages a second than this are no client's. Even dropping them would cost too much. */
  get floodPerSecond(): number {
    return 20 * this.#limits.maxDatagramsPerSecond;
  }

  /** Whether one more from `address` is within the limits. */
  hasRoomFor(address: string, isOnThisMachine: boolean): boolean {
    const most = connectionsPerAddress(this.#limits, isOnThisMachine);
    // A browser may try both kinds at once.
    return this.size < 2 * this.#limits.maxSessions && this.#byAddress.of(address) < most;
  }

  connect(peer: TunnelPeer): Tunnel {
    const id = this.#nextId++;
    // Twice a session's rate, so that a flooding player still meets that limit and is reported.
    const perSecond = 2 * this.#limits.maxDatagramsPerSecond;
    const rate = new TokenBucket(perSecond, 2 * perSecond);
    this.#open.set(id, { peer, answeredMs: performance.now() });
    this.#byAddress.add(peer.address, 1);
    return {
      receive: (datagram) => {
        const session = sessionOf(datagram);
        if (session === undefined) this.drops.size++;
        else if (!rate.take(1, performance.now())) this.drops.rate++;
        else this.#deliver(session, id, datagram);
      },
      closed: () => {
        if (this.#open.delete(id)) this.#byAddress.add(peer.address, -1);
      },
    };
  }

  send(id: number, datagram: Uint8Array): void {
    const tunnel = this.#open.get(id);
    if (!tunnel) return;
    tunnel.answeredMs = performance.now();
    tunnel.peer.send(datagram);
  }

  /** Closes those that are idle at `nowMs`; at `Infinity`, all. */
  sweep(nowMs: number): void {
    for (const [id, { peer, answeredMs }] of this.#open) {
      if (nowMs - answeredMs < IDLE_MS) continue;
      this.#open.delete(id);
      this.#byAddress.add(peer.address, -1);
      peer.close();
    }
  }
}
