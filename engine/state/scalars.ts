// The codecs of numbers, booleans, names and text. None writes a word when it complains.
import { ONE } from "../math/fixed.ts";
import { wrapForField } from "../math/wrap.ts";
import { type Codec, misfit } from "./codec.ts";
import { decodeText, encodeText } from "./text.ts";

// V8 reads an import anew at each use, but folds a module's own constant into the code.
const STEPS = ONE;
export const MIN_INT = -0x80000000, MAX_INT = 0x7fffffff;

/** A word as it is, in a game of `Fixed`. What does not fit wraps, and the sync test hears `name`. */
export function wrapping(name: string): Codec<number> {
  return {
    size: 1,
    read: (words, at) => words[at],
    write(words, at, value) {
      words[at] = wrapForField(value, name);
      return undefined;
    },
  };
}

/** What a word of zero stands for in a range: the number in it that is nearest to 0. */
export function originOf(min: number, max: number): number {
  return Math.min(Math.max(0, min), max);
}

/** The nearest whole number, from `min` to `max`. */
export function whole(min: number, max: number): Codec<number> {
  const origin = originOf(min, max), holds = `a whole number from ${min} to ${max}`;
  return {
    size: 1,
    read: (words, at) => words[at] + origin,
    write(words, at, value) {
      const rounded = typeof value === "number" ? Math.round(value) : NaN;
      if (!(rounded >= min && rounded <= max)) return misfit(holds, value);
      words[at] = rounded - origin;
    },
  };
}

/** The nearest step of Q16.16, as `toFixed` gives it. */
export const steps: Codec<number> = {
  size: 1,
  read: (words, at) => words[at] / STEPS,
  write(words, at, value) {
    const raw = typeof value === "number" ? Math.round(value * STEPS) : NaN;
    if ((raw | 0) !== raw) return misfit("a number from -32768 to 32767.99998", value);
    words[at] = raw;
  },
};

/** A `DataView` orders bytes as it is told, and a typed array as the machine does. */
const bits = /* @__PURE__ */ new DataView(/* @__PURE__ */ new ArrayBuffer(8));

/** A finite double: the word with its sign and exponent, and then the other. */
export const double: Codec<number> = {
  size: 2,
  read(words, at) {
    bits.setInt32(0, words[at]);
    bits.setInt32(4, words[at + 1]);
    return bits.getFloat64(0);
  },
  write(words, at, value) {
    if (!Number.isFinite(value)) return misfit("a finite number", value);
    // Adding zero turns -0 into 0, and changes nothing else.
    bits.setFloat64(0, value + 0);
    words[at] = bits.getInt32(0);
    words[at + 1] = bits.getInt32(4);
  },
};

/** A handle is never worked out, so a fraction is a mistake and is not rounded. */
export const checkedHandle: Codec<number> = {
  size: 1,
  read: (words, at) => words[at],
  write(words, at, value) {
    if (typeof value !== "number" || (value | 0) !== value || value < 0) {
      return misfit("a handle or NONE", value);
    }
    words[at] = value;
  },
};

export const truth: Codec<boolean> = {
  size: 1,
  read: (words, at) => words[at] !== 0,
  write(words, at, value) {
    words[at] = value ? 1 : 0;
    return undefined;
  },
};

/** The index of one of `choices`. */
export function choice<C extends string>(choices: readonly C[]): Codec<C> {
  return {
    size: 1,
    read: (words, at) => choices[words[at]],
    write(words, at, value) {
      const index = choices.indexOf(value);
      if (index < 0) return ` is ${choices.join(" or ")}, not ${String(value)}.`;
      words[at] = index;
    },
  };
}

/** UTF-8, four bytes to a word from its low end, and then zeros. */
export function utf8(maxBytes: number): Codec<string> {
  const size = Math.ceil(maxBytes / 4);
  return {
    size,
    read(words, at) {
      const bytes = new Uint8Array(maxBytes).map((_, i) => words[at + (i >> 2)] >> i * 8);
      const end = bytes.indexOf(0);
      return decodeText(end < 0 ? bytes : bytes.subarray(0, end));
    },
    write(words, at, value) {
      if (typeof value !== "string") return misfit("text", value);
      words.fill(0, at, at + size);
      encodeText(value, maxBytes).forEach((byte, i) => words[at + (i >> 2)] |= byte << i * 8);
    },
  };
}
