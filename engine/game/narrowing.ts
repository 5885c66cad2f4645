import { suggest } from "../members.ts";
import { followOwners, narrowScene, omitMovableBodies } from "../physics/narrow.ts";
import { sceneOf } from "../physics/physics.ts";
import { settleScene } from "../physics/settle.ts";
import type { Region } from "../state/layout.ts";
import { type Column, columnsOf, NO_ROW, rowAt } from "../state/narrow.ts";
import { narrowRecord, narrowTable, settleTable } from "../state/narrow.ts";
import type { RowView } from "../state/row.ts";
import { BlockTable } from "../state/table.ts";
import { WordSet } from "../state/word_set.ts";
import type { Rules } from "./rules.ts";
import type { Simulation } from "./simulation.ts";

/**
 * Copies a world without some of its rows, fields and bodies. Begin with {@linkcode keepAll} or
 * {@linkcode omitAll}, name the exceptions, and {@linkcode copyTo}. None of that allocates.
 *
 * A row takes its bodies along: those whose `user` is its handle, and the one in its field `body`.
 * A body takes its shapes, joints, contacts and contact events. Parts follow as `WorldPart` says.
 */
export class Narrowing {
  readonly #rules: Rules;
  readonly #isSecret: boolean;
  readonly #omitted: WordSet;
  readonly #gameTables: readonly Region[];
  readonly #records: readonly Region[];
  /** In the game's rows, the fields that name their bodies, and their rows in parts' tables. */
  readonly #bodyColumns: readonly Column[];
  readonly #partColumns: readonly Column[];
  /** In parts' rows, the fields that name their owners. */
  readonly #userColumns: readonly Column[];
  /** The names of the parts' tables whose rows outlast their owners in a prediction. */
  readonly #scenery: readonly (string | undefined)[];
  #source: Simulation | undefined;
  /** Whether it began with nothing, so that the exceptions are what is kept. */
  #isKeeping = false;

  /**
   * A copy that `isSecret` follows from what is kept alone. Any other reserves the places of the
   * rows that it lacks, so that what is spawned in it gets the handle that it will have in the source.
   */
  constructor(rules: Rules, { isSecret }: { isSecret: boolean }) {
    const { layout, state, parts, partTables } = rules, tables = [...rules.tables.values()];
    this.#rules = rules;
    this.#isSecret = isSecret;
    this.#omitted = new WordSet(layout.size);
    this.#gameTables = tables.map(({ rows }) => rows);
    this.#records = [state.record, ...state.large.values()];
    this.#bodyColumns = columnsOf(tables, "body");
    this.#partColumns = parts.flatMap((it) =>
      it.handleField ? columnsOf(tables, it.handleField) : []
    );
    this.#userColumns = columnsOf(partTables, "user");
    this.#scenery = parts.map(({ scenery }) => scenery);
  }

  /** Begins with all of `source`. */
  keepAll(source: Simulation): void {
    this.#source = source;
    this.#isKeeping = false;
    this.#omitted.clear();
  }

  /** Begins with no row of the game's tables, and no body that can move. All else stays. */
  omitAll(source: Simulation): void {
    this.keepAll(source);
    this.#isKeeping = true;
    for (let i = 0; i < this.#gameTables.length; i++) {
      const rows = this.#gameTables[i];
      this.#omitted.add(rows.base, source.block.end(rows) - rows.base);
    }
    if (this.#rules.schema.physics) omitMovableBodies(sceneOf(source.physics), this.#omitted);
  }

  /** Leaves out a row, a record or a whole table of the source, or only its member `key`. */
  omit(place: object, key?: string): void {
    this.#mark(true, place, key);
  }

  /** Takes back the omission of a row or a whole table. */
  keep(place: object): void {
    this.#mark(false, place, undefined);
  }

  /** Leaves out a body, if there is one with that handle. */
  omitBody(body: number): void {
    if (typeof body !== "number") {
      throw new TypeError(`Expected a body's handle, not ${typeof body}.`);
    }
    const { bodies } = sceneOf(this.#source!.physics);
    if (bodies.has(body)) this.#omitted.add(bodies.find(body), 1);
  }

  /** Takes back the omission of a body. */
  keepBody(body: number): void {
    const { bodies } = sceneOf(this.#source!.physics);
    if (bodies.has(body)) this.#omitted.delete(bodies.find(body), 1);
  }

  /** Whether the source's row with this handle is there, and is kept. */
  keeps(handle: number): boolean {
    const row = rowAt(this.#source!.block, handle);
    return row !== NO_ROW && !this.#omitted.has(row);
  }

  /** Also keeps whatever another narrowing of the same source keeps. */
  widen(other: Narrowing): void {
    this.#follow();
    other.#follow();
    this.#omitted.intersect(other.#omitted);
  }

  /** Makes another world of the match the source, less what is left out. It has no events. */
  copyTo(world: Simulation): void {
    const { layout: { tables }, schema, parts } = this.#rules, { block } = world;
    const omitted = this.#omitted, isSecret = this.#isSecret;
    this.#follow();
    world.copyFrom(this.#source!);
    world.events.clear();
    world.isPartial = true;
    for (let i = 0; i < this.#records.length; i++) narrowRecord(block, this.#records[i], omitted);
    for (let i = 0; i < tables.length; i++) {
      narrowTable(block, tables[i], omitted);
      if (isSecret) settleTable(block, tables[i]);
    }
    if (schema.physics) {
      narrowScene(sceneOf(world.physics), omitted);
      settleScene(sceneOf(world.physics), isSecret);
    }
    block.rewrites++;
    for (let i = 0; i < parts.length; i++) {
      parts[i].narrow?.(Reflect.get(world, parts[i].name), isSecret);
    }
  }

  #mark(isOmitted: boolean, place: object, key: string | undefined): void {
    const { state, block } = this.#source!;
    if (place === state && key !== undefined) {
      const large = this.#rules.state.large.get(key);
      if (large) return this.#set(isOmitted, large.base, large.capacity * large.stride);
      if (this.#rules.tables.has(key)) return this.#mark(isOmitted, state[key]!, undefined);
    } else if (place instanceof BlockTable) {
      for (const row of place) this.#mark(isOmitted, row, key);
      return;
    }
    const { $words, $at, $type } = (place ?? {}) as Partial<RowView>;
    const isState = $words === block.words && $at! >= block.end(this.#rules.players.rows);
    if (!$type || !isState || place === state && key === undefined) throw unfit(place);
    if (key === undefined) return this.#set(isOmitted, $at!, $type.wordNames.length);
    const span = $type.fields[key]?.type && $type.spans.get(key);
    if (span) return this.#set(isOmitted, $at! + span.at, span.size);
    const names = Object.keys($type.fields).filter((name) => $type.fields[name].type);
    const quoted = JSON.stringify(key);
    throw new TypeError(`${$type.name} has no field ${quoted}. ${suggest(`${key}`, names)}`);
  }

  #set(isOmitted: boolean, at: number, size: number): void {
    if (isOmitted) this.#omitted.add(at, size);
    else this.#omitted.delete(at, size);
  }

  /** Lets bodies and parts' rows share the fate of the rows that own them. */
  #follow(): void {
    const { block, physics } = this.#source!, { words } = block, omitted = this.#omitted;
    if (this.#rules.schema.physics) {
      followOwners(sceneOf(physics), omitted, this.#bodyColumns, this.#isKeeping);
    }
    for (let c = 0; c < this.#partColumns.length; c++) {
      const { rows, offset } = this.#partColumns[c];
      for (let row = rows.base, end = block.end(rows); row < end; row += rows.stride) {
        const owned = omitted.has(row) ? rowAt(block, words[row + offset]) : NO_ROW;
        // A game may have a field of that name for a row of its own.
        if (owned > this.#rules.state.record.base) omitted.add(owned, 1);
      }
    }
    for (let c = 0; c < this.#userColumns.length; c++) {
      const { rows, offset } = this.#userColumns[c];
      if (this.#isKeeping && this.#scenery.includes(rows.name)) continue;
      for (let row = rows.base, end = block.end(rows); row < end; row += rows.stride) {
        const owner = rowAt(block, words[row + offset]);
        if (owner !== NO_ROW && omitted.has(owner)) omitted.add(row, 1);
      }
    }
  }
}

function unfit(place: unknown): TypeError {
  const given = (place as Partial<RowView> | undefined)?.$name ?? typeof place;
  return new TypeError(
    `Expected a row, a record or a table of this world's state, and got ${given}. For one field, ` +
      `give its owner and its name, as in (unit, "gold") or (world.state, "deck").`,
  );
}
