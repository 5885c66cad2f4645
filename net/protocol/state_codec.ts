import type { Simulation } from "../../engine/game/simulation.ts";
import { MalformedError, Reader, Writer } from "./bits.ts";
import { concatBytes } from "./concat_bytes.ts";
import { finish, type Slices, sliceSize } from "./slices.ts";

// A State is the seed, the hash, and the world's difference from tick 0, which anyone can rebuild.
// So a level that stands still costs nothing. Each region is its row count, then runs: how many
// words to skip, how many follow, and their differences.

/** About half a millisecond of coding. A world of no more words is coded at once. */
const LEAST_SLICE_WORDS = 65_536;

/** Codes the whole of `world`. */
export function encodeState(world: Simulation): Uint8Array {
  return finish(codeState(world));
}

/** The same in slices. It is the world as of the first slice, which may change after that. */
export function* codeState(world: Simulation): Slices<Uint8Array> {
  const { block } = world, start = world.match.start.block, { regions } = block.layout;
  const total = regions.reduce((sum, region) => sum + block.end(region) - region.base, 0);
  const sliceWords = sliceSize(total, LEAST_SLICE_WORDS);
  const sources = regions.map((region) => {
    const words = block.words.subarray(region.base, block.end(region));
    return {
      rows: block.words[region.countAt],
      words: total > sliceWords ? words.slice() : words,
      base: start.words.subarray(region.base, start.end(region)),
    };
  });
  const writer = new Writer(), pieces: Uint8Array[] = [];
  writer.bits(world.seed, 32);
  writer.bits(world.hash(), 32);
  // A large world's copy and hash are a slice's worth already.
  let leftWords = total > sliceWords ? 0 : total;
  for (const { rows, words, base } of sources) {
    writer.varint(rows);
    for (let at = 0; at < words.length;) {
      if (leftWords === 0) {
        pieces.push(writer.copy());
        writer.truncate();
        leftWords = sliceWords;
        yield;
      }
      const count = Math.min(words.length - at, leftWords);
      writeRuns(writer, words, base, at, at += count);
      leftWords -= count;
    }
  }
  return concatBytes([...pieces, writer.view()]);
}

/** Codes `words` less `base`, which is zeros past its end, from `at` up to `end`. */
function writeRuns(
  writer: Writer,
  words: Int32Array,
  base: Int32Array,
  at: number,
  end: number,
): void {
  const delta = (i: number): number => words[i] - (i < base.length ? base[i] : 0) | 0;
  while (at < end) {
    const from = at;
    while (at < end && delta(at) === 0) at++;
    writer.varint(at - from);
    let runEnd = at;
    // A lone zero is cheaper inside a run than between two.
    while (runEnd < end && (delta(runEnd) !== 0 || runEnd + 1 < end && delta(runEnd + 1) !== 0)) {
      runEnd++;
    }
    writer.varint(runEnd - at);
    for (; at < runEnd; at++) writer.zigzag(delta(at));
  }
}

/**
 * Makes `world` the one in `bytes`. Throws a {@linkcode MalformedError} unless the result has the
 * stated hash, and then leaves `world` spoiled: pass one that can be spared.
 */
export function decodeState(bytes: Uint8Array, world: Simulation): void {
  const { block } = world, start = world.match.start.block;
  const reader = new Reader(bytes);
  if ((reader.bits(32) | 0) !== world.seed) {
    throw new MalformedError("It has another match's seed.");
  }
  const hash = reader.bits(32) | 0;
  block.copyFrom(start);
  block.touchAll();
  for (const region of block.layout.regions) {
    block.words[region.countAt] = reader.varint(region.capacity);
    const end = block.end(region);
    block.words.fill(0, start.end(region), end);
    for (let at = region.base; at < end;) {
      at += reader.varint(end - at);
      for (let left = reader.varint(end - at); left > 0; left--) {
        block.words[at++] += reader.zigzag();
      }
    }
  }
  if (world.hash() !== hash) throw new MalformedError("The world in it does not have its hash.");
}
