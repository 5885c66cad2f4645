// Presence and wishes: what each end makes of a document that has arrived whole.
import { resolveSettings, type SettingSpecs } from "../../engine/game/settings.ts";
import type { Random } from "../../engine/math/random.ts";
import { MalformedError } from "../../net/protocol/bits.ts";
import type { DocumentPart } from "../../net/protocol/document.ts";
import { WISHES_FORMAT } from "../../net/protocol/limits.ts";
import { cleanName } from "../../net/protocol/names.ts";
import {
  addressPresence,
  decodePresence,
  decodeWishes,
  encodePresence,
  encodeWishes,
} from "../../net/protocol/presence.ts";
import { mutateBytes } from "./mutate.ts";
import { check, eachAlone, type Target } from "./target.ts";

const SPECS: SettingSpecs = {
  rounds: { min: 1, max: 9, default: 3 },
  map: { oneOf: ["yard", "docks"], default: "yard" },
  fog: { default: false },
};
const NAMES = ["Al", "Жанна", "\u202eevil\n", "👩‍🚀", ""];

/** Neither lets a setting through that the game cannot have, nor a name that cannot be shown. */
export const documents: Target = eachAlone(3, (random) => {
  try {
    if (random.int(0, 1)) {
      const { presence } = decodePresence(mutateBytes(random, somePresence(random, SPECS)), SPECS);
      resolveSettings(SPECS, presence.rematch?.settings);
      return "presence";
    }
    const { names, settings } = decodeWishes(mutateBytes(random, someWishes(random, SPECS)), SPECS);
    resolveSettings(SPECS, settings);
    for (const { name } of names) check(/^\P{Cc}+$/u.test(cleanName(name)), "A name is unclean.");
    return "wishes";
  } catch (error) {
    if (error instanceof MalformedError) return "malformed";
    throw error;
  }
});

export function someWishes(random: Random, specs: SettingSpecs): Uint8Array {
  const names = [{ seat: random.int(0, 2), name: random.pick(NAMES) }];
  return encodeWishes({ names, wantsRematch: true, settings: resolveSettings(specs) }, specs);
}

export function somePresence(random: Random, specs: SettingSpecs): Uint8Array {
  const people = [0, 1, undefined].map((seat, key) => ({
    ...{ key, seat, name: random.pick(NAMES), isBot: false, isConnected: true },
    ...{ isHost: seat === 0, isNameFixed: false, wantsRematch: seat === 1 },
  }));
  const rematch = { settings: resolveSettings(specs), hostMaySet: ["rounds"], isStarting: false };
  const presence = { room: "den", isPrivate: true, isLocked: false, people, rematch };
  return addressPresence(encodePresence({ presence, startsAtTick: 900 }, specs), [1]);
}

/** A small document as one part, of a version newer than any so far if `tick` is. */
export function asPart(bytes: Uint8Array, tick: number): DocumentPart {
  const whole = bytes.subarray(0, WISHES_FORMAT.partBytes);
  return { type: "document", version: tick, part: 0, parts: 1, bytes: whole };
}
