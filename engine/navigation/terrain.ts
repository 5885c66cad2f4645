import type { Edition, Editions } from "./atlas.ts";
import type { Blocker } from "./blocker.ts";
import type { Level } from "./level/level.ts";
import type { Bounds } from "./level/polygon.ts";
import type { ObstacleTable } from "./obstacles.ts";
import type { Sight } from "./sight/sight.ts";
import type { Surface } from "./surface.ts";

/** A `Fixed` radius may have been rounded up by this much. */
const ROUNDING = 1 / 65536;

/** A level as one world has it now, with that world's obstacles. All is in metres. */
export class Terrain {
  /** Rising. An index into them is a size. */
  readonly radii: readonly number[];
  readonly #obstacles: ObstacleTable;
  readonly #editions: () => Editions;
  #last: { blockers: readonly Blocker[]; edition: Edition } | undefined;

  /** `editions` is not called before it is needed, since `setup` may yet make the walls. */
  constructor(radii: readonly number[], obstacles: ObstacleTable, editions: () => Editions) {
    this.radii = radii;
    this.#obstacles = obstacles;
    this.#editions = editions;
  }

  get level(): Level {
    return this.#editions().atlas.level;
  }

  get bounds(): Bounds {
    return this.level.bounds;
  }

  /**
   * A route that was found under another may be blocked, or too long. It ends up in rows that others
   * see, so it leaves out the obstacles that a view could hide.
   */
  get revision(): number {
    return this.#obstacles.now.revision;
  }

  get edition(): Edition {
    const { blockers } = this.#obstacles.now;
    if (this.#last?.blockers !== blockers) {
      this.#last = { blockers, edition: this.#editions().with(blockers) };
    }
    return this.#last.edition;
  }

  get sight(): Sight {
    return this.edition.sight;
  }

  /** The least size that holds a radius. */
  sizeOf(radius: number): number {
    const { radii } = this;
    for (let size = 0; size < radii.length; size++) {
      if (radius <= radii[size] + ROUNDING) return size;
    }
    throw new RangeError(
      `No agent has room for a radius of ${radius} m. Add it to navigation's radii, which are ` +
        `[${radii.join(", ")}].`,
    );
  }

  /** It holds until the world's obstacles change, or the world is copied over. */
  surface(size: number): Surface {
    return this.edition.surface(size);
  }

  /** Whether no wall and no obstacle is between two points. */
  canSee(x: number, y: number, toX: number, toY: number): boolean {
    return this.sight.isOpen(x, y, toX, toY);
  }
}
