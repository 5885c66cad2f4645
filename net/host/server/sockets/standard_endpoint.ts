import type { Path } from "../../../room/address_check.ts";
import { isWildcard } from "../config.ts";
import { UdpSocket } from "../udp.ts";
import type { DatagramHandler, Endpoint, Origin } from "./endpoint.ts";
import { Outbox } from "./outbox.ts";

/**
 * A port on `Deno.listenDatagram`, which neither tells what address a datagram was sent to nor lets
 * a reply choose its own. So beside a wildcard, each of the machine's addresses gets a socket on the
 * same port, as in a DNS server. The system gives a datagram to the socket that names its address.
 */
export class StandardEndpoint implements Endpoint {
  readonly port: number;
  readonly #hostname: string;
  readonly #handle: DatagramHandler;
  readonly #sockets = new Map<string, UdpSocket>();
  readonly #outbox = new Outbox<StandardPath>((waiting) => {
    for (const { datagram, to } of waiting) to.socket.send(datagram, to.remote);
  });
  #errorsOfClosed = 0;

  constructor(hostname: string, port: number, handle: DatagramHandler) {
    this.#hostname = hostname;
    this.#handle = handle;
    if (isWildcard(hostname)) {
      // A socket that shares its port would not notice that another server has it.
      const probe = Deno.listenDatagram({ transport: "udp", hostname, port });
      port = (probe.addr as Deno.NetAddr).port;
      probe.close();
    }
    this.port = this.#open(hostname, port).port;
  }

  get errors(): number {
    const others = this.#errorsOfClosed + this.#outbox.dropped;
    return this.#sockets.values().reduce((sum, socket) => sum + socket.errors, others);
  }

  setLocalAddresses(addresses: ReadonlySet<string>): void {
    if (!isWildcard(this.#hostname)) return;
    for (const [address, socket] of this.#sockets) {
      if (address === this.#hostname || addresses.has(address)) continue;
      this.#errorsOfClosed += socket.errors;
      this.#sockets.delete(address);
      socket.close();
    }
    for (const address of addresses) {
      const isCovered = this.#hostname === "::" || !address.includes(":");
      try {
        if (isCovered && !this.#sockets.has(address)) this.#open(address, this.port);
      } catch {
        // An address may be listed before it can be used. Until the next try the wildcard has it.
      }
    }
  }

  flush(): void {
    this.#outbox.flush();
  }

  close(): void {
    this.flush();
    for (const socket of this.#sockets.values()) socket.close();
  }

  #open(hostname: string, port: number): UdpSocket {
    const reuseAddress = isWildcard(this.#hostname);
    const connection = Deno.listenDatagram({ transport: "udp", hostname, port, reuseAddress });
    let remote: Deno.NetAddr;
    const origin: Origin = {
      pathBack: (known) =>
        known instanceof StandardPath && known.leadsTo(socket, remote)
          ? known
          : new StandardPath(this.#outbox, { socket, hostname }, remote),
    };
    const socket = new UdpSocket(connection, (datagram, from) => {
      remote = from;
      this.#handle(datagram, origin, performance.now());
    });
    this.#sockets.set(hostname, socket);
    return socket;
  }
}

/** The way back to one address through one socket. */
class StandardPath implements Path {
  readonly address: string;
  readonly socket: UdpSocket;
  readonly remote: Deno.NetAddr;
  readonly #outbox: Outbox<StandardPath>;

  constructor(
    outbox: Outbox<StandardPath>,
    { socket, hostname }: { socket: UdpSocket; hostname: string },
    remote: Deno.NetAddr,
  ) {
    this.address = `${hostname} ${socket.port} ${remote.hostname} ${remote.port}`;
    this.socket = socket;
    this.remote = remote;
    this.#outbox = outbox;
  }

  leadsTo(socket: UdpSocket, { hostname, port }: Deno.NetAddr): boolean {
    return port === this.remote.port && socket === this.socket && hostname === this.remote.hostname;
  }

  send(datagram: Uint8Array): void {
    this.#outbox.add(datagram, this);
  }
}
