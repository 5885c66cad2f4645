import { sessionOf } from "../../protocol/encryption.ts";
import { subscriberOf } from "../../lobby/address_limit.ts";
import type { JoinLimits } from "../../lobby/join_limits.ts";
import { TokenBucket } from "../../protocol/token_bucket.ts";
import type { Tunnel, TunnelPeer } from "./tunnel.ts";
import type { Config } from "./config.ts";
import { connectionsPerAddress } from "./numbers.ts";

/** Only a client with keys is ever answered, so one that has not been for this long has none. */
const IDLE_MS = 10_000;
/** A client sends many times a second, so one that has not for this long has lost its link. */
const SILENT_MS = 3000;

type TunnelLimits = Pick<
  Config,
  "maxSessions" | "maxConnectionsPerAddress" | "maxDatagramsPerSecond"
>;

interface OpenTunnel {
  readonly peer: TunnelPeer;
  answeredMs: number;
  heardMs: number;
}

/** The connections that carry datagrams through the main thread: WebSocket and WebTransport. */
export class Tunnels {
  /** Datagrams that never reached a shard. */
  readonly drops = { size: 0, rate: 0 };
  readonly #limits: TunnelLimits;
  readonly #deliver: (session: number, tunnel: number, datagram: Uint8Array) => void;
  readonly #open = new Map<number, OpenTunnel>();
  /** The ids of each subscriber's tunnels. One with none takes no memory. */
  readonly #bySubscriber = new Map<string, Set<number>>();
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

  /**
   * Whether one more from `address` may connect. Past the address's limit it takes the place of one
   * that has gone silent, as a lost link leaves them, or else uses a reservation.
   */
  makeRoomFor(
    address: string,
    isOnThisMachine: boolean,
    reservations: Pick<JoinLimits, "takeConnection">,
    nowMs = performance.now(),
  ): boolean {
    // A browser may try both kinds at once.
    if (this.size >= 2 * this.#limits.maxSessions) return false;
    const ids = this.#bySubscriber.get(subscriberOf(address)) ?? new Set();
    if (ids.size < connectionsPerAddress(this.#limits, isOnThisMachine)) return true;
    for (const id of ids) {
      const { peer, heardMs } = this.#open.get(id)!;
      if (nowMs - heardMs < SILENT_MS) continue;
      this.#forget(id);
      peer.close();
      return true;
    }
    return reservations.takeConnection(address, nowMs);
  }

  connect(peer: TunnelPeer): Tunnel {
    const id = this.#nextId++;
    // Twice a session's rate, so that a flooding player still meets that limit and is reported.
    const perSecond = 2 * this.#limits.maxDatagramsPerSecond;
    const rate = new TokenBucket(perSecond, 2 * perSecond);
    const open = { peer, answeredMs: performance.now(), heardMs: performance.now() };
    const subscriber = subscriberOf(peer.address);
    this.#open.set(id, open);
    this.#bySubscriber.set(subscriber, (this.#bySubscriber.get(subscriber) ?? new Set()).add(id));
    return {
      receive: (datagram) => {
        const session = sessionOf(datagram);
        open.heardMs = performance.now();
        if (session === undefined) this.drops.size++;
        else if (!rate.take(1, open.heardMs)) this.drops.rate++;
        else this.#deliver(session, id, datagram);
      },
      closed: () => this.#forget(id),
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
      this.#forget(id);
      peer.close();
    }
  }

  #forget(id: number): void {
    const tunnel = this.#open.get(id);
    if (!tunnel) return;
    const subscriber = subscriberOf(tunnel.peer.address), ids = this.#bySubscriber.get(subscriber)!;
    this.#open.delete(id);
    ids.delete(id);
    if (ids.size === 0) this.#bySubscriber.delete(subscriber);
  }
}
