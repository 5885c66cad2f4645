import { resolveSettings, type Settings } from "./settings.ts";
import type { Simulation } from "./simulation.ts";

/**
 * The settings of the match after this finished one, in a game with `rematch`. Throws what its
 * `rematch.settings` throws, or for a wrong value.
 */
export function nextSettings(world: Simulation): Settings {
  const { rematch, schema } = world.match.rules, changes: unknown = rematch!.settings(world) ?? {};
  if (changes?.constructor !== Object) {
    throw new TypeError("It must return the settings that change, such as { rounds: 5 }.");
  }
  const given = Object.entries(changes).filter(([, value]) => value !== undefined);
  return resolveSettings(schema.settings ?? {}, {
    ...world.settings,
    ...Object.fromEntries(given),
  });
}
