// The TCP port, by `node:http` and `ws`. `Deno.serve` has no limit on a connection's silence, and
// its WebSocket buffers a fragmented message of any size.
import { Buffer } from "node:buffer";
import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import { createServer as createSecureServer } from "node:https";
import type { AddressInfo, Socket } from "node:net";
import type { Duplex } from "node:stream";
import { refusal } from "../../protocol/join.ts";
import { isLoopback, type RequestHeaders } from "../../lobby/access.ts";
import { AddressCount } from "../../lobby/address_limit.ts";
import type { Config } from "./config.ts";
import { connectionsPerAddress } from "./numbers.ts";

/** A connection that sends and takes nothing for this long is closed, and so is a slow request. */
const IDLE_MS = 10_000;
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

/** A server's HTTP or HTTPS port. */
export class Listener {
  /** Until this is set, every request is told to come back. */
  handler: HttpHandler | undefined;
  readonly #server: Server;
  readonly #sockets = new Set<Socket>();
  readonly #byAddress = new AddressCount();

  constructor(config: Config) {
    const { tls, maxSessions } = config;
    const options = { headersTimeout: IDLE_MS, requestTimeout: IDLE_MS, noDelay: true };
    const timing = { ...options, connectionsCheckingInterval: 1000 };
    const server = this.#server = tls
      ? createSecureServer({ ...timing, ...tls, handshakeTimeout: IDLE_MS })
      : createServer(timing);
    server.maxConnections = 2 * maxSessions + SPARE_CONNECTIONS;
    server.timeout = IDLE_MS;
    server.on("connection", (socket) => this.#accept(socket, config));
    server.on("request", (request, response) => {
      this.#respond(request, response).catch(() => response.destroy());
    });
    server.on("upgrade", (request, socket, head) => {
      socket.on("error", () => socket.destroy());
      const { handler } = this;
      const status = handler ? handler.upgrade(incoming(request), [request, socket, head]) : 503;
      if (status === undefined) return;
      socket.end(`HTTP/1.1 ${status} Refused\r\nconnection: close\r\n\r\n`, () => socket.destroy());
    });
  }

  /** Gives the port that it got. */
  async listen(hostname: string, port: number): Promise<number> {
    await once(this.#server.listen(port, hostname), "listening");
    // Such as a failed accept, when the process is out of file descriptors.
    this.#server.on("error", () => {});
    return (this.#server.address() as AddressInfo).port;
  }

  /** Closes the port, and every connection. */
  async close(): Promise<void> {
    const closed = new Promise((resolve) => this.#server.close(resolve));
    for (const socket of this.#sockets) socket.destroy();
    await closed;
  }

  #accept(socket: Socket, config: Config): void {
    const address = socket.remoteAddress ?? "";
    const most = CONNECTIONS_PER_TUNNEL * connectionsPerAddress(config, isLoopback(address));
    // A proxy's one address stands for everyone behind it.
    if (!config.trustProxy && this.#byAddress.of(address) >= most) return void socket.destroy();
    this.#sockets.add(socket);
    this.#byAddress.add(address, 1);
    socket.on("close", () => {
      this.#sockets.delete(socket);
      this.#byAddress.add(address, -1);
    });
  }

  async #respond(request: IncomingMessage, response: ServerResponse): Promise<void> {
    // The first request for a page waits for its build, and that silence is not the client's.
    if (request.method === "GET") request.socket.setTimeout(0);
    const answer = await this.handler?.respond(incoming(request)) ??
      Response.json(STARTING, { status: 503 });
    const body = new Uint8Array(await answer.arrayBuffer());
    request.socket.setTimeout(IDLE_MS);
    response.statusCode = answer.status;
    for (const [name, value] of answer.headers) response.setHeader(name, value);
    // Otherwise the rest of an unwanted body would be read, however large or slow.
    const hasBody = "content-length" in request.headers || "transfer-encoding" in request.headers;
    if (hasBody && !request.complete) response.setHeader("connection", "close");
    response.end(body);
  }
}

function incoming(request: IncomingMessage): Incoming {
  return {
    method: request.method!,
    target: request.url!,
    headers: { get: (name) => request.headers[name]?.toString() ?? null },
    peerAddress: request.socket.remoteAddress ?? "",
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
