import { hexToBytes } from "../../deps.ts";
import type { Addresses } from "../protocol/join.ts";
import type { Transport, TransportListener } from "./transport.ts";

/** Datagrams that may wait in each direction. More would arrive too late to be of use. */
const MAX_WAITING = 32;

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
  const { url, certificateHash: hash } = address;
  const session = new WebTransport(url, {
    congestionControl: "low-latency",
    ...hash && { serverCertificateHashes: [{ algorithm: "sha-256", value: hexToBytes(hash) }] },
  });
  const ended = session.closed.catch(() => {}), end = (): void => session.close();
  if (!await opens(session, signal)) {
    // Not at once: a browser reports a session that is closed in mid-handshake as an error.
    session.ready.then(end, () => {});
    throw new Error(`no WebTransport session could be opened to ${new URL(url).host}`);
  }

  const datagrams: Datagrams = session.datagrams;
  try {
    // Both are 1 by default. While a slow frame is drawn, all but one of those that come would be
    // lost, and each that goes would wait for the one before.
    datagrams.incomingHighWaterMark = datagrams.outgoingHighWaterMark = MAX_WAITING;
  } catch {
    // Deno 2.9 throws here.
  }
  const writer = (datagrams.createWritable?.() ?? datagrams.writable).getWriter();
  let isOpen = true, waiting = 0, written: Promise<unknown> = Promise.resolve();
  ended.then(() => isOpen && listener.closed());
  readAll(datagrams.readable, (datagram) => isOpen && listener.receive(datagram));
  return {
    name: "WebTransport",
    send(datagram) {
      if (!isOpen || waiting >= MAX_WAITING) return;
      waiting++;
      written = writer.write(datagram.slice()).then(() => waiting--, () => {});
    },
    close() {
      isOpen = false;
      written.then(end).catch(() => {});
    },
  };
}

function opens(session: WebTransport, signal: AbortSignal): Promise<boolean> {
  return new Promise((resolve) => {
    signal.addEventListener("abort", () => resolve(false));
    session.ready.then(() => resolve(true), () => resolve(false));
  });
}

/** Hands over each datagram, until the stream ends or fails. */
export async function readAll(
  stream: ReadableStream<Uint8Array>,
  receive: (datagram: Uint8Array) => void,
): Promise<void> {
  for (const reader = stream.getReader();;) {
    const result = await reader.read().catch(() => undefined);
    if (!result?.value) return;
    receive(result.value);
  }
}
