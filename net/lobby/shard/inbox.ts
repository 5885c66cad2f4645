import { MAX_DATAGRAM_BYTES } from "../../protocol/limits.ts";
import type { Path } from "../../room/address_check.ts";

/** Two ticks' worth, for a full room of the largest kind. One that fills is emptied early. */
const MAX_DATAGRAMS = 64;
const CAPACITY_BYTES = 4096;

/** What an inbox is emptied into. */
export interface Receiver {
  receive(datagram: Uint8Array, path: Path, arrivedMs: number): void;
}

/**
 * Keeps a room's datagrams, each with its time of arrival, until the room next wakes. Nothing in
 * them is needed sooner, and opening them together, just before their sessions are sent to, spares
 * a round of cache misses for each.
 */
export class Inbox {
  readonly #bytes = new Uint8Array(CAPACITY_BYTES);
  readonly #ends = new Uint16Array(MAX_DATAGRAMS);
  readonly #arrivedMs = new Float64Array(MAX_DATAGRAMS);
  readonly #paths: Path[] = [];
  #count = 0;
  #usedBytes = 0;

  /** Whether it must be emptied before it takes another. */
  get isFull(): boolean {
    return this.#count === MAX_DATAGRAMS || this.#usedBytes + MAX_DATAGRAM_BYTES > CAPACITY_BYTES;
  }

  add(datagram: Uint8Array, path: Path, nowMs: number): void {
    const i = this.#count++;
    this.#bytes.set(datagram, this.#usedBytes);
    this.#ends[i] = this.#usedBytes += datagram.length;
    this.#arrivedMs[i] = nowMs;
    this.#paths[i] = path;
  }

  emptyInto(receiver: Receiver): void {
    const count = this.#count;
    this.#count = this.#usedBytes = 0;
    for (let i = 0, start = 0; i < count; start = this.#ends[i++]) {
      const datagram = this.#bytes.subarray(start, this.#ends[i]);
      receiver.receive(datagram, this.#paths[i], this.#arrivedMs[i]);
    }
  }
}
