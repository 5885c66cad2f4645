import type { Figure, Labelled, SourceProperties } from "../../engine/map/source.ts";
import type { Matrix } from "../../ui/map/art.ts";
import { ID_BITS } from "./cells.ts";
import type { Entry } from "./entry.ts";
import { type Files, pathIn } from "./files.ts";
import {
  compose,
  figureOf,
  outlineOf,
  rotation,
  scaling,
  shapeIn,
  translation,
} from "./geometry.ts";
import type { Properties } from "./properties.ts";

/** In the order in which they apply: each flip's letter, its bit, and what it does to a square. */
const FLIPS: readonly [string, number, Matrix][] = [
  ["d", 0x2000_0000, [0, 1, 1, 0, 0, 0]],
  ["h", 0x8000_0000, [-1, 0, 0, 1, 1, 0]],
  ["v", 0x4000_0000, [1, 0, 0, -1, 0, 1]],
];

/** A tile of a tileset, flipped in one way. */
export class Tile {
  readonly tileset: Tileset;
  readonly id: number;
  readonly flips: string;

  constructor(tileset: Tileset, id: number, flips: string) {
    this.tileset = tileset;
    this.id = id;
    this.flips = flips;
  }

  /** In pixels, before it is flipped. */
  get size(): [number, number] {
    const [, , width, height] = this.tileset.pictureOf(this.id).part;
    return [width, height];
  }

  /** Takes a square to the tile's image, drawn at a size, with its lower left corner at 0. */
  matrix([width, height]: readonly number[]): Matrix {
    const { entry } = this.tileset, [ownWidth, ownHeight] = this.size;
    let x = width / ownWidth, y = height / ownHeight;
    if (entry.text("fillmode") === "preserve-aspect-fit") x = y = Math.min(x, y);
    const offset = entry.child("tileoffset"), drawn = [x * ownWidth, y * ownHeight];
    if (this.flips.includes("d")) [width, height] = [height, width], drawn.reverse();
    return compose(
      translation((offset?.number("x", 0) ?? 0) * x, (offset?.number("y", 0) ?? 0) * y),
      translation((width - drawn[0]) / 2, -(height + drawn[1]) / 2),
      scaling(drawn[0], drawn[1]),
      ...FLIPS.filter(([letter]) => this.flips.includes(letter)).map((it) => it[2]).reverse(),
    );
  }

  /** Its collision shapes, where `matrix` takes the square of its image. */
  shapes(matrix: Matrix): Figure[] | undefined {
    const { tileset, size: [width, height] } = this;
    const objects = tileset.tileEntry(this.id)?.child("objectgroup")?.list("objects") ?? [];
    const shapes = objects.flatMap((object) => {
      const size = [object.measure("width"), object.measure("height")] as const;
      const figure = figureOf(
        outlineOf(shapeIn(object) ?? "rectangle", object, size),
        compose(
          matrix,
          scaling(1 / width, 1 / height),
          translation(object.measure("x"), object.measure("y")),
          rotation(object.measure("rotation")),
        ),
      );
      return figure ? [{ ...figure, ...tileset.labelsOfShape(object) }] : [];
    });
    return shapes.length > 0 ? shapes : undefined;
  }
}

/** A tileset, in a map or in a file of its own. */
export class Tileset {
  readonly entry: Entry;
  readonly name: string;
  readonly #properties: Properties;
  readonly #entries: Map<number, Entry>;
  readonly #tiles = new Map<string, Tile>();

  constructor(entry: Entry, properties: Properties) {
    this.entry = entry;
    this.name = entry.text("name");
    this.#properties = properties;
    this.#entries = new Map(entry.list("tiles").map((tile) => [tile.whole("id"), tile]));
  }

  /** The same object for the same tile; `undefined` if it has none with that id. */
  tile(id: number, flips: string): Tile | undefined {
    const { columns, rows } = this.#grid(), key = `${id}${flips}`;
    if (this.entry.text("image") ? id >= columns * rows : !this.#entries.has(id)) return undefined;
    if (!this.#tiles.has(key)) this.#tiles.set(key, new Tile(this, id, flips));
    return this.#tiles.get(key);
  }

  /** Only a tile that has something of its own has an entry. */
  tileEntry(id: number): Entry | undefined {
    return this.#entries.get(id);
  }

  /** A tile's properties over the tileset's, without those of its class. */
  propertiesOf(id: number): SourceProperties {
    const { entry } = this, properties = this.#properties;
    const shared = properties.labels(entry.text("class"), properties.own(entry)).properties;
    return { ...shared, ...properties.own(this.tileEntry(id)) };
  }

  labelsOfShape(object: Entry): Labelled {
    return this.#properties.labels(object.className(), this.#properties.own(object));
  }

  /** The entry that names a tile's image, and the tile's part of that. */
  pictureOf(id: number): { holder: Entry; part: [number, number, number, number] } {
    const { columns, width, height, margin, spacing } = this.#grid(), tile = this.tileEntry(id);
    if (this.entry.text("image") || !tile) {
      const x = margin + id % columns * (width + spacing);
      const y = margin + Math.floor(id / columns) * (height + spacing);
      return { holder: this.entry, part: [x, y, width, height] };
    }
    const [x, y, partWidth, partHeight, imageWidth, imageHeight] = [
      "x",
      "y",
      "width",
      "height",
      "imagewidth",
      "imageheight",
    ].map((key) => tile.number(key, 0));
    const size = [partWidth || imageWidth, partHeight || imageHeight];
    return {
      holder: tile,
      part: [x, y, size[0] > 0 ? size[0] : width, size[1] > 0 ? size[1] : height],
    };
  }

  /** The stated count of tiles is of no use: Tiled writes a wrong one when it lacks the image. */
  #grid(): Record<"columns" | "rows" | "width" | "height" | "margin" | "spacing", number> {
    const { entry } = this, min = entry.text("image") ? 1 : 0;
    const width = entry.whole("tilewidth", { min }) || 1, margin = entry.number("margin", 0);
    const height = entry.whole("tileheight", { min }) || 1, spacing = entry.number("spacing", 0);
    const fitting = (key: string, size: number) =>
      Math.max(0, Math.floor((entry.number(key, 0) - margin + spacing) / (size + spacing)));
    const columns = fitting("imagewidth", width) || entry.number("columns", 0) || 1;
    return {
      columns,
      rows: fitting("imageheight", height) || Infinity,
      width,
      height,
      margin,
      spacing,
    };
  }
}

/** Finds the tile for a global id. `fail` is given the rest of a sentence about what has that id. */
export type FindTile = (gid: number, fail: (problem: string) => never) => Tile;

/** Opens each tileset once, so that a map and its templates have the same tiles. */
export class Tilesets {
  readonly #files: Files;
  readonly #properties: Properties;
  readonly #opened = new Map<Entry, Tileset>();

  constructor(files: Files, properties: Properties) {
    this.#files = files;
    this.#properties = properties;
  }

  /** For the global ids of a file that lists these tilesets. */
  finder(references: readonly Entry[]): FindTile {
    const ranges = references.map((reference) => {
      const entry = reference.has("source")
        ? this.#files.open(pathIn(reference, "source"), "tileset", reference)
        : reference;
      if (!this.#opened.has(entry)) this.#opened.set(entry, new Tileset(entry, this.#properties));
      return { first: reference.whole("firstgid", { min: 1 }), tileset: this.#opened.get(entry)! };
    }).sort((a, b) => b.first - a.first);

    return (gid, fail) => {
      const number = gid & ID_BITS, range = ranges.find(({ first }) => first <= number);
      if (!range) {
        return fail(`has the tile ${number}, of no tileset. Add its tileset, or erase it.`);
      }
      const { first, tileset } = range;
      const flips = FLIPS.filter(([, bit]) => gid & bit).map(([letter]) => letter).join("");
      return tileset.tile(number - first, flips) ?? fail(
        `has the tile ${number - first} of the tileset ${
          JSON.stringify(tileset.name)
        }, which has ` +
          "no such tile. Replace it in Tiled.",
      );
    };
  }
}
