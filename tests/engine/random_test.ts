import { assert, assertEquals, assertLess, assertNotEquals } from "@std/assert";
import { fixed, Random } from "../../mod.ts";

const draws = (count, draw) => Array.from({ length: count }, draw);

/** Pearson's statistic for values that should fall evenly on 0 to `bins - 1`. */
function unevenness(values, bins) {
  const counts = new Array(bins).fill(0), mean = values.length / bins;
  for (const value of values) counts[value]++;
  return counts.reduce((sum, count) => sum + (count - mean) ** 2 / mean, 0);
}

Deno.test("the generator is sfc32, bit for bit", () => {
  const word = (value) => BigInt.asUintN(32, value);
  for (const seed of [0, 1, -1, 2 ** 31 - 1]) {
    let [a, b, c, counter] = [0n, word(BigInt(seed)), 0x9e3779b9n, 1n];
    const expected = draws(1015, () => {
      const result = word(a + b + counter++);
      [a, b, c] = [b ^ b >> 9n, word(c * 9n), word((c << 21n | c >> 11n) + result)];
      return Number(BigInt.asIntN(32, result));
    });
    const random = new Random(seed);
    assertEquals(draws(1000, () => random.bits()), expected.slice(15));
  }
});

Deno.test("a range is drawn evenly, by one seed and across neighbouring seeds", () => {
  const random = new Random(7);
  // With 19 degrees of freedom, a fair source passes 43.8 once in a thousand.
  assertLess(unevenness(draws(20000, () => random.int(-10, 9) + 10), 20), 43.8);
  assertLess(unevenness(draws(5000, (_, seed) => new Random(seed).int(0, 19)), 20), 43.8);
});

Deno.test("a range includes both ends and nothing else, even the widest", () => {
  const random = new Random(1);
  assertEquals(new Set(draws(200, () => random.int(-1, 1))), new Set([-1, 0, 1]));
  const wide = draws(200, () => random.fixed(fixed(-32768), fixed(32767)));
  assert(Math.min(...wide) < fixed(-30000) && Math.max(...wide) > fixed(30000));
  assert(draws(200, () => random.float()).every((value) => value >= 0 && value < 1));
});

Deno.test("restoring a generator's words repeats its draws", () => {
  const words = new Int32Array(6), random = new Random(3, words, 2), saved = words.slice();
  const first = draws(5, () => random.bits());
  assertNotEquals(draws(5, () => random.bits()), first);
  words.set(saved);
  assertEquals(draws(5, () => random.bits()), first);
});
