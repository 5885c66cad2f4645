import { invariant, invariants } from "../../engine/state/invariant.ts";
import { MalformedError, Reader, Writer } from "./bits.ts";
import type { CipherFactory } from "./cipher.ts";
import { DelayEstimate, wrapMs } from "./delay_estimate.ts";
import { LossEstimate } from "./loss_estimate.ts";
import {
  type DecryptFailure,
  Encryption,
  MAX_PLAIN_BYTES,
  type SessionKeys,
} from "./encryption.ts";

/**
 * Every datagram starts with its time of sending and what its sender has measured: two times of
 * 16 bits, and a byte for each of the other five figures of a {@linkcode LinkQuality}.
 */
const FEEDBACK_BYTES = 9;
/** What is left for messages. */
export const MAX_MESSAGE_BYTES = MAX_PLAIN_BYTES - FEEDBACK_BYTES;
/** A datagram counts as lost once this many later ones have overtaken it. */
const REORDER_DEPTH = 12;
/** After a long gap only this many are judged: an outage is an outage at any length. */
const MAX_JUDGED_GAP = 128;
/** A share from 0 to 1 travels as a byte from 0 to this. */
const SHARE_SCALE = 255;
/** In place of the jitter, from an end that has received nothing yet. */
const NOTHING_HEARD = 255;

/** One direction of a link, as its receiver measured it. */
export interface LinkQuality {
  /** The receiver's clock on arrival less the sender's on sending, modulo 65,536. */
  transitMs: number;
  /** How much later than usual a late datagram is. */
  jitterMs: number;
  /** The quickest of the last few datagrams, less `transitMs`: above zero, a queue is building. */
  riseMs: number;
  /** The share of datagrams lost. */
  loss: number;
  /** The same, over the last few dozen. */
  recentLoss: number;
  /** The chance that a loss is followed by another. */
  burstiness: number;
}

/** Why a datagram was dropped: it did not decrypt, or what it held made no sense. */
export type DropReason = DecryptFailure | "malformed";

/** A datagram that is written, and waits on its sender's own thread. */
export interface HeldDatagram {
  /** Its size on the wire. */
  readonly length: number;
  /** Gives its bytes, stamped as sent `lateMs` later, so that the peer does not blame the link. */
  release(lateMs: number): Uint8Array;
}

/** All links write here, one datagram at a time. */
const writer = new Writer();
/** The link that began the datagram in it. Kept only while invariants are checked. */
const draft: { link?: Link } = {};

/** One end of a session: it encrypts datagrams, and measures both directions by them. */
export class Link {
  /** What this end measured. */
  readonly inbound: LinkQuality = unmeasured();
  /** What the peer reported. */
  readonly outbound: LinkQuality = unmeasured();
  /** Whether the peer has reported yet. */
  hasFeedback = false;
  /** Whether the datagram decrypted last was sent after every other that has arrived. */
  decryptedNewest = false;
  /** Datagrams that arrived after a later one. */
  reordered = 0;
  /** How far behind its caller's clock this end tells the time: a delayed spectator's room does. */
  behindMs = 0;
  readonly #encryption: Encryption;
  readonly #delay = new DelayEstimate();
  readonly #loss = new LossEstimate();
  #judgedSeq = -1;

  constructor(keys: SessionKeys, cipher?: CipherFactory) {
    this.#encryption = new Encryption(keys, cipher);
  }

  /** Both transits, in whose sum the clocks' offset cancels; zero until the peer has reported. */
  get roundTripMs(): number {
    const sum = wrapMs(this.inbound.transitMs + this.outbound.transitMs);
    return this.hasFeedback ? Math.max(sum, 0) : 0;
  }

  /**
   * Starts a datagram, to be filled with messages and encrypted before any other is begun.
   * The peer measures the link from `sentMs`. A room gives the time at which the datagram was due,
   * so that its clients' slack covers its lateness too.
   */
  begin(sentMs: number): Writer {
    const { transitMs, jitterMs, riseMs, loss, recentLoss, burstiness } = this.inbound;
    const heard = this.#encryption.window.newest >= 0;
    if (invariants.enabled) draft.link = this;
    writer.truncate();
    writer.bits(Math.round(sentMs - this.behindMs), 16);
    writer.bits(Math.round(transitMs), 16);
    writer.bits(heard ? Math.min(Math.round(jitterMs), NOTHING_HEARD - 1) : NOTHING_HEARD, 8);
    writer.bits(Math.min(Math.max(Math.round(riseMs), -128), 127), 8);
    // The root spends the byte where it matters: on small shares.
    writer.bits(Math.round(Math.sqrt(loss) * SHARE_SCALE), 8);
    writer.bits(Math.round(recentLoss * SHARE_SCALE), 8);
    writer.bits(Math.round(burstiness * SHARE_SCALE), 8);
    return writer;
  }

  /** Finishes the datagram that {@linkcode begin} started. */
  encrypt(written: Writer): Uint8Array {
    if (invariants.enabled && written === writer) {
      invariant(draft.link === this, "a datagram is encrypted by the link that began it");
    }
    return this.#encryption.encrypt(written.view());
  }

  /** Finishes it too, but leaves its time of sending open until it is first released. */
  hold(written: Writer): HeldDatagram["release"] {
    const plain = written.copy(), encrypt = this.#encryption.reserve();
    const stamp = new DataView(plain.buffer), sentMs = stamp.getUint16(0, true);
    return (lateMs) => {
      stamp.setUint16(0, sentMs + Math.round(lateMs), true);
      return encrypt(plain);
    };
  }

  /**
   * What `read` makes of a datagram's messages, or why it was dropped. It may have lain for up to
   * `unreadMs` while this end was busy, and then spent `simulatedMs` on a simulated link.
   */
  decrypt<T>(
    datagram: Uint8Array,
    nowMs: number,
    read: (reader: Reader) => T[],
    unreadMs = 0,
    simulatedMs = 0,
  ): T[] | DropReason {
    const plain = this.#encryption.decrypt(datagram);
    if (typeof plain === "string") return plain;
    try {
      const reader = new Reader(plain);
      const sentMs = reader.bits(16) + this.behindMs;
      this.#delay.add(wrapMs(nowMs - sentMs), nowMs, unreadMs, simulatedMs);
      this.#measure();
      this.#readFeedback(reader);
      return read(reader);
    } catch (error) {
      if (error instanceof MalformedError) return "malformed";
      throw error;
    }
  }

  /** Keeps the estimates true when this end's clock is set back by `ms`. */
  shiftClock(ms: number): void {
    this.#delay.transitMs -= ms;
    this.inbound.transitMs = this.#delay.transitMs;
  }

  #measure(): void {
    const { window, decryptedSeq } = this.#encryption, { inbound } = this;
    this.decryptedNewest = decryptedSeq === window.newest;
    if (!this.decryptedNewest) this.reordered++;
    this.#judgedSeq = Math.max(this.#judgedSeq, window.newest - MAX_JUDGED_GAP);
    while (this.#judgedSeq < window.newest - REORDER_DEPTH) {
      this.#loss.add(window.has(++this.#judgedSeq));
    }
    inbound.transitMs = this.#delay.transitMs;
    inbound.jitterMs = this.#delay.jitterMs;
    inbound.riseMs = this.#delay.riseMs;
    inbound.loss = this.#loss.loss;
    inbound.recentLoss = this.#loss.recentLoss;
    inbound.burstiness = this.#loss.burstiness;
  }

  #readFeedback(reader: Reader): void {
    const transitMs = reader.bits(16), jitterMs = reader.bits(8), riseMs = reader.bits(8);
    const lossRoot = reader.bits(8), recentLoss = reader.bits(8), burstiness = reader.bits(8);
    if (!this.decryptedNewest || jitterMs === NOTHING_HEARD) return;
    const { outbound } = this;
    this.hasFeedback = true;
    outbound.transitMs = transitMs;
    outbound.jitterMs = jitterMs;
    outbound.riseMs = (riseMs << 24) >> 24; // The byte is signed.
    outbound.loss = (lossRoot / SHARE_SCALE) ** 2;
    outbound.recentLoss = recentLoss / SHARE_SCALE;
    outbound.burstiness = burstiness / SHARE_SCALE;
  }
}

function unmeasured(): LinkQuality {
  return { transitMs: 0, jitterMs: 0, riseMs: 0, loss: 0, recentLoss: 0, burstiness: 0 };
}
