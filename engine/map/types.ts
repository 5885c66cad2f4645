// What a game sees of a map. `N` is the type of a fraction, and `P` that of some properties.
import type { Fixed } from "../math/fixed.ts";
import type { ShapeOptions } from "../physics/definitions.ts";
import type { VectorOf } from "../physics/fractions.ts";
import type { ObjectShape } from "./source.ts";

/** The names and properties in one map, as its module declares them. A float is written `Fixed`. */
export interface MapTypes {
  /** The map's own properties. */
  readonly properties: object;
  /** The properties of each layer and group, by its name. */
  readonly layers: object;
  /** The properties of any tile. */
  readonly tile: object;
  /** The properties of the objects of each class. */
  readonly objects: object;
  /** The class of the first object with each name. */
  readonly named?: object;
  /** Every class that it uses. */
  readonly class: string;
}

/**
 * What is known of a map in general.
 *
 * @ignore
 */
export interface AnyMapTypes extends MapTypes {
  readonly properties: Record<string, unknown>;
  readonly layers: Record<string, Record<string, unknown>>;
  readonly tile: Record<string, unknown>;
  readonly objects: Record<string, Record<string, unknown>>;
}

/**
 * The properties `P`, with `N` for each float.
 *
 * @ignore
 */
export type PropertiesIn<P, N> = P extends Fixed ? N
  : P extends object ? { readonly [K in keyof P]: PropertiesIn<P[K], N> }
  : P;

/** A tile of a tileset, as it lies in a cell or an object. */
export interface MapTile<P = Readonly<Record<string, unknown>>> {
  /** The name of its tileset. */
  readonly tileset: string;
  /** Its number there. */
  readonly id: number;
  /** Its class, or `""`. */
  readonly class: string;
  /** Its own, over those of its class and its tileset. */
  readonly properties: P;
  /** Tiled's flips, in their order: any of `d` for diagonal, `h` for horizontal, `v` for vertical. */
  readonly flips: string;
}

/** Something that was placed on an object layer. */
export interface MapObject<
  N extends number = number,
  P = Readonly<Record<string, unknown>>,
  C extends string = string,
> {
  /** Tiled's id, which is also the value of a property that refers to it. */
  readonly id: number;
  /** Its name, or `""`. */
  readonly name: string;
  /** Its class, or else its tile's, or `""`. */
  readonly class: C;
  /** The name of its layer. */
  readonly layer: string;
  /** The tool that it was drawn with. */
  readonly shape: ObjectShape;
  /** Its centre, in metres. A polygon's or a polyline's is that of the box round its points. */
  readonly position: Readonly<VectorOf<N>>;
  /** In metres, before it is turned. */
  readonly width: N;
  /** In metres, before it is turned. */
  readonly height: N;
  /** Its turn, in radians anticlockwise. */
  readonly angle: N;
  /** In the world: a polyline's as they were drawn, any other outline clockwise, a point's none. */
  readonly points: readonly Readonly<VectorOf<N>>[];
  /** What a text says. */
  readonly text: string | undefined;
  /** What a tile object shows. */
  readonly tile: MapTile | undefined;
  /** Its own, over those of its template, its tile and its class. */
  readonly properties: P;
}

/**
 * An object of one of the classes `C`.
 *
 * @ignore
 */
export type ObjectIn<T extends MapTypes, N extends number, C = keyof T["objects"]> = C extends
  keyof T["objects"] & string ? MapObject<N, PropertiesIn<T["objects"][C], N>, C>
  : never;

/**
 * Carries a map's types to its methods, which take them from `this`. Were they to take them from the
 * class, none could be called on one of several levels, whose type is a union.
 *
 * @ignore
 */
export interface Typed<T extends MapTypes, N extends number> {
  readonly types?: { readonly map: T; readonly fraction: N };
}

/**
 * The names of the layers, or of the objects' classes, in any of the maps `M`.
 *
 * @ignore
 */
export type NameIn<M, K extends "layers" | "objects"> = M extends Typed<infer T, number>
  ? keyof T[K] & string
  : never;

/** @ignore */
export type ObjectOf<M, C> = M extends Typed<infer T, infer N> ? ObjectIn<T, N, C> : never;

/** @ignore */
export type ObjectNamed<M, K> = M extends Typed<infer T, infer N>
  ? ObjectIn<T, N, K extends keyof T["named"] ? T["named"][K] : keyof T["objects"]>
  : never;

/** @ignore */
export type LayerOf<M, L> = M extends Typed<infer T, infer N>
  ? L extends keyof T["layers"] ? MapLayer<N, PropertiesIn<T["layers"][L], N>> : never
  : never;

/** A layer of tiles, of objects, or with an image. */
export interface MapLayer<N extends number = number, P = Readonly<Record<string, unknown>>> {
  /** Its name. */
  readonly name: string;
  /** The names of the groups that it is in, from the outermost. */
  readonly groups: readonly string[];
  /** Its class, or `""`. */
  readonly class: string;
  /** Its own, over those of its class and its groups. */
  readonly properties: P;
  /** Where its first cell's lower left corner is, in metres. */
  readonly offset: Readonly<VectorOf<N>>;
  /** A tile layer's cells, row by row from the bottom: 0, or 1 more than a place in `tiles`. */
  readonly cells: ArrayLike<number> | undefined;
}

/** Some of a map's tiles and objects: those that fit all that is given. */
export interface MapSelection<Layer extends string = string, Class extends string = string> {
  /** The name of their layer, or of a group that it is in. */
  readonly layer?: Layer;
  /** Their class, their layer's, or that of one of a tile's collision shapes. */
  readonly class?: Class;
  /** A property that they or their layer have, and that is not false, 0 or empty. */
  readonly property?: string;
}

/**
 * A selection in the map `T`.
 *
 * @ignore
 */
export type SelectionIn<T extends MapTypes> = MapSelection<keyof T["layers"] & string, T["class"]>;

/**
 * What `addColliders` takes.
 *
 * @ignore
 */
export type ColliderOptions<T extends MapTypes, N extends number> =
  & SelectionIn<T>
  & Omit<ShapeOptions<N>, "density">;
