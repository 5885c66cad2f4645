import { MAX_STATE_ACK_BYTES, type StateAck } from "../protocol/client_messages.ts";
import { STATE_PART_BYTES } from "../protocol/limits.ts";
import type { StatePart } from "../protocol/server_messages.ts";
import type { Download } from "./stats.ts";

/** Puts the parts of one State together. A newer State takes the place of an unfinished one. */
export class StateAssembler {
  #tick = -1;
  /** Sparse, so that memory follows what has arrived, and not what a part claims. */
  readonly #parts = new Map<number, Uint8Array>();
  #partCount = 0;
  /** No part before this one is missing. */
  #firstMissing = 0;
  /** None after this one has arrived. */
  #lastPart = 0;
  /** A State that needs no more parts, of which the server may not know that yet. */
  #settled: StateAck | undefined;

  /** How much of the State has arrived, from 0 to 1. */
  get progress(): number {
    return this.#parts.size / Math.max(this.#partCount, 1);
  }

  /** The same in bytes, to within a part, while a State is arriving. */
  get download(): Download | undefined {
    if (this.#parts.size === 0) return undefined;
    const receivedBytes = this.#parts.size * STATE_PART_BYTES;
    return { receivedBytes, totalBytes: this.#partCount * STATE_PART_BYTES };
  }

  /** The tick of the State that is arriving, if one is. */
  get tick(): number | undefined {
    return this.#parts.size > 0 ? this.#tick : undefined;
  }

  /** Takes a part, and gives the whole State if that completes it. */
  add(part: StatePart): Uint8Array | undefined {
    if (part.tick < this.#tick && this.#parts.size > 0) return undefined;
    if (part.tick !== this.#tick || part.parts !== this.#partCount) this.#clear();
    this.#tick = part.tick;
    this.#partCount = part.parts;
    this.#parts.set(part.part, part.bytes.slice());
    this.#lastPart = Math.max(this.#lastPart, part.part);
    if (this.#parts.size < part.parts) return undefined;
    const bytes = new Uint8Array(part.parts * STATE_PART_BYTES);
    for (const [index, piece] of this.#parts) bytes.set(piece, index * STATE_PART_BYTES);
    this.settle(part);
    return bytes;
  }

  /** Has the server told that no more of this part's State is wanted. */
  settle({ tick, parts }: StatePart): void {
    if (tick >= this.#tick) this.#clear();
    this.#settled = { type: "stateAck", tick, firstMissing: parts, received: new Uint8Array(0) };
  }

  /** What the next datagram should say, if anything. */
  takeAck(): StateAck | undefined {
    const settled = this.#settled;
    this.#settled = undefined;
    if (settled || this.#parts.size === 0) return settled;
    while (this.#parts.has(this.#firstMissing)) this.#firstMissing++;
    const firstMissing = this.#firstMissing;
    const bitmapBytes = Math.max(Math.ceil((this.#lastPart + 1 - firstMissing) / 8), 1);
    const received = new Uint8Array(Math.min(bitmapBytes, MAX_STATE_ACK_BYTES));
    for (let i = 0; i < received.length * 8; i++) {
      if (this.#parts.has(firstMissing + i)) received[i >> 3] |= 1 << (i & 7);
    }
    return { type: "stateAck", tick: this.#tick, firstMissing, received };
  }

  #clear(): void {
    this.#parts.clear();
    this.#firstMissing = this.#lastPart = 0;
  }
}
