import type { Cipher } from "../protocol/cipher.ts";

/** No encryption, at the same size. Long simulations use it, since the cipher is half their cost. */
export function plainCipher(): Cipher {
  return {
    seal: (_seq, _header, plain, sealed) => sealed.set(plain),
    open(_seq, _header, sealed, plain) {
      plain.set(sealed.subarray(0, plain.length));
      return true;
    },
  };
}
