// The types of one map's names and properties, as TypeScript.
import type {
  Labelled,
  MapSource,
  SourceProperties,
  SourceValue,
} from "../../engine/map/source.ts";

/** Text that takes more values than this is any string. */
const MAX_LITERALS = 16;
const MAX_LITERAL_LENGTH = 32;

/** An interface `Types` that fits `MapTypes`. */
export function typesOf(source: MapSource): string {
  const { tiles, layers } = source, objects = layers.flatMap(({ objects = [] }) => objects);
  const shapes = [...tiles, ...objects].flatMap(({ shapes = [] }) => shapes);
  const classes = [...tiles, ...layers, ...objects, ...shapes].flatMap((it) => it.class ?? []);
  const byLayer = layers.flatMap((layer) =>
    [...layer.groups ?? [], layer.name].map((name): [string, Labelled] => [name, layer])
  );
  const named = Array.from(
    Map.groupBy(objects.filter(({ name }) => name), ({ name }) => name!),
    ([name, [first]]): [string, string] => [name, JSON.stringify(first.class ?? "")],
  );
  return `interface Types {
  properties: ${recordOf([source.properties ?? {}])};
  layers: ${tableOf(byLayer)};
  tile: ${recordOf(tiles.map(({ properties = {} }) => properties))};
  objects: ${tableOf(objects.map((object) => [object.class ?? "", object]))};
  named: ${linesOf(named)};
  class: ${unionOf(classes.map((name) => JSON.stringify(name)))};
}`;
}

/** A member's name, as it can stand before a colon. */
export function keyText(name: string): string {
  // In any other form, this one would set an object's prototype.
  if (name === "__proto__") return `["${name}"]`;
  return /^[a-z_$][\w$]*$/i.test(name) ? name : JSON.stringify(name);
}

function tableOf(things: readonly [string, Labelled][]): string {
  return linesOf(Array.from(Map.groupBy(things, ([name]) => name), ([name, group]) => {
    return [name, recordOf(group.map(([, it]) => it.properties ?? {}))];
  }));
}

function linesOf(members: readonly [name: string, type: string][]): string {
  const lines = members.map(([name, type]) => `    ${keyText(name)}: ${type};\n`);
  return lines.length > 0 ? `{\n${lines.join("")}  }` : recordOf([]);
}

/** A property that some lack is optional. */
function recordOf(records: readonly SourceProperties[]): string {
  const byName = Map.groupBy(records.flatMap((it) => Object.entries(it)), ([name]) => name);
  const members = Array.from(byName, ([name, entries]) => {
    const mark = entries.length < records.length ? "?" : "";
    return `${keyText(name)}${mark}: ${typeOf(entries.map(([, value]) => value))}`;
  });
  return members.length > 0 ? `{ ${members.join("; ")} }` : "Record<never, never>";
}

function typeOf(values: readonly SourceValue[]): string {
  const texts = new Set(values.filter((value) => typeof value === "string"));
  const areNames = texts.size <= MAX_LITERALS &&
    [...texts].every((text) => text.length <= MAX_LITERAL_LENGTH);
  const nested = values.filter((value) => typeof value === "object");
  const lists = nested.filter((it) => "list" in it),
    classes = nested.filter((it) => "members" in it);
  return unionOf([
    ...areNames ? Array.from(texts, (text) => JSON.stringify(text)) : ["string"],
    ...values.map((value) => typeof value).filter((type) =>
      type === "number" || type === "boolean"
    ),
    ...nested.some((value) => "float" in value) ? ["Fixed"] : [],
    ...lists.length > 0 ? [`(${typeOf(lists.flatMap(({ list }) => list))})[]`] : [],
    ...classes.length > 0 ? [recordOf(classes.map(({ members }) => members))] : [],
  ]);
}

function unionOf(types: readonly string[]): string {
  return [...new Set(types)].join(" | ") || "never";
}
