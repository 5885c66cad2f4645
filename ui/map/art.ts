// How a map looks, as its module holds it for the page. None of this counts in a game's identity.
// Lengths are in pixels from the map's upper left corner, with y down, as in Tiled and on a canvas.

/**
 * The six numbers of a canvas's transform, which take a square of side 1 to where something lies.
 *
 * @ignore
 */
export type Matrix = readonly [number, number, number, number, number, number];

/** @ignore */
export interface ArtImage {
  /** Relative to the page. */
  readonly url: string;
  /** A colour that stands for nothing, as `rrggbb`. */
  readonly key?: string;
}

/** @ignore */
export interface Frame {
  /** A place in the images. */
  readonly image: number;
  /** The x, y, width and height of its part of that. */
  readonly part: readonly [number, number, number, number];
  /** How long it is shown, in an animation. */
  readonly ms?: number;
}

/** @ignore */
export interface ArtTile {
  readonly frames: readonly Frame[];
  /** From the upper left corner of its cell. */
  readonly matrix: Matrix;
}

/** @ignore */
export interface ArtText {
  readonly text: string;
  /** As CSS has them. */
  readonly font: string;
  readonly color: string;
  readonly width: number;
  readonly height: number;
  /** 0 for the left or the top, 0.5 for the middle, 1 for the right or the bottom. */
  readonly align: readonly [number, number];
  readonly wraps: boolean;
}

/**
 * A tile object, or a text, whose matrix takes pixels in place of a square.
 *
 * @ignore
 */
export interface Sprite {
  readonly matrix: Matrix;
  readonly tile?: number;
  readonly text?: ArtText;
  readonly opacity?: number;
}

/** @ignore */
export interface ArtLayer {
  /** Its place in the map's layers. */
  readonly layer: number;
  readonly offset: readonly [number, number];
  readonly parallax: readonly [number, number];
  readonly opacity: number;
  /** Red, green and blue, from 0 to 1. */
  readonly tint?: readonly number[];
  readonly sprites?: readonly Sprite[];
  readonly image?: number;
  readonly repeat?: readonly [boolean, boolean];
}

/**
 * What drawing needs of a `TileMap`.
 *
 * @ignore
 */
export interface DrawnMap {
  readonly columns: number;
  readonly rows: number;
  readonly tileWidth: number;
  readonly layers: readonly {
    readonly name: string;
    readonly groups: readonly string[];
    readonly cells: ArrayLike<number> | undefined;
  }[];
}

/** How a map looks: the `art` that its module exports, for {@linkcode drawMap}. */
export interface MapArt {
  /** The map itself. */
  readonly map: DrawnMap;
  /** A cell's width and height in pixels. */
  readonly cell: readonly [number, number];
  /** The order in which cells are drawn, such as `right-down`. */
  readonly order: string;
  /** A CSS colour. */
  readonly background?: string;
  /** Where the middle of the view is when no layer is moved by parallax. */
  readonly parallaxOrigin: readonly [number, number];
  /** The images that it needs. */
  readonly images: readonly ArtImage[];
  /** One for each of the map's tiles. */
  readonly tiles: readonly ArtTile[];
  /** Those that are visible, from the back. */
  readonly layers: readonly ArtLayer[];
}
