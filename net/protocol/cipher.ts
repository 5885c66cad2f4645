import { chacha20poly1305 } from "../../deps.ts";

/** Bytes in a key. */
export const KEY_BYTES = 32;
/** Bytes that sealing adds. */
export const TAG_BYTES = 16;

/** Authenticated encryption under one key. `seq` is the nonce, so it must never repeat. */
export interface Cipher {
  /** Fills `sealed`, which is {@linkcode TAG_BYTES} longer than `plain`. */
  seal(seq: number, header: Uint8Array, plain: Uint8Array, sealed: Uint8Array): void;
  /** Fills `plain`; false if anything was altered. */
  open(seq: number, header: Uint8Array, sealed: Uint8Array, plain: Uint8Array): boolean;
}

/** Makes the cipher for a key. */
export type CipherFactory = (key: Uint8Array) => Cipher;

const nonceView = new DataView(new ArrayBuffer(12));
const nonceBytes = new Uint8Array(nonceView.buffer);

function nonce(seq: number): Uint8Array {
  nonceView.setUint32(4, seq, true);
  nonceView.setUint32(8, seq / 2 ** 32, true);
  return nonceBytes;
}

/** ChaCha20-Poly1305, with the header as associated data. */
export function chaCha(key: Uint8Array): Cipher {
  return {
    seal(seq, header, plain, sealed) {
      chacha20poly1305(key, nonce(seq), header).encrypt(plain, sealed);
    },
    open(seq, header, sealed, plain) {
      try {
        chacha20poly1305(key, nonce(seq), header).decrypt(sealed, plain);
        return true;
      } catch {
        return false;
      }
    },
  };
}
