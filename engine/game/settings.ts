import { suggest } from "../members.ts";

/** A room's setting: a whole number in a range, one of a few names, or a switch. */
export type SettingSpec =
  | { readonly min: number; readonly max: number; readonly default: number }
  | { readonly oneOf: readonly string[]; readonly default: string }
  | { readonly default: boolean };

/** The settings that a game declares, by name. */
export type SettingSpecs = Readonly<Record<string, SettingSpec>>;

/** Values for a room's settings. */
export type Settings = Readonly<Record<string, number | string | boolean>>;

/** The values that `S` declares. */
export type SettingValues<S extends SettingSpecs> = {
  readonly [K in keyof S]: S[K] extends { oneOf: readonly (infer C)[] } ? C
    : S[K] extends { min: number } ? number
    : S[K] extends { default: boolean } ? boolean
    : number | string | boolean;
};

/** Every declared setting, from `given` or its default. Throws on one that is unknown or wrong. */
export function resolveSettings(specs: SettingSpecs, given: Settings = {}): Settings {
  const unknown = Object.keys(given).find((name) => !Object.hasOwn(specs, name));
  if (unknown !== undefined) {
    const remedy = suggest(unknown, Object.keys(specs));
    throw new RangeError(`The game has no setting ${JSON.stringify(unknown)}. ${remedy}`);
  }
  const entries = Object.entries(specs).map(([name, spec]) => {
    if (typeof spec !== "object" || spec?.default === undefined) {
      throw new TypeError(`settings.${name} has no default. Write { min: 1, max: 9, default: 3 }.`);
    }
    const value = Object.hasOwn(given, name) ? given[name] : spec.default;
    if (settingWord(spec, value) !== undefined) return [name, value];
    throw new RangeError(`The setting ${name} is ${describe(spec)}, not ${JSON.stringify(value)}.`);
  });
  return Object.freeze(Object.fromEntries(entries));
}

/** How the block's header holds `value`; `undefined` if the setting cannot have it. */
export function settingWord(spec: SettingSpec, value: unknown): number | undefined {
  if ("oneOf" in spec) {
    const index = spec.oneOf.indexOf(value as string);
    return index < 0 ? undefined : index;
  }
  if (!("min" in spec)) return typeof value === "boolean" ? Number(value) : undefined;
  const whole = typeof value === "number" && (value | 0) === value;
  return whole && value >= spec.min && value <= spec.max ? value : undefined;
}

function describe(spec: SettingSpec): string {
  if ("oneOf" in spec) return spec.oneOf.join(" or ");
  return "min" in spec ? `a whole number from ${spec.min} to ${spec.max}` : "true or false";
}
