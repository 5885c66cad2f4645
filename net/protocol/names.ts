import { asStored } from "../../engine/state/text.ts";

/** Characters in a shown name, as a person counts them, at most. */
export const MAX_SHOWN_NAME_LENGTH = 24;
/** Bytes of UTF-8 in one, at most. Nine for each character is enough for any script. */
export const MAX_SHOWN_NAME_BYTES = 9 * MAX_SHOWN_NAME_LENGTH;

/** Controls, overrides of direction and the like. Scripts need the two joiners, and flags the tags. */
const UNSHOWN = /(?![\u200c\u200d\u{e0020}-\u{e007f}])[\p{Cc}\p{Cf}\p{Cs}]/gu;
/** A taller stack of marks is no spelling, and is drawn over its neighbours. */
const STACKED_MARKS = /(\p{M}{4})\p{M}+/gu;
const VISIBLE = /[^\s\p{M}\p{Default_Ignorable_Code_Point}\u2800]/u;
/**
 * A grapheme cluster: a flag, or a character with what is joined to it, be that an Indic consonant, an
 * emoji or a mark. `Intl.Segmenter` would do as well, but not every engine has it.
 */
const CHARACTER =
  /\p{Regional_Indicator}{2}|.(?:[\u094d\u09cd\u0acd\u0b4d\u0c4d\u0d4d]\u200d?\p{Lo}|\u200d\p{Extended_Pictographic}?|[\p{M}\p{Emoji_Modifier}\u200c\u0e33\u0eb3\u1160-\u11ff\uff9e\uff9f\u{e0020}-\u{e007f}])*/gsu;

/** `text` as a name that others may be shown, or `fallback` if nothing visible is left of it. */
export function cleanName(text: string, fallback = "Player"): string {
  const tidy = text.slice(0, 4 * MAX_SHOWN_NAME_BYTES).replace(/[^\S\ufeff]/g, " ")
    .replace(UNSHOWN, "").normalize().replace(STACKED_MARKS, "$1").replace(/ +/g, " ").trim();
  const fitting = asStored(tidy, MAX_SHOWN_NAME_BYTES).length;
  let name = "";
  for (const character of charactersOf(tidy).slice(0, MAX_SHOWN_NAME_LENGTH)) {
    if (name.length + character.length > fitting) break;
    name += character;
  }
  return VISIBLE.test(name) ? name.trimEnd() : fallback;
}

/** The characters of `text`, as a person counts them. */
export function charactersOf(text: string): string[] {
  return text.match(CHARACTER) ?? [];
}
