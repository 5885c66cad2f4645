// What a shard asks of a UDP port, whichever way its datagrams are moved.
import type { Path } from "../../../room/address_check.ts";

/** Where a datagram came from, and which of this machine's addresses it was sent to. */
export interface Origin {
  /** The way back, from the address that was asked. It is `known` itself, if that is the way. */
  pathBack(known: Path | undefined): Path;
}

/** Takes a datagram. It and its origin are valid only during the call. */
export type DatagramHandler = (datagram: Uint8Array, origin: Origin, arrivedMs: number) => void;

/** One UDP port. It goes on through every error until it is closed. */
export interface Endpoint {
  readonly port: number;
  /** Sends and receives that failed. */
  readonly errors: number;
  /** Hands over now what has arrived, if it does not do so as each datagram comes. */
  poll?(): void;
  /** Names this machine's addresses, if it cannot tell by itself which one a datagram was sent to. */
  setLocalAddresses?(addresses: ReadonlySet<string>): void;
  /** Sends now what its paths were given. Otherwise that waits for the running task to end. */
  flush(): void;
  close(): void;
}
