// A map as its module holds it. All of this counts in a game's identity, and none of it says how the
// map looks or was saved. Lengths are in pixels from the map's lower left corner, with y up. Modules
// that were written by a release stay in people's projects, so members are only ever added.

/**
 * A property's value. A bare number is whole in both styles.
 *
 * @ignore
 */
export type SourceValue =
  | string
  | boolean
  | number
  | { readonly float: number }
  | { readonly list: readonly SourceValue[] }
  | { readonly members: SourceProperties };

/** @ignore */
export type SourceProperties = Readonly<Record<string, SourceValue>>;

/**
 * Whatever Tiled gives a class and properties. What is empty is left out.
 *
 * @ignore
 */
export interface Labelled {
  readonly class?: string;
  readonly properties?: SourceProperties;
}

/**
 * An area, or a line.
 *
 * @ignore
 */
export interface Figure extends Labelled {
  /** x and y by turns. An area's go clockwise. */
  readonly points: readonly number[];
  readonly isLine?: boolean;
  /** The x, y and radius of the circle that the points stand for. */
  readonly circle?: readonly number[];
}

/**
 * A tile, flipped in one way.
 *
 * @ignore
 */
export interface SourceTile extends Labelled {
  readonly tileset: string;
  readonly id: number;
  /** As `MapTile.flips`. */
  readonly flips?: string;
  /** Its collision shapes, from the lower left corner of its cell. */
  readonly shapes?: readonly Figure[];
}

/** @ignore */
export type ObjectShape =
  | "rectangle"
  | "ellipse"
  | "capsule"
  | "point"
  | "polygon"
  | "polyline"
  | "text"
  | "tile";

/** @ignore */
export interface SourceObject extends Labelled {
  readonly id: number;
  readonly name?: string;
  readonly shape: ObjectShape;
  /** The x and y of its centre, its width and height, and its turn in degrees anticlockwise. */
  readonly box: readonly number[];
  readonly figure?: Figure;
  readonly text?: string;
  /** A place in the map's tiles, and where that tile's collision shapes lie. */
  readonly tile?: number;
  readonly shapes?: readonly Figure[];
}

/** @ignore */
export interface SourceLayer extends Labelled {
  readonly name: string;
  /** The names of the groups that it is in, from the outermost. */
  readonly groups?: readonly string[];
  /** A tile layer's x and y, and its rows from the top, as `packRow` writes them. */
  readonly offset?: readonly number[];
  readonly rows?: readonly string[];
  readonly objects?: readonly SourceObject[];
}

/** @ignore */
export interface MapSource extends Labelled {
  readonly columns: number;
  readonly rows: number;
  readonly tileWidth: number;
  readonly tileHeight: number;
  readonly pixelsPerMetre: number;
  /** Those in use. */
  readonly tiles: readonly SourceTile[];
  readonly layers: readonly SourceLayer[];
}

/** A row of cells as text. `7*3` is three of 7. */
export function packRow(cells: ArrayLike<number>): string {
  const runs: string[] = [];
  for (let start = 0, end = 0; start < cells.length; start = end) {
    while (end < cells.length && cells[end] === cells[start]) end++;
    runs.push(end - start > 1 ? `${cells[start]}*${end - start}` : `${cells[start]}`);
  }
  return runs.join(" ");
}

/** A layer's cells, row by row from the bottom. Each is 0, or 1 more than a place in the tiles. */
export function unpackRows(rows: readonly string[], columns: number): Uint32Array {
  const cells = new Uint32Array(rows.length * columns);
  rows.forEach((row, fromTop) => {
    let at = (rows.length - 1 - fromTop) * columns;
    for (const run of row.split(" ")) {
      const [cell, count = 1] = run.split("*").map(Number);
      cells.fill(cell, at, at += count);
    }
  });
  return cells;
}
