// Takes a running world over to edited rules, by the names of its fields. Only `dev` does this,
// so each part's way of being carried is called from here: on the part, every client would bundle it.
import { carryPhysics } from "../physics/carry.ts";
import { CarryError, copyRows, moveHandle } from "../state/carry.ts";
import * as field from "../state/field.ts";
import type { Field, Fields } from "../state/row.ts";
import type { BlockTable, TableLayout, TableSpec } from "../state/table.ts";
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
  const carrier = new Carrier(from, to);
  const { base, stride } = before.random;
  to.block.words.set(from.block.words.subarray(base, base + stride), after.random.base);
  const header = after.header.type.view(to.block.words, after.header.base);
  header.tick = from.tick;
  // One that was in the lobby starts as a new match would: there too, if the game still has one.
  if (from.phase !== "lobby") header.phase = from.phase;
  carrier.players();
  for (const [name, spec] of Object.entries(after.schema.state ?? {})) {
    const old = before.schema.state?.[name];
    if (old === undefined) continue;
    if (after.tables.has(name) !== before.tables.has(name)) throw changedType(`state.${name}`);
    if (after.tables.has(name)) carrier.table(name, old as TableSpec, spec as TableSpec);
    else {carrier.values(
        "state",
        { [name]: old as Field },
        { [name]: spec as Field },
        from.state,
        to.state,
      );}
  }
  if (before.schema.physics && after.schema.physics) {
    const [oldStart, newStart] = [from.match.start.physics, match.start.physics];
    const user = (word: number): number => carrier.handle(word);
    carryPhysics({ from: from.physics, to: to.physics, oldStart, newStart, user });
  } else if (before.schema.physics) throw new CarryError("the game no longer has physics");
  return to;
}

class Carrier {
  readonly #from: Simulation;
  readonly #to: Simulation;
  /** Each old table's layout, and its new one if it has one. */
  readonly #moves: [TableLayout, TableLayout | undefined][];

  constructor(from: Simulation, to: Simulation) {
    this.#from = from;
    this.#to = to;
    const { tables } = to.match.rules;
    this.#moves = Array.from(from.match.rules.tables, ([name, old]) => [old, tables.get(name)]);
  }

  /** Inputs start at neutral, since the players send theirs again. */
  players(): void {
    const from = this.#from.players, to = this.#to.players;
    if ([...from].some(({ seat }) => seat >= to.capacity)) {
      throw new CarryError(`a player sits beyond the ${to.capacity} seats that are left`);
    }
    for (const { seat, id, name, connected, ready, missedTicks, commandCount } of from) {
      Object.assign(to.spawn(seat)!, {
        seat,
        id,
        name,
        connected,
        ready,
        missedTicks,
        commandCount,
      });
    }
  }

  table(name: string, old: TableSpec, spec: TableSpec): void {
    const from = this.#from.state[name] as BlockTable, to = this.#to.state[name] as BlockTable;
    const start = this.#to.match.start.state[name] as BlockTable;
    if ([...from].some(({ index }) => index >= to.capacity)) {
      throw new CarryError(`${name} has rows beyond the ${to.capacity} that it now holds`);
    }
    const placed = ({ block, match }: Simulation) => ({
      block,
      layout: match.rules.tables.get(name)!,
    });
    copyRows(placed(this.#from), placed(this.#to));
    for (const row of to) {
      // A row that `setup` made has its new fields from there.
      const first = start.get(row.handle);
      if (first) { for (const key in spec.fields) row[key] = first[key]; }
      this.values(`${name}[${row.index}]`, old.fields, spec.fields, from.at(row.index)!, row);
    }
  }

  values(owner: string, old: Fields, fields: Fields, from: AnyRow, to: AnyRow): void {
    for (const [name, type] of Object.entries(fields)) {
      if (!Object.hasOwn(old, name)) continue;
      const value = from[name], choices = type.meaning as unknown[] | undefined;
      if (kindOf(type) !== kindOf(old[name])) throw changedType(`${owner}.${name}`);
      if (choices && !choices.includes(value)) {
        throw new CarryError(`${owner}.${name} is ${value}, which it can no longer be`);
      }
      to[name] = type === field.handle() ? this.handle(value as number) : value;
    }
  }

  /** A row's handle counts the rows of the tables before it, so an edit to those changes it. */
  handle(word: number): number {
    const { bodies, shapes, joints } = this.#from.physics;
    if ([bodies, shapes, joints].some((pool) => pool.exists(word as never))) return word;
    for (const [from, to] of this.#moves) {
      const moved = moveHandle(word, from, to);
      if (moved !== undefined) return moved;
    }
    return word;
  }
}

/** Equal for two fields whose values mean the same. Those with parameters differ only by them. */
function kindOf(type: Field): unknown {
  if (type.meaning !== undefined) return "oneOf";
  return type.suffixes[0] === "[0]" ? "text" : type;
}

function changedType(name: string): CarryError {
  return new CarryError(`${name} has another type`);
}
