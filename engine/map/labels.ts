// What classes and properties say of a figure. `labels` are its own, its thing's and its layer's.
import type { Labelled, SourceLayer, SourceObject, SourceTile, SourceValue } from "./source.ts";
import type { MapSelection } from "./types.ts";

/** The greatest that the physics takes. */
const SURFACE_LIMITS = [["friction", 15], ["restitution", 1]] as const;

/** What the map's properties say of a collider. */
export interface Surface {
  readonly friction?: number;
  readonly restitution?: number;
  readonly oneWay?: boolean;
}

export type Thing = SourceTile | SourceObject;

export function matches(labels: Labelled[], { class: name, property }: MapSelection): boolean {
  return (name === undefined || labels.some((label) => label.class === name)) &&
    (property === undefined || isOn(valuesOf(labels, property)[0]));
}

/** Collision shapes and one-way platforms need not say so, and one "no" outweighs any "yes". */
export function isSolid(labels: Labelled[], { shapes }: Thing): boolean {
  const says = valuesOf(labels, "solid");
  const isImplied = shapes !== undefined || isOn(valuesOf(labels, "oneWay")[0]);
  return (says.length > 0 || isImplied) && says.every(isOn);
}

export function surfaceOf(labels: Labelled[], thing: Thing, layer: SourceLayer): Surface {
  const surface: { -readonly [K in keyof Surface]: Surface[K] } = {};
  for (const [name, max] of SURFACE_LIMITS) {
    const [value] = valuesOf(labels, name);
    if (value === undefined) continue;
    const number = surface[name] = Number(unwrapped(value));
    if (number >= 0 && number <= max) continue;
    const what = "tileset" in thing ? `tile ${thing.id} of ${thing.tileset}` : `object ${thing.id}`;
    throw new RangeError(
      `The ${what}, in the map's layer ${JSON.stringify(layer.name)}, has the ${name} ` +
        `${JSON.stringify(unwrapped(value))}. Make it a number from 0 to ${max}, in Tiled.`,
    );
  }
  const [oneWay] = valuesOf(labels, "oneWay");
  if (oneWay !== undefined) surface.oneWay = isOn(oneWay);
  return surface;
}

/** From the most particular. */
function valuesOf(labels: Labelled[], name: string): SourceValue[] {
  return labels.flatMap(({ properties = {} }) =>
    Object.hasOwn(properties, name) ? [properties[name]] : []
  );
}

/** A new property in Tiled is text until it is given a type, so "false" is off too. */
function isOn(value: SourceValue | undefined): boolean {
  return value !== undefined && !/^(false|0|)$/i.test(`${unwrapped(value)}`);
}

function unwrapped(value: SourceValue): unknown {
  return typeof value === "object" && "float" in value ? value.float : value;
}
