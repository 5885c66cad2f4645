import { HINT_LEASE_MS } from "../protocol/hint_codec.ts";
import { MAX_DATAGRAM_BYTES } from "../protocol/limits.ts";
import type { LinkQuality } from "../protocol/link.ts";
import { copiesToReach } from "../protocol/policy.ts";
import type { Hints } from "../protocol/server_messages.ts";
import type { HintBoard } from "./hint_board.ts";

/** Hints add at most this share to the bytes of the ticks, however busy the players' hands are. */
const BYTE_SHARE = 0.28;
/** What a quiet spell saves up for a busy one. Only its upper half is spent on repeats. */
const MAX_CREDIT_BYTES = 256;
/** The share of hints that may be lost. Each then costs only the guess that it would have saved. */
const RESIDUAL_LOSS = 0.015;
/** The most datagrams that one hint goes in. */
const MAX_COPIES = 8;
/** A Hints message's type and length, at most. */
const HEADER_BYTES = 3;

const scratch = new Uint8Array(MAX_DATAGRAM_BYTES);
/** By length, the message that is the end of `scratch`. Making a view costs more than filling it. */
const messages = new Array<Hints | undefined>(MAX_DATAGRAM_BYTES);

/** Chooses the hints for one client. They only ride along with the ticks, and take no datagram. */
export class HintFeed {
  readonly #board: HintBoard;
  readonly #mayKnow: (seat: number) => boolean;
  /** The board's serial at each of the last few sends, as a ring. */
  readonly #serials = new Array<number>(MAX_COPIES).fill(0);
  #sends = 0;
  #askedMs = -Infinity;
  #creditBytes = 0;

  /** A seat that `mayKnow` refuses has no effect on what is sent, nor on when. */
  constructor(board: HintBoard, mayKnow: (seat: number) => boolean) {
    this.#board = board;
    this.#mayKnow = mayKnow;
  }

  /** The client has asked for hints. */
  renew(nowMs: number): void {
    this.#askedMs = nowMs;
  }

  /**
   * What to add to a datagram that has `usedBytes` and is about to leave by a link of this
   * `quality`. It is valid until any feed's next call.
   */
  next(usedBytes: number, quality: LinkQuality, nowMs: number): Hints | undefined {
    if (nowMs - this.#askedMs > HINT_LEASE_MS) return undefined;
    this.#creditBytes = Math.min(this.#creditBytes + BYTE_SHARE * usedBytes, MAX_CREDIT_BYTES);
    const length = this.#gather(this.#copies(quality), MAX_DATAGRAM_BYTES - usedBytes);
    this.#serials[this.#sends++ % MAX_COPIES] = this.#board.serial;
    if (length === 0) return undefined;
    this.#creditBytes -= HEADER_BYTES + length;
    return messages[length] ??= { type: "hints", bytes: scratch.subarray(-length) };
  }

  /** Short of bytes it skips a whole send, and not the end of each, which is always the same seats. */
  #copies(quality: LinkQuality): number {
    if (this.#creditBytes < 0 || this.#board.hints.length === 0) return 0;
    if (this.#creditBytes < MAX_CREDIT_BYTES / 2) return 1;
    return Math.min(copiesToReach(quality, RESIDUAL_LOSS), MAX_COPIES);
  }

  /** Ends `scratch` with the hints that have come in the last `sends` sends, and gives their length. */
  #gather(sends: number, roomBytes: number): number {
    if (sends === 0) return 0;
    const { hints } = this.#board;
    const afterSerial = this.#serials[(this.#sends + MAX_COPIES - sends) % MAX_COPIES];
    // From the newest back, so that what does not fit has had its turn, or is soon to be a frame.
    let start = scratch.length;
    for (let i = hints.length - 1; i >= 0 && hints[i].serial > afterSerial; i--) {
      const { seat, bytes } = hints[i];
      if (!this.#mayKnow(seat)) continue;
      if (HEADER_BYTES + scratch.length - start + bytes.length > roomBytes) break;
      for (let at = bytes.length - 1; at >= 0; at--) scratch[--start] = bytes[at];
    }
    return scratch.length - start;
  }
}
