import { assert, assertEquals } from "@std/assert";
import { Random } from "../../engine/math/random.ts";
import { loadSodiumCipher } from "../../net/host/sodium_cipher.ts";
import { chaCha, KEY_BYTES, TAG_BYTES } from "../../net/protocol/cipher.ts";
import { MAX_PLAIN_BYTES } from "../../net/protocol/encryption.ts";

const sodium = await loadSodiumCipher(), random = new Random(1);
const bytes = (length: number) => Uint8Array.from({ length }, () => random.bits());

Deno.test("the server's cipher and the page's give the same bytes, at every length", () => {
  const keys = [bytes(KEY_BYTES), bytes(KEY_BYTES)], ours = keys.map(sodium);
  for (let length = 0; length <= MAX_PLAIN_BYTES; length++) {
    const seq = 2 ** (length % 53) + length, header = bytes(7), plain = bytes(length);
    const expected = new Uint8Array(length + TAG_BYTES), actual = expected.slice();
    chaCha(keys[length % 2]).encrypt(seq, header, plain, expected);
    ours[length % 2].encrypt(seq, header, plain, actual);
    assertEquals(actual, expected);
    const opened = new Uint8Array(length);
    assert(ours[length % 2].decrypt(seq, header, expected, opened));
    assertEquals(opened, plain);
  }
});

Deno.test("the server's cipher opens nothing in which any bit was changed", () => {
  const cipher = sodium(bytes(KEY_BYTES)), header = bytes(7), opened = new Uint8Array(20);
  const sealed = new Uint8Array(20 + TAG_BYTES);
  cipher.encrypt(5, header, bytes(20), sealed);
  for (const part of [header, sealed]) {
    for (let bit = 0; bit < 8 * part.length; bit++) {
      part[bit >> 3] ^= 1 << (bit & 7);
      assert(!cipher.decrypt(5, header, sealed, opened));
      part[bit >> 3] ^= 1 << (bit & 7);
    }
  }
  assert(!cipher.decrypt(5 + 2 ** 32, header, sealed, opened));
  assertEquals(opened, new Uint8Array(20));
  assert(cipher.decrypt(5, header, sealed, opened));
});
