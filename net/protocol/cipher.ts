import { chacha20poly1305 } from "../../deps.ts";

/** ChaCha20's key has 256 bits. */
export const KEY_BYTES = 32;
/** Poly1305's tag, which is all that encryption adds. */
export const TAG_BYTES = 16;
/** RFC 8439's nonce has 96 bits. */
export const NONCE_BYTES = 12;

/** Authenticated encryption under one key. `seq` is the nonce, so it must never repeat. */
export interface Cipher {
  /** Fills `ciphertext`, which is {@linkcode TAG_BYTES} longer than `plain`. */
  encrypt(seq: number, header: Uint8Array, plain: Uint8Array, ciphertext: Uint8Array): void;
  /** Fills `plain`; false if anything was altered. */
  decrypt(seq: number, header: Uint8Array, ciphertext: Uint8Array, plain: Uint8Array): boolean;
}

/** The seam at which the simulator leaves encryption out, and a server takes a faster library. */
export type CipherFactory = (key: Uint8Array) => Cipher;

/** Writes a nonce: four bytes of zeros, then the sequence number in eight, little-endian. */
export function writeNonce(seq: number, bytes: Uint8Array, at: number): void {
  const high = seq / 2 ** 32;
  for (let i = 0; i < 4; i++) {
    bytes[at + i] = 0;
    bytes[at + 4 + i] = seq >>> 8 * i;
    bytes[at + 8 + i] = high >>> 8 * i;
  }
}

const nonceBytes = new Uint8Array(NONCE_BYTES);

function nonce(seq: number): Uint8Array {
  writeNonce(seq, nonceBytes, 0);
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
