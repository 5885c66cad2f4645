import { relative } from "node:path";
import { RunError } from "../command/mod.ts";

/** What mends a file that Tiled did not write as it is. */
export const SAVE_AGAIN = "Mend it there, or save the file again from Tiled 1.2 or later.";
/** Where an entry that came from XML keeps a function that gives its line. */
export const LINE: unique symbol = Symbol("line");

/** An object of Tiled's JSON formats. XML is brought to the same shape, with text for each value. */
export type Members = { [key: string]: unknown; [LINE]?: () => number };

/** Why a map cannot be imported, in one line that starts with the file and the place in it. */
export class MapError extends RunError {
  constructor(file: string, place: string | number, problem: string) {
    const at = typeof place === "number" ? `:${place}` : place && `, at ${place}`;
    super(`${shown(file)}${at}: ${problem}`);
  }
}

/** A path as its user would type it. */
export function shown(path: string): string {
  const near = relative(".", path);
  return near.startsWith("..") ? path : near || ".";
}

/** One thing in a file, such as a layer. It checks each value that is read, and knows its place. */
export class Entry {
  readonly file: string;
  readonly #members: Members;
  readonly #path: string;

  constructor(members: Members, file: string, path = "") {
    this.file = file;
    this.#members = members;
    this.#path = path;
  }

  fail(problem: string): never {
    throw new MapError(this.file, this.#members[LINE]?.() ?? this.#path, problem);
  }

  /** Fails for a member that is not what it must be. */
  refuse(key: string, expected: string): never {
    const value = this.value(key);
    if (value === undefined) this.fail(`"${key}" is missing. ${SAVE_AGAIN}`);
    const text = typeof value === "object" ? "" : `, not ${JSON.stringify(value).slice(0, 40)}`;
    this.fail(`"${key}" must be ${expected}${text}. ${SAVE_AGAIN}`);
  }

  value(key: string): unknown {
    return Object.hasOwn(this.#members, key) ? this.#members[key] ?? undefined : undefined;
  }

  has(key: string): boolean {
    return this.value(key) !== undefined;
  }

  keys(): string[] {
    return Object.keys(this.#members);
  }

  text(key: string, fallback = ""): string {
    const value = this.value(key) ?? fallback;
    return typeof value === "string" ? value : this.refuse(key, "text");
  }

  number(key: string, fallback?: number): number {
    const value = this.value(key) ?? fallback;
    const number = typeof value === "string" && value.trim() !== "" ? Number(value) : value;
    return Number.isFinite(number) ? number as number + 0 : this.refuse(key, "a number");
  }

  /** A place, a size or an angle, to the six digits that TMX keeps of it. JSON keeps more. */
  measure(key: string, fallback = 0): number {
    return Number(this.number(key, fallback).toPrecision(6));
  }

  whole(key: string, { min = 0, fallback }: { min?: number; fallback?: number } = {}): number {
    const number = this.number(key, fallback);
    if (Number.isSafeInteger(number) && number >= min) return number;
    this.refuse(key, min === -Infinity ? "a whole number" : `a whole number from ${min}`);
  }

  flag(key: string, fallback = false): boolean {
    const text = String(this.value(key) ?? fallback).toLowerCase();
    if (!/^(true|false|0|1)$/.test(text)) this.refuse(key, "true or false");
    return text === "true" || text === "1";
  }

  /** Tiled's `#aarrggbb` as CSS has it; `""` if there is none. */
  color(key: string): string {
    const text = this.text(key).toLowerCase();
    const [, alpha = "ff", rgb] = /^#?([\da-f]{2})?([\da-f]{6})$/.exec(text) ?? [];
    if (text !== "" && rgb === undefined) this.refuse(key, "a colour such as #ff8800");
    return text && `#${rgb}${alpha === "ff" ? "" : alpha}`;
  }

  /** Tiled 1.9 wrote `class` where the others write `type`. */
  className(): string {
    return this.text("class") || this.text("type");
  }

  child(key: string): Entry | undefined {
    return this.has(key) ? this.#entry(this.value(key), key, key) : undefined;
  }

  list(key: string): Entry[] {
    const items = this.value(key) ?? [];
    if (!Array.isArray(items)) this.refuse(key, "a list");
    return items.map((item, i) => this.#entry(item, key, `${key}[${i}]`));
  }

  #entry(value: unknown, key: string, step: string): Entry {
    if (typeof value !== "object" || value === null || Array.isArray(value)) {
      this.refuse(key, step === key ? "an object" : "a list of objects");
    }
    return new Entry(value as Members, this.file, this.#path ? `${this.#path}.${step}` : step);
  }
}
