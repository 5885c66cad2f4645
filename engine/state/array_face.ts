/**
 * Makes an array or a list of the state pass for an ordinary array. The methods that only read are
 * the language's own. Those that write are replaced, since they would shuffle views item by item,
 * and could fail halfway.
 *
 * @module
 */
import type { ArrayView } from "./array.ts";
import { expose } from "./view.ts";

/** Up to this length, a fixed array has a property for each item. */
const MAX_PROPERTIES = 256;

type Face = unknown[] & { readonly $view: ArrayView };

/** An index as the methods of arrays take it: from the end if negative, and kept within `length`. */
function clamped(index: number, length: number): number {
  const whole = Math.trunc(index) || 0;
  return whole < 0 ? Math.max(length + whole, 0) : Math.min(whole, length);
}

function take(view: ArrayView, start: number, count: number, values: unknown[] = []): unknown[] {
  const removed = view.copy(start, start + count);
  view.replace(start, count, values);
  return removed;
}

function rearranged(face: Face, rearrange: (items: unknown[]) => unknown[]): Face {
  face.$view.replace(0, face.length, rearrange([...face]));
  return face;
}

const methods: Record<string | symbol, unknown> & ThisType<Face> = {
  // These two only spare an item the slow road through an index.
  [Symbol.iterator]() {
    return this.$view.iterator();
  },
  at(index: number) {
    const view = this.$view, whole = Math.trunc(index) || 0;
    return view.at(whole < 0 ? whole + view.extent : whole);
  },
  push(...values: unknown[]) {
    const view = this.$view;
    view.add("back", values);
    return view.extent;
  },
  unshift(...values: unknown[]) {
    const view = this.$view;
    view.add("front", values);
    return view.extent;
  },
  pop() {
    const view = this.$view;
    return view.extent > 0 ? take(view, view.extent - 1, 1)[0] : undefined;
  },
  shift() {
    const view = this.$view;
    return view.extent > 0 ? take(view, 0, 1)[0] : undefined;
  },
  splice(...given: [start: number, count?: number, ...values: unknown[]]) {
    const view = this.$view, start = clamped(given[0], view.extent), rest = view.extent - start;
    const count = given.length === 1 ? rest : clamped(Math.max(given[1] ?? 0, 0), rest);
    return take(view, start, count, given.slice(2));
  },
  fill(value: unknown, start = 0, end = Infinity) {
    const view = this.$view;
    view.fill(value, clamped(start, view.extent), clamped(end, view.extent));
    return this;
  },
  sort(compare?: (a: unknown, b: unknown) => number) {
    return rearranged(this, (items) => items.sort(compare));
  },
  reverse() {
    return rearranged(this, (items) => items.reverse());
  },
  copyWithin(target: number, start: number, end?: number) {
    return rearranged(this, (items) => items.copyWithin(target, start, end));
  },
  [Symbol.for("nodejs.util.inspect.custom")]() {
    return this.$view.toJSON();
  },
};

/** The index that a key spells, or -1. Most keys are told from one by their first character. */
function indexIn(key: string | symbol): number {
  if (typeof key !== "string" || !(key.charCodeAt(0) <= 57)) return -1;
  const index = +key;
  return index >>> 0 === index ? index : -1;
}

const traps: ProxyHandler<Face> = {
  get(target, key) {
    if (key === "length") return target.$view.extent;
    const index = indexIn(key);
    return index < 0 ? target[key as keyof Face] : target.$view.at(index);
  },
  set({ $view: view }, key, value) {
    const index = indexIn(key);
    if (index >= 0) view.put(index, value);
    else if (key !== "length") throw new TypeError(`${view.$name} has no [${String(key)}] to set.`);
    else if (value >>> 0 === value && value <= view.extent) {
      view.replace(value, view.extent - value, []);
    } else {
      throw new RangeError(
        `${view.$name} has ${view.extent} items, and cannot be cut to ${value}.`,
      );
    }
    return true;
  },
  has(target, key) {
    const index = indexIn(key);
    return index < 0 ? key in target : index < target.$view.extent;
  },
  ownKeys: ({ $view }) => [...Array.from(Array($view.extent).keys(), String), "length"],
  getOwnPropertyDescriptor({ $view: view }, key) {
    if (key === "length") return { value: view.extent, writable: true };
    const value = view.at(indexIn(key));
    if (value !== undefined) return { value, writable: true, enumerable: true, configurable: true };
  },
  defineProperty: () => false,
  deleteProperty: () => false,
  preventExtensions: () => false,
};

/** The accessors of the first so many indices, which all short arrays share. */
const indices: PropertyDescriptor[] = [];

function accessorOf(index: number): PropertyDescriptor & ThisType<Face> {
  return {
    get() {
      return this.$view.at(index);
    },
    set(value) {
      this.$view.put(index, value);
    },
  };
}

/**
 * What an author holds of `view`. A short fixed array is a true one, which `structuredClone` takes.
 * A list cannot be, since a rollback changes its length unseen, and a long array would need a
 * property for each item: those are proxies.
 */
export function arrayFace(view: ArrayView, isFixed: boolean): object {
  const face = Object.defineProperty([], "$view", { value: view, configurable: true });
  for (const key of Reflect.ownKeys(methods)) {
    Object.defineProperty(face, key, { value: methods[key], configurable: true });
  }
  if (!isFixed || view.extent > MAX_PROPERTIES) return new Proxy(face as unknown as Face, traps);
  for (let i = 0; i < view.extent; i++) expose(face, { [i]: indices[i] ??= accessorOf(i) });
  return Object.freeze(face);
}
