/** Far more than one turn of a full shard sends. */
const MAX_DATAGRAMS = 16_384;

/**
 * Holds datagrams until the running task ends, and then sends them together. So the kernel's code
 * and the game's do not keep pushing each other out of the caches.
 */
export class Outbox<To> {
  /** Datagrams that found it full. */
  dropped = 0;
  readonly #send: (waiting: readonly Outgoing<To>[]) => void;
  #waiting: Outgoing<To>[] = [];

  constructor(send: (waiting: readonly Outgoing<To>[]) => void) {
    this.#send = send;
  }

  add(datagram: Uint8Array, to: To): void {
    if (this.#waiting.length === 0) Promise.resolve().then(this.flush);
    if (this.#waiting.length < MAX_DATAGRAMS) this.#waiting.push({ datagram, to });
    else this.dropped++;
  }

  readonly flush = (): void => {
    const waiting = this.#waiting;
    if (waiting.length === 0) return;
    this.#waiting = [];
    this.#send(waiting);
  };
}

/** A datagram that waits to be sent. */
export interface Outgoing<To> {
  readonly datagram: Uint8Array;
  readonly to: To;
}
