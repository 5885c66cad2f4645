import type { Rules } from "../../../engine/game/rules.ts";
import type { Simulation } from "../../../engine/game/simulation.ts";
import { sceneOf } from "../../../engine/physics/physics.ts";
import type { Pool } from "../../../engine/physics/storage/pool.ts";
import { BODY } from "../../../engine/physics/storage/tables.ts";
import type { Block } from "../../../engine/state/block.ts";
import type { Region } from "../../../engine/state/layout.ts";
import { NO_ROW, rowAt } from "../../../engine/state/narrow.ts";
import { type BlockTable, SLOT_BITS } from "../../../engine/state/table.ts";
import { type PlaceFields, placeFieldsOf } from "../place_fields.ts";

const ABSENT = -1;
const SLOT_MASK = (1 << SLOT_BITS) - 1;

/** One of a game's tables, and the offsets in its rows of whatever says where they are. */
export interface PlacedTable {
  readonly name: string;
  readonly rows: Region;
  readonly firstSlot: number;
  readonly place: PlaceFields | undefined;
  readonly vectorAt: number;
  readonly bodyAt: number;
  /** A handle to a row in a part's table, such as an agent. */
  readonly partAt: number;
}

/** A part's table whose rows have a position. */
interface PartTable {
  readonly rows: Region;
  readonly vectorAt: number;
  readonly userAt: number;
}

/**
 * Finds where a game's rows are: at their `position` or `pos`, at their `x` and `y`, or where their
 * body or their agent is. A row with none of those is nowhere.
 */
export class Places {
  /** The place that was last found, in steps of a `Fixed`. */
  x = 0;
  y = 0;
  readonly tables: readonly PlacedTable[];
  readonly #partTables: readonly PartTable[];
  readonly #hasPhysics: boolean;
  /** For each slot, the address of the position of a body or a part's row whose `user` it is; or 0. */
  readonly #usedAt: Int32Array;
  /** For each body, 1 if a row's field names it. */
  #held = new Uint8Array(0);
  #hasUsers = false;
  #world!: Simulation;
  #block!: Block;
  #bodies: Pool | undefined;

  constructor({ tables, partTables, layout, parts, schema }: Rules) {
    const partFields = parts.flatMap(({ handleField }) => handleField ?? []);
    this.tables = Array.from(tables, ([name, { rows, firstSlot }]) => {
      const place = placeFieldsOf(rows.contents!);
      return {
        ...{ name, rows, firstSlot, place },
        vectorAt: place?.vector ? rows.fields.indexOf(`${place.vector}.x`) : ABSENT,
        bodyAt: handleAt(rows, ["body"]),
        partAt: handleAt(rows, partFields),
      };
    });
    this.#partTables = partTables
      .map(({ rows }) => ({
        rows,
        vectorAt: rows.fields.indexOf("position.x"),
        userAt: handleAt(rows, ["user"]),
      }))
      .filter(({ vectorAt }) => vectorAt !== ABSENT);
    this.#hasPhysics = schema.physics !== undefined;
    this.#usedAt = new Int32Array(layout.slots);
  }

  /** Whether nothing in this game can have a place. */
  get areNone(): boolean {
    return !this.#hasPhysics && this.#partTables.length === 0 &&
      this.tables.every(({ place }) => !place);
  }

  /** Turns to a world, which must not change while its places are being found. */
  survey(world: Simulation): void {
    this.#world = world;
    this.#block = world.block;
    this.#bodies = this.#hasPhysics ? sceneOf(world.physics).bodies : undefined;
    this.#hasUsers = false;
  }

  /** Finds the row at address `row`. False if it is nowhere. */
  find(table: PlacedTable, row: number): boolean {
    if (table.vectorAt !== ABSENT) return this.#read(row + table.vectorAt);
    if (table.place) return this.#readPair(table, row);
    const { words } = this.#block, { rows, bodyAt, partAt } = table;
    if (bodyAt !== ABSENT && this.findBody(words[row + bodyAt])) return true;
    if (partAt !== ABSENT && this.#findInPart(rowAt(this.#block, words[row + partAt]))) return true;
    if (!this.#hasUsers) this.#listUsers();
    const at = this.#usedAt[table.firstSlot + (row - rows.base) / rows.stride | 0];
    return at > 0 && this.#read(at);
  }

  /** Finds the game's row with this handle. */
  findRow(handle: number): boolean {
    const row = rowAt(this.#block, handle);
    const table = this.tables.find(({ rows }) => this.#holds(rows, row));
    return table ? this.find(table, row) : this.#findInPart(row);
  }

  findBody(handle: number): boolean {
    const bodies = this.#bodies;
    return bodies !== undefined && bodies.has(handle) && this.#read(bodies.find(handle) + BODY.X);
  }

  /** Whether a row has the body at this address in its field `body`. */
  isHeld(body: number): boolean {
    if (!this.#hasUsers) this.#listUsers();
    return this.#held[this.#bodies!.indexAt(body)] === 1;
  }

  #findInPart(row: number): boolean {
    for (let i = 0; i < this.#partTables.length; i++) {
      const { rows, vectorAt } = this.#partTables[i];
      if (this.#holds(rows, row)) return this.#read(row + vectorAt);
    }
    return false;
  }

  #holds(rows: Region, row: number): boolean {
    return row >= rows.base && row < this.#block.end(rows);
  }

  #read(at: number): true {
    this.x = this.#block.words[at];
    this.y = this.#block.words[at + 1];
    return true;
  }

  #readPair({ name, rows, place }: PlacedTable, row: number): true {
    const table = this.#world.state[name] as BlockTable;
    const { x, y } = table.at((row - rows.base) / rows.stride)!;
    this.x = x as number * place!.xSteps;
    this.y = y as number * place!.ySteps;
    return true;
  }

  #listUsers(): void {
    const block = this.#block, bodies = this.#bodies;
    this.#hasUsers = true;
    this.#usedAt.fill(0);
    for (let i = 0, count = bodies?.length ?? 0; i < count; i++) {
      this.#noteUser(bodies!.at(i) + BODY.USER, bodies!.at(i) + BODY.X);
    }
    if (bodies) this.#listHeld(bodies);
    for (const { rows, vectorAt, userAt } of this.#partTables) {
      if (userAt === ABSENT) continue;
      for (let row = rows.base, end = block.end(rows); row < end; row += rows.stride) {
        this.#noteUser(row + userAt, row + vectorAt);
      }
    }
  }

  #listHeld(bodies: Pool): void {
    const block = this.#block, { words } = block;
    if (this.#held.length <= bodies.indexMask) this.#held = new Uint8Array(bodies.indexMask + 1);
    this.#held.fill(0);
    for (const { rows, bodyAt } of this.tables) {
      if (bodyAt === ABSENT) continue;
      for (let row = rows.base, end = block.end(rows); row < end; row += rows.stride) {
        if (bodies.has(words[row + bodyAt])) this.#held[words[row + bodyAt] & bodies.indexMask] = 1;
      }
    }
  }

  #noteUser(userAt: number, positionAt: number): void {
    const user = this.#block.words[userAt];
    if (rowAt(this.#block, user) !== NO_ROW) this.#usedAt[user & SLOT_MASK] ||= positionAt;
  }
}

/** Where the first of these fields that is a handle lies in a row. */
function handleAt({ contents, fields }: Region, names: readonly string[]): number {
  const name = names.find((it) => contents!.fields[it]?.type?.kind === "handle");
  return name ? fields.indexOf(name) : ABSENT;
}
