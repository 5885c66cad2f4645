import { chacha20poly1305 } from "../../deps.ts";

/** ChaCha20's key has 256 bits. */
export const KEY_BYTES = 32;
/** Poly1305's tag, which is all that encryption adds. */
export const TAG_BYTES = 16;

/** Authenticated encryption under one key. `seq` is the nonce, so it must never repeat. */
export interface Cipher {
  /** Fills `ciphertext`, which is {@linkcode TAG_BYTES} longer than `plain`. */
  encrypt(seq: number, header: Uint8Array, plain: Uint8Array, ciphertext: Uint8Array): void;
  /** Fills `plain`; false if anything was altered. */
  decrypt(seq: number, header: Uint8Array, ciphertext: Uint8Array, plain: Uint8Array): boolean;
}

/** The seam at which the simulator leaves encryption out. */
export type CipherFactory = (key: Uint8Array) => Cipher;

/** Four bytes of zeros, then the sequence number in eight, little-endian. */
const NONCE_BYTES = 12;
const nonceView = new DataView(new ArrayBuffer(NONCE_BYTES));
const nonceBytes = new Uint8Array(nonceView.buffer);

function nonce(seq: number): Uint8Array {
  nonceView.setUint32(4, seq, true);
  nonceView.setUint32(8, seq / 2 ** 32, true);
  return nonceBytes;
}

/** ChaCha20-Poly1305, with the header as associated data. */
export function chaCha(key: Uint8Array): Cipher {
  return {
    encrypt(seq, header, plain, ciphertext) {
      chacha20poly1305(key, nonce(seq), header).encrypt(plain, ciphertext);
    },
    decrypt(seq, header, ciphertext, plain) {
      try {
        chacha20poly1305(key, nonce(seq), header).decrypt(ciphertext, plain);
        return true;
      } catch {
        return false;
      }
    },
  };
}
