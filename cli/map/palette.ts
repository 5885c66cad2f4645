import type { SourceTile } from "../../engine/map/source.ts";
import type { ArtTile, Frame, Matrix } from "../../ui/map/art.ts";
import type { Entry } from "./entry.ts";
import { pathIn } from "./files.ts";
import { compose, scaling, tidy, translation } from "./geometry.ts";
import type { Properties } from "./properties.ts";
import type { Tile } from "./tilesets.ts";

/** An image that a map shows. */
export interface UsedImage {
  /** A path, or a `data:` URL. */
  readonly source: string;
  readonly key: string | undefined;
}

/**
 * The tiles and images that a map uses, in the order of their first use. Unlike Tiled's global ids,
 * that does not depend on how the tilesets are listed or stored.
 */
export class Palette {
  readonly tiles: SourceTile[] = [];
  readonly art: ArtTile[] = [];
  readonly images: UsedImage[] = [];
  readonly #cell: readonly [number, number];
  readonly #properties: Properties;
  readonly #places = new Map<Tile, number>();
  readonly #placesByContent = new Map<string, number>();

  constructor(cell: readonly [number, number], properties: Properties) {
    this.#cell = cell;
    this.#properties = properties;
  }

  placeOf(tile: Tile): number {
    if (!this.#places.has(tile)) this.#places.set(tile, this.#add(tile));
    return this.#places.get(tile)!;
  }

  /** The place of the image that an entry names; `undefined` if it names none. */
  imageOf(holder: Entry): number | undefined {
    const named = holder.text("image"),
      key = holder.color("transparentcolor").slice(1, 7) || undefined;
    if (named === "") return undefined;
    const source = named.startsWith("data:") ? named : pathIn(holder, "image");
    const known = this.images.findIndex((image) => image.source === source && image.key === key);
    return known >= 0 ? known : this.images.push({ source, key }) - 1;
  }

  #add(tile: Tile): number {
    const { tileset, id, flips } = tile, cell = this.#cell;
    const matrix = tile.matrix(tileset.entry.text("tilerendersize") === "grid" ? cell : tile.size);
    const name = tileset.tileEntry(id)?.className() ?? "";
    const source: SourceTile = {
      ...{ tileset: tileset.name, id, flips: flips || undefined },
      ...this.#properties.labels(name, tileset.propertiesOf(id)),
      shapes: tile.shapes(compose(scaling(1, -1), matrix)),
    };
    const placed: Matrix = tidy(compose(translation(0, cell[1]), matrix));
    const art = { frames: this.#framesOf(tile), matrix: placed };
    // A template names its tileset's file, of which the map may hold a copy.
    const content = JSON.stringify([source, art]);
    if (!this.#placesByContent.has(content)) {
      this.#placesByContent.set(content, this.tiles.length);
      this.tiles.push(source);
      this.art.push(art);
    }
    return this.#placesByContent.get(content)!;
  }

  #framesOf({ tileset, id }: Tile): Frame[] {
    const animation = (tileset.tileEntry(id)?.list("animation") ?? [])
      .map((frame) => ({ id: frame.whole("tileid"), ms: frame.whole("duration") }));
    return (animation.length > 0 ? animation : [{ id, ms: undefined }]).flatMap(({ id, ms }) => {
      const { holder, part } = tileset.pictureOf(id), image = this.imageOf(holder);
      return image === undefined ? [] : [{ image, part, ms }];
    });
  }
}
