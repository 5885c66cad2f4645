// A tunnel carries a session's datagrams over a connection that a browser can open.
import type { Log } from "../../lobby/log.ts";

/** A connection that carries datagrams: a WebSocket, or a WebTransport session. */
export interface TunnelPeer {
  /** The client's IP address. */
  readonly address: string;
  /** Sends without waiting, and drops what grows stale. It may keep the datagram, and never throws. */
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

/** What `listenWebTransport` takes. It throws if it cannot listen. */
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
  /** Shows a certificate to new connections. Open sessions go on. It throws if it is unusable. */
  present(tls: { readonly cert: string; readonly key: string }): void;
  close(): Promise<void>;
}
