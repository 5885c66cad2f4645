// Finds the parts of a map that a game asks for, and merges them.
import type { Vec2 } from "../math/numbers.ts";
import { suggest } from "../members.ts";
import { isSolid, matches, type Surface, surfaceOf, type Thing } from "./labels.ts";
import { entryOf, Outliner } from "./outliner.ts";
import type { Figure, MapSource, SourceLayer } from "./source.ts";
import type { MapSelection } from "./types.ts";

/** All that was selected and has one surface, in pixels. */
export interface Region {
  readonly surface: Surface;
  readonly outlines: Vec2[][];
  readonly lines: Vec2[][];
  /** For colliders only. Otherwise circles are in the outlines. */
  readonly circles: { readonly center: Vec2; readonly radius: number }[];
}

/** A map's source, with the cells of each tile layer unpacked. */
export interface Level {
  readonly source: MapSource;
  readonly cells: readonly (Uint32Array | undefined)[];
}

/** One region for each surface if they are `forColliders`, and otherwise one at most. */
export function regionsOf(
  { source, cells }: Level,
  selection: MapSelection | undefined,
  { forColliders }: { forColliders: boolean },
): Region[] {
  const merges = new Map<string, Merge>();
  const { tileWidth: width, tileHeight: height } = source;
  const wholeCell: Figure = { points: [0, 0, 0, height, width, height, width, 0] };

  /** The figures of a tile or an object that are selected, each with the merge that it goes to. */
  function select(layer: SourceLayer, thing: Thing, figure?: Figure): [Figure, Merge][] {
    return (thing.shapes ?? (figure ? [figure] : [])).flatMap((shape): [Figure, Merge][] => {
      const labels = [shape, thing, layer];
      if (!(selection ? matches(labels, selection) : isSolid(labels, thing))) return [];
      const surface = forColliders ? surfaceOf(labels, thing, layer) : {};
      const make = () => new Merge(source, surface, forColliders);
      return [[shape, entryOf(merges, JSON.stringify(surface), make)]];
    });
  }

  for (const index of layersNamed(source, selection?.layer)) {
    const layer = source.layers[index], { offset = [0, 0], objects = [] } = layer;
    for (const object of objects) {
      for (const [figure, merge] of select(layer, object, object.figure)) merge.add(figure, 0, 0);
    }
    const partsOf = (cell: number) =>
      select(layer, source.tiles[cell - 1], wholeCell).map(([figure, merge]) => {
        const fillsCell = !figure.isLine && `${figure.points}` === `${wholeCell.points}`;
        return { figure, fillsCell, grid: merge.gridAt(offset) };
      });
    const layerCells = cells[index] ?? [], selected: ReturnType<typeof partsOf>[] = [[]];
    for (let at = 0; at < layerCells.length; at++) {
      const cell = layerCells[at];
      for (const { figure, fillsCell, grid } of selected[cell] ??= partsOf(cell)) {
        if (fillsCell) grid.isFull[at] = 1;
        else entryOf(grid.figures, at, () => new Set()).add(figure);
      }
    }
  }
  return Array.from(merges.values(), (merge) => merge.finish());
}

/** The places of the layers with this name, or in a group with it; without one, of all. */
export function layersNamed({ layers }: MapSource, name: string | undefined): number[] {
  const names = layers.map(({ name, groups = [] }) => [...groups, name]);
  const found = [...names.keys()].filter((i) => name === undefined || names[i].includes(name));
  if (name === undefined || found.length > 0) return found;
  const hint = suggest(name, [...new Set(names.flat())]);
  throw new RangeError(`The map has no layer ${JSON.stringify(name)}. ${hint}`);
}

/** Points from their x and y by turns. */
export function pointsOf(numbers: readonly number[], dx = 0, dy = 0): Vec2[] {
  return Array.from({ length: numbers.length / 2 }, (_, i) => {
    return { x: numbers[2 * i] + dx, y: numbers[2 * i + 1] + dy };
  });
}

/** The cells of the layers that have one offset: those that are full, and figures in the others. */
interface Grid {
  readonly offset: readonly number[];
  readonly isFull: Uint8Array;
  readonly figures: Map<number, Set<Figure>>;
}

/** A region in the making. */
class Merge {
  readonly #source: MapSource;
  readonly #region: Omit<Region, "outlines">;
  readonly #keepsCircles: boolean;
  readonly #outliner = new Outliner();
  readonly #grids = new Map<string, Grid>();

  constructor(source: MapSource, surface: Surface, keepsCircles: boolean) {
    this.#source = source;
    this.#region = { surface, lines: [], circles: [] };
    this.#keepsCircles = keepsCircles;
  }

  add({ points, isLine, circle }: Figure, dx: number, dy: number): void {
    if (isLine) this.#region.lines.push(pointsOf(points, dx, dy));
    else if (circle && this.#keepsCircles) {
      const [x, y, radius] = circle;
      this.#region.circles.push({ center: { x: x + dx, y: y + dy }, radius });
    } else this.#outliner.addArea(points, dx, dy);
  }

  gridAt(offset: readonly number[]): Grid {
    const { columns, rows } = this.#source;
    return entryOf(this.#grids, `${offset}`, (): Grid => {
      return { offset, isFull: new Uint8Array(columns * rows), figures: new Map() };
    });
  }

  finish(): Region {
    for (const grid of this.#grids.values()) this.#addGrid(grid);
    return { ...this.#region, outlines: this.#outliner.outlines() };
  }

  #addGrid({ offset, isFull, figures }: Grid): void {
    const { columns, tileWidth, tileHeight } = this.#source, outliner = this.#outliner;
    for (let at = 0; at < isFull.length; at++) {
      if (!isFull[at] && !figures.has(at)) continue;
      const column = at % columns, row = (at - column) / columns;
      const left = offset[0] + column * tileWidth, right = left + tileWidth;
      const bottom = offset[1] + row * tileHeight, top = bottom + tileHeight;
      for (const figure of figures.get(at) ?? []) {
        const isBuried = isFull[at] &&
          figure.points.every((n, i) => n >= 0 && n <= (i % 2 ? tileHeight : tileWidth));
        if (!isBuried) this.add(figure, left, bottom);
      }
      if (!isFull[at]) continue;
      if (column === 0 || !isFull[at - 1]) outliner.addEdge(left, bottom, left, top);
      if (!isFull[at + columns]) outliner.addEdge(left, top, right, top);
      if (column === columns - 1 || !isFull[at + 1]) outliner.addEdge(right, top, right, bottom);
      if (!isFull[at - columns]) outliner.addEdge(right, bottom, left, bottom);
    }
  }
}
