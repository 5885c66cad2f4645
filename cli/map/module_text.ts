import type { MapSource } from "../../engine/map/source.ts";
import type { MapArt } from "../../ui/map/art.ts";
import { keyText, typesOf } from "./type_text.ts";

const HEADER = /^\uFEFF?\/\/ Generated from the Tiled map ("(?:[^"\\\n]|\\["\\])*")\./;
/** Lists with these names have a line for each item, so that an edit makes a small difference. */
const TALL = new Set(["tiles", "layers", "objects", "rows", "sprites", "images"]);

/** The path of the map, from the module's folder, if this is the text of a map's module. */
export function sourceNamedIn(text: string): string | undefined {
  const quoted = HEADER.exec(text)?.[1];
  return quoted && JSON.parse(quoted);
}

/** A project that imports Tickwire by path edits an import once, and `before` then has that path. */
function fromText(name: string, specifier: string, before: string): string {
  const kept = new RegExp(`\\b${name} } from "([^"\\n]+)";`).exec(before)?.[1];
  return `from "${kept ?? specifier}"`;
}

/** A map's module. Its `art` is plain data, so a bundle of the rules leaves that out. */
export function moduleText(
  source: MapSource,
  art: Omit<MapArt, "map">,
  { from, isTyped, before }: { from: string; isTyped: boolean; before: string },
): string {
  const typed = (text: string) => isTyped ? text : "", types = typesOf(source);
  const fixed = /\bFixed\b/.test(types) ? typed("type Fixed, ") : "";
  const library = fromText("TileMap", "tickwire", before);
  const browser = fromText("MapArt", "tickwire/browser", before);
  return `// Generated from the Tiled map ${JSON.stringify(from)}. Edit that, and import it again.
// deno-fmt-ignore-file
import { ${fixed}TileMap } ${library};
${typed(`import type { MapArt } ${browser};\n\n${types}\n`)}
const map${typed(": TileMap<Types>")} = new TileMap({
${membersText(source)}
});
export default map;

export const art${typed(": MapArt")} = {
  map,
${membersText(art)}
};
`;
}

function membersText(object: object): string {
  return members(object, "  ").map((member) => `  ${member},`).join("\n");
}

function members(object: object, indent: string): string[] {
  return Object.entries(object).filter(([, value]) => value !== undefined).map(([key, value]) => {
    if (!TALL.has(key) || !Array.isArray(value) || value.length === 0) {
      return `${keyText(key)}: ${literal(value, indent)}`;
    }
    const lines = value.map((item) => `${indent}  ${literal(item, `${indent}  `)},\n`);
    return `${key}: [\n${lines.join("")}${indent}]`;
  });
}

function literal(value: unknown, indent: string): string {
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map((item) => literal(item, indent)).join(", ")}]`;
  return `{ ${members(value, indent).join(", ")} }`;
}
