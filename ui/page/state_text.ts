// A game's state as text, for a page that has no picture of its own.
import type { Game, World } from "../../engine/game/contract.ts";
import type { Vec2 } from "../../engine/math/numbers.ts";
import type { Field, Fields } from "../../engine/state/row.ts";
import type { ReadonlyTable } from "../../engine/state/table.ts";
import { unitOf } from "../../net/client/entities.ts";

type Members = Record<string, unknown>;

/** A table of any game. */
export type Rows = ReadonlyTable<Members & { handle: number; index: number }>;

/** Of a table's rows, or an array's or a list's items, only so many are written. */
const MAX_LISTED = 8;

/** The game's own state, a line for each field and row. */
export function describeState({ schema }: Game, world: World): string {
  const state: Members = world.state, unit = unitOf(world);
  const lines = Object.entries(schema.state ?? {}).flatMap(([name, spec]) => {
    if (!("fields" in spec)) return [`${name} ${format(spec, state[name], unit)}`];
    return abridge(state[name] as Rows, (row) => {
      return `${name}[${row.index}] ${formatMembers(spec.fields, row, unit)}`;
    });
  });
  return [`tick ${world.tick}`, ...lines].join("\n");
}

function format({ type }: Field, value: unknown, unit: number): string {
  const decimal = (part: number): string => (part / unit).toFixed(2);
  switch (type?.kind) {
    case "fixed":
      return decimal(value as number);
    case "number":
      return `${Number((value as number).toPrecision(6))}`;
    case "vector":
      return `(${decimal((value as Vec2).x)}, ${decimal((value as Vec2).y)})`;
    case "handle":
      return `${value || "none"}`;
    case "record":
      return `{ ${formatMembers(type.fields, value as Members, unit)} }`;
    case "array":
    case "list":
      return `[${
        abridge(value as Iterable<unknown>, (it) => format(type.item, it, unit)).join(", ")
      }]`;
    case "grid":
      return `${type.width} × ${type.height} cells`;
    default:
      return `${value}`;
  }
}

function formatMembers(fields: Fields, values: Members, unit: number): string {
  return Object.entries(fields)
    .map(([key, field]) => `${key} ${format(field, values[key], unit)}`).join(", ");
}

function abridge<T>(items: Iterable<T>, write: (item: T) => string): string[] {
  const all = [...items], texts = all.slice(0, MAX_LISTED).map(write);
  return all.length > MAX_LISTED ? [...texts, `and ${all.length - MAX_LISTED} more`] : texts;
}
