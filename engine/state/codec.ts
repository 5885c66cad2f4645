// How values become words. Rows, records, arrays, lists and grids all go through these.
import type { PagedWords } from "./pages.ts";
import { type PlaceView, viewOf } from "./view.ts";

/**
 * Why a value was refused, as what follows the name of its place: `[4].count holds a whole number,
 * not NaN.` Each level that it rises through adds its part of the name, so a write that succeeds
 * builds no text.
 */
export type Complaint = string | undefined;

/**
 * One field's words, in one style of numbers.
 *
 * @ignore
 */
export interface Codec<T = unknown> {
  /** How many words it takes. */
  readonly size: number;
  /** The value at `words[at]`, as data that no later write changes. */
  read(words: Int32Array, at: number): T;
  /** Writes every word. One that has a `view` may have written some when it complains. */
  write(words: Int32Array, at: number, value: T): Complaint;
  /** A live view, if the value is an object. */
  view?(words: Int32Array, at: number, name: string, pages: PagedWords | undefined): PlaceView;
}

/**
 * How a field is read from a row and written to it.
 *
 * @ignore
 */
export interface Accessor<T> {
  /** Decodes the field from its words. */
  get(this: PlaceView): T;
  /** Encodes `value` into its words. A read-only field has none. */
  set?(this: PlaceView, value: T): void;
}

/**
 * A field's place among the members of a row.
 *
 * @ignore
 */
export interface Member {
  /** Its name in the row. */
  readonly key: string;
  /** Its number, which is where the row keeps its view. */
  readonly slot: number;
}

/** The complaint of a place that holds something other than `value`. */
export function misfit(holds: string, value: unknown): string {
  return ` holds ${holds}, not ${described(value)}.`;
}

/** A wrong value, in words that help and that are the same on every engine. */
function described(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "function") return "a function";
  if (typeof value !== "object" || value === null) return String(value);
  const name = (viewOf(value) as PlaceView | undefined)?.$name;
  if (name === undefined) return Array.isArray(value) ? "an array" : "an object";
  return "handle" in value ? `the row ${name}, whose handle is its .handle` : name;
}

/** Why `value` is no source for a place that holds an object, if it is not. */
export function checkSource(value: unknown, holds: string): Complaint {
  if (typeof value !== "object" || value === null) return misfit(holds, value);
  const view = viewOf(value) as PlaceView | undefined;
  return view?.$isStale ? staleSource(view) : undefined;
}

function staleSource({ $name }: PlaceView): string {
  return ` was given a view of ${$name}, which has been overwritten since it was read. To keep ` +
    `the old value, as a swap must, copy it first with detach().`;
}

let draft = new Int32Array(0);

/**
 * Scratch of at least `size` words. An object is written here first, so that it may be made of views
 * of its own destination, and so that a write that fails changes nothing.
 */
export function draftOf(size: number): Int32Array {
  return draft.length < size ? draft = new Int32Array(size) : draft;
}

/** Copies the start of `from` to `to[at]`. A call to `set` would need a new subarray. */
export function copyWords(from: Int32Array, size: number, to: Int32Array, at: number): void {
  for (let i = 0; i < size; i++) to[at + i] = from[i];
}

/** Writes all of a value at `at` in the words of `owner`, or none of it. `view` shows that place. */
export function store<T>(
  codec: Codec<T>,
  owner: PlaceView,
  at: number,
  value: T,
  view: PlaceView | undefined,
): Complaint {
  const words = codec.view ? draftOf(codec.size) : owner.$words;
  const complaint = codec.write(words, codec.view ? 0 : at, value);
  if (complaint !== undefined) return complaint;
  if (codec.view) copyWords(words, codec.size, owner.$words, at);
  owner.$pages?.touch(at, codec.size);
  if (view !== viewOf(value)) view?.$outdate();
}

/** Throws a complaint about a member of `owner`. */
export function refuse(owner: PlaceView, key: string, complaint: string): never {
  throw new RangeError(`${owner.$name}.${key}${complaint}`);
}

/** The accessor of a row's member that holds a number, a boolean or text. */
export function scalarAccessor<T>(
  codec: Codec<T>,
  offset: number,
  { key }: Pick<Member, "key">,
): Accessor<T> {
  const { read, write, size } = codec;
  return {
    get() {
      return read(this.$words, this.$at + offset);
    },
    set(value) {
      const at = this.$at + offset, complaint = write(this.$words, at, value);
      if (complaint !== undefined) refuse(this, key, complaint);
      this.$pages?.touch(at, size);
    },
  };
}

/** The accessor of a row's member that holds an object: it gives a view, and copies what it is given. */
export function viewAccessor<T>(codec: Codec<T>, offset: number, member: Member): Accessor<T> {
  const { key, slot } = member;
  const make = ({ $words, $at, $name, $pages }: PlaceView): PlaceView =>
    codec.view!($words, $at + offset, `${$name}.${key}`, $pages);
  return {
    get() {
      return (this.$views[slot] ??= make(this)).$lend() as T;
    },
    set(value) {
      const complaint = store(codec, this, this.$at + offset, value, this.$views[slot]);
      if (complaint !== undefined) refuse(this, key, complaint);
    },
  };
}
