import type { Fixed } from "../math/fixed.ts";
import { outOfRange } from "../math/numbers.ts";
import { type Block, mix } from "../state/block.ts";
import * as field from "../state/field.ts";
import type { ArrayField, FractionField, VectorField } from "../state/field_types.ts";
import type { Field } from "../state/row.ts";
import type { Layout } from "../state/layout.ts";
import { BlockTable, TableLayout } from "../state/table.ts";
import type { Blocker, Blockers } from "./blocker.ts";
import type { Figure } from "./level/definitions.ts";
import { checkObject, regionOf } from "./level/figures.ts";

/** Names an obstacle, and goes stale when that is removed. Keep it in a `field.handle<ObstacleId>()`. */
export type ObstacleId = number & { readonly __obstacle: true };

/** What an obstacle has beside its figure. */
export interface ObstacleOptions {
  /** The handle of the row that it belongs to. Whoever is not shown that row is not shown this. */
  readonly user?: number;
  /** Whether it stops anything. `true` if unset. */
  readonly enabled?: boolean;
  /** Whether it stops agents but not sight. */
  readonly seeThrough?: boolean;
}

/** Gates and buildings: what changes a level in play. */
export interface Obstacles<N extends number = Fixed> {
  /** How many there are, enabled or not. */
  readonly size: number;
  /** Adds one of up to 8 points. Gives `undefined` if there is no room for more. */
  add(figure: Figure<N>, options?: ObstacleOptions): ObstacleId | undefined;
  /** Removes one, if it is there. */
  remove(obstacle: ObstacleId): void;
  /** Shuts a gate, or opens it, if it is there. */
  setEnabled(obstacle: ObstacleId, enabled: boolean): void;
  /** Whether it is there, and stops agents. */
  isEnabled(obstacle: ObstacleId): boolean;
}

export const OBSTACLES = "navigation.obstacles";
const MAX_POINTS = 8;
const EDITED = -1;
type Fields = {
  user: Field<number>;
  enabled: Field<boolean>;
  seeThrough: Field<boolean>;
  radius: FractionField;
  points: ArrayField<VectorField>;
};
const FIELDS: Fields = {
  user: field.handle<number>(),
  enabled: field.bool,
  seeThrough: field.bool,
  radius: field.fixed,
  points: field.list(MAX_POINTS, field.vector),
};
const OPTIONS = ["user", "enabled", "seeThrough"];

/** What all the worlds of a game have in common. */
interface GameTraits {
  /** What it calls a metre. */
  readonly unit: number;
  readonly hasViews: boolean;
  readonly blockers: Blockers;
}

/** Adds the obstacles' regions to a layout. */
export function layOutObstacles(
  layout: Layout,
  capacity: number,
  game: GameTraits,
): (block: Block) => ObstacleTable {
  const rows = new TableLayout(
    layout,
    OBSTACLES,
    { capacity, fields: FIELDS },
    "plain",
  );
  return (block) => new ObstacleTable(block, new BlockTable(block, rows), game);
}

/** What a table held when it was read. */
export interface Reading {
  readonly words: Int32Array;
  /** Those that are enabled. */
  readonly blockers: readonly Blocker[];
  /** The same, by the indices of their rows. */
  readonly byRow: readonly Blocker[];
  /** A hash of those among them that everyone sees. */
  readonly revision: number;
}

/** The obstacles of one world. They are an ordinary table, and so are narrowed and patched as one. */
export class ObstacleTable implements Obstacles<number> {
  readonly #block: Block;
  readonly #table: BlockTable<Fields>;
  readonly #game: GameTraits;
  #read: Reading = { words: new Int32Array(0), blockers: [], byRow: [], revision: 0 };
  /** The block's `rewrites` when the table was last found to be as it was read. */
  #checkedAt = EDITED;

  constructor(block: Block, table: BlockTable<Fields>, game: GameTraits) {
    this.#block = block;
    this.#table = table;
    this.#game = game;
  }

  get size(): number {
    return this.#table.size;
  }

  /** In plain metres, and only to be read. */
  get rows(): BlockTable<Fields> {
    return this.#table;
  }

  /** It is the same object for as long as the table's words are the same. */
  get now(): Reading {
    if (this.#checkedAt !== this.#block.rewrites) {
      const table = this.#table, length = table.start(table.extent) - table.start(0);
      if (length !== this.#read.words.length || !this.#isAsRead(0, table.extent)) this.#readAnew();
      this.#checkedAt = this.#block.rewrites;
    }
    return this.#read;
  }

  add(figure: Figure, options: ObstacleOptions = {}): ObstacleId | undefined {
    checkObject("the options of obstacles.add", options, OPTIONS);
    const { user = 0, enabled = true, seeThrough = false } = options;
    const { rings: [ring], radius } = regionOf("obstacles.add: figure", figure, this.#game.unit);
    if (ring.length > 2 * MAX_POINTS) {
      throw new RangeError(
        `An obstacle has up to ${MAX_POINTS} points, not ${ring.length / 2}. Add it in pieces.`,
      );
    }
    if ((user | 0) !== user) throw outOfRange("obstacles.add: user", "a row's handle", user);
    const row = this.#table.spawn();
    if (!row) return undefined;
    const points = Array.from(
      { length: ring.length / 2 },
      (_, i) => ({ x: ring[2 * i], y: ring[2 * i + 1] }),
    );
    Object.assign(row, { user, enabled: !!enabled, seeThrough: !!seeThrough, radius, points });
    this.#checkedAt = EDITED;
    return row.handle as number as ObstacleId;
  }

  remove(obstacle: ObstacleId): void {
    const row = this.#table.get(obstacle);
    if (!row) return;
    this.#checkedAt = EDITED;
    this.#table.remove(row);
  }

  setEnabled(obstacle: ObstacleId, enabled: boolean): void {
    const row = this.#table.get(obstacle);
    if (!row || row.enabled === !!enabled) return;
    row.enabled = !!enabled;
    this.#checkedAt = EDITED;
  }

  isEnabled(obstacle: ObstacleId): boolean {
    return this.#table.get(obstacle)?.enabled ?? false;
  }

  /** Whether the words of some rows are as they were last read. */
  #isAsRead(first: number, count: number): boolean {
    const table = this.#table, start = table.start(0), { words } = this.#read;
    const now = this.#block.words;
    for (let at = table.start(first), end = table.start(first + count); at < end; at++) {
      if (words[at - start] !== now[at]) return false;
    }
    return true;
  }

  /** Most rows are as they were, and are not read again. */
  #readAnew(): void {
    const table = this.#table, blockers: Blocker[] = [], byRow: Blocker[] = [];
    let revision = 0;
    for (const row of table) {
      if (!row.enabled) continue;
      const blocker = byRow[row.index] = this.#isAsRead(row.index, 1)
        ? this.#read.byRow[row.index]
        : this.#game.blockers.of(
          row.points.flatMap(({ x, y }) => [x, y]),
          row.radius,
          row.seeThrough,
        );
      blockers.push(blocker);
      if (row.user === 0 || !this.#game.hasViews) revision = mix(revision, blocker.hash);
    }
    const words = this.#block.words.slice(table.start(0), table.start(table.extent));
    this.#read = { words, blockers, byRow, revision };
  }
}
