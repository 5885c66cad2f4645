// What a server needs of the parts that serve browsers. Both run in the main thread.
import type { Game } from "../../engine/game/contract.ts";
import type { Log } from "./log.ts";

/** A connection that carries datagrams: a WebSocket, or a WebTransport session. */
export interface TunnelPeer {
  /** The client's IP address. */
  readonly address: string;
  /** Sends without waiting, and drops the datagram if too many are queued. It must not throw. */
  send(datagram: Uint8Array): void;
  /** Ends the connection. It must not throw. */
  close(): void;
}

/** The server's end of such a connection. */
export interface Tunnel {
  /** Takes a datagram, which need not outlive the call. */
  receive(datagram: Uint8Array): void;
  /** Says that the connection has ended. It may be called more than once. */
  closed(): void;
}

/** What `listenWebTransport` in `web/web_transport.ts` takes. It throws if it cannot listen. */
export interface WebTransportOptions {
  readonly hostname: string;
  /** A UDP port; 0 for any. */
  readonly port: number;
  /** The operator's certificate and key, in PEM. Without them it makes and renews its own. */
  readonly tls: { readonly cert: string; readonly key: string } | undefined;
  readonly log: Log;
  /** Takes a new session; `undefined` past a limit. The server closes one that stays idle. */
  connect(peer: TunnelPeer): Tunnel | undefined;
}

/** What `listenWebTransport` resolves to. */
export interface WebTransportListener {
  readonly port: number;
  /** The SHA-256 of the present self-signed certificate, in hex. It is read at each join. */
  readonly certificateHash: string | undefined;
  close(): Promise<void>;
}

/** What `createPage` in `web/page.ts` takes. */
export interface PageOptions {
  readonly game: Game;
  /** The URL of the module whose default export is the game. */
  readonly gameUrl: string;
  readonly log: Log;
}

/**
 * What `createPage` gives. It sees each GET and HEAD but those of `/join`, `/ws`, `/healthz`,
 * `/readyz`, `/fleet`, `/metrics` and `/rooms`, and gives `undefined` for what is not the page's.
 */
export type PageHandler = (request: Request) => Promise<Response | undefined>;
