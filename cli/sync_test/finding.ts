import type { Block } from "../../engine/state/block.ts";
import { diffBlocks } from "../../engine/state/diff.ts";

/** A mistake that can make two machines compute different worlds. */
export class Finding extends Error {
  override readonly name = "Finding";
  /** The first tick on which it showed. 0 is `level` and `setup`. None if the code was only read. */
  readonly tick: number | undefined;
  /** What happened. */
  readonly what: string;
  /** How to mend it. */
  readonly remedy: string;

  constructor(tick: number | undefined, what: string, remedy: string) {
    super(`${tick === undefined ? "In its code" : `Tick ${tick}`}: ${what}\n${remedy}`);
    this.tick = tick;
    this.what = what;
    this.remedy = remedy;
  }
}

/** The remedy for a world that does not follow from its block and its frames. */
export const KEEP_STATE_IN_BLOCK =
  "The game remembers something outside the block: in a variable, in a property put on the world " +
  "or a row, or by changing its level. Declare it under `state`, so that it is saved and restored.";

/** Names the first fields in which `actual` differs from `expected`, if any does. */
export function describeDifference(expected: Block, actual: Block): string | undefined {
  const [first, ...others] = diffBlocks(expected, actual, 6);
  if (!first) return undefined;
  const also = others.length > 0 ? ` (also ${others.map(({ field }) => field).join(", ")})` : "";
  return `${first.field} was ${first.left} and is now ${first.right}${also}`;
}
