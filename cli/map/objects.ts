import type { SourceObject } from "../../engine/map/source.ts";
import type { ArtText, Matrix, Sprite } from "../../ui/map/art.ts";
import { ID_BITS } from "./cells.ts";
import type { Entry } from "./entry.ts";
import { type Files, pathIn } from "./files.ts";
import * as geometry from "./geometry.ts";
import { compose, figureOf, tidy, translation } from "./geometry.ts";
import type { Palette } from "./palette.ts";
import type { Properties } from "./properties.ts";
import type { FindTile, Tile, Tilesets } from "./tilesets.ts";

/** What the objects of one map are read with. */
export interface Reading {
  readonly files: Files;
  readonly properties: Properties;
  readonly tilesets: Tilesets;
  readonly palette: Palette;
  readonly findTile: FindTile;
  /** Takes the picture's pixels to the level's, in which y is up. */
  readonly upward: Matrix;
}

/** An object for the game, and what the page shows of it. `id` is for one that has none. */
export function readObject(
  entry: Entry,
  { id, offset }: { id: number; offset: readonly [number, number] },
  reading: Reading,
): { object: SourceObject; sprite: Sprite | undefined } {
  const { properties, palette, upward } = reading, template = templateOf(entry, reading);
  const base = template?.entry ?? entry, from = (key: string) => entry.has(key) ? entry : base;
  const tile = tileOf(from("gid"), from("gid") === entry ? reading.findTile : template!.findTile);
  const drawn = geometry.shapeIn(entry) ? entry : base;
  const shape = tile ? "tile" : geometry.shapeIn(drawn) ?? "rectangle";
  const [width, height] = ["width", "height"]
    .map((key, i) => from(key).measure(key) || (tile?.size[i] ?? 0));
  const outline = geometry.outlineOf(shape, drawn, [width, height]);

  const degrees = from("rotation").measure("rotation") % 360;
  const [alignX, alignY] = tile ? alignmentOf(tile) : [0, 0];
  const placed = compose(
    translation(offset[0] + entry.measure("x"), offset[1] + entry.measure("y")),
    geometry.rotation(degrees),
    translation(-alignX * width, -alignY * height),
  );
  const image = tile && compose(placed, translation(0, height), tile.matrix([width, height]));
  const middle = [outline.left + outline.width / 2, outline.top + outline.height / 2] as const;
  const [x, y] = geometry.apply(compose(upward, placed), middle);
  const text = shape === "text" ? textOf(drawn.child("text")!, width, height) : undefined;

  const object: SourceObject = {
    id,
    name: entry.text("name") || base.text("name") || undefined,
    ...properties.labels(
      entry.className() || base.className() ||
        (tile?.tileset.tileEntry(tile.id)?.className() ?? ""),
      tile?.tileset.propertiesOf(tile.id),
      properties.own(base),
      properties.own(entry),
    ),
    shape,
    box: tidy([x, y, outline.width, outline.height, -degrees]),
    figure: figureOf(outline, compose(upward, placed)),
    text: text?.text,
    tile: tile && palette.placeOf(tile),
    shapes: tile?.shapes(compose(upward, image!)),
  };
  if (!(tile || text) || !from("visible").flag("visible", true)) {
    return { object, sprite: undefined };
  }
  const opacity = from("opacity").has("opacity") ? from("opacity").number("opacity") : undefined;
  return { object, sprite: { matrix: tidy(image ?? placed), tile: object.tile, text, opacity } };
}

function templateOf(
  instance: Entry,
  { files, tilesets }: Reading,
): { entry: Entry; findTile: FindTile } | undefined {
  if (instance.text("template") === "") return undefined;
  const template = files.open(pathIn(instance, "template"), "template", instance);
  const entry = template.child("object") ?? template.refuse("object", "an object");
  const tileset = template.child("tileset");
  return { entry, findTile: tilesets.finder(tileset ? [tileset] : []) };
}

function tileOf(entry: Entry, findTile: FindTile): Tile | undefined {
  const gid = entry.whole("gid", { fallback: 0 });
  return gid & ID_BITS
    ? findTile(gid, (problem) => entry.fail(`The object ${problem}`))
    : undefined;
}

/** Where in a tile object its x and y are, as shares of its size from the upper left. */
function alignmentOf({ tileset }: Tile): [number, number] {
  const name = tileset.entry.text("objectalignment", "unspecified");
  if (name === "unspecified") return [0, 1];
  return [shareOf(name, "left", "right"), shareOf(name, "top", "bottom")];
}

function shareOf(alignment: string, start: string, end: string): number {
  return alignment.includes(start) ? 0 : alignment.includes(end) ? 1 : 0.5;
}

function textOf(entry: Entry, width: number, height: number): ArtText {
  const family = entry.text("fontfamily", "sans-serif");
  const font = [
    ...["italic", "bold"].filter((style) => entry.flag(style)),
    `${entry.number("pixelsize", 16)}px`,
    family === "sans-serif" ? family : `${JSON.stringify(family)}, sans-serif`,
  ].join(" ");
  const align = [
    shareOf(entry.text("halign", "left").replace("justify", "left"), "left", "right"),
    shareOf(entry.text("valign", "top"), "top", "bottom"),
  ] as const;
  const color = entry.color("color") || "#000000";
  return { text: entry.text("text"), font, color, width, height, align, wraps: entry.flag("wrap") };
}
