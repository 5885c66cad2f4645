// WebTransport's datagrams, which both ends read and write as streams.
import { DatagramQueue } from "./datagram_queue.ts";

/** A client with this in its URL's query sends back, as it is, every datagram of `PING_BYTES`. */
export const PINGS = "pings";
/** Shorter than any datagram of a session. */
export const PING_BYTES = 8;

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

/**
 * Gives a stream one datagram at a time. The stream's own queue drops nothing, and a busy Firefox
 * empties it more slowly than a player fills it.
 */
export class DatagramWriter {
  readonly #queue: DatagramQueue;
  #writing: Promise<void> | undefined;

  constructor(stream: WritableStream<Uint8Array>) {
    const writer = stream.getWriter();
    const next = (): void => {
      this.#writing = undefined;
      this.#queue.flush(performance.now());
    };
    this.#queue = new DatagramQueue({
      isReady: () => !this.#writing,
      write: (datagram) => this.#writing = writer.write(datagram).then(next, next),
    });
  }

  /** The datagram need not outlive the call. */
  send(datagram: Uint8Array): void {
    this.#queue.send(new Uint8Array(datagram), performance.now());
  }

  /** Resolves once the stream has taken all that was waiting. */
  async drained(): Promise<void> {
    while (this.#writing) await this.#writing;
  }
}
