// All that is worked out from a level and kept outside the block. Each piece follows from the level
// and its key alone, so any number of worlds and matches share it, and none can tell what was kept.
import { Recent } from "../recent.ts";
import type { Blocker } from "./blocker.ts";
import type { Level } from "./level/level.ts";
import { Squares } from "./level/squares.ts";
import { chunksOf, Mesher } from "./mesh/mesher.ts";
import { Landmarks } from "./search/landmarks.ts";
import { Search } from "./search/search.ts";
import { Bushes } from "./sight/bushes.ts";
import { Occluders } from "./sight/occluders.ts";
import { Sight } from "./sight/sight.ts";
import { Surface } from "./surface.ts";

/** Enough for a room's truth and views, or for each side of a few changes that a client guesses. */
const KEPT_EDITIONS = 8;
const SIGHT_SQUARES_PER_CHUNK = 4;

/** A level, made ready for agents of some sizes. */
export class Atlas {
  readonly level: Level;
  readonly #search = new Search();
  readonly #sizes: readonly { mesher: Mesher; landmarks: Landmarks }[];
  readonly #squares: Squares;
  readonly #walls: Occluders;
  readonly #bushes: Bushes;

  constructor(level: Level, radii: readonly number[]) {
    this.level = level;
    this.#sizes = radii.map((radius) => {
      const mesher = new Mesher(level, radius);
      return { mesher, landmarks: new Landmarks(mesher.bare, this.#search) };
    });
    this.#squares = new Squares(
      level.bounds,
      chunksOf(level.bounds).size / SIGHT_SQUARES_PER_CHUNK,
    );
    this.#walls = new Occluders(this.#squares, level.walls, false);
    this.#bushes = new Bushes(this.#squares, level.bushes);
  }

  makeSurface(size: number, blockers: readonly Blocker[]): Surface {
    const { mesher, landmarks } = this.#sizes[size];
    return new Surface(mesher.meshWith(blockers), landmarks, this.#search);
  }

  makeSight(blockers: readonly Blocker[]): Sight {
    const opaque = blockers.filter(({ seeThrough }) => !seeThrough);
    return new Sight(this.#walls, new Occluders(this.#squares, opaque, true), this.#bushes);
  }
}

/** The editions that the worlds of one match have lately had, so that a rollback finds its own. */
export class Editions {
  readonly atlas: Atlas;
  readonly #recent = new Recent<Edition>(KEPT_EDITIONS);

  constructor(atlas: Atlas) {
    this.atlas = atlas;
  }

  with(blockers: readonly Blocker[]): Edition {
    const key = blockers.map(({ serial }) => serial).join();
    return this.#recent.use(key, () => new Edition(this.atlas, blockers));
  }
}

/** A level with one set of obstacles. Each piece of it is made when it is first needed. */
export class Edition {
  readonly blockers: readonly Blocker[];
  readonly #atlas: Atlas;
  readonly #surfaces: (Surface | undefined)[] = [];
  #sight: Sight | undefined;

  constructor(atlas: Atlas, blockers: readonly Blocker[]) {
    this.#atlas = atlas;
    this.blockers = blockers;
  }

  get sight(): Sight {
    return this.#sight ??= this.#atlas.makeSight(this.blockers);
  }

  surface(size: number): Surface {
    return this.#surfaces[size] ??= this.#atlas.makeSurface(size, this.blockers);
  }
}
