/**
 * The methods of an array or a list of the state. The language's own that write would shuffle views
 * item by item, and could fail halfway. Those that read all work, and the commonest are here only
 * because an index takes V8 ten times as long as a call.
 *
 * @module
 */

/** What the methods are made of. `ArrayView` says what each does. */
export interface Items {
  readonly $name: string;
  readonly extent: number;
  at(index: number): unknown;
  put(index: number, value: unknown): void;
  iterator(): Iterator<unknown>;
  copy(start: number, end: number): unknown[];
  fill(value: unknown, start: number, end: number): void;
  replace(start: number, count: number, values: readonly unknown[]): void;
  add(end: "front" | "back", values: readonly unknown[]): void;
  toJSON(): unknown[];
}

/** What an author holds of an array or a list. */
export type Face = unknown[] & { readonly $view: Items };

/** An index as the methods of arrays take it: from the end if negative, and kept within `length`. */
function clamped(index: number, length: number): number {
  const whole = Math.trunc(index) || 0;
  return whole < 0 ? Math.max(length + whole, 0) : Math.min(whole, length);
}

type Visit = (item: unknown, index: number, face: Face) => unknown;

/** The first index whose item gets the verdict `wanted` from `test`, or -1. */
function search(face: Face, test: Visit, self: unknown, wanted: boolean): number {
  const view = face.$view, length = view.extent;
  for (let i = 0; i < length && i < view.extent; i++) {
    if (Boolean(test.call(self, view.at(i), i, face)) === wanted) return i;
  }
  return -1;
}

function take(view: Items, start: number, count: number, values: unknown[] = []): unknown[] {
  const removed = view.copy(start, start + count);
  view.replace(start, count, values);
  return removed;
}

function rearranged(face: Face, rearrange: (items: unknown[]) => unknown[]): Face {
  face.$view.replace(0, face.length, rearrange([...face]));
  return face;
}

export const methods: Record<string | symbol, unknown> & ThisType<Face> = {
  [Symbol.iterator]() {
    return this.$view.iterator();
  },
  at(index: number) {
    const view = this.$view, whole = Math.trunc(index) || 0;
    return view.at(whole < 0 ? whole + view.extent : whole);
  },
  indexOf(item: unknown, start = 0) {
    const view = this.$view, length = view.extent;
    for (let i = clamped(start, length); i < length; i++) if (view.at(i) === item) return i;
    return -1;
  },
  includes(item: unknown, start = 0) {
    return this.indexOf(item, start) >= 0;
  },
  findIndex(test: Visit, self?: unknown) {
    return search(this, test, self, true);
  },
  find(test: Visit, self?: unknown) {
    return this.$view.at(search(this, test, self, true));
  },
  some(test: Visit, self?: unknown) {
    return search(this, test, self, true) >= 0;
  },
  every(test: Visit, self?: unknown) {
    return search(this, test, self, false) < 0;
  },
  forEach(visit: Visit, self?: unknown) {
    search(this, (item, i) => void visit.call(self, item, i, this), undefined, true);
  },
  map(change: Visit, self?: unknown) {
    const changed: unknown[] = [];
    this.forEach((item, i) => changed.push(change.call(self, item, i, this)));
    return changed;
  },
  filter(test: Visit, self?: unknown) {
    const kept: unknown[] = [];
    this.forEach((item, i) => test.call(self, item, i, this) && kept.push(item));
    return kept;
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
