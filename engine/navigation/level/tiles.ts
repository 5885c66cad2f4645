import { outOfRange } from "../../math/numbers.ts";
import type { Rectangle, Tiles } from "./definitions.ts";
import { checkList, checkNumber, checkObject, MAX_METRES, rectangle } from "./figures.ts";
import type { Region } from "./figures.ts";

/** What a legend calls a tile. */
export type Kind = NonNullable<Tiles["legend"]>[string];

/** Tiles of one kind that touch side to side, as a few rectangles. */
export interface Clump {
  readonly kind: Kind;
  readonly regions: readonly Region[];
}

export const MIN_COST = 0.1, MAX_COST = 100;
const NAME = "navigation's level.tiles";

/** Checks tiles, and merges them. */
export function readTiles(tiles: Tiles): { bounds: Rectangle; clumps: Clump[] } {
  checkObject(NAME, tiles, ["rows", "legend", "size", "x", "y"]);
  const { columns, kinds } = kindsOf(tiles), rows = kinds.length / columns;
  const size = checkNumber(`${NAME}.size`, tiles.size ?? 1, 0.01, 1000);
  const x = checkNumber(`${NAME}.x`, tiles.x ?? 0, -MAX_METRES, MAX_METRES);
  const y = checkNumber(`${NAME}.y`, tiles.y ?? 0, -MAX_METRES, MAX_METRES);
  const clumps: Clump[] = [];
  kinds.forEach((kind, first) => {
    if (kind === undefined) return;
    const regions = rectanglesOf(takeClump(kinds, columns, first), columns).map((
      [left, bottom, right, top],
    ) => rectangle(x + left * size, y + bottom * size, x + right * size, y + top * size));
    clumps.push({ kind, regions });
  });
  return { bounds: { x, y, width: columns * size, height: rows * size }, clumps };
}

/** By rows from the lowest. */
function kindsOf({ rows, legend = { "#": "wall" } }: Tiles): {
  columns: number;
  kinds: (Kind | undefined)[];
} {
  const known = new Map(Object.entries(legend));
  for (const [tile, kind] of known) {
    const name = `${NAME}.legend["${tile}"]`;
    if (typeof kind === "number") checkNumber(name, kind, MIN_COST, MAX_COST);
    else if (!["wall", "pit", "bush"].includes(kind)) {
      throw outOfRange(name, `"wall", "pit", "bush" or a cost`, kind);
    }
  }
  const lists = checkList(`${NAME}.rows`, rows).map((row) => Array.from(row ?? []));
  const columns = lists[0]?.length, odd = lists.findIndex((row) => row.length !== columns);
  if (!columns) throw new RangeError(`${NAME}.rows is empty. Give it at least one tile.`);
  if (odd >= 0) {
    throw new RangeError(
      `${NAME}.rows[${odd}] has ${
        lists[odd].length
      } tiles. Give it ${columns}, like the first row.`,
    );
  }
  return { columns, kinds: lists.reverse().flat().map((tile) => known.get(`${tile}`)) };
}

/** Takes a tile out of `kinds`, with all of its kind that are joined to it. */
function takeClump(kinds: (Kind | undefined)[], columns: number, first: number): Set<number> {
  const kind = kinds[first], clump = new Set([first]);
  for (const tile of clump) {
    kinds[tile] = undefined;
    if (tile % columns > 0 && kinds[tile - 1] === kind) clump.add(tile - 1);
    if ((tile + 1) % columns > 0 && kinds[tile + 1] === kind) clump.add(tile + 1);
    if (kinds[tile - columns] === kind) clump.add(tile - columns);
    if (kinds[tile + columns] === kind) clump.add(tile + columns);
  }
  return clump;
}

/** Empties a set of tiles into rectangles, each as wide as it can be and then as tall. */
function rectanglesOf(tiles: Set<number>, columns: number): number[][] {
  return [...tiles].sort((a, b) => a - b).flatMap((first) => {
    if (!tiles.has(first)) return [];
    const left = first % columns, bottom = (first - left) / columns, row: number[] = [];
    while (left + row.length < columns && tiles.has(first + row.length)) {
      row.push(first + row.length);
    }
    let height = 0;
    for (; row.every((tile) => tiles.has(tile + height * columns)); height++) {
      for (const tile of row) tiles.delete(tile + height * columns);
    }
    return [[left, bottom, left + row.length, bottom + height]];
  });
}
