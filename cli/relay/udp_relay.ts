import type { Address } from "../../net/host/address.ts";
import { LossyLink } from "../../net/simulator/lossy_link.ts";
import type { LinkConditions } from "../../net/simulator/profiles.ts";

/** Room for any packet of an Ethernet path, so that QUIC passes too. */
const BUFFER_BYTES = 2048;
/** Each client takes a socket. Datagrams from further ones are dropped. */
const MAX_CLIENTS = 2048;
/** A silent client loses its socket after this long, as it would lose its mapping in a NAT. */
const IDLE_MS = 30_000;

/** One client's way through: a socket of its own towards the server, as behind a NAT. */
interface Flow {
  readonly up: LossyLink;
  readonly down: LossyLink;
  readonly front: Deno.DatagramConn;
  readonly back: Deno.DatagramConn;
  readonly client: Deno.NetAddr;
  readonly server: Deno.NetAddr;
  heardMs: number;
}

/** What a relay joins, and how badly. Both hosts are IP addresses. */
export interface RelayOptions {
  readonly listen: Address;
  readonly server: Address;
  /** How many ports in a row to carry. */
  readonly ports: number;
  readonly conditions: LinkConditions;
  readonly seed: number;
}

/** Carries datagrams between clients and a server, with a simulated link for each client. */
export class UdpRelay {
  readonly counts = { clients: 0, received: 0, delivered: 0 };
  readonly #options: RelayOptions;
  readonly #flows = new Map<string, Flow>();

  /** Throws if a port is taken. It runs until the process ends. */
  constructor(options: RelayOptions) {
    const { listen, server, ports } = options;
    this.#options = options;
    for (let offset = 0; offset < ports; offset++) {
      const front = Deno.listenDatagram({
        ...listen,
        transport: "udp",
        port: listen.port + offset,
      });
      const to: Deno.NetAddr = { ...server, transport: "udp", port: server.port + offset };
      this.#receiveAll(front, (datagram, client, nowMs) => {
        const key = `${offset} ${client.hostname} ${client.port}`;
        const flow = this.#flows.get(key) ?? this.#open(key, { front, client, server: to });
        if (!flow) return;
        flow.heardMs = nowMs;
        flow.up.send(datagram, nowMs);
      });
    }
    setInterval(() => this.#deliver(performance.now()), 1);
  }

  #open(key: string, ends: Pick<Flow, "front" | "client" | "server">): Flow | undefined {
    if (this.#flows.size === MAX_CLIENTS) return undefined;
    const { conditions } = this.#options, { server } = ends;
    const hostname = server.hostname.includes(":") ? "::" : "0.0.0.0";
    const back = Deno.listenDatagram({ transport: "udp", hostname, port: 0 });
    const seed = this.#options.seed + this.counts.clients++ | 0;
    const up = new LossyLink(conditions, seed), down = new LossyLink(conditions, ~seed);
    const flow = { ...ends, back, up, down, heardMs: 0 };
    this.#receiveAll(back, (datagram, from, nowMs) => {
      if (from.port === server.port) down.send(datagram, nowMs);
    });
    this.#flows.set(key, flow);
    return flow;
  }

  #deliver(nowMs: number): void {
    for (const [key, { up, down, front, back, client, server, heardMs }] of this.#flows) {
      for (let datagram; (datagram = up.take(nowMs));) this.#send(back, datagram, server);
      for (let datagram; (datagram = down.take(nowMs));) this.#send(front, datagram, client);
      const isCarrying = Math.min(up.nextArrivalMs, down.nextArrivalMs) < Infinity;
      if (nowMs - heardMs < IDLE_MS || isCarrying) continue;
      back.close();
      this.#flows.delete(key);
    }
  }

  #send(socket: Deno.DatagramConn, datagram: Uint8Array, to: Deno.NetAddr): void {
    socket.send(datagram, to).then(() => this.counts.delivered++, () => {});
  }

  /** Hands on a copy of each datagram, until the socket is closed. Any other error costs one. */
  async #receiveAll(
    socket: Deno.DatagramConn,
    handle: (datagram: Uint8Array, from: Deno.NetAddr, nowMs: number) => void,
  ): Promise<void> {
    for (const buffer = new Uint8Array(BUFFER_BYTES);;) {
      try {
        const [datagram, from] = await socket.receive(buffer);
        this.counts.received++;
        handle(datagram.slice(), from as Deno.NetAddr, performance.now());
      } catch (error) {
        const { BadResource, Interrupted } = Deno.errors;
        if (error instanceof BadResource || error instanceof Interrupted) return;
      }
    }
  }
}
