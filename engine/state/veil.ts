// In a game with views each row ends in a veil: a bit for each of its words. Only views use it, as
// `engine/views/veils.ts` says. In a true world it is all zeros.
import type { RowType } from "./row.ts";

/** What a report calls each word of a veil. */
export const VEIL = "(hidden)";

/** The name of each word in a region's row: its fields', and then perhaps those of a veil. */
export function wordNamesOf({ wordNames }: RowType, isVeiled: boolean): readonly string[] {
  return isVeiled ? [...wordNames, ...Array(wordNames.length + 31 >> 5).fill(VEIL)] : wordNames;
}
