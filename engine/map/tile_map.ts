import { StyledData } from "../game/styled_data.ts";
import type { Fixed } from "../math/fixed.ts";
import type { Numbers, Vec2 } from "../math/numbers.ts";
import { checkMembers, suggest } from "../members.ts";
import type { BodyId, ShapeDefinition } from "../physics/definitions.ts";
import type { VectorOf } from "../physics/fractions.ts";
import type { Physics } from "../physics/physics.ts";
import {
  checkRoom,
  type Collider,
  countRows,
  inFixed,
  shapesOf,
  withOptions,
} from "./colliders.ts";
import { entryOf } from "./outliner.ts";
import { layersNamed, type Level, pointsOf, regionsOf } from "./regions.ts";
import { Scale } from "./scale.ts";
import { type Labelled, type MapSource, type SourceObject, unpackRows } from "./source.ts";
import type {
  AnyMapTypes,
  ColliderOptions,
  LayerOf,
  MapLayer,
  MapObject,
  MapSelection,
  MapTile,
  MapTypes,
  NameIn,
  ObjectIn,
  ObjectNamed,
  ObjectOf,
  PropertiesIn,
  SelectionIn,
  Typed,
} from "./types.ts";

const SELECTION = { of: "a selection of a map", names: ["layer", "class", "property"] };
/** The shapes of so many selections are kept, since every match's `setup` asks for the same few. */
const MAX_KEPT = 32;

/**
 * A level from the Tiled editor, in metres from its lower left corner, with y up. `deno run map`
 * writes the module that makes one, in plain numbers. Put it in a game's `data`: there it counts in
 * the game's identity, and has the game's style of numbers.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { defineGame, input, OfflineMatch, TileMap } from "@tickwire/tickwire";
 *
 * // In a game: import map from "./level.map.ts";
 * const map = new TileMap({
 *   ...{ columns: 8, rows: 2, tileWidth: 16, tileHeight: 16, pixelsPerMetre: 16 },
 *   tiles: [{ tileset: "cave", id: 0, properties: { solid: true } }],
 *   layers: [{ name: "ground", rows: ["0*8", "1*8"] }],
 * });
 * const game = defineGame({
 *   name: "cave",
 *   version: 1,
 *   maxPlayers: 1,
 *   input: { jump: input.button() },
 *   data: { map },
 *   physics: { shapes: map.countShapes() + 16 },
 *   setup: ({ data, physics }) => void data.map.addColliders(physics),
 *   step() {},
 * });
 * assertEquals(new OfflineMatch(game).world.physics.shapes.count, 4);
 * ```
 */
export class TileMap<T extends MapTypes = AnyMapTypes, N extends number = number>
  extends StyledData<TileMap<T, Fixed>>
  implements Typed<T, N> {
  /** @ignore */
  declare readonly types?: { readonly map: T; readonly fraction: N };
  /** The style of its fractions. */
  readonly numbers: Numbers;
  /** Its width in tiles. */
  readonly columns: number;
  /** Its height in tiles. */
  readonly rows: number;
  /** A cell's width in metres. */
  readonly tileWidth: N;
  /** A cell's height in metres. */
  readonly tileHeight: N;
  /** The rectangle that its cells cover. */
  readonly bounds: { readonly x: N; readonly y: N; readonly width: N; readonly height: N };
  /** Its class, or `""`. */
  readonly class: string;
  /** Its own properties. */
  readonly properties: PropertiesIn<T["properties"], N>;
  /** The tiles that it uses. One that lies flipped in several ways is there for each. */
  readonly tiles: readonly MapTile<PropertiesIn<T["tile"], N>>[];
  /** Its layers from the back, those in groups too. */
  readonly layers: readonly MapLayer<N>[];
  /** The objects of all its layers. */
  readonly objects: readonly ObjectIn<T, N>[];
  readonly #level: Level;
  readonly #scale: Scale;
  /** Shared with its copy in fixed point, so that counting spares `setup` the merging. */
  #shapesBySelection = new Map<string | undefined, Collider[]>();
  readonly #layersByName = new Map<string | undefined, number[]>();

  /** A map's module calls this. */
  constructor(source: MapSource, numbers: Numbers = "plain") {
    super();
    const { columns, rows, tileWidth, tileHeight } = source, { freeze } = Object;
    const cells = source.layers.map(({ rows }) => rows && unpackRows(rows, columns));
    const scale = this.#scale = new Scale(source.pixelsPerMetre, numbers);
    const length = (pixels: number) => scale.length(pixels) as N;
    this.#level = { source, cells };
    this.numbers = numbers;
    this.columns = columns;
    this.rows = rows;
    this.tileWidth = length(tileWidth);
    this.tileHeight = length(tileHeight);
    const width = length(columns * tileWidth), height = length(rows * tileHeight);
    this.bounds = freeze({ x: length(0), y: length(0), width, height });
    this.class = source.class ?? "";
    this.properties = scale.properties(source.properties) as this["properties"];
    const tiles = source.tiles.map(({ tileset, id, flips = "", ...tile }) =>
      freeze({ tileset, id, flips, ...labelsOf(tile, scale) })
    );
    this.tiles = freeze(tiles) as this["tiles"];
    this.layers = freeze(source.layers.map((layer, i) => {
      const { name, groups = [], offset = [0, 0] } = layer;
      const corner = scale.point(pointsOf(offset)[0]) as VectorOf<N>;
      return freeze({ name, groups, ...labelsOf(layer, scale), offset: corner, cells: cells[i] });
    }));
    this.objects = freeze(
      source.layers.flatMap(({ name, objects = [] }) =>
        objects.map((object) => objectOf(object, name, tiles, scale))
      ),
    ) as this["objects"];
    freeze(this);
  }

  /** The objects of one class, in the map's order. */
  objectsOf<M, const C extends NameIn<M, "objects">>(this: M, name: C): ObjectOf<M, C>[];
  objectsOf(name: string): unknown[] {
    return this.objects.filter((object) => object.class === name);
  }

  /** The first object with this name, or the one with this id. Throws if there is none. */
  object<M, K extends string | number>(this: M, nameOrId: K): ObjectNamed<M, K>;
  object(nameOrId: string | number): unknown {
    const found = this.objects.find(({ name, id }) => name === nameOrId || id === nameOrId);
    if (found) return found;
    const names = [...new Set(this.objects.map(({ name }) => name))].filter(Boolean);
    const hint = typeof nameOrId === "string" ? suggest(nameOrId, names) : "Choose one in Tiled.";
    throw new RangeError(`The map has no object ${JSON.stringify(nameOrId)}. ${hint}`);
  }

  /** The first layer with this name, or in a group with it. Throws if there is none. */
  layer<M, const L extends NameIn<M, "layers">>(this: M, name: L): LayerOf<M, L>;
  layer(name: string): unknown {
    return this.layers[this.#layersNamed(name)[0]];
  }

  /** The foremost tile whose cell holds a point, in any layer or in those with a name. */
  tileAt(
    point: Readonly<VectorOf<N>>,
    layer?: keyof T["layers"] & string,
  ): MapTile<PropertiesIn<T["tile"], N>> | undefined {
    const { source: { columns, tileWidth, tileHeight, layers }, cells } = this.#level;
    const x = this.#scale.toPixels(point.x), y = this.#scale.toPixels(point.y);
    const named = this.#layersNamed(layer);
    for (let i = named.length - 1; i >= 0; i--) {
      const { offset } = layers[named[i]];
      const column = Math.floor((x - (offset?.[0] ?? 0)) / tileWidth);
      const row = Math.floor((y - (offset?.[1] ?? 0)) / tileHeight);
      const cell = column >= 0 && column < columns && cells[named[i]]?.[row * columns + column];
      if (cell) return this.tiles[cell - 1];
    }
  }

  /**
   * All that is solid, or else a selection, merged into closed outlines. They go clockwise round an
   * area, anticlockwise round a hole, and there and back along a polyline. A point is inside where
   * their winding number is not 0.
   */
  outlines(selection?: SelectionIn<T>): Readonly<VectorOf<N>>[][] {
    const regions = regionsOf(this.#level, checked(selection), { forColliders: false });
    return regions.flatMap(({ outlines, lines }) => [
      ...outlines,
      ...lines.map((line) => [...line, ...line.slice(1, -1).reverse()]),
    ]).map((outline) => outline.map((point) => this.#scale.point(point) as VectorOf<N>));
  }

  /** How many of the physics' `shapes` {@linkcode addColliders} takes. */
  countShapes(selection?: SelectionIn<T>): number {
    return countRows(withOptions(this.#shapes(selection)));
  }

  /**
   * Makes one static body of all that is solid, or else of a selection. The other options are for
   * each shape, beneath the map's properties `friction`, `restitution` and `oneWay`. Throws if the
   * physics has too few `shapes`.
   */
  addColliders(physics: Physics<N>, options: ColliderOptions<T, N> = {}): BodyId {
    if (physics.numbers !== this.numbers) {
      throw new TypeError(
        "The map's numbers are not in the style of the physics. Put the map in the game's data, " +
          "and use it from there.",
      );
    }
    const { layer, class: name, property, ...shared } = options;
    const plain = this.#shapes({ layer, class: name, property });
    const styled = this.numbers === "fixed" ? inFixed(plain) as Collider[] : plain;
    const shapes = withOptions(styled, shared);
    checkRoom(countRows(shapes), physics.shapes.room);
    return physics.bodies.create({ type: "static", shapes: shapes as ShapeDefinition<N>[] });
  }

  /** The same map in fixed point, as a game in that style has it in its `data`. */
  override inFixed(): TileMap<T, Fixed> {
    const map = new TileMap<T, Fixed>(this.#level.source, "fixed");
    map.#shapesBySelection = this.#shapesBySelection;
    return map;
  }

  /** All that counts in a game's identity. */
  override toJSON(): unknown {
    return this.#level.source;
  }

  #shapes(selection: MapSelection | undefined): Collider[] {
    const chosen = checked(selection);
    if (this.#shapesBySelection.size >= MAX_KEPT) this.#shapesBySelection.clear();
    const make = () =>
      shapesOf(regionsOf(this.#level, chosen, { forColliders: true }), this.#scale.pixelsPerMetre);
    return entryOf(this.#shapesBySelection, JSON.stringify(chosen), make);
  }

  #layersNamed(name: string | undefined): number[] {
    return entryOf(this.#layersByName, name, () => layersNamed(this.#level.source, name));
  }
}

/** `undefined` for one that selects by nothing. */
function checked(selection: MapSelection = {}): MapSelection | undefined {
  checkMembers(selection, SELECTION, true);
  return Object.values(selection).some((it) => it !== undefined) ? selection : undefined;
}

function labelsOf(thing: Labelled, scale: Scale): Pick<MapTile, "class" | "properties"> {
  return { class: thing.class ?? "", properties: scale.properties(thing.properties) };
}

function objectOf(object: SourceObject, layer: string, tiles: MapTile[], scale: Scale): MapObject {
  const { id, name = "", shape, box: [x, y, width, height, degrees], figure, text, tile } = object;
  return Object.freeze({
    ...{ id, name, layer, shape, text, ...labelsOf(object, scale) },
    position: scale.point({ x, y }),
    width: scale.length(width),
    height: scale.length(height),
    angle: scale.fraction(degrees * Math.PI / 180, "angle"),
    points: Object.freeze(pointsOf(figure?.points ?? []).map((at: Vec2) => scale.point(at))),
    tile: tile === undefined ? undefined : tiles[tile],
  });
}
