// Reads a Tiled map, and parts what a game knows of it from how it looks.
import { type MapSource, packRow, type SourceLayer } from "../../engine/map/source.ts";
import type { Figure, SourceObject, SourceProperties } from "../../engine/map/source.ts";
import type { ArtLayer, MapArt } from "../../ui/map/art.ts";
import { boundsOf, CellReader, type Cells, checkCells, type Chunk, flatten } from "./cells.ts";
import type { Entry } from "./entry.ts";
import { Files } from "./files.ts";
import { tidy } from "./geometry.ts";
import { type Layer, layersOf } from "./layers.ts";
import { type Reading, readObject } from "./objects.ts";
import { Palette, type UsedImage } from "./palette.ts";
import { Properties } from "./properties.ts";
import { Tilesets } from "./tilesets.ts";

/** As far as the physics reaches from its origin. */
const MAX_METRES = 2048;
const MAX_OBJECTS = 50_000;

/** All that a map's module is written from. */
export interface Imported {
  readonly source: MapSource;
  readonly art: Omit<MapArt, "map" | "images">;
  readonly images: readonly UsedImage[];
  /** The cells that have a tile, over all layers. */
  readonly tileCount: number;
}

/** `path` is absolute. Throws a `MapError` for whatever is wrong or not supported. */
export function importMap(path: string, files: Files = new Files()): Imported {
  return new Importer(files.open(path, "map"), files).read();
}

class Importer {
  readonly #map: Entry;
  readonly #cell: readonly [number, number];
  readonly #layers: Layer[];
  readonly #chunks: (Chunk[] | undefined)[];
  readonly #bounds: Cells;
  readonly #reading: Reading;
  readonly #labels: Pick<MapSource, "class" | "properties">;
  readonly #pixelsPerMetre: number;
  #tileCount = 0;
  #objectCount = 0;
  #nextId: number;

  constructor(map: Entry, files: Files) {
    const orientation = map.text("orientation", "orthogonal");
    if (orientation !== "orthogonal") {
      map.fail(
        `The map is ${orientation}, which is not supported. Make it orthogonal, in Map Properties.`,
      );
    }
    const properties = new Properties(map.file, files), tilesets = new Tilesets(files, properties);
    const cell = [map.whole("tilewidth", { min: 1 }), map.whole("tileheight", { min: 1 })] as const;
    const isInfinite = map.flag("infinite"), reader = new CellReader();
    // Before the cells are unpacked, which a map that is too large should be spared.
    if (!isInfinite) boundsOf(map, []);
    this.#map = map;
    this.#cell = cell;
    this.#layers = layersOf(map, properties);
    this.#chunks = this.#layers.map(({ entry }) =>
      entry.text("type") === "tilelayer" ? reader.read(entry, { isInfinite }) : undefined
    );
    const { columns, rows } = this.#bounds = boundsOf(map, this.#chunks.flatMap((it) => it ?? []));
    checkCells(columns * rows * this.#chunks.filter(Boolean).length, map);
    this.#labels = properties.labels(map.text("class"), properties.own(map));
    this.#pixelsPerMetre = scaleOf(map, this.#labels.properties) ?? cell[0];
    this.#checkReach(map, "The map", [columns * cell[0], rows * cell[1]]);
    this.#nextId = map.whole("nextobjectid", { fallback: 1 }) || 1;
    this.#reading = {
      ...{ files, properties, tilesets, palette: new Palette(cell, properties) },
      findTile: tilesets.finder(map.list("tilesets")),
      upward: [1, 0, 0, -1, 0, rows * cell[1]],
    };
  }

  read(): Imported {
    const map = this.#map, cell = this.#cell, { columns, rows } = this.#bounds;
    const layers = this.#layers.map((layer, index) => this.#layer(layer, index));
    const { tiles, art, images } = this.#reading.palette;
    return {
      source: {
        ...{ columns, rows, tileWidth: cell[0], tileHeight: cell[1] },
        pixelsPerMetre: this.#pixelsPerMetre,
        ...this.#labels,
        tiles,
        layers: layers.map(({ source }) => source),
      },
      art: {
        cell,
        order: map.text("renderorder", "right-down"),
        background: map.color("backgroundcolor") || undefined,
        parallaxOrigin: this.#inPicture([
          map.measure("parallaxoriginx"),
          map.measure("parallaxoriginy"),
        ]),
        tiles: art,
        layers: layers.flatMap(({ art }) => art ?? []),
      },
      images,
      tileCount: this.#tileCount,
    };
  }

  #layer(layer: Layer, index: number): { source: SourceLayer; art: ArtLayer | undefined } {
    const { entry, groups, offset: [x, y], tint } = layer, chunks = this.#chunks[index];
    this.#checkReach(entry, "The layer's offset", layer.offset);
    const { objects, sprites } = entry.text("type") === "objectgroup" ? this.#objects(layer) : {};
    const source: SourceLayer = {
      name: entry.text("name"),
      groups: groups.length > 0 ? groups : undefined,
      ...layer.labels,
      offset: chunks && (x || y) ? tidy([x, -y]) : undefined,
      rows: chunks && this.#rows(entry, chunks),
      objects,
    };
    const image = layer.isVisible ? this.#reading.palette.imageOf(entry) : undefined;
    if (!layer.isVisible || !chunks && !sprites?.length && image === undefined) {
      return { source, art: undefined };
    }
    const rgb = tidy(tint.slice(0, 3));
    const art: ArtLayer = {
      layer: index,
      offset: tidy(chunks ? layer.offset : this.#inPicture(layer.offset)),
      parallax: tidy(layer.parallax),
      opacity: tidy(tint)[3],
      tint: rgb.some((share) => share < 1) ? rgb : undefined,
      sprites,
      image,
      repeat: image === undefined ? undefined : [entry.flag("repeatx"), entry.flag("repeaty")],
    };
    return { source, art };
  }

  #rows(layer: Entry, chunks: readonly Chunk[]): string[] {
    const { x, y, columns, rows } = this.#bounds, { findTile, palette } = this.#reading;
    const known = new Map<number, number>();
    const cells = flatten(chunks, this.#bounds).map((gid, at) => {
      if (gid === 0) return 0;
      this.#tileCount++;
      if (!known.has(gid)) {
        const cell = `The cell ${x + at % columns}, ${y + Math.floor(at / columns)} of the layer`;
        const fail = (problem: string) =>
          layer.fail(`${cell} ${JSON.stringify(layer.text("name"))} ${problem}`);
        const place = palette.placeOf(findTile(gid, fail));
        this.#checkReach(layer, "A tile's collision shape", pointsIn(palette.tiles[place].shapes));
        known.set(gid, place + 1);
      }
      return known.get(gid)!;
    });
    return Array.from(
      { length: rows },
      (_, i) => packRow(cells.subarray(i * columns, (i + 1) * columns)),
    );
  }

  #objects(layer: Layer): { objects?: SourceObject[]; sprites?: ArtLayer["sprites"] } {
    const entries = layer.entry.list("objects"), offset = this.#inPicture(layer.offset);
    if ((this.#objectCount += entries.length) > MAX_OBJECTS) {
      layer.entry.fail(
        `The map has over ${MAX_OBJECTS.toLocaleString("en")} objects, which is the limit. ` +
          "Use tile layers for what lies on the grid.",
      );
    }
    const read = entries.map((entry) => {
      const id = entry.whole("id", { fallback: 0 }) || this.#nextId++;
      const { object, sprite } = readObject(entry, { id, offset }, this.#reading);
      this.#checkReach(entry, "The object", [
        ...object.box.slice(0, 4),
        ...pointsIn([object.figure ?? [], object.shapes ?? []].flat()),
      ]);
      return { object, sprite, y: entry.measure("y") };
    });
    const isByIndex = layer.entry.text("draworder") === "index";
    const drawn = isByIndex ? read : read.toSorted((a, b) => a.y - b.y);
    return {
      objects: read.map(({ object }) => object),
      sprites: drawn.flatMap(({ sprite }) => sprite ?? []),
    };
  }

  /** One of Tiled's places, from the upper left corner of the bounds. */
  #inPicture([x, y]: readonly [number, number]): [number, number] {
    return [x - this.#bounds.x * this.#cell[0], y - this.#bounds.y * this.#cell[1]];
  }

  #checkReach(entry: Entry, what: string, pixels: readonly number[]): void {
    if (pixels.every((it) => Math.abs(it) <= MAX_METRES * this.#pixelsPerMetre)) return;
    entry.fail(
      `${what} reaches over ${MAX_METRES} m from the map's lower left corner, which is the limit. ` +
        "Bring it in, or raise the map's property pixelsPerMetre.",
    );
  }
}

function pointsIn(figures: readonly Figure[] = []): number[] {
  return figures.flatMap(({ points }) => points);
}

function scaleOf(map: Entry, properties: SourceProperties = {}): number | undefined {
  const given = properties.pixelsPerMetre ?? properties.pixelsPerMeter;
  if (given === undefined) return undefined;
  const scale = typeof given === "object" && "float" in given ? given.float : Number(`${given}`);
  if (scale > 0 && scale < Infinity) return scale;
  map.fail("The property pixelsPerMetre must be a number above 0. Mend it in Map Properties.");
}
