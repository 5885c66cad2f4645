// Small changes to sound input, which get further into a parser than noise does.
import type { Random } from "../../engine/math/random.ts";
import { decodeText, encodeText } from "../../engine/state/text.ts";
import { concatBytes } from "../../net/record/container.ts";

/** Lengths and counts at their edges, as bytes and as varints. */
const EDGES = [
  [0],
  [1],
  [0x7f],
  [0x80],
  [0xff],
  [0xff, 0x3f],
  [0xff, 0xff, 0x7f],
  [0xff, 0xff, 0xff, 0xff, 0x03],
  [0xff, 0xff, 0xff, 0xff, 0x0f],
  [0x80, 0x80, 0x80, 0x80, 0x80, 0x80],
].map((bytes) => Uint8Array.from(bytes));

const NUMBERS = [0, -1, 1, 0.5, 9, 33, 121, 65_536, 2 ** 24, 2 ** 31, 2 ** 32, 2 ** 53, -1e308];
const TEXTS = ["", " ", "\0", "\ud800", "\x1b[2J", "../..", "é".repeat(40), "x".repeat(5000)];
const NAMES = ["__proto__", "constructor", "toString", "length", "refused", "resume", "spectate"];
const OTHERS: unknown[] = [
  null,
  true,
  false,
  [],
  {},
  [[]],
  [null],
  { toString: 1 },
  Array(300).fill(0),
];

/** A copy of `sound` with a few changes, and now and then sheer noise. */
export function mutateBytes(random: Random, sound: Uint8Array): Uint8Array {
  if (random.int(0, 31) === 0) return noise(random, random.int(0, 2 * sound.length + 8));
  let bytes: Uint8Array = sound.slice();
  for (let left = random.pick([1, 1, 1, 2, 3, 8]); left > 0; left--) bytes = edit(random, bytes);
  return bytes;
}

/** JSON of `sound` with a few members changed, added or removed; or with its syntax spoiled. */
export function mutateJson(random: Random, sound: unknown): string {
  if (random.int(0, 3) === 0) return mutateText(random, JSON.stringify(sound));
  let value = sound;
  for (let left = random.int(1, 2); left > 0; left--) value = mutateValue(random, value);
  return JSON.stringify(value);
}

export function mutateText(random: Random, sound: string): string {
  return decodeText(mutateBytes(random, encodeText(sound)));
}

function edit(random: Random, bytes: Uint8Array): Uint8Array {
  const at = random.int(0, bytes.length), count = random.int(1, 8);
  const splice = (removed: number, added: Uint8Array): Uint8Array =>
    concatBytes([bytes.subarray(0, at), added, bytes.subarray(at + removed)]);
  switch (random.int(0, 9)) {
    case 0:
      return bytes.subarray(0, at);
    case 1:
      return splice(count, noise(random, 0));
    case 2:
      return splice(0, noise(random, count));
    case 3:
      return splice(0, bytes.subarray(random.int(0, at), at));
    case 4:
    case 5:
      return splice(1, random.pick(EDGES));
    case 6:
      bytes[at] += random.int(-4, 4);
      return bytes;
    default:
      bytes[at] ^= 1 << random.int(0, 7);
      return bytes;
  }
}

function noise(random: Random, length: number): Uint8Array {
  return new Uint8Array(length).map(() => random.bits());
}

function mutateValue(random: Random, value: unknown): unknown {
  const entries = typeof value === "object" && value !== null ? Object.entries(value) : [];
  if (entries.length === 0 || random.int(0, 15) === 0) return oddValue(random, value);
  const index = random.int(0, entries.length - 1), [name, member] = entries[index];
  const change = random.int(0, 9);
  if (change === 0) entries.splice(index, 1);
  else if (change === 1) entries.push([random.pick(NAMES), oddValue(random, member)]);
  else if (change === 2) entries.push(...Array(copiesOf(member)).fill([name, member]));
  else entries[index] = [name, mutateValue(random, member)];
  return Array.isArray(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries);
}

/** Many, but never so many that the case itself is as large as an allocation that counts as a bug. */
function copiesOf(member: unknown): number {
  return JSON.stringify(member).length < 200 ? 40 : 1;
}

function oddValue(random: Random, like: unknown): unknown {
  if (random.int(0, 2) === 0) {
    return random.pick<unknown>(random.pick([NUMBERS, TEXTS, NAMES, OTHERS]));
  }
  if (typeof like === "number") {
    return random.pick([like + random.int(-2, 2), random.pick(NUMBERS)]);
  }
  return typeof like === "string" ? mutateText(random, like) : random.pick(OTHERS);
}
