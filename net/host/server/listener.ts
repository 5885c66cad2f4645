// The TCP port, by `node:http` and `ws`. `Deno.serve` has no limit on a connection's silence, and
// its WebSocket buffers a fragmented message of any size.
import { Buffer } from "node:buffer";
import { once } from "node:events";
import { createServer as createParser, type IncomingMessage, type ServerResponse } from "node:http";
import { type AddressInfo, createServer, type Socket } from "node:net";
import type { Duplex } from "node:stream";
import { createSecureContext, type SecureContext } from "node:tls";
import { refusal } from "../../protocol/join.ts";
import { isLoopback } from "../../lobby/access.ts";
import { subscriberOf } from "../../lobby/address_limit.ts";
import type { RequestHeaders } from "../../lobby/forwarded.ts";
import type { Config } from "./config.ts";
import { HttpConnection, type Patience } from "./http_connection.ts";
import { connectionsPerAddress } from "./numbers.ts";
import type { KeyPair } from "./pem.ts";
import { FairQueue } from "./fair_queue.ts";

/**
 * A balancer must be the one to close an idle connection, or a request is lost as the two cross.
 * Most wait 60 s, and Google's 600 s.
 */
const PATIENCE: Patience = { requestMs: 10_000, idleMs: 620_000 };
const COPIED_BYTES = 65_536;
const SWEEP_MS = 250;
/** TCP connections beyond those that carry sessions. */
const SPARE_CONNECTIONS = 4096;
/** TCP connections that an address may have for each WebSocket: a browser opens six for a page. */
const CONNECTIONS_PER_TUNNEL = 8;
const STARTING = refusal("unavailable", "The server is starting. Try again soon.");

/** An HTTP request whose body has not been read. */
export interface Incoming {
  readonly method: string;
  /** The path and the query. */
  readonly target: string;
  readonly headers: RequestHeaders;
  readonly peerAddress: string;
  /** The body as text; `undefined` if it is over `maxBytes`, or breaks off. */
  body(maxBytes: number): Promise<string | undefined>;
}

/** A request to become a WebSocket, as `ws` takes it. */
export type Upgrade = readonly [IncomingMessage, Duplex, Buffer];

/** Answers requests. Neither method may throw. */
export interface HttpHandler {
  respond(request: Incoming): Promise<Response>;
  /** Takes the connection over, or gives the status with which to refuse it. */
  upgrade(request: Incoming, upgrade: Upgrade): number | undefined;
}

type ListenerLimits = Pick<Config, "maxSessions" | "maxConnectionsPerAddress" | "trustProxy">;

/** A server's HTTP or HTTPS port. */
export class Listener {
  /** Until this is set, every request is told to come back. */
  handler: HttpHandler | undefined;
  /** Hears which of this machine's addresses each connection came to. */
  onReached: ((address: string) => void) | undefined;
  readonly #config: ListenerLimits;
  readonly #patience: Patience;
  readonly #port = createServer({ noDelay: true, allowHalfOpen: true }, (it) => this.#accept(it));
  /** It listens on nothing, and keeps no time: it is handed each connection. */
  readonly #parser = createParser({ keepAliveTimeout: 0 });
  readonly #queue = new FairQueue();
  readonly #connections = new Set<HttpConnection>();
  /** The one that has been idle longest is first. */
  readonly #idle = new Set<HttpConnection>();
  readonly #bySubscriber = new Map<string, Set<HttpConnection>>();
  #tls: SecureContext | undefined;
  #sweeper: ReturnType<typeof setInterval> | undefined;

  constructor(config: ListenerLimits, tls?: KeyPair, patience = PATIENCE) {
    this.#config = config;
    this.#patience = patience;
    if (tls) this.present(tls);
    // Deno keeps no connection alive for a server that it takes to be closed.
    Object.defineProperty(this.#parser, "listening", { value: true });
    this.#parser.on("request", (request, response) => {
      connectionOf(request).track(request, response);
      this.#respond(request, response).catch(() => response.destroy());
    });
    this.#parser.on("upgrade", (request, _, parsed) => {
      const { handler } = this, [socket, head] = connectionOf(request).upgrade(parsed);
      const status = handler ? handler.upgrade(incoming(request), [request, socket, head]) : 503;
      if (status !== undefined) refuseUpgrade(socket, status);
      else socket.resume();
    });
  }

  /** Shows this certificate to new connections. Open ones go on. */
  present({ cert, key }: KeyPair): void {
    this.#tls = createSecureContext({ cert, key });
  }

  /** Gives the port that it got. */
  async listen(hostname: string, port: number): Promise<number> {
    await once(this.#port.listen(port, hostname), "listening");
    // Such as a failed accept, when the process is out of file descriptors.
    this.#port.on("error", () => {});
    this.#sweeper = setInterval(() => {
      const nowMs = performance.now();
      for (const connection of this.#connections) connection.expire(nowMs);
    }, SWEEP_MS);
    return (this.#port.address() as AddressInfo).port;
  }

  /** Closes the port, and every connection. */
  async close(): Promise<void> {
    const closed = new Promise((resolve) => this.#port.close(resolve));
    clearInterval(this.#sweeper);
    for (const connection of this.#connections) connection.destroy();
    await closed;
  }

  #accept(socket: Socket): void {
    const config = this.#config, address = socket.remoteAddress ?? "", key = subscriberOf(address);
    const own = this.#bySubscriber.get(key) ?? new Set(), all = this.#connections;
    // A proxy's one address stands for everyone behind it.
    const most = config.trustProxy
      ? Infinity
      : CONNECTIONS_PER_TUNNEL * connectionsPerAddress(config, isLoopback(address));
    const hasRoom =
      (own.size < most || this.#closeIdle(own.values().find((it) => this.#idle.has(it)))) &&
      (all.size < 2 * config.maxSessions + SPARE_CONNECTIONS ||
        this.#closeIdle(this.#idle.values().next().value));
    if (!hasRoom) return void socket.destroy();
    if (socket.localAddress) this.onReached?.(socket.localAddress);
    const connection = new HttpConnection(socket, this.#queue, this.#patience, this.#tls);
    all.add(connection);
    this.#bySubscriber.set(key, own.add(connection));
    connection.on("close", () => this.#forget(connection));
    connection.on("idle", () => this.#idle.add(connection));
    connection.on("busy", () => this.#idle.delete(connection));
    this.#parser.emit("connection", connection);
  }

  /** Makes room for a new connection, if there is one to close. */
  #closeIdle(connection: HttpConnection | undefined): boolean {
    if (connection) this.#forget(connection.destroy());
    return connection !== undefined;
  }

  #forget(connection: HttpConnection): void {
    const key = subscriberOf(connection.address), own = this.#bySubscriber.get(key);
    this.#connections.delete(connection);
    this.#idle.delete(connection);
    if (own?.delete(connection) && own.size === 0) this.#bySubscriber.delete(key);
  }

  async #respond(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const answer = await this.handler?.respond(incoming(request)) ??
      Response.json(STARTING, { status: 503 });
    // One chunk is sent as it is: a large file is then held once, however many ask for it.
    const chunks = await Array.fromAsync(answer.body ?? []);
    const body = chunks.length === 1 ? chunks[0] : Buffer.concat(chunks);
    response.statusCode = answer.status;
    for (const [name, value] of answer.headers) response.setHeader(name, value);
    // Otherwise the rest of an unwanted body would be read, however large or slow.
    const hasBody = "content-length" in request.headers || "transfer-encoding" in request.headers;
    if (hasBody && !request.complete) response.setHeader("connection", "close");
    // Deno copies a body that it is given together with its head.
    if (body.length > COPIED_BYTES) {
      response.setHeader("content-length", body.length).flushHeaders();
    }
    response.end(body);
  }
}

/** Answers a request for a WebSocket with `status`, and closes its connection. */
export function refuseUpgrade(socket: Duplex, status: number): void {
  socket.end(`HTTP/1.1 ${status} Refused\r\nconnection: close\r\n\r\n`, () => socket.destroy());
}

function connectionOf(request: IncomingMessage): HttpConnection {
  return request.socket as Duplex as HttpConnection;
}

function incoming(request: IncomingMessage): Incoming {
  return {
    method: request.method!,
    target: request.url!,
    headers: { get: (name) => request.headers[name]?.toString() ?? null },
    peerAddress: connectionOf(request).address,
    body: (maxBytes) =>
      new Promise((resolve) => {
        if (Number(request.headers["content-length"]) > maxBytes) return resolve(undefined);
        const chunks: Buffer[] = [];
        let bytes = 0;
        request.on("data", (chunk: Buffer) => {
          if ((bytes += chunk.length) > maxBytes) resolve(undefined);
          else chunks.push(chunk);
        });
        request.on("end", () => resolve(Buffer.concat(chunks).toString()));
        request.on("error", () => resolve(undefined)).on("close", () => resolve(undefined));
      }),
  };
}
