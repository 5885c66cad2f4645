// ChaCha20-Poly1305 by libsodium's WebAssembly. The bytes are those of the portable cipher, which
// pages keep for its size. This one takes a third of the time, and leaves no garbage.
import {
  type Cipher,
  type CipherFactory,
  KEY_BYTES,
  NONCE_BYTES,
  TAG_BYTES,
  writeNonce,
} from "../protocol/cipher.ts";
import { MAX_DATAGRAM_BYTES } from "../protocol/limits.ts";

/** What is used of the library. An argument is an address in its memory, or half of a 64-bit size. */
interface Sodium {
  readonly HEAPU8: Uint8Array;
  _sodium_init(): number;
  _malloc(bytes: number): number;
  _crypto_aead_chacha20poly1305_ietf_encrypt(...args: number[]): number;
  _crypto_aead_chacha20poly1305_ietf_decrypt(...args: number[]): number;
}

const NULL = 0;
let loading: Promise<CipherFactory> | undefined;

/** Loads the library, once in a thread. Its ciphers take no more than a datagram holds. */
export function loadSodiumCipher(): Promise<CipherFactory> {
  return loading ??= import("libsodium").then(async (library) => {
    const getRandomValue = (): number => crypto.getRandomValues(new Uint32Array(1))[0];
    const workspace = new Workspace(await library.default({ getRandomValue }));
    return (key) => new SodiumCipher(workspace, key);
  });
}

/** The places in the library's memory that every call uses. */
class Workspace {
  readonly sodium: Sodium;
  readonly memory: Uint8Array;
  readonly #keyWords: Int32Array;
  readonly key: number;
  readonly nonce: number;
  readonly header: number;
  /** What is encrypted or decrypted, in place. */
  readonly text: number;

  constructor(sodium: Sodium) {
    if (sodium._sodium_init() < 0) throw new Error("libsodium did not start.");
    this.sodium = sodium;
    this.key = sodium._malloc(KEY_BYTES);
    this.nonce = sodium._malloc(NONCE_BYTES);
    this.header = sodium._malloc(MAX_DATAGRAM_BYTES);
    this.text = sodium._malloc(MAX_DATAGRAM_BYTES + TAG_BYTES);
    // Nothing is allocated after this, so the memory never moves.
    this.memory = sodium.HEAPU8;
    this.#keyWords = new Int32Array(this.memory.buffer, this.key, KEY_BYTES / 4);
  }

  put(key: readonly number[], seq: number, header: Uint8Array, text: Uint8Array): void {
    if (header.length + text.length > MAX_DATAGRAM_BYTES) {
      throw new RangeError("That is no datagram.");
    }
    const { memory } = this;
    for (let i = 0; i < key.length; i++) this.#keyWords[i] = key[i];
    writeNonce(seq, memory, this.nonce);
    memory.set(header, this.header);
    memory.set(text, this.text);
  }

  take(result: Uint8Array): void {
    const { memory, text } = this;
    for (let i = 0; i < result.length; i++) result[i] = memory[text + i];
  }
}

class SodiumCipher implements Cipher {
  readonly #at: Workspace;
  /** Its words. A typed array would lie far from this object, and cost a miss of the cache. */
  readonly #key: readonly number[];

  constructor(workspace: Workspace, key: Uint8Array) {
    if (key.length !== KEY_BYTES) throw new RangeError(`A key has ${KEY_BYTES} bytes.`);
    this.#at = workspace;
    this.#key = [...new Int32Array(Uint8Array.from(key).buffer)];
  }

  encrypt(seq: number, header: Uint8Array, plain: Uint8Array, ciphertext: Uint8Array): void {
    const at = this.#at;
    at.put(this.#key, seq, header, plain);
    // deno-fmt-ignore
    at.sodium._crypto_aead_chacha20poly1305_ietf_encrypt(
      at.text, NULL, at.text, plain.length, 0, at.header, header.length, 0, NULL, at.nonce, at.key,
    );
    at.take(ciphertext);
  }

  decrypt(seq: number, header: Uint8Array, ciphertext: Uint8Array, plain: Uint8Array): boolean {
    const at = this.#at, { length } = ciphertext;
    at.put(this.#key, seq, header, ciphertext);
    // deno-fmt-ignore
    const status = at.sodium._crypto_aead_chacha20poly1305_ietf_decrypt(
      at.text, NULL, NULL, at.text, length, 0, at.header, header.length, 0, at.nonce, at.key,
    );
    if (status === 0) at.take(plain);
    return status === 0;
  }
}
