import { chaCha, type Cipher, type CipherFactory, TAG_BYTES } from "./cipher.ts";
import { MAX_DATAGRAM_BYTES } from "./limits.ts";
import { ReplayWindow } from "./replay_window.ts";
import { slabBytes } from "./slab.ts";

/** The clear header: the session's id (4 bytes), the epoch's low byte, and 16 bits of `seq`. */
const HEADER_BYTES = 7;
const SESSION_BYTES = 4, EPOCH_AT = 4, SEQ_AT = 5;
/** What a datagram can carry encrypted. */
export const MAX_PLAIN_BYTES = MAX_DATAGRAM_BYTES - HEADER_BYTES - TAG_BYTES;

/** What one end of a session encrypts and decrypts with. */
export interface SessionKeys {
  /** An unsigned 32-bit id, by which a server finds the keys. */
  readonly session: number;
  readonly epoch: number;
  readonly sendKey: Uint8Array;
  readonly receiveKey: Uint8Array;
}

/** Why a datagram was dropped unread. */
export type DecryptFailure = "size" | "session" | "repeat" | "forged";

/** The session that a datagram claims to be of; `undefined` if it has an impossible size. */
export function sessionOf(datagram: Uint8Array): number | undefined {
  const { length } = datagram;
  if (length <= HEADER_BYTES + TAG_BYTES || length > MAX_DATAGRAM_BYTES) return undefined;
  return (datagram[0] | datagram[1] << 8 | datagram[2] << 16 | datagram[3] << 24) >>> 0;
}

const header = new Uint8Array(new ArrayBuffer(HEADER_BYTES));
const plainBuffer = new Uint8Array(MAX_PLAIN_BYTES);
/** Views of that by length, since making one costs as much as a block of the cipher. */
const plainViews = new Array<Uint8Array | undefined>(MAX_PLAIN_BYTES + 1).fill(undefined);

/** Encrypts a session's datagrams, and lets each of the peer's through at most once. */
export class Encryption {
  /** The peer's datagrams that have been decrypted. */
  readonly window = new ReplayWindow();
  /** The sequence number of the datagram that was decrypted last. */
  decryptedSeq = -1;
  #nextSeq = 0;
  readonly #keys: SessionKeys;
  readonly #sender: Cipher;
  readonly #receiver: Cipher;

  constructor(keys: SessionKeys, cipher: CipherFactory = chaCha) {
    this.#keys = keys;
    this.#sender = cipher(keys.sendKey);
    this.#receiver = cipher(keys.receiveKey);
  }

  /** The size of the datagram that carries `plainBytes`. */
  static datagramBytes(plainBytes: number): number {
    return HEADER_BYTES + plainBytes + TAG_BYTES;
  }

  /** The next datagram, which is the caller's to keep. Throws if `plain` does not fit one. */
  encrypt(plain: Uint8Array): Uint8Array {
    return this.#encrypt(plain, this.#nextSeq++);
  }

  /**
   * Keeps the next datagram's place in the sequence, and gives the function that encrypts it. Later
   * calls of that repeat the first one's datagram, since a nonce must never serve two.
   */
  reserve(): (plain: Uint8Array) => Uint8Array {
    const seq = this.#nextSeq++;
    let datagram: Uint8Array | undefined;
    return (plain) => datagram ??= this.#encrypt(plain, seq);
  }

  #encrypt(plain: Uint8Array, seq: number): Uint8Array {
    if (plain.length > MAX_PLAIN_BYTES) {
      throw new RangeError(`${plain.length} bytes fit no datagram.`);
    }
    const datagram = slabBytes(Encryption.datagramBytes(plain.length));
    for (let i = 0; i < SESSION_BYTES; i++) header[i] = this.#keys.session >>> (8 * i);
    header[EPOCH_AT] = this.#keys.epoch;
    header[SEQ_AT] = seq;
    header[SEQ_AT + 1] = seq >> 8;
    for (let i = 0; i < HEADER_BYTES; i++) datagram[i] = header[i];
    this.#sender.encrypt(seq, header, plain, datagram.subarray(HEADER_BYTES));
    return datagram;
  }

  /** What the datagram carries, valid until any session decrypts another. */
  decrypt(datagram: Uint8Array): Uint8Array | DecryptFailure {
    const session = sessionOf(datagram);
    if (session === undefined) return "size";
    if (session !== this.#keys.session || datagram[EPOCH_AT] !== (this.#keys.epoch & 255)) {
      return "session";
    }
    const seq = this.window.expand(datagram[SEQ_AT] | datagram[SEQ_AT + 1] << 8);
    if (this.window.has(seq)) return "repeat";
    for (let i = 0; i < HEADER_BYTES; i++) header[i] = datagram[i];
    const ciphertext = datagram.subarray(HEADER_BYTES), length = ciphertext.length - TAG_BYTES;
    const plain = plainViews[length] ??= plainBuffer.subarray(0, length);
    if (!this.#receiver.decrypt(seq, header, ciphertext, plain)) return "forged";
    // Not before: a forged number far ahead would push every real one out of the window.
    this.window.add(seq);
    this.decryptedSeq = seq;
    return plain;
  }
}
