import type { Simulation } from "../../engine/game/simulation.ts";
import { MalformedError, Reader, Writer } from "./bits.ts";

// A State is the seed, the hash, and the world's difference from tick 0, which anyone can rebuild.
// So a level that stands still costs nothing. Each region is its row count, then runs: how many
// words to skip, how many follow, and their differences.

/** Codes the whole of `world`. */
export function encodeState(world: Simulation): Uint8Array {
  const { block } = world, start = world.match.start.block;
  const writer = new Writer();
  writer.bits(world.seed, 32);
  writer.bits(world.hash(), 32);
  for (const region of block.layout.regions) {
    const end = block.end(region), startEnd = start.end(region);
    const delta = (at: number): number =>
      block.words[at] - (at < startEnd ? start.words[at] : 0) | 0;
    writer.varint(block.words[region.countAt]);
    for (let at = region.base; at < end;) {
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
  return writer.copy();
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
