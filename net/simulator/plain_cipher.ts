import type { Cipher } from "../protocol/cipher.ts";

/** No encryption, at the same size. Long simulations use it, since the cipher is half their cost. */
export function plainCipher(): Cipher {
  return {
    encrypt: (_seq, _header, plain, ciphertext) => ciphertext.set(plain),
    decrypt(_seq, _header, ciphertext, plain) {
      plain.set(ciphertext.subarray(0, plain.length));
      return true;
    },
  };
}
