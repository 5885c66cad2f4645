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

/** Where a module takes a name from. A project that imports Tickwire by path edits that once. */
function specifierOf(name: string, text: string): string | undefined {
  return new RegExp(`^import .*\\b${name} } from "([^"\\n]+)";`, "m").exec(text)?.[1];
}

/** A map's module. Its `art` is plain data, so a bundle of the rules leaves that out. */
export function moduleText(
  source: MapSource,
  art: Omit<MapArt, "map">,
  { from, isTyped, before }: { from: string; isTyped: boolean; before: string },
): string {
  const typed = (text: string) => isTyped ? text : "", types = typesOf(source);
  const fixed = /\bFixed\b/.test(types) ? typed("type Fixed, ") : "";
  const library = specifierOf("TileMap", before) ?? "tickwire";
  const browser = specifierOf("MapArt", before) ?? "tickwire/browser";
  return `// Generated from the Tiled map ${JSON.stringify(from)}. Edit that, and import it again.
// deno-fmt-ignore-file
import { ${fixed}TileMap } from "${library}";
${typed(`import type { MapArt } from "${browser}";\n\n${types}\n`)}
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
