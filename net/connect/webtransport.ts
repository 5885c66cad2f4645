import { hexToBytes } from "../../deps.ts";
import type { Addresses } from "../protocol/join.ts";
import { DatagramWriter, PING_BYTES, PINGS, readAll } from "./datagram_stream.ts";
import type { Transport, TransportListener } from "./transport.ts";

/**
 * The browser's own queues. They hold 1 by default, so while a slow frame is drawn all but one of
 * those that come would be lost, and each that goes would wait for the one before. What they hold
 * is bounded by age instead. The standard has renamed the lengths, and a browser has either name.
 */
const QUEUE_SETTINGS = {
  incomingHighWaterMark: 32,
  incomingMaxBufferedDatagrams: 32,
  outgoingHighWaterMark: 32,
  outgoingMaxBufferedDatagrams: 32,
  // These have crossed the network already, and outlast a slow frame.
  incomingMaxAge: 500,
  outgoingMaxAge: 100,
};

/** Safari makes a writable stream on request, where the others have one ready. */
type Datagrams = WebTransportDatagramDuplexStream & { createWritable?(): WritableStream };

/** Opens a WebTransport session, and uses its datagrams alone. */
export async function openWebTransport(
  { webTransport: address }: Addresses,
  listener: TransportListener,
  signal: AbortSignal,
): Promise<Transport> {
  signal.throwIfAborted();
  if (typeof WebTransport === "undefined") throw new Error("there is no WebTransport here");
  if (!address) throw new Error("the server offers no WebTransport");
  const url = new URL(address.url), hash = address.certificateHash;
  url.searchParams.set(PINGS, "");
  const session = new WebTransport(url.href, {
    congestionControl: "low-latency",
    ...hash && { serverCertificateHashes: [{ algorithm: "sha-256", value: hexToBytes(hash) }] },
  });
  const ended = session.closed.catch(() => {}), end = (): void => session.close();
  if (!await opens(session, signal)) {
    // Not at once: a browser reports a session that is closed in mid-handshake as an error.
    session.ready.then(end, () => {});
    throw new Error(`no WebTransport session could be opened to ${url.host}`);
  }

  const datagrams: Datagrams = session.datagrams;
  for (const [name, value] of Object.entries(QUEUE_SETTINGS)) {
    try {
      if (name in datagrams) Object.assign(datagrams, { [name]: value });
    } catch {
      // Deno 2.9 throws for some.
    }
  }
  const writer = new DatagramWriter(datagrams.createWritable?.() ?? datagrams.writable);
  let isOpen = true;
  ended.then(() => isOpen && listener.closed());
  readAll(datagrams.readable, (datagram) => {
    if (!isOpen) return;
    if (datagram.length === PING_BYTES) writer.send(datagram);
    else listener.receive(datagram);
  });
  return {
    name: "WebTransport",
    send(datagram) {
      if (isOpen) writer.send(datagram);
    },
    close() {
      isOpen = false;
      writer.drained().then(end).catch(() => {});
    },
  };
}

function opens(session: WebTransport, signal: AbortSignal): Promise<boolean> {
  return new Promise((resolve) => {
    signal.addEventListener("abort", () => resolve(false));
    session.ready.then(() => resolve(true), () => resolve(false));
  });
}
