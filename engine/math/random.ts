import { type Fixed, ONE } from "./fixed.ts";
import { GOLDEN_RATIO } from "./golden.ts";
import { type Numbers, toFixed } from "./numbers.ts";

/** Words of state in a generator. */
export const RANDOM_WORDS = 4;
const UINT32_RANGE = 0x1_0000_0000;

/**
 * A seeded generator: Chris Doty-Humphrey's sfc32. In `step`, use `world.random`, whose four words
 * lie in the state. Make one of your own for a level or a bot.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { Random } from "@tickwire/tickwire";
 *
 * const random = new Random(7), twin = new Random(7);
 * assertEquals(random.int(1, 6), twin.int(1, 6));
 * ```
 */
export class Random<N extends number = Fixed> {
  readonly #words: Int32Array;
  readonly #at: number;

  /** Starts from `seed`, a 32-bit integer. */
  constructor(seed: number);
  /**
   * Keeps its state in `words`, from index `at`.
   *
   * @ignore
   */
  constructor(seed: number, words: Int32Array, at: number);
  constructor(seed: number, words: Int32Array = new Int32Array(RANDOM_WORDS), at = 0) {
    this.#words = words;
    this.#at = at;
    words.set([0, seed, GOLDEN_RATIO, 1], at);
    // Neighbouring seeds need this long to part ways.
    for (let i = 0; i < 15; i++) this.bits();
  }

  /** 32 random bits, as a signed integer. */
  bits(): number {
    const words = this.#words, at = this.#at;
    // The shifts of 9 and 3 and the rotation of 21 are sfc32's own. The fourth word is its counter.
    const b = words[at + 1], c = words[at + 2];
    const result = (words[at] + b + words[at + 3]) | 0;
    words[at] = b ^ (b >>> 9);
    words[at + 1] = c + (c << 3);
    words[at + 2] = ((c << 21) | (c >>> 11)) + result;
    words[at + 3]++;
    return result;
  }

  /** An integer from `low` to `high`, both included. */
  int(low: number, high: number): number {
    return (low + Math.floor((this.bits() >>> 0) / UINT32_RANGE * (high - low + 1))) | 0;
  }

  /** A number from `low` to `high`, both included, in steps of 1/65,536. */
  fixed(low: N, high: N): N {
    return this.int(low, high) as N;
  }

  /** An ordinary number from 0 up to 1, which is left out. */
  float(): number {
    return (this.bits() >>> 0) / UINT32_RANGE;
  }

  /** An ordinary number from `low` up to `high`. */
  between(low: number, high: number): number {
    return low + this.float() * (high - low);
  }

  /** True with a probability from 0, for never, to 1 or more, for always. */
  chance(probability: number): boolean {
    if (Number.isNaN(probability)) throw new RangeError("random.chance was given NaN.");
    return this.float() < probability;
  }

  /** One of `items`, each as likely as the next. Throws if there is none. */
  pick<T>(items: ArrayLike<T>): T {
    if (items.length === 0) throw new RangeError("random.pick was given nothing to pick from.");
    return items[this.int(0, items.length - 1)];
  }
}

/** The same draws, for a game of plain numbers, in which a wrong bound is an error. */
class PlainRandom extends Random<number> {
  override int(low: number, high: number): number {
    if ((low | 0) === low && (high | 0) === high && low <= high) return super.int(low, high);
    throw new RangeError(
      `random.int takes two whole numbers of 32 bits, the lower first, not ${low} and ${high}.`,
    );
  }

  override fixed(low: number, high: number): number {
    return super.int(toFixed(low, "random.fixed"), toFixed(high, "random.fixed")) / ONE;
  }
}

/** The generator that a game sees. */
export function randomFor(numbers: Numbers): typeof Random {
  return (numbers === "plain" ? PlainRandom : Random) as typeof Random;
}
