/**
 * Chance that no client can work out: the key stream of ChaCha20, under a key that the host gives
 * each match. The key and the count of draws lie in the true world's block, and are zero in a view.
 *
 * @module
 */
import { chacha20 } from "../../deps.ts";
import type { Numbers } from "../math/numbers.ts";
import { Random, randomFor } from "../math/random.ts";
import type { Layout, Region } from "../state/layout.ts";

const KEY_WORDS = 8, DRAWS = KEY_WORDS, LAPS = KEY_WORDS + 1;
/** The cipher gives 2^4 words at a time. */
const BLOCK_SHIFT = 4, BLOCK_BYTES = 4 << BLOCK_SHIFT;

/** Adds the key, and a count of draws in two words. */
export function layOutSecret(layout: Layout): Region {
  return layout.record("secret", [...Array(KEY_WORDS).fill("key"), "draws", "laps"]);
}

/** A secret's words. Throws unless it is 64 hexadecimal digits. */
export function keyOf(secret: string): number[] {
  if (!/^[\da-f]{64}$/i.test(secret)) {
    throw new RangeError("A match's secret is 64 hexadecimal digits.");
  }
  return secret.match(/.{8}/g)!.map((digits) => parseInt(digits, 16) | 0);
}

/** A secret that anyone who has `seed` can work out: for a match that has no one to keep it from. */
export function secretFrom(seed: number): string {
  const random = new Random(~seed);
  const digits = (): string => (random.bits() >>> 0).toString(16).padStart(8, "0");
  return Array.from({ length: KEY_WORDS }, digits).join("");
}

/** `world.secret`, over the region that starts at `words[at]`. */
export function secretChance(numbers: Numbers, words: Int32Array, at: number): Random {
  const stream = new KeyStream(words, at);
  return Object.assign(new (randomFor(numbers))(0), { bits: () => stream.next() });
}

class KeyStream {
  readonly #words: Int32Array;
  readonly #at: number;
  /** The key, the block's number and the nonce, from which `#block` was made. */
  readonly #input = new DataView(new ArrayBuffer(4 * KEY_WORDS + 4 + 12));
  readonly #block = new DataView(new ArrayBuffer(BLOCK_BYTES));
  #hasBlock = false;

  constructor(words: Int32Array, at: number) {
    this.#words = words;
    this.#at = at;
  }

  next(): number {
    const words = this.#words, at = this.#at, draws = words[at + DRAWS];
    for (let i = 0; i <= LAPS; i++) {
      const word = i === DRAWS ? draws >>> BLOCK_SHIFT : words[at + i];
      if (word === this.#input.getInt32(4 * i)) continue;
      this.#hasBlock = false;
      this.#input.setInt32(4 * i, word);
    }
    if (!this.#hasBlock) this.#makeBlock(draws >>> BLOCK_SHIFT);
    if (draws === -1) words[at + LAPS]++;
    words[at + DRAWS]++;
    return this.#block.getInt32(4 * draws & BLOCK_BYTES - 1, true);
  }

  #makeBlock(counter: number): void {
    const input = new Uint8Array(this.#input.buffer), block = new Uint8Array(this.#block.buffer);
    const key = input.subarray(0, 4 * KEY_WORDS), nonce = input.subarray(4 * LAPS);
    block.set(chacha20(key, nonce, new Uint8Array(BLOCK_BYTES), undefined, counter));
    this.#hasBlock = true;
  }
}
