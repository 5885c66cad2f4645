import type { Block } from "./block.ts";

/** A word in which two worlds differ. */
export interface Difference {
  /** Its name, such as `tanks[3].cooldown`. */
  readonly field: string;
  /** Its raw value in the first world. */
  readonly left: number;
  /** Its raw value in the second. */
  readonly right: number;
}

/** The first `limit` words in which two blocks of one layout differ. */
export function diffBlocks(left: Block, right: Block, limit = 16): Difference[] {
  const differences: Difference[] = [];
  for (const region of left.layout.regions) {
    const end = Math.min(left.end(region), right.end(region));
    for (let at = region.countAt; at < end && differences.length < limit; at++) {
      if (left.words[at] === right.words[at]) continue;
      const offset = at - region.base;
      const row = region.single ? "" : `[${Math.floor(offset / region.stride)}]`;
      const member = offset < 0 ? ".length" : `${row}.${region.fields[offset % region.stride]}`;
      differences.push({
        field: region.name + member,
        left: left.words[at],
        right: right.words[at],
      });
    }
  }
  return differences;
}
