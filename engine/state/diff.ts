import type { Block } from "./block.ts";
import { leafAt } from "./words.ts";

/** A number in which two worlds differ. */
export interface Difference {
  /** Its name, such as `tanks[3].cooldown`. */
  readonly field: string;
  /** Its value in the first world: as the game reads it if it is a field that holds a number, and else its word. */
  readonly left: number;
  /** Its value in the second. */
  readonly right: number;
}

/** The first `limit` numbers in which two blocks of one layout differ. */
export function diffBlocks(left: Block, right: Block, limit = 16): Difference[] {
  const differences: Difference[] = [];
  for (const region of left.layout.regions) {
    const end = Math.min(left.end(region), right.end(region));
    for (let at = region.countAt; at < end && differences.length < limit; at++) {
      if (left.words[at] === right.words[at]) continue;
      const { name, end, value } = leafAt(region, at);
      differences.push({ field: name, left: value(left.words), right: value(right.words) });
      at = end - 1;
    }
  }
  return differences;
}
