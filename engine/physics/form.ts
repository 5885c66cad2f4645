/**
 * Reads an object that a game hands in against the members that it may have: objects to any other,
 * and turns plain numbers into steps. Limits are checked afterwards, alike for both styles.
 *
 * @module
 */
import { outOfRange } from "../math/numbers.ts";
import { complain, nearestName } from "../members.ts";
import { takeBound, takeInteger, takeNumber, takeVector } from "./plain_values.ts";

type Given = Readonly<Record<string, unknown>>;

/** What a member holds. A `name` is checked where it is used, and `unread` is allowed and dropped. */
export type Kind =
  | "number"
  | "bound"
  | "integer"
  | "boolean"
  | "vector"
  | "name"
  | "unread"
  | { readonly list: Kind }
  | Form;

/** An object's members, by name. */
export type Kinds = Readonly<Record<string, Kind>>;

/** The members of `T`, but for those of `Base`. */
export type KindsOf<T, Base = unknown> = Readonly<Record<Exclude<keyof T, keyof Base>, Kind>>;

/** What `form` makes a form from. */
export interface FormOptions {
  readonly required?: readonly string[];
  /** Whether a game may hand in thousands in a tick, so that in fixed point only some are checked. */
  readonly isHot?: boolean;
  /** What to say of a member that is not one of these, besides the nearest name. */
  advise?(key: string): string | undefined;
  /** What is wrong with an object whose members are each allowed, if anything is. */
  fault?(value: Given): string | undefined;
}

/** The members of one kind of object, which in steps is a `T`. */
export interface Form<T = unknown> {
  /** The members that `value` may have, or nothing if its `type` is none that is known. */
  choose(value: Given): Sheet | undefined;
  /** Never set. It carries the type. */
  readonly result?: T;
}

interface Sheet extends FormOptions {
  readonly of: string;
  readonly kinds: ReadonlyMap<string, Kind>;
  readonly read: readonly { name: string; kind: Kind; isRequired: boolean }[];
  /** Unknown members that have been warned of, so that a query in a loop stays quick. */
  readonly warned: Set<string>;
  /** Counts a hot form's objects down. Below zero, they are skipped for a period. */
  credit: number;
}

/** Of one form. After so many, no more are warned of. */
const MAX_WARNED = 16;
/** Of a hot form, so many are checked, and then one in a prime number, to meet each of a cycle. */
const FIRST_CHECKS = 10_000, CHECK_PERIOD = 61;

/** The form of what an author calls `of`, as in `a circle`. */
export function form<T>(of: string, members: Kinds, options: FormOptions = {}): Form<T> {
  const { required = [], isHot, advise, fault } = options, entries = Object.entries(members);
  const read = entries.filter(([, kind]) => kind !== "unread")
    .map(([name, kind]) => ({ name, kind, isRequired: required.includes(name) }));
  const kinds = new Map(entries), warned = new Set<string>();
  const sheet: Sheet = { of, kinds, read, isHot, advise, fault, warned, credit: FIRST_CHECKS };
  return { choose: () => sheet };
}

/** Warns of each member, at any depth, that an object in fixed point should not have. */
export function checkForm(value: unknown, form: Form): void {
  if (typeof value !== "object" || value === null) return;
  const given = value as Given, sheet = form.choose(given);
  if (sheet === undefined) return;
  if (sheet.isHot && --sheet.credit < 0) {
    if (sheet.credit > -CHECK_PERIOD) return;
    sheet.credit = 0;
  }
  for (const key in given) {
    const kind = sheet.kinds.get(key);
    if (kind === undefined) objectTo(given, key, sheet);
    else if (typeof kind !== "string") checkPart(given[key], kind);
  }
  const fault = sheet.fault?.(given);
  if (fault) complain(fault, false);
}

function checkPart(value: unknown, kind: Exclude<Kind, string>): void {
  if (!("list" in kind)) return checkForm(value, kind);
  if (typeof kind.list === "string" || !Array.isArray(value)) return;
  for (let i = 0; i < value.length; i++) checkPart(value[i], kind.list);
}

/** A copy in steps of an object in plain numbers. Throws for a member that it should not have. */
export function fromPlain<T>(place: string, value: unknown, form: Form<T>): T {
  if (typeof value !== "object" || value === null || Array.isArray(value)) {
    const name = place.endsWith(".") ? place.slice(0, -1) : `${place}the argument`;
    throw outOfRange(name, "an object with named members", value);
  }
  const given = value as Given, sheet = form.choose(given), copy: Record<string, unknown> = {};
  // Whatever reads the definition next knows which types there are, and says so.
  if (sheet === undefined) return value as T;
  for (const key in given) if (!sheet.kinds.has(key)) objectTo(given, key, sheet, place);
  const fault = sheet.fault?.(given);
  if (fault) complain(fault, true);
  for (const { name, kind, isRequired } of sheet.read) {
    const member = given[name];
    if (member !== undefined || isRequired) copy[name] = take(place, name, member, kind);
  }
  return copy as T;
}

function take(place: string, member: string, value: unknown, kind: Kind): unknown {
  switch (kind) {
    case "number":
      return takeNumber(place, member, value);
    case "vector":
      return takeVector(place, member, value);
    case "integer":
      return takeInteger(place, member, value);
    case "bound":
      return takeBound(place, member, value);
    case "boolean":
      if (typeof value === "boolean") return value;
      throw outOfRange(place + member, "true or false", value);
    case "name":
    case "unread":
      return value;
  }
  if (!("list" in kind)) return fromPlain(`${place}${member}.`, value, kind);
  if (typeof value !== "object" || value === null || !(Symbol.iterator in value)) {
    throw outOfRange(place + member, "an array", value);
  }
  const items = [...value as Iterable<unknown>];
  return items.map((item, i) => take(place, `${member}[${i}]`, item, kind.list));
}

/** Refuses an unknown member at a `place`, which only plain numbers give, or else warns of it. */
function objectTo(given: Given, key: string, sheet: Sheet, place?: string): void {
  // That is how a member is taken out of a spread.
  if (given[key] === undefined) return;
  if (place === undefined) {
    if (sheet.warned.has(key) || sheet.warned.size >= MAX_WARNED) return;
    sheet.warned.add(key);
  }
  const names = sheet.read.map(({ name }) => name), nearest = nearestName(key, names);
  const remedies = [nearest && `Did you mean "${nearest}"?`, sheet.advise?.(key)];
  const remedy = remedies.filter(Boolean).join(" ") || `It can have ${names.join(", ")}.`;
  const where = place === undefined ? "" : ` (${place}${key})`;
  complain(`Unknown member "${key}" in ${sheet.of}${where}. ${remedy}`, place !== undefined);
}
