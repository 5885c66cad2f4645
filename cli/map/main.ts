// `deno run map`: turns a Tiled map into a module that a game imports.
import { basename, dirname, extname, join, resolve } from "node:path";
import { checkRoom } from "../../engine/map/colliders.ts";
import { TileMap } from "../../engine/map/tile_map.ts";
import { flag, oneLine, runCommand, UsageError } from "../command/mod.ts";
import { shown } from "./entry.ts";
import { Files } from "./files.ts";
import { writeModule } from "./write_module.ts";

await runCommand({
  name: "deno run map",
  summary: "Turns a map from the Tiled editor, in TMX or JSON, into a typed module that a game " +
    "imports. Images from outside the game's page folder are copied into it.",
  operands: "FILE",
  flags: {
    out: flag.custom({
      help: "The module to write. By default it lies beside the map: level.map.ts for level.tmx.",
      placeholder: "FILE",
      expected: "a file whose name ends in .ts or .js",
      parse: (text) => /\.m?[jt]s$/.test(text) ? text : undefined,
    }),
    json: flag.toggle({ help: "Print what the map holds as one JSON object." }),
  },
  notes: "While deno run dev runs, it imports the game's maps again on each save.",
}, async (flags, [file, extra]) => {
  if (!file || extra !== undefined) throw new UsageError("Name one map, such as level.tmx.");
  const out = resolve(flags.out ?? join(dirname(file), `${basename(file, extname(file))}.map.ts`));
  const files = new Files(), written = await writeModule(resolve(file), out, files);
  const { source, tileCount: tiles, warning, isFirst } = written;
  const map = new TileMap(source), { columns: width, rows: height, bounds } = map;
  const objects = map.objects.length, shapes = countShapes(map, file);
  if (warning) console.error(oneLine(warning));
  const metres = [bounds.width, bounds.height].map((it) => +it.toFixed(2)).join(" by ");
  console.log(
    flags.json
      ? JSON.stringify({ width, height, tiles, objects, shapes, out })
      : `Wrote ${shown(out)}. Size: ${width} by ${height} tiles, ${metres} m. Tiles: ${tiles}. ` +
        `Objects: ${objects}. Shapes for its colliders: ${shapes ?? "unknown"}.`,
  );
  if (isFirst && !flags.json) console.log(adviceOn(files).join("\n"));
});

/** What is wrong with its colliders is only a warning, since a game may make none. */
function countShapes(map: TileMap, file: string): number | null {
  let count: number | null = null;
  try {
    checkRoom(count = map.countShapes());
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    console.error(oneLine(`${file}: ${error.message}`));
  }
  return count;
}

function adviceOn({ paths }: Files): string[] {
  const tileset = [...paths].find((path) => path.endsWith(".tsx"));
  return [
    "Put the map in your game's data, as in data: { map }, so that it counts in its identity.",
    ...tileset
      ? [
        `TypeScript's tools take ${shown(tileset)} for code. Add it to "exclude" in deno.json or ` +
        "tsconfig.json, or save it from Tiled as .tsj.",
      ]
      : [],
  ];
}
