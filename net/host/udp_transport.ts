import type { Transport, TransportListener } from "../connect/transport.ts";
import type { Addresses } from "../protocol/join.ts";
import { oneLine } from "./errors.ts";
import { ipOf } from "./resolve.ts";
import { Outbox } from "./server/sockets/outbox.ts";
import { UdpSocket } from "./server/udp.ts";

/** Time for the last datagrams, which are a goodbye, to leave a socket before it is closed. */
const LINGER_MS = 20;

/** A thread's datagrams leave together, so that its bots wake a server once and not each in turn. */
const outbox = new Outbox<{ socket: UdpSocket; server: Deno.NetAddr }>((waiting) => {
  for (const { datagram, to } of waiting) to.socket.send(datagram, to.server);
});

/**
 * Plain UDP, on a socket of its own, as the `transport` of `connect`. It needs Deno, with
 * `--unstable-net`.
 */
export async function openUdp(
  { udp: { host, port } }: Addresses,
  listener: TransportListener,
  signal: AbortSignal,
): Promise<Transport> {
  try {
    const hostname = await ipOf(host);
    signal.throwIfAborted();
    const server: Deno.NetAddr = { transport: "udp", hostname, port };
    const any = hostname.includes(":") ? "::" : "0.0.0.0";
    let isOpen = true;
    // Whoever the sender seems to be: a datagram is known by its keys.
    const socket = new UdpSocket(
      Deno.listenDatagram({ transport: "udp", hostname: any, port: 0 }),
      (datagram) => void (isOpen && listener.receive(datagram)),
    );
    const to = { socket, server };
    return {
      name: "UDP",
      send: (datagram) => outbox.add(datagram, to),
      flush: outbox.flush,
      close() {
        if (isOpen) setTimeout(() => socket.close(), LINGER_MS);
        isOpen = false;
      },
    };
  } catch (error) {
    throw new Error(`no UDP socket could be opened to ${host}:${port} (${oneLine(error)})`);
  }
}
