import type { Fixed } from "../../math/fixed.ts";
import type { VectorOf } from "../../physics/fractions.ts";
import type { Scale } from "../scale.ts";
import { NO_BUSH } from "./bushes.ts";
import type { Sight } from "./sight.ts";

/** What some watchers see between them. It is no state: make it anew on each tick. */
export interface Vision<N extends number = Fixed> {
  /** Adds a watcher, unless its range is 0. */
  add(position: Readonly<VectorOf<N>>, range: N): this;
  /** Whether some watcher has a point in range and in line of sight, and is in its bush, if any. */
  sees(point: Readonly<VectorOf<N>>): boolean;
  /** What `drawFog` draws. */
  outlines(): VisionOutlines;
}

/** Polygons as x, y, x, y, in plain metres. */
export interface VisionOutlines {
  /** What each watcher sees, were there no bushes. They overlap. */
  readonly seen: readonly (readonly number[])[];
  /** The bushes that no watcher is in. Fill them as one path, since some may be holes in others. */
  readonly bushes: readonly (readonly number[])[];
}

/** A watcher's numbers. */
const X = 0, Y = 1, RANGE = 2, BUSH = 3, STRIDE = 4;

/** A vision as a list of watchers. It draws no map, so it is exact, and costs only what is asked. */
export class Watchers<N extends number> implements Vision<N> {
  readonly #sight: Sight;
  readonly #scale: Scale<N>;
  readonly #watchers: number[] = [];
  #outlines: VisionOutlines | undefined;

  constructor(sight: Sight, scale: Scale<N>) {
    this.#sight = sight;
    this.#scale = scale;
  }

  add(position: Readonly<VectorOf<N>>, range: N): this {
    const scale = this.#scale, metres = scale.length("vision: range", range);
    if (metres === 0) return this;
    const x = scale.x("vision: position", position), y = scale.y("vision: position", position);
    this.#watchers.push(x, y, metres, this.#sight.bushes.at(x, y));
    this.#outlines = undefined;
    return this;
  }

  sees(point: Readonly<VectorOf<N>>): boolean {
    const x = this.#scale.x("sees: point", point), y = this.#scale.y("sees: point", point);
    const watchers = this.#watchers, sight = this.#sight, bush = sight.bushes.at(x, y);
    for (let at = 0; at < watchers.length; at += STRIDE) {
      const dx = watchers[at + X] - x, dy = watchers[at + Y] - y, range = watchers[at + RANGE];
      if (dx * dx + dy * dy > range * range) continue;
      if (bush !== NO_BUSH && bush !== watchers[at + BUSH]) continue;
      if (sight.isOpen(watchers[at + X], watchers[at + Y], x, y)) return true;
    }
    return false;
  }

  outlines(): VisionOutlines {
    if (this.#outlines) return this.#outlines;
    const watchers = this.#watchers, seen: number[][] = [], entered = new Set<number>();
    for (let at = 0; at < watchers.length; at += STRIDE) {
      seen.push(this.#sight.outline(watchers[at + X], watchers[at + Y], watchers[at + RANGE]));
      entered.add(watchers[at + BUSH]);
    }
    const bushes = this.#sight.bushes.rings.flatMap(({ ring, bush }) =>
      entered.has(bush) ? [] : [ring]
    );
    return this.#outlines = { seen, bushes };
  }
}
