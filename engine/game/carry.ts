// Takes a running world over to edited rules, by the names of its fields. Only `dev` does this,
// so each part's way of being carried is called from here: on the part, every client would bundle it.
import { carryPhysics } from "../physics/carry.ts";
import { CarryError, changedType, copyRows, moveHandle } from "../state/carry.ts";
import { copyPartRows, setUpRows } from "../state/carry_part.ts";
import { ValueCarrier } from "../state/carry_value.ts";
import type { TableRegions } from "../state/layout.ts";
import { NO_ROW, rowAt } from "../state/narrow.ts";
import { detach, type Field } from "../state/row.ts";
import type { BlockTable, TableLayout, TableSpec } from "../state/table.ts";
import { standingFields } from "./door.ts";
import type { Match } from "./match.ts";
import type { Rules } from "./rules.ts";
import { type Settings, settingWord } from "./settings.ts";
import type { Simulation } from "./simulation.ts";

type AnyRow = Record<string, unknown>;

/** A room's settings under edited rules. One that was left at its default follows the new default. */
export function carrySettings(settings: Settings, before: Rules, after: Rules): Settings {
  const specs = after.schema.settings ?? {};
  return Object.fromEntries(
    Object.entries(settings).filter(([name, value]) =>
      Object.hasOwn(specs, name) && settingWord(specs[name], value) !== undefined &&
      value !== before.schema.settings![name].default
    ),
  );
}

/**
 * A world of `match` that is `from` as nearly as the new rules allow. A new field has what `setup`
 * gave it, or else its zero. Throws a {@linkcode CarryError} where anything would be misread.
 */
export function carry(from: Simulation, match: Match): Simulation {
  const to = match.createWorld(), before = from.match.rules, after = match.rules;
  const carrier = new Carrier(from, to), { base, stride } = before.random;
  to.block.words.set(from.block.words.subarray(base, base + stride), after.random.base);
  // A count of draws that began again would repeat what has been drawn.
  if (before.views && after.views) {
    const { secret } = before.views;
    to.block.words.set(
      from.block.words.subarray(secret.base, from.block.end(secret)),
      after.views.secret.base,
    );
  } else if (before.views || after.views) {
    throw new CarryError(`the game ${after.views ? "now" : "no longer"} has views`);
  }
  const header = after.header.type.view(to.block.words, after.header.base);
  header.tick = from.tick;
  // One that was in the lobby starts as a new match would: there too, if the game still has one.
  if (from.phase !== "lobby") header.phase = from.phase;
  carrier.physics();
  carrier.players();
  carrier.door();
  carrier.state();
  carrier.partTables();
  return to;
}

/** One row, or the single fields, in the four worlds of a carry. Those of tick 0 may lack a row. */
interface Versions {
  readonly from: AnyRow;
  readonly to: AnyRow;
  readonly oldStart: AnyRow | undefined;
  readonly newStart: AnyRow | undefined;
}

class Carrier {
  readonly #from: Simulation;
  readonly #to: Simulation;
  /** Each old table, its layout, and its new layout if it has one. */
  readonly #moves: [{ get(handle: number): unknown }, TableRegions, TableRegions | undefined][];
  /** Those of them that belong to parts, such as a crowd's agents. */
  readonly #partTables: (readonly [TableRegions, TableRegions | undefined])[];
  readonly #values: ValueCarrier;

  constructor(from: Simulation, to: Simulation) {
    this.#from = from;
    this.#to = to;
    const before = from.match.rules, after = to.match.rules;
    this.#values = new ValueCarrier(before.numbers, after.numbers, (word) => this.#handle(word));
    this.#moves = [[from.players, before.players, after.players]];
    for (const [name, layout] of before.tables) {
      this.#moves.push([from.state[name] as BlockTable, layout, after.tables.get(name)]);
    }
    this.#partTables = before.partTables.map((old) =>
      [old, after.partTables.find(({ rows }) => rows.name === old.rows.name)] as const
    );
    for (const [old, next] of this.#partTables) {
      const get = (handle: number): boolean =>
        moveHandle(handle, old, old) !== undefined && rowAt(from.block, handle) !== NO_ROW;
      this.#moves.push([{ get }, old, next]);
    }
  }

  physics(): void {
    const from = this.#from, to = this.#to;
    if (!from.match.rules.schema.physics) return;
    if (!to.match.rules.schema.physics) throw new CarryError("the game no longer has physics");
    carryPhysics({
      ...{ from: from.physics, to: to.physics },
      ...{ oldStart: from.match.origin.physics, newStart: to.match.origin.physics },
      // It may be any number, so it is taken for a handle only if it names a row now.
      user: (word) => this.#moves.some(([table]) => table.get(word)) ? this.#handle(word) : word,
    });
  }

  /** Inputs start at neutral, since the players send theirs again. */
  players(): void {
    const from = this.#from.players, to = this.#to.players;
    if ([...from].some(({ seat }) => seat >= to.capacity)) {
      throw new CarryError(`a player sits beyond the ${to.capacity} seats that are left`);
    }
    this.#copyRows(({ players }) => players);
    for (const { seat, id, name, connected, ready, missedTicks, commandCount } of from) {
      Object.assign(to.at(seat)!, { seat, id, name, connected, ready, missedTicks, commandCount });
    }
  }

  /** The lock, and each player's standing. That is settled on entry, so none can be made up. */
  door(): void {
    const from = this.#from,
      to = this.#to,
      before = from.match.rules.door,
      after = to.match.rules.door;
    if (!after) return;
    if (before) to.room[from.room.isLocked ? "lock" : "unlock"]();
    const old = before ? standingFields(before.spec) : {};
    for (const player of from.players) {
      const rows = { from: player, to: to.players.at(player.seat)! };
      for (const [key, type] of Object.entries(standingFields(after.spec))) {
        if (!old[key]) throw new CarryError(`the game now has ${before ? "teams" : "a room"}`);
        const versions = { ...rows, oldStart: undefined, newStart: undefined };
        this.#field(`players[${player.seat}]`, key, [old[key], type], versions);
      }
    }
  }

  state(): void {
    const from = this.#from, to = this.#to, before = from.match.rules, after = to.match.rules;
    const [oldStart, newStart] = [from.match.origin.state, to.match.origin.state];
    const singles = { from: from.state, to: to.state, oldStart, newStart };
    for (const [name, spec] of Object.entries(after.schema.state ?? {})) {
      const old = before.schema.state?.[name];
      if (old === undefined) continue;
      if (after.tables.has(name) !== before.tables.has(name)) throw changedType(`state.${name}`);
      if (after.tables.has(name)) this.#table(name, old as TableSpec, spec as TableSpec);
      else this.#field("state", name, [old as Field, spec as Field], singles);
    }
  }

  /** An edit cannot change their fields, only their capacities and the handles that they hold. */
  partTables(): void {
    const from = this.#from, to = this.#to;
    for (const [old, next] of this.#partTables) {
      const { name } = old.rows;
      if (!next) throw new CarryError(`the game no longer has ${name}`);
      const made = setUpRows(from.match.origin.block, old);
      if (made !== setUpRows(to.match.origin.block, next)) {
        throw new CarryError(`setup now makes other rows of ${name}`);
      }
      copyPartRows(
        { block: from.block, layout: old },
        { block: to.block, layout: next },
        (word) => this.#handle(word),
      );
    }
  }

  #table(name: string, old: TableSpec, { fields }: TableSpec): void {
    const worlds = [this.#from, this.#to, this.#from.match.origin, this.#to.match.origin];
    const [from, to, oldStart, newStart] = worlds.map(({ state }) => state[name] as BlockTable);
    if ([...from].some(({ index }) => index >= to.capacity)) {
      throw new CarryError(`${name} has rows beyond the ${to.capacity} that it now holds`);
    }
    const indices = (table: BlockTable): string => Array.from(table, ({ index }) => index).join();
    if (indices(oldStart) !== indices(newStart)) {
      throw new CarryError(`setup now makes other rows of ${name}`);
    }
    this.#copyRows(({ tables }) => tables.get(name)!);
    for (const row of to) {
      const source = from.at(row.index)!, first = newStart.get(row.handle);
      const versions = {
        from: source,
        to: row,
        oldStart: oldStart.get(source.handle),
        newStart: first,
      };
      for (const [key, type] of Object.entries(fields)) {
        if (Object.hasOwn(old.fields, key)) {
          this.#field(`${name}[${row.index}]`, key, [old.fields[key], type], versions);
        } else if (first) row[key] = detach(first[key]);
      }
    }
  }

  #field(owner: string, name: string, [old, type]: [Field, Field], versions: Versions): void {
    const { from, to, oldStart, newStart } = versions;
    to[name] = this.#values.carry(`${owner}.${name}`, old, type, {
      value: detach(from[name]),
      oldStart: detach(oldStart?.[name]),
      newStart: detach(newStart?.[name]),
    });
  }

  #copyRows(layoutOf: (rules: Rules) => TableLayout): void {
    const placed = ({ block, match }: Simulation) => ({ block, layout: layoutOf(match.rules) });
    copyRows(placed(this.#from), placed(this.#to));
  }

  /** A row's handle counts the rows of the tables before it, so an edit to those changes it. */
  #handle(word: number): number {
    const { bodies, shapes, joints } = this.#from.physics;
    if ([bodies, shapes, joints].some((pool) => pool.exists(word as never))) return word;
    for (const [, from, to] of this.#moves) {
      const moved = moveHandle(word, from, to);
      if (moved !== undefined) return moved;
    }
    return word;
  }
}
