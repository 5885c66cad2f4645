import { cover, type Region } from "../level/figures.ts";
import { boundsOf, type Polygon, windingOf } from "../level/polygon.ts";
import type { Lists, Squares } from "../level/squares.ts";

/** What `at` gives in the open. */
export const NO_BUSH = -1;

/** A ring of a bush. Those of one `layer` count together, so that one can be a hole in another. */
export interface BushRing {
  readonly ring: Polygon;
  readonly layer: number;
  readonly bush: number;
}

/** Tells which bush a point is in. */
export class Bushes {
  readonly rings: readonly BushRing[];
  readonly #squares: Squares;
  readonly #binned: Lists;

  constructor(squares: Squares, bushes: readonly (readonly Region[])[]) {
    const all: BushRing[] = [];
    for (const regions of bushes) {
      const first = all.length;
      for (const { rings } of regions.flatMap((region) => cover(region))) {
        const layer = all.length;
        rings.forEach((ring, i) => all.push({ ring, layer, bush: first + i }));
      }
    }
    this.rings = all;
    this.#squares = squares;
    this.#binned = squares.index(all.map(({ ring }) => boundsOf(ring)));
  }

  at(x: number, y: number): number {
    const { starts, items } = this.#binned, square = this.#squares.at(x, y);
    let found = NO_BUSH, total = 0, layer = -1;
    for (let i = starts[square]; i < starts[square + 1]; i++) {
      const next = this.rings[items[i]];
      if (next.layer !== layer) {
        if (total !== 0) break;
        found = NO_BUSH;
        layer = next.layer;
      }
      const winding = windingOf(next.ring, x, y);
      if (winding !== 0 && found === NO_BUSH) found = next.bush;
      total += winding;
    }
    return total === 0 ? NO_BUSH : found;
  }
}
