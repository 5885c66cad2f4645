import type { Addresses } from "../protocol/join.ts";

/** An open way to the server, which carries datagrams and may lose them. */
export interface Transport {
  /** What it is, for people: `WebSocket`, `UDP`. */
  readonly name: string;
  /** Sends a datagram, or drops it. It never throws. The datagram is its to keep. */
  send(datagram: Uint8Array): void;
  /** Sends at once what it is holding for the end of this turn, since long work comes first. */
  flush?(): void;
  /** Ends it, once what was sent has left. Its listener hears nothing more. */
  close(): void;
}

/** Hears from a transport. */
export interface TransportListener {
  /** Takes a datagram, which need not outlive the call. */
  receive(datagram: Uint8Array): void;
  /** The server or the network has ended the transport. */
  closed(): void;
}

/** Opens a transport to one of a grant's addresses. It rejects on failure, and on `signal`. */
export type OpenTransport = (
  addresses: Addresses,
  listener: TransportListener,
  signal: AbortSignal,
) => Promise<Transport>;
