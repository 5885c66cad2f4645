import { cover, type Region } from "../level/figures.ts";
import { areaOf, boundsOf, meet, type Polygon, reversed, windingOf } from "../level/polygon.ts";
import type { Lists, Squares } from "../level/squares.ts";

/** What `at` gives in the open. */
export const NO_BUSH = -1;

/** A ring of a bush. Those of one `layer` count together, so that one can be a hole in another. */
export interface BushRing {
  readonly ring: Polygon;
  readonly layer: number;
  readonly bush: number;
}

/** Tells which bush a point is in. Figures that touch or overlap are one bush. */
export class Bushes {
  readonly rings: readonly BushRing[];
  readonly #squares: Squares;
  readonly #binned: Lists;

  constructor(squares: Squares, regions: readonly Region[]) {
    const all = regions.flatMap((region) => cover(region)).flatMap(({ rings }, layer) => {
      // All go round one way, or two that overlap would be drawn with a hole.
      const isClockwise = rings.reduce((area, ring) => area + areaOf(ring), 0) < 0;
      return rings.map((ring) => ({ ring: isClockwise ? reversed(ring) : ring, layer }));
    });
    this.#squares = squares;
    this.#binned = squares.index(all.map(({ ring }) => boundsOf(ring)));
    const bushes = clumpsOf(all.map(({ ring }) => ring), squares, this.#binned);
    this.rings = all.map((it, i) => ({ ...it, bush: bushes[i] }));
  }

  at(x: number, y: number): number {
    const { starts, items } = this.#binned, square = this.#squares.at(x, y);
    let found = NO_BUSH, total = 0, layer = -1;
    for (let i = starts[square]; i < starts[square + 1]; i++) {
      const next = this.rings[items[i]];
      if (next.layer !== layer && total !== 0) break;
      layer = next.layer;
      const winding = windingOf(next.ring, x, y);
      if (winding !== 0) found = next.bush;
      total += winding;
    }
    return total === 0 ? NO_BUSH : found;
  }
}

/** For each ring, the first of those that it is joined to. */
function clumpsOf(rings: readonly Polygon[], squares: Squares, { starts, items }: Lists): number[] {
  const clumps = rings.map(() => NO_BUSH);
  for (let first = 0; first < rings.length; first++) {
    if (clumps[first] !== NO_BUSH) continue;
    clumps[first] = first;
    for (const stack = [first]; stack.length > 0;) {
      const ring = rings[stack.pop()!], near = new Set<number>();
      squares.visit(boundsOf(ring), 0, (square) => {
        for (let i = starts[square]; i < starts[square + 1]; i++) near.add(items[i]);
      });
      for (const other of near) {
        if (clumps[other] !== NO_BUSH || !meet(ring, rings[other])) continue;
        clumps[other] = first;
        stack.push(other);
      }
    }
  }
  return clumps;
}
