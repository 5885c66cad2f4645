import { MAX_DATAGRAM_BYTES } from "../../protocol/limits.ts";

/** After this many failures in a row, a loop pauses between tries, so that it cannot starve the ticks. */
const FAILURES_BEFORE_PAUSE = 100;
/** Sends that may wait for room in the system's buffer. One turn's burst is well under this. */
const MAX_UNFINISHED_SENDS = 4096;

/** What is used of a `Deno.DatagramConn`. */
export type DatagramConn = Pick<Deno.DatagramConn, "addr" | "receive" | "send" | "close">;

/** Takes a datagram, which is valid only during the call. */
type Receiver = (datagram: Uint8Array, from: Deno.NetAddr) => void;

/** A UDP socket that goes on through every error until it is closed. */
export class UdpSocket {
  readonly port: number;
  /** Sends and receives that failed. */
  errors = 0;
  readonly #connection: DatagramConn;
  readonly #sent = (): void => void this.#unfinished--;
  readonly #failed = (): void => {
    this.#unfinished--;
    this.errors++;
  };
  #unfinished = 0;
  #isClosed = false;

  constructor(connection: DatagramConn, handle: Receiver) {
    this.port = (connection.addr as Deno.NetAddr).port;
    this.#connection = connection;
    this.#receiveAll(handle);
  }

  send(datagram: Uint8Array, to: Deno.NetAddr): void {
    if (this.#unfinished === MAX_UNFINISHED_SENDS) return void this.errors++;
    this.#unfinished++;
    this.#connection.send(datagram, to).then(this.#sent, this.#failed);
  }

  close(): void {
    this.#isClosed = true;
    this.#connection.close();
  }

  async #receiveAll(handle: Receiver): Promise<void> {
    // One byte more than is legal, so that an oversized datagram is seen to be so.
    const buffer = new Uint8Array(MAX_DATAGRAM_BYTES + 1);
    for (let failures = 0; !this.#isClosed;) {
      try {
        const received = await this.#connection.receive(buffer);
        handle(received[0], received[1] as Deno.NetAddr);
        failures = 0;
      } catch {
        // Windows reports here an oversized datagram, and an earlier send to a closed port.
        if (this.#isClosed) return;
        this.errors++;
        if (++failures > FAILURES_BEFORE_PAUSE) await new Promise((go) => setTimeout(go, 1));
      }
    }
  }
}
