import type { PagedWords } from "./pages.ts";

/** Where a view's words are. Authors never see these members. */
export interface Address {
  readonly $words: Int32Array;
  readonly $at: number;
  /** What an error calls it, such as `heroes[2].bag[4]`. */
  readonly $name: string;
  /** What must hear of each write, if the words lie in a paged region. */
  readonly $pages: PagedWords | undefined;
}

/** What reads and writes a block's words. A log or JSON shows their values, not the block. */
export abstract class LiveView {
  /** The values as plain data that no later tick changes. */
  abstract toJSON(): object;

  /** What `detach` gives. */
  $copy(): object {
    return this.toJSON();
  }

  /** An array is a front for its view, and gives it under this name too. */
  get $view(): this {
    return this;
  }

  [Symbol.for("nodejs.util.inspect.custom")](): object {
    return this.toJSON();
  }
}

/**
 * A view of one place. Its members are hidden from spreading, `Object.keys` and `structuredClone`,
 * which see only what a subclass gives to {@linkcode expose}.
 */
export abstract class PlaceView extends LiveView implements Address {
  declare readonly $words: Int32Array;
  declare readonly $at: number;
  declare readonly $name: string;
  declare readonly $pages: PagedWords | undefined;
  /** Views of what is nested in it. They are made once, so reading allocates nothing. */
  declare readonly $views: (PlaceView | undefined)[];
  /**
   * Whether the place was assigned to after this view was last handed out. Whoever still holds it
   * then expects the old value, as in `[a.at, b.at] = [b.at, a.at]`, so it may not be assigned
   * from. A step gets each view anew, so what it sees of this mark is the same on every machine.
   */
  declare $isStale: boolean;

  constructor(words: Int32Array, at: number, name: string, pages: PagedWords | undefined) {
    super();
    Object.defineProperty(this, "$words", { value: words });
    Object.defineProperty(this, "$at", { value: at });
    Object.defineProperty(this, "$name", { value: name });
    Object.defineProperty(this, "$pages", { value: pages });
    Object.defineProperty(this, "$views", { value: [] });
    Object.defineProperty(this, "$isStale", { value: false, writable: true });
  }

  /** Hands out what an author sees of the place. */
  $lend(): object {
    this.$isStale = false;
    return this;
  }

  /** Notes that the place has been given another value. */
  $outdate(): void {
    const views = this.$views;
    this.$isStale = true;
    for (let i = 0; i < views.length; i++) views[i]?.$outdate();
  }
}

/**
 * Gives `target` accessors of its own, since a spread skips a prototype's. Objects that are given
 * the same functions in the same order share one shape, and read as fast as through a prototype.
 */
export function expose(target: object, accessors: Readonly<PropertyDescriptorMap>): void {
  for (const key in accessors) {
    Object.defineProperty(target, key, { ...accessors[key], enumerable: true });
  }
}

/** The view that `value` is or stands for, if any. */
export function viewOf(value: unknown): LiveView | undefined {
  return (value as Partial<LiveView> | null | undefined)?.$view;
}

/**
 * A deep copy of a row, a vector, a record, an array, a list or a grid, which no later write
 * changes. Ordinary arrays and objects are copied too, since views may lie in them, as in what
 * `filter` gives; they must have no cycle. Any other value is given back as it is.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { defineGame, detach, field, input, OfflineMatch } from "@tickwire/tickwire";
 *
 * const game = defineGame({
 *   name: "example",
 *   version: 1,
 *   maxPlayers: 1,
 *   input: { act: input.button() },
 *   state: { bag: field.array(2, field.record({ count: field.int })) },
 *   setup({ state: { bag } }) {
 *     bag[0].count = 5;
 *     [bag[0], bag[1]] = [detach(bag[1]), detach(bag[0])];
 *   },
 *   step() {},
 * });
 * assertEquals(detach(new OfflineMatch(game).world.state.bag), [{ count: 0 }, { count: 5 }]);
 * ```
 */
export function detach<T>(value: T): T {
  if (typeof value !== "object" || value === null) return value;
  const view = viewOf(value);
  if (view) return view.$copy() as T;
  if (Array.isArray(value)) return value.map(detach) as T;
  if (Object.getPrototypeOf(value) !== Object.prototype) return value;
  return Object.fromEntries(Object.entries(value).map(([key, it]) => [key, detach(it)])) as T;
}
