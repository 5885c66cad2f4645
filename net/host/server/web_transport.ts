import { DatagramQueue } from "../../connect/datagram_queue.ts";
import { DatagramWriter, PING_BYTES, PINGS, readAll } from "../../connect/datagram_stream.ts";
import { oneLine } from "../errors.ts";
import type { WebTransportListener, WebTransportOptions } from "./tunnel.ts";
import { PingWindow } from "./ping_window.ts";
import type { SelfSigned } from "./certificate.ts";

/** Connections that are not yet sessions. Past this, browsers fall back to WebSocket. */
const MAX_HANDSHAKES = 256;
const HANDSHAKE_MS = 5000;
const QUIC = {
  alpnProtocols: ["h3"],
  maxIdleTimeout: 10_000,
  // Only what HTTP/3 itself needs: a peer can fill the buffer of every stream that it may open.
  maxConcurrentBidirectionalStreams: 1,
  maxConcurrentUnidirectionalStreams: 4,
};

/** The wall clock, and how often to look at it. A timer alone would miss a laptop's sleep. */
interface Calendar {
  now(): number;
  readonly checkEveryMs: number;
}

/** Takes WebTransport sessions on a UDP port. It throws if it cannot listen. */
export async function listenWebTransport(
  options: WebTransportOptions,
  calendar: Calendar = { now: Date.now, checkEveryMs: 60_000 },
): Promise<WebTransportListener> {
  const listener = new QuicServer(options, calendar);
  try {
    await listener.start();
    return listener;
  } catch (error) {
    await listener.close();
    throw error;
  }
}

class QuicServer implements WebTransportListener {
  readonly port: number;
  readonly #options: WebTransportOptions;
  readonly #calendar: Calendar;
  readonly #endpoint: Deno.QuicEndpoint;
  /** One for each certificate. Collecting an old one would stop the endpoint, so all are kept. */
  readonly #listeners: Deno.QuicListener[] = [];
  /** Likewise: collecting a session would close the streams that HTTP/3 must keep open. */
  readonly #sessions = new Set<WebTransport>();
  readonly #handshakes = new Set<ReturnType<typeof setTimeout>>();
  #certificate: SelfSigned | undefined;
  #renewal: ReturnType<typeof setInterval> | undefined;
  #isClosed = false;

  constructor(options: WebTransportOptions, calendar: Calendar) {
    this.#options = options;
    this.#calendar = calendar;
    this.#endpoint = new Deno.QuicEndpoint({ hostname: options.hostname, port: options.port });
    this.port = this.#endpoint.addr.port;
  }

  get certificateHash(): string | undefined {
    return this.#certificate?.hash;
  }

  async start(): Promise<void> {
    const { tls, log } = this.#options;
    if (tls) return this.present(tls);
    await this.#renew();
    this.#renewal = setInterval(() =>
      this.#renew().catch((error) => {
        const message = `The WebTransport certificate was not renewed: ${oneLine(error)}`;
        log({ level: "warn", event: "certificate-failed", message });
      }), this.#calendar.checkEveryMs);
  }

  close(): Promise<void> {
    this.#isClosed = true;
    clearInterval(this.#renewal);
    this.#handshakes.forEach((deadline) => clearTimeout(deadline));
    this.#endpoint.close();
    return Promise.resolve();
  }

  async #renew(): Promise<void> {
    const nowMs = this.#calendar.now(), old = this.#certificate;
    if (old && nowMs < old.renewAtMs) return;
    const certificate = await (await import("./certificate.ts")).selfSign(nowMs);
    if (this.#isClosed || this.#certificate !== old) return;
    this.present(certificate);
    this.#certificate = certificate;
  }

  present({ cert, key }: { readonly cert: string; readonly key: string }): void {
    if (this.#isClosed) return;
    const listener = this.#endpoint.listen({ ...QUIC, cert, key });
    // Every listener reads the endpoint's one queue, so the first does for all.
    if (this.#listeners.push(listener) === 1) this.#acceptAll(listener).catch(() => {});
  }

  async #acceptAll(listener: Deno.QuicListener): Promise<void> {
    for await (const incoming of listener) {
      if (this.#handshakes.size >= MAX_HANDSHAKES) incoming.ignore();
      else this.#accept(incoming);
    }
  }

  async #accept(incoming: Deno.QuicIncoming): Promise<void> {
    let connection: Deno.QuicConn | undefined, isLate = false;
    const deadline = setTimeout(() => {
      isLate = true;
      connection?.close();
    }, HANDSHAKE_MS);
    this.#handshakes.add(deadline);
    try {
      connection = await incoming.accept();
      if (isLate) return connection.close();
      this.#serve(await Deno.upgradeWebTransport(connection), connection);
    } catch {
      // Whoever it was does not speak WebTransport, or has gone.
      connection?.close();
    } finally {
      clearTimeout(deadline);
      this.#handshakes.delete(deadline);
    }
  }

  #serve(session: WebTransport & { url: string }, connection: Deno.QuicConn): void {
    const { readable, writable } = session.datagrams, writer = new DatagramWriter(writable);
    const pings = URL.parse(session.url)?.searchParams.has(PINGS)
      ? new PingWindow(
        "lossy",
        (stampMs) => writer.send(new Uint8Array(Float64Array.of(stampMs).buffer)),
      )
      : undefined;
    const queue = new DatagramQueue({
      isReady: (nowMs) => pings?.isOpen(nowMs) ?? true,
      write: (datagram) => writer.send(datagram),
    });
    session.closed.catch(() => {});
    const tunnel = this.#options.connect({
      address: connection.remoteAddr.hostname.replace(/^::ffff:(?=\d+\.)/, ""),
      send: (datagram) => queue.send(datagram, performance.now()),
      close: () => connection.close(),
    });
    if (!tunnel) return connection.close();
    this.#sessions.add(session);
    readAll(readable, (datagram) => {
      if (!pings || datagram.length !== PING_BYTES) return tunnel.receive(datagram);
      pings.pong(new Float64Array(new Uint8Array(datagram).buffer)[0], performance.now());
      queue.flush(performance.now());
    }).then(() => {
      this.#sessions.delete(session);
      tunnel.closed();
    });
  }
}
