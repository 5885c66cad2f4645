// Takes one field's value over to an edited declaration, member by member and item by item.
import { ONE } from "../math/fixed.ts";
import type { Numbers, Vec2 } from "../math/numbers.ts";
import { CarryError, changedType } from "./carry.ts";
import type { Grid } from "./grid.ts";
import { type Field, type FieldType, sizeOf } from "./row.ts";

/** A place's value now, and on tick 0 under each of the rules, where those have the place. */
export interface Versions<T = unknown> {
  readonly value: T;
  readonly oldStart: T | undefined;
  readonly newStart: T | undefined;
}

type Members = Readonly<Record<string | number, unknown>>;

/** Carries detached values from one style of numbers to another, or to the same. */
export class ValueCarrier {
  readonly #before: Numbers;
  readonly #after: Numbers;
  readonly #moveHandle: (handle: number) => number;

  constructor(before: Numbers, after: Numbers, moveHandle: (handle: number) => number) {
    this.#before = before;
    this.#after = after;
    this.#moveHandle = moveHandle;
  }

  /** What to assign to `field`, which was `old`. Throws a {@linkcode CarryError} that names `path`. */
  carry(path: string, old: Field, field: Field, versions: Versions): unknown {
    const from = old.type, to = field.type;
    if (!from || !to || this.#familyOf(from) !== this.#familyOf(to)) throw changedType(path);
    if (from.kind === "record" && to.kind === "record") {
      return Object.fromEntries(
        Object.entries(to.fields).map(([key, member]) => {
          const was = Object.hasOwn(from.fields, key) ? from.fields[key] : undefined;
          return [key, this.#part(`${path}.${key}`, was, member, memberOf(versions, key))];
        }),
      );
    }
    if ("item" in from && "item" in to) {
      const item = (at: string, it: Versions): unknown => this.#part(at, from.item, to.item, it);
      if (to.kind === "grid") {
        const rows = mapped(versions, (grid) => (grid as Grid<unknown>).rows);
        const row = (at: string, it: Versions): unknown => items(at, to.width, it, item);
        return { rows: items(path, to.height, rows, row) };
      }
      const { length } = versions.value as unknown[];
      if (to.kind === "array") return items(path, to.length, versions, item);
      if (length <= to.capacity) return items(path, length, versions, item);
      throw new CarryError(`${path} has more than the ${to.capacity} items that it now holds`);
    }
    return to.kind === "handle"
      ? this.#handle(path, versions)
      : this.#leaf(path, from, field, versions);
  }

  /** A member or an item. A new one has what `setup` gives it, or else its zero. */
  #part(path: string, old: Field | undefined, field: Field, versions: Versions): unknown {
    if (old && versions.value !== undefined) return this.carry(path, old, field, versions);
    return versions.newStart ??
      field.codec!(path, this.#after).read(new Int32Array(sizeOf(field)), 0);
  }

  #handle(path: string, versions: Versions): number {
    const { value, oldStart, newStart } = versions as Versions<number>;
    // Bodies and rows are matched by their places, which holds only if `setup` keeps their order.
    if (
      oldStart !== undefined && newStart !== undefined && this.#moveHandle(oldStart) !== newStart
    ) {
      throw new CarryError(`setup now gives ${path} another handle`);
    }
    return this.#moveHandle(value);
  }

  /** A value is carried if its new field gives it back, or for a fraction, the nearest step. */
  #leaf(path: string, from: FieldType, field: Field, { value }: Versions): unknown {
    const to = field.type!, scale = unitOf(to, this.#after) / unitOf(from, this.#before);
    const { x, y } = value as Vec2;
    const scaled = to.kind === "vector"
      ? { x: x * scale, y: y * scale }
      : typeof value === "number"
      ? value * scale
      : value;
    const codec = field.codec!(path, this.#after), words = new Int32Array(codec.size);
    const isRounded = to.kind === "fixed" || to.kind === "vector";
    const isKept = codec.write(words, 0, scaled) === undefined &&
      (isRounded || codec.read(words, 0) === scaled);
    if (isKept) return scaled;
    throw new CarryError(`${path} can no longer be ${JSON.stringify(value)}`);
  }

  /** Equal for two types whose values mean the same. To a plain game, a number is a number. */
  #familyOf({ kind }: FieldType): string {
    if (kind === "list") return "array";
    const isNumber = kind === "int" || kind === "range" ||
      (kind === "fixed" && this.#after === "plain");
    return isNumber ? "number" : kind;
  }
}

/** What a field reads as 1. */
function unitOf({ kind }: FieldType, numbers: Numbers): number {
  return numbers === "fixed" && (kind === "fixed" || kind === "vector") ? ONE : 1;
}

function items(
  path: string,
  length: number,
  versions: Versions,
  carry: (path: string, item: Versions) => unknown,
): unknown[] {
  return Array.from({ length }, (_, i) => carry(`${path}[${i}]`, memberOf(versions, i)));
}

function memberOf(versions: Versions, key: string | number): Versions {
  return mapped(
    versions,
    (it) => Object.hasOwn(it as Members, key) ? (it as Members)[key] : undefined,
  );
}

function mapped({ value, oldStart, newStart }: Versions, part: (it: unknown) => unknown): Versions {
  const of = (it: unknown): unknown => it === undefined ? undefined : part(it);
  return { value: of(value), oldStart: of(oldStart), newStart: of(newStart) };
}
