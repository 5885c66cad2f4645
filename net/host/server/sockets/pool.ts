import type { Log } from "../../../lobby/log.ts";
import { oneLine } from "../../errors.ts";
import { BatchEndpoint } from "./batch_endpoint.ts";
import type { DatagramHandler, Endpoint } from "./endpoint.ts";
import { LocalAddresses } from "./local_addresses.ts";
import { StandardEndpoint } from "./standard_endpoint.ts";

/** The kinds of endpoint, by their value of `--udp`. */
export const ENDPOINTS = { standard: StandardEndpoint, batch: BatchEndpoint };

/**
 * A standard socket's receive buffer holds about 256 datagrams, and cannot be enlarged. With this
 * many sessions at 60 Hz, that lasts through a pause of 130 ms.
 */
const SESSIONS_PER_PORT = 32;

/** Where a pool listens, and how. A port of 0 is any that is free. */
export interface PoolOptions {
  readonly udp: keyof typeof ENDPOINTS;
  readonly hostname: string;
  readonly ports: readonly number[];
}

/** One of a pool's ports. */
export interface PooledPort {
  readonly endpoint: Endpoint;
  /** Sessions that were told to use it. */
  sessions: number;
}

/** One worker's UDP ports. It starts with one, and opens more as sessions come. */
export class SocketPool {
  readonly #ports: PooledPort[] = [];
  readonly #options: PoolOptions;
  readonly #sparePorts: number[];
  readonly #addresses = new LocalAddresses();
  readonly #handle: DatagramHandler;
  readonly #log: Log;

  /** Throws if the first port cannot be opened. */
  constructor(options: PoolOptions, handle: DatagramHandler, log: Log) {
    this.#options = options;
    this.#sparePorts = options.ports.slice(1);
    this.#handle = handle;
    this.#log = log;
    this.#open(options.ports[0]);
  }

  get errors(): number {
    return this.#ports.reduce((sum, { endpoint }) => sum + endpoint.errors, 0);
  }

  /** Notes an address of this machine at which a client has reached it. */
  reachedAt(address: string): void {
    this.#addresses.add(address);
  }

  /** The port for a new session, ready for it at every address that the machine has now. */
  choose(): PooledPort {
    const chosen = this.#emptiestOrNew();
    chosen.endpoint.setLocalAddresses?.(this.#addresses.all(performance.now()));
    return chosen;
  }

  /** Hands over every datagram that has arrived. */
  poll(): void {
    for (const { endpoint } of this.#ports) endpoint.poll?.();
  }

  /** Sends every datagram that waits. */
  flush(): void {
    for (const { endpoint } of this.#ports) endpoint.flush();
  }

  close(): void {
    for (const { endpoint } of this.#ports) endpoint.close();
  }

  #emptiestOrNew(): PooledPort {
    const emptiest = this.#ports.reduce((a, b) => b.sessions < a.sessions ? b : a);
    while (emptiest.sessions >= SESSIONS_PER_PORT && this.#sparePorts.length > 0) {
      const port = this.#sparePorts.shift()!;
      try {
        return this.#open(port);
      } catch (error) {
        const message = `Going on without UDP port ${port}: ${oneLine(error)}`;
        this.#log({ level: "warn", event: "socket-failed", message, fields: { port } });
      }
    }
    return emptiest;
  }

  #open(port: number): PooledPort {
    const { udp, hostname } = this.#options;
    const opened = { endpoint: new ENDPOINTS[udp](hostname, port, this.#handle), sessions: 0 };
    this.#ports.push(opened);
    return opened;
  }
}
