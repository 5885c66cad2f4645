import type { Transport, TransportListener } from "../connect/transport.ts";
import type { Addresses } from "../protocol/join.ts";
import { oneLine } from "./errors.ts";
import { ipOf } from "./resolve.ts";
import { UdpSocket } from "./server/udp.ts";

/** Time for the last datagrams, which are a goodbye, to leave a socket before it is closed. */
const LINGER_MS = 20;

/** A thread's datagrams leave together, so that its bots wake a server once and not each in turn. */
const outbox: { socket: UdpSocket; datagram: Uint8Array; to: Deno.NetAddr }[] = [];

function flush(): void {
  for (const { socket, datagram, to } of outbox.splice(0)) socket.send(datagram, to);
}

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
    const to: Deno.NetAddr = { transport: "udp", hostname, port };
    const any = hostname.includes(":") ? "::" : "0.0.0.0";
    let isOpen = true;
    // Whoever the sender seems to be: a datagram is known by its keys.
    const socket = new UdpSocket(
      Deno.listenDatagram({ transport: "udp", hostname: any, port: 0 }),
      (datagram) => void (isOpen && listener.receive(datagram)),
    );
    return {
      name: "UDP",
      send(datagram) {
        if (outbox.push({ socket, datagram, to }) === 1) queueMicrotask(flush);
      },
      flush,
      close() {
        if (isOpen) setTimeout(() => socket.close(), LINGER_MS);
        isOpen = false;
      },
    };
  } catch (error) {
    throw new Error(`no UDP socket could be opened to ${host}:${port} (${oneLine(error)})`);
  }
}
