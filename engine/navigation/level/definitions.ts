// What an author says of a level.
import type { Vec2 } from "../../math/numbers.ts";

/** A rectangle along the axes, from its lower left corner. */
export interface Rectangle<N extends number = number> {
  /** Its left side. */
  readonly x: N;
  /** Its lower side. */
  readonly y: N;
  /** Above 0. */
  readonly width: N;
  /** Above 0. */
  readonly height: N;
}

/**
 * A rectangle, a circle round `x, y`, or a polygon. One point with a radius is a circle too, and two
 * points are a line or a capsule.
 */
export type Figure<N extends number = number> =
  | Rectangle<N>
  | { readonly x: N; readonly y: N; readonly radius: N }
  | { readonly points: readonly { readonly x: N; readonly y: N }[]; readonly radius?: N };

/**
 * Figures, and outlines such as a map gives. The outlines of one list count together: one that goes
 * round the other way inside another is a hole in it.
 */
export type Figures = readonly (Figure | readonly Readonly<Vec2>[])[];

/** A level as squares. */
export interface Tiles {
  /** The top row first, each as text or as a list. */
  readonly rows: readonly (string | readonly (string | number)[])[];
  /** What each tile is, where a number is a cost. Any other is open ground. `#` is a wall if unset. */
  readonly legend?: Readonly<Record<string, "wall" | "pit" | "bush" | number>>;
  /** Metres a side. 1 if unset. */
  readonly size?: number;
  /** The left side of them all. 0 if unset. */
  readonly x?: number;
  /** The lower side of them all. 0 if unset. */
  readonly y?: number;
}

/** What never changes in a match. It is in plain metres, whatever the game's numbers. */
export interface NavigationLevel {
  /** A map from Tiled, for its bounds and all that is solid in it. */
  readonly map?: { readonly bounds: Rectangle; outlines(): Figures };
  /** Walls, pits, bushes and costs, as squares. */
  readonly tiles?: Tiles;
  /** Where agents may be, at most 4,096 m a side. If unset, the map's or the tiles'. */
  readonly bounds?: Rectangle;
  /** What stops agents and sight. */
  readonly walls?: Figures;
  /** What stops agents but not sight, such as water or a fence. */
  readonly pits?: Figures;
  /** What hides those inside from those outside. */
  readonly bushes?: Figures;
  /** Ground where a metre costs from 0.1 to 100, and not 1. Where two overlap, the later counts. */
  readonly areas?: readonly { readonly figures: Figures; readonly cost: number }[];
  /** Whether the static bodies are walls too, as they stand when `setup` ends or first asks for a path. */
  readonly staticBodies?: boolean;
}
