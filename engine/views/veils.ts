/**
 * A view's own step writes hidden fields too, such as an enemy's gold. A row's veil has a bit for
 * each word that the view zeroes again after each step, so that no patch need do it.
 *
 * A veil is learnt from the view's mistakes, and never from what `hide` names. If it were, a game that
 * hides a tile's trap only where there is one would mark every trap.
 *
 * @module
 */
import type { Rules } from "../game/rules.ts";
import type { Block } from "../state/block.ts";
import type { Region } from "../state/layout.ts";
import { zeroWords } from "../state/narrow.ts";
import { VEIL } from "../state/veil.ts";

/** The regions whose rows end in a veil. */
export function veiledRegionsOf({ state }: Rules): Region[] {
  return [state.record, ...[...state.tables.values()].map(({ rows }) => rows)];
}

/** Zeroes the words that a region's veils cover. */
export function drawVeils(block: Block, region: Region): void {
  const { words } = block, { stride } = region, size = fieldWordsOf(region);
  for (let row = region.base, end = block.end(region); row < end; row += stride) {
    for (let i = 0; i < size; i += 32) {
      const veil = words[row + size + (i >> 5)];
      // Bad bytes may have set bits past the row's end.
      if (veil !== 0) zeroWords(words, row + i, size - i < 32 ? veil & ~(-1 << size - i) : veil);
    }
  }
}

/** A view before its step and after it, and what it is to become. */
export interface Lesson {
  readonly before: Block;
  readonly stepped: Block;
  readonly target: Block;
}

/**
 * Writes the veils of a region of the target. A word is covered once the step has wrongly taken it
 * away from zero, and for as long as it stays zero.
 */
export function learnVeils({ before, stepped, target }: Lesson, region: Region): void {
  const old = before.words, guess = stepped.words, words = target.words;
  const { base, stride, single } = region, size = fieldWordsOf(region);
  const end = Math.min(before.end(region), stepped.end(region), target.end(region));
  for (let row = base; row < end; row += stride) {
    if (!single && (words[row] <= 0 || words[row] !== old[row])) continue;
    for (let i = 0; i < size; i += 32) {
      let veil = old[row + size + (i >> 5)];
      for (let bit = 0, at = row + i; bit < 32 && at < row + size; bit++, at++) {
        if (words[at] !== 0) veil &= ~(1 << bit);
        else if (guess[at] !== 0 && old[at] === 0) veil |= 1 << bit;
      }
      words[row + size + (i >> 5)] = veil;
    }
  }
}

/** How many words of a row come before its veil. */
function fieldWordsOf({ fields }: Region): number {
  let size = fields.length;
  while (fields[size - 1] === VEIL) size--;
  return size;
}
