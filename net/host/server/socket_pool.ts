import type { Log } from "../../lobby/log.ts";
import { oneLine } from "../errors.ts";
import { type DatagramHandler, UdpSocket } from "./udp.ts";

/**
 * A socket's receive buffer holds about 256 datagrams, and cannot be enlarged. With this many
 * sessions at 60 Hz, that lasts through a pause of 65 ms.
 */
const SESSIONS_PER_SOCKET = 64;

/** One worker's UDP sockets. It starts with one, and opens more as sessions come. */
export class SocketPool {
  readonly #sockets: UdpSocket[] = [];
  readonly #hostname: string;
  readonly #sparePorts: number[];
  readonly #handle: DatagramHandler;
  readonly #log: Log;

  /** Throws if the first of `ports` cannot be opened. A port of 0 is any that is free. */
  constructor(
    { hostname, ports }: { readonly hostname: string; readonly ports: readonly number[] },
    handle: DatagramHandler,
    log: Log,
  ) {
    this.#hostname = hostname;
    this.#sparePorts = ports.slice(1);
    this.#handle = handle;
    this.#log = log;
    this.#open(ports[0]);
  }

  get errors(): number {
    return this.#sockets.reduce((sum, socket) => sum + socket.errors, 0);
  }

  /** The socket for a new session. */
  choose(): UdpSocket {
    const emptiest = this.#sockets.reduce((a, b) => b.sessions < a.sessions ? b : a);
    while (emptiest.sessions >= SESSIONS_PER_SOCKET && this.#sparePorts.length > 0) {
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

  close(): void {
    for (const socket of this.#sockets) socket.close();
  }

  #open(port: number): UdpSocket {
    const connection = Deno.listenDatagram({ transport: "udp", hostname: this.#hostname, port });
    const socket = new UdpSocket(connection, this.#handle);
    this.#sockets.push(socket);
    return socket;
  }
}
